package dev.winnow.it.differential;

import static dev.winnow.it.differential.KnownDifference.CONTROL_AMONG_STATEMENTS;
import static dev.winnow.it.differential.KnownDifference.COUNT_AFTER_BULK;
import static dev.winnow.it.differential.KnownDifference.COUNT_AFTER_NOTHING_RAN;
import static dev.winnow.it.differential.KnownDifference.COUNT_OF_ROWS_WRITTEN;
import static dev.winnow.it.differential.KnownDifference.FATAL_ERROR_IN_LOADED_BATCH;
import static dev.winnow.it.differential.KnownDifference.KEYS_OF_TEXT_BATCH;
import static dev.winnow.it.differential.KnownDifference.KEY_FOR_EACH_ROW;
import static dev.winnow.it.differential.KnownDifference.LONE_DUPLICATE;
import static dev.winnow.it.differential.KnownDifference.NO_BULK_COMMAND;
import static dev.winnow.it.differential.KnownDifference.SAVEPOINT_THAT_IS_GONE;
import static dev.winnow.it.differential.KnownDifference.SQLITE_CLIENT;
import static dev.winnow.it.differential.KnownDifference.WARNINGS_OF_ONE_STATEMENT;
import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.it.differential.Call.Keys;
import dev.winnow.it.differential.Call.Method;
import dev.winnow.it.differential.Call.Round;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** Makes up a script without bad rows. The same seed and route give the same script. */
final class ScriptGenerator {
  private static final int STEPS = 25;

  private final SplittableRandom random;
  private final Route route;
  private final List<Supplier<Step>> choices = new ArrayList<>();
  private int lastId = 100;

  ScriptGenerator(int seed, Route route) {
    this.random = new SplittableRandom(seed);
    this.route = route;
    offer(8, this::insert);
    offer(2, this::family);
    offer(route.on(H2) ? 0 : 2, this::upsert);
    offer(2, this::failingInsert);
    offer(route.on(POSTGRESQL, SQLITE) ? 1 : 0, this::childrenFirst);
    offer(route.on(H2, SQLITE) ? 0 : 2, this::file);
    offer(4, this::mixedBatch);
    offer(2, this::severalStatements);
    offer(3, this::otherStatement);
    offer(2, this::read);
    offer(2, this::definition);
    offer(2, this::savepointByText);
    offer(2, this::savepointByJdbc);
    offer(6, this::control);
  }

  List<Step> script() {
    List<Step> steps = new ArrayList<>();
    if (random.nextBoolean()) {
      steps.add(new Step("control", client -> client.setAutoCommit(false)));
    }
    while (steps.size() < STEPS) {
      steps.add(pick(choices).get());
    }
    return steps;
  }

  private void offer(int weight, Supplier<Step> choice) {
    choices.addAll(Collections.nCopies(weight, choice));
  }

  // Inserts

  private Step insert() {
    String table = table();
    Call call = insertInto(table, "", () -> ++lastId, this::storedParent);
    boolean bulk =
        COUNT_AFTER_BULK.appliesTo(route)
            && call.prepared()
            && call.rounds().stream().anyMatch(round -> round.method().batch());
    boolean asksCount = !route.on(H2, POSTGRESQL) && oneIn(4) && !bulk;
    String count = route.on(SQLITE) ? "SELECT changes()" : "SELECT ROW_COUNT()";
    return new Step(
        "insert into " + table,
        client -> {
          if (call.run(client) && asksCount) {
            client.execute(count);
          }
        });
  }

  private String table() {
    List<String> tables =
        new ArrayList<>(
            List.of("parents", "children", "serials", "serials", "serial_lines", "audited"));
    tables.add(Tables.EXTRA);
    tables.addAll(route.on(H2) ? List.of() : List.of("parent_view"));
    tables.addAll(route.onMySqlFamily() ? List.of("parted") : List.of());
    tables.addAll(
        route.on(POSTGRESQL)
            ? List.of("counted", "parted", "parted_high", "parted_lines", "late_children")
            : List.of());
    return pick(tables);
  }

  private Step family() {
    int first = lastId + 1;
    Call parents = insertInto("parents", "", () -> ++lastId, () -> 0);
    int last = lastId;
    Call children = insertInto("children", "", () -> ++lastId, () -> between(first, last));
    return new Step(
        "parents and children",
        client -> {
          if (parents.run(client)) {
            children.run(client);
          }
        });
  }

  private Step childrenFirst() {
    int parent = ++lastId;
    Call children = insertInto("late_children", "", () -> ++lastId, () -> parent);
    String between = oneIn(2) ? "UPDATE parents SET ref = ref + 1 WHERE id = 1" : "SELECT 1";
    String parents =
        pick(List.of(
                "INSERT INTO parents VALUES (%d, 'late', 0)",
                "INSERT INTO parents VALUES (%d, 'late', 0), (-%1$d, 'late', 0)",
                "INSERT INTO parents SELECT %d, name, 0 FROM parents WHERE id = 1"))
            .formatted(parent);
    boolean checksEarly = route.on(POSTGRESQL) && oneIn(3);
    return new Step(
        "children first",
        client -> {
          boolean own = !client.inTransaction();
          client.beginByText();
          children.run(client);
          client.execute(between);
          client.execute(parents);
          if (checksEarly) {
            client.execute("SET CONSTRAINTS ALL IMMEDIATE");
            client.execute("SET CONSTRAINTS ALL DEFERRED");
          }
          if (own) {
            client.end(true);
          }
        });
  }

  private Step upsert() {
    String clause =
        pick(
            route.onMySqlFamily()
                ? List.of(
                    " ON DUPLICATE KEY UPDATE name = VALUES(name)",
                    " ON DUPLICATE KEY UPDATE ref = ref")
                : List.of(
                    " ON CONFLICT DO NOTHING",
                    " ON CONFLICT (id) DO UPDATE SET name = excluded.name",
                    " ON CONFLICT (id) DO UPDATE SET name = excluded.name WHERE parents.id <> 2"));
    String table = pick(List.of("parents", "parents", "audited"));
    // Each stored key comes once at most, since PostgreSQL updates no row twice in a statement.
    Deque<Integer> stored = new ArrayDeque<>(List.of(1, 2, 3));
    Call call =
        insertInto(
            table,
            clause.replace("parents.", table + "."),
            () -> !stored.isEmpty() && oneIn(2) ? stored.pop() : ++lastId,
            () -> 0);
    return new Step("upsert into " + table, call::run);
  }

  /** An insert in any of its forms, through any method. */
  private Call insertInto(String table, String clause, IntSupplier id, IntSupplier ref) {
    boolean generated = table.equals("serials");
    int tuples = oneIn(3) ? between(2, 3) : 1;
    String rows =
        "VALUES "
            + String.join(", ", Collections.nCopies(tuples, generated ? "(?, ?)" : "(?, ?, ?)"));
    boolean returning = route.on(POSTGRESQL, SQLITE, MARIADB) && oneIn(4);
    String sql =
        "INSERT INTO %s (%sname, ref) %s%s%s"
            .formatted(
                table,
                generated ? "" : "id, ",
                route.on(POSTGRESQL) && oneIn(6) ? "SELECT * FROM (" + rows + ") AS sent" : rows,
                clause,
                returning ? pick(List.of(" RETURNING id", " RETURNING name, id")) : "");
    return call(
        sql,
        returning,
        true,
        () -> {
          List<Object> values = new ArrayList<>();
          for (int i = 0; i < tuples; i++) {
            values.addAll(generated ? List.of() : List.of(id.getAsInt()));
            values.addAll(List.of(name(), ref.getAsInt()));
          }
          return values;
        });
  }

  private Call call(String sql, boolean givesRows, boolean batches, Supplier<List<Object>> values) {
    boolean prepared = !oneIn(3);
    Keys keys = oneIn(2) ? Keys.NONE : oneIn(2) ? Keys.GENERATED : pick(List.of(Keys.values()));
    boolean severalRows = sql.contains("), (");
    List<Round> rounds = new ArrayList<>();

    for (int wanted = oneIn(3) ? 2 : 1; rounds.size() < wanted; ) {
      Method method = pick(List.of(Method.values()));
      boolean batch = method.batch();
      // Now and then it is a method that the client refuses for such a statement.
      boolean fits = method == Method.EXECUTE || (method == Method.QUERY) == givesRows || oneIn(3);
      boolean countDiffers =
          COUNT_OF_ROWS_WRITTEN.appliesTo(route)
              && (route.on(SQLITE)
                  ? !prepared
                      && method.name().endsWith("UPDATE")
                      && sql.matches(".*(audited|view).*")
                  : prepared && batch && severalRows);
      boolean bulkDiffers =
          NO_BULK_COMMAND.appliesTo(route)
              && prepared
              && batch
              && sql.matches(".*(absent|extra|WHERE$).*");
      if (!fits || countDiffers || bulkDiffers || (batch && !batches)) {
        continue;
      }
      boolean keysDiffer =
          (KEYS_OF_TEXT_BATCH.appliesTo(route) && !prepared && batch)
              || (KEY_FOR_EACH_ROW.appliesTo(route)
                  && route.on(SQLITE)
                  && (batch || (severalRows && keys != Keys.NONE)))
              || (SQLITE_CLIENT.appliesTo(route) && method == Method.QUERY);
      boolean warningsDiffer =
          WARNINGS_OF_ONE_STATEMENT.appliesTo(route)
              && (batch
                  || (severalRows && keys != Keys.NONE)
                  || (method == Method.QUERY && !givesRows));
      // The largest batches take the paths that are meant for bulk.
      int entries = !batch ? 1 : prepared && oneIn(12) ? 130 : between(1, 4);
      rounds.add(
          new Round(
              method,
              Stream.generate(values).limit(entries).toList(),
              !keysDiffer && (keys != Keys.NONE || oneIn(3)),
              !warningsDiffer));
    }
    return new Call(sql, prepared, keys, rounds, oneIn(6));
  }

  private Step failingInsert() {
    int choice = random.nextInt(4);
    boolean batches = !FATAL_ERROR_IN_LOADED_BATCH.appliesTo(route);
    if (choice == 0 && !LONE_DUPLICATE.appliesTo(route)) {
      Call call =
          call("INSERT INTO parents VALUES (?, 'again', 0)", false, false, () -> List.of(1));
      return new Step("lone duplicate", call::run);
    }
    if (choice == 1 || route.on(H2)) {

      Call call =
          call("INSERT INTO " + wrongTarget() + " VALUES (?)", false, true, () -> List.of(7));
      return new Step("insert with a wrong name", call::run);
    }
    boolean lone = oneIn(2);
    Call call =
        call(
            "INSERT INTO audited VALUES " + (lone ? "" : "(?, 'first', 0), ") + "(?, ?, 0)",
            false,
            batches,
            () -> {
              String name = oneIn(3) ? "fine" : Tables.FATAL;
              lastId += 2;
              return lone ? List.of(lastId, name) : List.of(lastId - 1, lastId, name);
            });
    return new Step("insert whose trigger fails", call::run);
  }

  private Step file() {
    String table =
        pick(
            route.on(POSTGRESQL)
                ? List.of(
                    "parents",
                    "children",
                    "audited",
                    "counted",
                    "parted",
                    "parted_high",
                    Tables.EXTRA)
                : List.of("parents", "children", "audited", "parted", Tables.EXTRA));
    String data =
        Stream.generate(() -> ++lastId + "\tfiled\t" + storedParent() + "\n")
            .limit(between(0, 4))
            .collect(Collectors.joining());
    if (route.on(POSTGRESQL)) {
      String sql = "COPY " + table + " (id, name, ref) FROM STDIN";
      return new Step(
          "COPY into " + table,
          client ->
              client.call(
                  "copyIn",
                  sql + " " + data.lines().toList(),
                  () ->
                      client
                          .connection()
                          .unwrap(PGConnection.class)
                          .getCopyAPI()
                          .copyIn(sql, new StringReader(data))));
    }
    String sql = "LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + table + " (id, name, ref)";
    return new Step(
        "LOAD DATA into " + table,
        client -> {
          InputStream in = new ByteArrayInputStream(data.getBytes(UTF_8));
          Statement statement = client.shared();
          if (route.on(MYSQL)) {
            statement.unwrap(com.mysql.cj.jdbc.JdbcStatement.class).setLocalInfileInputStream(in);
          } else {
            statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(in);
          }
          client.execute(sql + " /* " + data.lines().count() + " lines */");
        });
  }

  // Other statements

  private Step mixedBatch() {
    boolean inserts = !oneIn(3);
    boolean uncounted = SQLITE_CLIENT.appliesTo(route);
    List<String> texts = new ArrayList<>();
    for (int i = between(2, 5); i > 0; i--) {
      texts.add(
          inserts && oneIn(2)
              ? (oneIn(6) ? "INSERT INTO " + wrongTarget() + " VALUES (7)" : literalInsert())
              : oneIn(5) ? failing() : oneIn(4) && !uncounted ? ddlOrSetting() : write());
    }
    boolean framed = oneIn(8) && !uncounted;
    String ending = oneIn(3) ? "ROLLBACK" : "COMMIT";
    Method method = oneIn(3) ? Method.LARGE_BATCH : Method.BATCH;
    return new Step(
        inserts ? "mixed batch" : "batch without inserts",
        client -> {
          List<String> all = new ArrayList<>(texts);
          if (framed && client.inTransaction()) {
            all.add(1, "SAVEPOINT b");
            all.add("ROLLBACK TO SAVEPOINT b");
          } else if (framed) {
            all.add(0, "BEGIN");
            all.add(ending);
          }
          Statement statement = client.shared();
          client.send(method.name(), "batch " + all, () -> Call.batch(statement, all, method));
          if (!inserts || !WARNINGS_OF_ONE_STATEMENT.appliesTo(route)) {
            client.look("warnings", statement::getWarnings);
          }
          client.order("clearBatch", statement::clearBatch);
          if (all.get(0).equals("BEGIN")) {
            // The batch may have failed before its end.
            client.execute("ROLLBACK");
          }
        });
  }

  private Step severalStatements() {
    List<String> texts = new ArrayList<>();
    for (int i = between(2, 4); i > 0; i--) {
      texts.add(oneIn(2) ? literalInsert() : oneIn(5) ? failing() : oneIn(3) ? query() : write());
    }
    if (KnownDifference.MARIADB_CLIENT.appliesTo(route)) {
      texts.replaceAll(text -> text.endsWith("WHERE") ? text + " absent" : text);
    }
    if (!CONTROL_AMONG_STATEMENTS.appliesTo(route) && oneIn(4)) {
      texts.add(between(1, texts.size()), pick(List.of("COMMIT", "ROLLBACK", "SAVEPOINT a")));
    }
    return new Step("several statements", client -> client.execute(String.join("; ", texts)));
  }

  private Step otherStatement() {
    boolean fails = oneIn(3);
    Call call = call(fails ? failing() : write(), false, true, List::of);
    // These may insert fixed keys, so they run once.
    Round first = call.rounds().get(0);
    // PostgreSQL gives an update's rows for its keys, in an order that varies from run to run.
    boolean readsKeys = first.readsKeys() && !route.on(POSTGRESQL);
    Round once = new Round(first.method(), List.of(List.of()), readsKeys, first.readsWarnings());
    Call single =
        new Call(call.sql(), call.prepared(), call.keys(), List.of(once), call.thenMisused());
    return new Step(fails ? "failing statement" : "write", single::run);
  }

  private Step read() {
    String sql = query();
    return oneIn(4)
        ? new Step("another session", Client::lookFromOutside)
        : new Step("read", client -> client.execute(sql));
  }

  private Step definition() {
    String sql = ddlOrSetting();
    return new Step("definition", client -> client.execute(sql));
  }

  private String literalInsert() {
    String table =
        pick(
            route.on(POSTGRESQL)
                ? List.of("parents", "children", "audited", "counted")
                : List.of("parents", "children", "audited"));
    return "INSERT INTO %s VALUES %s"
        .formatted(
            table,
            Stream.generate(
                    () -> Call.filled("(?, ?, ?)", List.of(++lastId, name(), storedParent())))
                .limit(oneIn(3) ? 2 : 1)
                .collect(Collectors.joining(", ")));
  }

  private String wrongTarget() {
    return pick(List.of("absent (id)", "parents (absent)"));
  }

  private String write() {
    return pick(
        List.of(
            "UPDATE parents SET ref = ref + 1 WHERE id < 3",
            "UPDATE children SET name = 'changed'",
            "DELETE FROM children WHERE ref = 2",
            "DELETE FROM serial_lines",
            "INSERT INTO log SELECT name FROM parents WHERE id = 1"));
  }

  private String failing() {
    return pick(
        List.of(
            "UPDATE parents SET id = 1 WHERE id = 2",
            "UPDATE absent SET id = 1",
            "DELETE FROM parents WHERE",
            "INSERT INTO parents SELECT * FROM parents"));
  }

  private String query() {
    List<String> queries =
        new ArrayList<>(
            List.of(
                "SELECT count(*) AS n, max(id) AS m FROM parents",
                "SELECT count(*) AS n, max(id) AS m FROM serials"));
    queries.addAll(
        switch (route.kind()) {
          case POSTGRESQL -> List.of("SELECT lastval()", "SELECT currval('serials_id_seq')");
          case MYSQL, MARIADB ->
              List.of(
                  "SELECT LAST_INSERT_ID()",
                  "SELECT ROW_COUNT()",
                  WARNINGS_OF_ONE_STATEMENT.appliesTo(route) ? "SELECT 1" : "SHOW WARNINGS");
          case SQLITE -> List.of("SELECT last_insert_rowid()");
          default -> List.of();
        });
    return pick(queries);
  }

  private String ddlOrSetting() {
    String create = "CREATE TABLE IF NOT EXISTS extra " + Tables.COLUMNS;
    return pick(
        List.of(
            create,
            create,
            create,
            "DROP TABLE extra",
            "ALTER TABLE extra ADD COLUMN more INT DEFAULT 7",
            route.on(SQLITE) ? "DELETE FROM extra" : "TRUNCATE TABLE extra",
            switch (route.kind()) {
              case POSTGRESQL ->
                  "CREATE TRIGGER audit BEFORE INSERT ON extra FOR EACH ROW EXECUTE FUNCTION audit()";
              default -> "CREATE INDEX by_ref ON extra (ref)";
            },
            switch (route.kind()) {
              case POSTGRESQL -> "SET lock_timeout = '20s'";
              case SQLITE -> "CREATE TEMP TABLE IF NOT EXISTS scratch (id INT)";
              default -> "SET @mark = 1";
            }));
  }

  // Transactions

  private Step savepointByText() {
    String sql =
        pick(List.of("", "", "ROLLBACK TO ", "ROLLBACK TO ", "RELEASE "))
            + "SAVEPOINT "
            + pick(List.of("a", "b"));
    return new Step("savepoint by text", client -> client.execute(sql));
  }

  private Step savepointByJdbc() {
    List<Supplier<Step>> inside =
        List.of(
            this::insert,
            this::family,
            this::failingInsert,
            this::otherStatement,
            this::savepointByJdbc);
    List<Step> steps = Stream.generate(() -> pick(inside).get()).limit(between(1, 2)).toList();
    String name = oneIn(2) ? null : "named" + ++lastId;
    boolean rollsBack = !oneIn(3);
    boolean releases = oneIn(2);
    boolean usedAgain = releases && oneIn(4) && !SAVEPOINT_THAT_IS_GONE.appliesTo(route);
    return new Step(
        "savepoint by JDBC",
        client -> {
          Connection connection = client.connection();
          Savepoint[] set = new Savepoint[1];
          if ((connection.getAutoCommit() && SQLITE_CLIENT.appliesTo(route))
              || !client.order(
                  "setSavepoint",
                  () ->
                      set[0] =
                          name == null
                              ? connection.setSavepoint()
                              : connection.setSavepoint(name))) {
            return;
          }
          for (Step step : steps) {
            step.action().run(client);
          }
          if (rollsBack) {
            client.order("rollback to it", () -> connection.rollback(set[0]));
          }
          if (releases) {
            client.order("release it", () -> connection.releaseSavepoint(set[0]));
          }
          if (usedAgain) {
            client.order("rollback to it", () -> connection.rollback(set[0]));
          }
        });
  }

  private Step control() {
    Step.Action action =
        switch (random.nextInt(10)) {
          case 0 -> client -> client.setAutoCommit(true);
          case 1 -> client -> client.setAutoCommit(false);
          case 2 -> Client::beginByText;
          case 3, 4 -> client -> client.end(false);
          default -> client -> client.end(true);
        };
    return new Step(
        "control",
        client -> {
          action.run(client);
          if (COUNT_AFTER_NOTHING_RAN.appliesTo(route)) {
            client.execute("SELECT 1");
          }
        });
  }

  /** MySQL cuts spaces off a text that is too long, and gives a note. */
  private String name() {
    return route.onMySqlFamily() && oneIn(8) ? "spaced" + " ".repeat(15) : "n" + random.nextInt(9);
  }

  private int storedParent() {
    return between(1, 3);
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  private <T> T pick(List<T> among) {
    return among.get(random.nextInt(among.size()));
  }
}
