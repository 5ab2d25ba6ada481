package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.SKIPPED_ROWS_USE_UP_KEYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The keys that a client works out past a skipped row are true, and so are the counts. */
abstract class KeyOrderCases extends Cases {
  KeyOrderCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    create(
        "p (id AUTO_ID, name VARCHAR(5) NOT NULL UNIQUE, qty INT NOT NULL CHECK (qty > 0))",
        "c (name VARCHAR(20) NOT NULL, pid INT, FOREIGN KEY (pid) REFERENCES p (id))");
  }

  /** A word is a name. One that ends in a minus fails the CHECK. */
  private static String parents(String words) {
    return Stream.of(words.split(" "))
        .map(word -> "('" + word + "', " + (word.endsWith("-") ? 0 : 1) + ")")
        .collect(Collectors.joining(", ", "INSERT INTO p (name, qty) VALUES ", ""));
  }

  private static List<Long> keysOf(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql, Statement.RETURN_GENERATED_KEYS);
      return numbers(statement.getGeneratedKeys());
    }
  }

  private static void sendChildren(Connection connection, List<Long> keys, String words)
      throws SQLException {
    String[] names = words.split(" ", -1);
    assertThat(keys).hasSize(names.length).doesNotHaveDuplicates();
    for (int i = 0; i < names.length; i++) {
      insert(connection, "c", names[i], keys.get(i));
    }
  }

  /** Each stored parent has one child, its own, and every other child is blamed on its parent. */
  private void assertFamilies(int sent) {
    List<String> parents = db.rows("SELECT name FROM p ORDER BY name");
    assertThat(
            db.rows("SELECT c.name FROM c JOIN p ON p.id = c.pid AND p.name = c.name ORDER BY 1"))
        .isEqualTo(parents);
    assertThat(db.rows("SELECT name FROM c")).hasSameSizeAs(parents);
    assertThat(rejected())
        .filteredOn(reject -> reject.contains(" c "))
        .hasSize(sent - parents.size())
        .allMatch(reject -> reject.startsWith("PARENT_REJECTED"));
  }

  private void onlyOnTheWire(Database... kinds) {
    onlyOn(kinds);
    assumeTrue(differs(SKIPPED_ROWS_USE_UP_KEYS), "the driver makes its placeholders up");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b a", "x- a b", "a x- y- b a c", "x- y-", "x-", "a a a a b"})
  void eachKeyOfAStatementIsItsRows(String words) throws SQLException {
    Connection connection = open("");

    List<Long> keys = keysOf(connection, parents(words));
    List<Long> later = keysOf(connection, parents("z"));
    sendChildren(connection, keys, words);
    sendChildren(connection, later, "z");
    connection.commit();

    assertFamilies(keys.size() + 1);
    if (differs(SKIPPED_ROWS_USE_UP_KEYS)) {
      assertThat(keys).isSorted().allMatch(key -> key > 0 && key < later.get(0));
    }
  }

  /** As SQLAlchemy does. The statements are long enough for Winnow to screen their rows. */
  @Test
  void returnedKeysMayBeSorted() throws SQLException {
    onlyOnTheWire(Database.POSTGRESQL, Database.MARIADB);
    Connection connection = open("hierarchyEnd=commit");

    for (int round = 0; round < 3; round++) {
      StringJoiner words = new StringJoiner(" ");
      for (int i = round * 100; i < round * 100 + 100; i++) {
        words.add(i % 17 == 0 ? i + "-" : String.valueOf(i % 13 == 5 ? i - 1 : i));
      }
      List<Long> keys = numbers(connection, parents(words.toString()) + " RETURNING id");
      assertThat(keys).isSorted();
      sendChildren(connection, keys, words.toString());
    }
    connection.commit();

    assertFamilies(300);
    assertThat(ids("p")).hasSizeBetween(250, 270);
  }

  @Test
  void aChildOfASkippedParentUsesUpItsKeyInItsPlace() throws SQLException {
    onlyOnTheWire(Database.POSTGRESQL, Database.MARIADB, Database.MYSQL);
    create("k (id AUTO_ID, n INT, pid INT NOT NULL, FOREIGN KEY (pid) REFERENCES p (id))");
    Connection connection = open("");
    List<Long> parents = keysOf(connection, parents("a x-"));

    List<Long> keys =
        keysOf(
            connection,
            "INSERT INTO k (n, pid) VALUES (0, %2$d), (1, %1$d), (2, %2$d), (3, %1$d)"
                .formatted(parents.get(0), parents.get(1)));
    List<Long> alone = keysOf(connection, "INSERT INTO k (n, pid) VALUES (4, 99)");
    connection.commit();

    assertThat(keys).hasSize(4).isSorted().doesNotHaveDuplicates();
    assertThat(alone).singleElement().matches(key -> key > keys.get(3));
    assertThat(db.rows("SELECT n, id FROM k ORDER BY n"))
        .containsExactly("1|" + keys.get(1), "3|" + keys.get(3));
  }

  /** A script may name its parents by line number. */
  @ParameterizedTest
  @ValueSource(strings = {"a b a c;d x- e;toolong f;a b;g", "a;a;x-;toolong;b"})
  void noKeyIsWasted(String statements) throws SQLException {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    Connection connection = open("");
    List<Long> keys = new ArrayList<>();

    for (String words : statements.split(";", -1)) {
      List<Long> some = keysOf(connection, parents(words));
      assertThat(numbers(connection, "SELECT LAST_INSERT_ID()")).containsExactly(some.get(0));
      keys.addAll(some);
    }
    sendChildren(connection, keys, statements.replace(';', ' '));
    connection.commit();

    assertThat(keys).isEqualTo(LongStream.rangeClosed(1, keys.size()).boxed().toList());
    assertFamilies(keys.size());
  }

  @Test
  void keysOfOtherSessionsDoNotComeBetween() throws SQLException {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    Connection connection = openAutoCommit("");
    List<Long> keys = new ArrayList<>();

    for (String words : List.of("a b a", "a b", "a", "c x- d")) {
      db.execute("INSERT INTO p (name, qty) VALUES ('o" + keys.size() + "', 1)");
      keys.addAll(keysOf(connection, parents(words)));
    }

    assertThat(keys).hasSize(9).isSorted().doesNotHaveDuplicates();
    assertThat(ids("p").stream().map(id -> keys.indexOf((long) id)).filter(index -> index >= 0))
        .containsExactly(0, 1, 6, 8);
  }

  @Test
  void loadersAtOnceEachGetTheirOwnKeys() throws Exception {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    create("t (id AUTO_ID, n INT CHECK (n >= 0))", "k (t INT, FOREIGN KEY (t) REFERENCES t (id))");
    Map<Long, Integer> told = new ConcurrentHashMap<>();
    List<Callable<Void>> loaders = new ArrayList<>();
    for (int loader = 0; loader < 3; loader++) {
      Connection connection = openAutoCommit("");
      // Other levels make loaders wait for the gaps that a refused row has locked.
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      int first = 1 + loader * 1_000;
      loaders.add(
          () -> {
            for (int from = first; from < first + 90; from += 3) {
              List<Integer> values =
                  IntStream.range(from, from + 3).mapToObj(n -> n % 4 == 0 ? -n : n).toList();
              List<Long> keys =
                  keysOf(
                      connection,
                      "INSERT INTO t (n) VALUES (%d), (%d), (%d)".formatted(values.toArray()));
              for (int i = 0; i < values.size(); i++) {
                assertThat(told.put(keys.get(i), values.get(i))).isNull();
              }
            }
            return null;
          });
    }

    ExecutorService threads = Executors.newFixedThreadPool(loaders.size());
    try {
      for (Future<Void> done : threads.invokeAll(loaders)) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }

    told.values().removeIf(n -> n < 0);
    assertThat(db.rows("SELECT id, n FROM t"))
        .containsExactlyInAnyOrderElementsOf(
            told.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()).toList());
  }

  @Test
  void anUpsertKeepsItsKeysInOrderToo() throws SQLException {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    Connection connection = open("");
    String clause = " ON DUPLICATE KEY UPDATE qty = qty + 1";

    for (String words : List.of("a b c", "d x- e")) {
      // JDBC's clients do not count up for an upsert, but Sequelize does.
      long first = keysOf(connection, parents(words) + clause).get(0);
      sendChildren(connection, List.of(first, first + 1, first + 2), words);
    }
    run(connection, parents("a y- b") + clause);
    connection.commit();

    assertFamilies(6);
    assertThat(db.rows("SELECT name FROM p WHERE qty = 2 ORDER BY name")).containsExactly("a", "b");
  }

  @Test
  void aPartitionedTableKeepsItsKeysInOrder() throws SQLException {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    create("t (id AUTO_ID, n INT NOT NULL CHECK (n > 0)) PARTITION BY HASH (id) PARTITIONS 2");
    Connection connection = openAutoCommit("");

    List<Long> keys =
        new ArrayList<>(keysOf(connection, "INSERT INTO t (n) VALUES (1), (0), (2), (0)"));
    keys.addAll(keysOf(connection, "INSERT INTO t (n) VALUES (3)"));

    assertThat(keys).hasSize(5).doesNotHaveDuplicates();
    assertThat(db.rows("SELECT id FROM t ORDER BY n"))
        .containsExactly("" + keys.get(0), "" + keys.get(2), "" + keys.get(4));
  }

  @Test
  void keysFollowTheSessionsStep() throws SQLException {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    Connection connection =
        open("sessionVariables=auto_increment_increment=5,auto_increment_offset=2");

    for (String words : List.of("a x- b a", "a b", "b", "c")) {
      List<Long> keys = keysOf(connection, parents(words));
      assertThat(keys).allMatch(key -> key % 5 == 2);
      sendChildren(connection, keys, words);
    }
    connection.commit();

    assertFamilies(8);
  }

  @Test
  void aRowThatATriggerRefusesUsesUpItsKey() throws SQLException {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    db.execute(
        "CREATE TRIGGER picky BEFORE INSERT ON p FOR EACH ROW IF NEW.name LIKE 'no%' THEN SIGNAL SQLSTATE '45000'; END IF");
    Connection connection = open("");

    for (String words : List.of("no1", "no2 a no3 b", "c no4 d")) {
      sendChildren(connection, keysOf(connection, parents(words)), words);
    }
    connection.commit();

    assertFamilies(8);
    assertThat(ids("p")).hasSize(4);
  }

  @Test
  void theStatementFailsWhereNoKeyCanBeUsedUp() throws SQLException {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    create(
        "t (id "
            + (on(Database.POSTGRESQL) ? "INT PRIMARY KEY" : "AUTO_ID")
            + ", n INT CHECK (n > 0))");
    if (on(Database.POSTGRESQL)) {
      db.execute(
          "CREATE FUNCTION own_key() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.id = NEW.n * 10 + 5; RETURN NEW; END'",
          "CREATE TRIGGER keyed BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION own_key()");
    } else {
      db.execute(
          "CREATE TRIGGER keyed BEFORE INSERT ON t FOR EACH ROW SET NEW.id = 10 * IFNULL(NEW.n, 9) + 5");
    }
    Connection connection = openAutoCommit("");

    assertThat(
            failure("WN003", () -> keysOf(connection, "INSERT INTO t (n) VALUES (1), (0), (2)"))
                .getMessage())
        .contains("Row 2", "with each row");
    assertThat(ids("t")).isEmpty();

    run(connection, "INSERT INTO t VALUES (15, 1), (5, 0), (25, 2)");
    assertThat(ids("t")).containsExactly(15, 25);
  }

  @Test
  void theLastKeyAfterADirtyFileIsThatOfItsFirstStoredRow(@TempDir Path folder) throws Exception {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    Connection connection = openAutoCommit("allowLoadLocalInfile=true&allowLocalInfile=true");
    Path file = folder.resolve("p.tsv");
    String load = "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE p (name, qty)";
    String since = "SELECT COUNT(*) FROM p WHERE id >= LAST_INSERT_ID()";
    run(connection, parents("a"));

    Files.writeString(file, "a\t1\nb\t1\nc\t1\nd\t0\n");
    run(connection, load);
    assertThat(numbers(connection, since)).containsExactly(2L);

    run(connection, load);
    assertThat(numbers(connection, since)).containsExactly(0L);
  }

  @Test
  void aZeroThatIsAKeyStaysOne() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    Connection connection = openAutoCommit("");

    run(
        connection,
        "SET sql_mode = CONCAT(@@sql_mode, ',NO_AUTO_VALUE_ON_ZERO')",
        "INSERT INTO p VALUES (0, 'a', 1), (0, 'b', 1)",
        parents("x-"),
        "UPDATE p SET qty = 7 WHERE id = LAST_INSERT_ID()");

    assertThat(db.rows("SELECT id, name, qty FROM p")).containsExactly("0|a|1");
  }

  @Test
  void aUserWithNoRightToTheSequenceUsesUpKeysToo() throws SQLException {
    onlyOnTheWire(Database.POSTGRESQL);
    String role = "keys_" + db.name();
    create("loose (n INT DEFAULT 3 UNIQUE, id AUTO_ID)");
    db.execute(
        "CREATE ROLE " + role,
        "GRANT USAGE ON SCHEMA " + db.name() + " TO " + role,
        "GRANT SELECT, INSERT ON p, c, loose TO " + role);
    Connection connection = open("");
    run(connection, "SET ROLE " + role);

    List<Long> keys = keysOf(connection, parents("a x- a b"));
    sendChildren(connection, keys, "a x- a b");
    List<Long> loose =
        numbers(connection, "INSERT INTO loose (n) VALUES (1), (1), (2) RETURNING id");
    connection.commit();

    assertThat(keys).isSorted();
    assertThat(loose).hasSize(3).isSorted().doesNotHaveDuplicates();
    assertThat(ids("loose")).containsExactly(loose.get(0).intValue(), loose.get(2).intValue());
    assertFamilies(4);
  }

  @Test
  void aSequenceThatLagsGivesNoStoredRowsKey() throws SQLException {
    onlyOnTheWire(Database.POSTGRESQL);
    db.execute("INSERT INTO p SELECT n, n, 1 FROM generate_series(1, 9) n");

    assertThat(failure("WN003", () -> keysOf(open(""), parents("x-"))).getMessage())
        .contains("Row 1", "Move the sequence");
  }

  @Test
  void aSequenceInTheStatementOrTheDefaultIsDrawnOnInOrder() throws SQLException {
    onlyOnTheWire(Database.POSTGRESQL, Database.MARIADB);
    String next = on(Database.POSTGRESQL) ? "nextval('s')" : "NEXT VALUE FOR s";
    db.execute("CREATE SEQUENCE s");
    create("t (id INT DEFAULT (" + next + ") PRIMARY KEY, n INT UNIQUE)");
    Connection connection = open("");
    List<Long> keys = new ArrayList<>();

    keys.addAll(numbers(connection, "INSERT INTO t (n) VALUES (1), (1), (2) RETURNING id"));
    keys.addAll(
        numbers(
            connection, "INSERT INTO t VALUES (%1$s, 2), (%1$s, 3) RETURNING id".formatted(next)));
    connection.commit();

    assertThat(keys).hasSize(5).isSorted().doesNotHaveDuplicates();
    assertThat(ids("t").stream().map(id -> keys.indexOf((long) id))).containsExactly(0, 2, 4);
  }

  @Test
  void aHeldRowIsStoredUnderTheKeyThatItsClientWasTold() throws SQLException {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    create("k (id AUTO_ID, pid INT, FOREIGN KEY (pid) REFERENCES p (id))");
    Connection connection = open("orphanRowHandling=hold");

    List<Long> keys = new ArrayList<>(keysOf(connection, "INSERT INTO k (pid) VALUES (7)"));
    keys.addAll(keysOf(connection, "INSERT INTO k (pid) VALUES (8), (NULL)"));
    run(connection, "INSERT INTO p VALUES (7, 'a', 1), (8, 'b', 1)");
    connection.commit();

    assertThat(db.rows("SELECT id, COALESCE(pid, 0) FROM k ORDER BY id"))
        .containsExactly(keys.get(0) + "|7", keys.get(1) + "|8", keys.get(2) + "|0");
  }

  @Test
  void aRestartInMidStatementKeepsItsKeysInOrder() throws SQLException {
    onlyOnTheWire(Database.MYSQL, Database.MARIADB);
    String words = "a x- b y- c";
    String options = "checkpoint=keys&onStop=commit&hierarchy=none&stopOnErrors=";
    try (Connection first = openAutoCommit(options + 1)) {
      stop(() -> keysOf(first, parents(words)));
    }

    List<Long> keys = keysOf(openAutoCommit(options + 9), parents(words));

    assertThat(keys).hasSize(5);
    assertThat(db.rows("SELECT id, name FROM p ORDER BY id"))
        .containsExactly(keys.get(0) + "|a", keys.get(2) + "|b", keys.get(4) + "|c");
  }

  /** As Django does: it updates the row by its key, and inserts it if there was none. */
  @Test
  void aSkippedObjectThatIsMendedIsNeverStoredUnderAMadeUpKey() throws SQLException {
    Connection connection = openAutoCommit("");
    long key = keysOf(connection, parents("x-")).get(0);
    try (Statement update = connection.createStatement()) {
      assertThat(update.executeUpdate("UPDATE p SET qty = 1 WHERE id = " + key)).isZero();
    }

    if (differs(SKIPPED_ROWS_USE_UP_KEYS)) {
      insert(connection, "p", key, "x", 1);
      long next = keysOf(connection, parents("y")).get(0);
      assertThat(next).isBetween(key + 1, key + 2);
      assertThat(ids("p")).containsExactly((int) key, (int) next);
      return;
    }
    for (Connection saving : List.of(connection, openAsGiven(""))) {
      assertThat(failure("WN003", () -> insert(saving, "p", key, "x", 1)).getMessage())
          .contains("stand-in key", "without that key");
    }
    assertThat(ids("p")).isEmpty();
    insert(connection, "p", key - 1, "other", 1);
    insert(openAutoCommit("dependentWrites=allow"), "p", key, "meant", 1);
    assertThat(ids("p")).hasSize(2);
  }

  @Test
  void noPlaceholderIsAKeyThatARowHasStatedSince() throws SQLException {
    Connection connection = open("");
    keysOf(connection, parents("x-"));
    insert(connection, "p", -2, "a", 1);

    assertThat(keysOf(connection, parents("y-"))).hasSize(1).doesNotContain(-2L);
  }

  @Test
  void noPlaceholderIsAKeyThatAFallingSequenceGives() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    create(
        "t (id INT GENERATED BY DEFAULT AS IDENTITY (START WITH -1 INCREMENT BY -1 MAXVALUE -1) PRIMARY KEY, n INT UNIQUE)");
    Connection connection = open("");
    List<Long> keys = new ArrayList<>();

    for (int n : new int[] {1, 1, 2, 3, 4}) {
      keys.addAll(keysOf(connection, "INSERT INTO t (n) VALUES (" + n + ")"));
    }

    assertThat(keys).hasSize(5).doesNotHaveDuplicates();
  }

  @Test
  void aStatementCountsItsRowsSentOnlyWhereItsClientFindsKeysByThat() throws SQLException {
    try (Statement statement = open("").createStatement()) {
      assertThat(statement.executeUpdate(parents("a a b"), Statement.RETURN_GENERATED_KEYS))
          .isEqualTo(differs(SKIPPED_ROWS_USE_UP_KEYS) ? 3 : 2);
      assertThat(statement.executeUpdate(parents("a"), Statement.RETURN_GENERATED_KEYS))
          .isEqualTo(differs(SKIPPED_ROWS_USE_UP_KEYS) ? 1 : 0);
      assertThat(statement.executeUpdate("INSERT INTO p VALUES (50, 'a', 1), (51, 'c', 1)"))
          .isEqualTo(1);
    }
  }

  private String passingOver(String rows) {
    return on(Database.MYSQL, Database.MARIADB)
        ? "INSERT IGNORE INTO p VALUES " + rows
        : "INSERT INTO p VALUES " + rows + " ON CONFLICT DO NOTHING";
  }

  @Test
  void aRowThatTheStatementPassesOverIsNotReportedAsWritten() throws SQLException {
    notOn(Database.H2, Database.HSQLDB);
    WinnowConnection connection = open("");

    run(connection, passingOver("(1, 'a', 1), (1, 'b', 1), (2, 'c', 1), (3, 'a', 1), (4, 'd', 1)"));
    run(connection, passingOver("(1, 'e', 1)"));
    try (PreparedStatement insert = connection.prepareStatement(passingOver("(?, ?, 1)"))) {
      addAll(insert, row(5, "f"), row(5, "g"), row(6, "h"));
      insert.executeBatch();
    }
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 2, 4, 5, 6);
    assertThat(connection.report().written()).isEqualTo(5);
    assertThat(connection.report().passedOver()).isEqualTo(4);
    assertThat(rejects()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoadPassesOverOnlyDuplicates(boolean asBatch) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    WinnowConnection connection = open("");

    if (asBatch) {
      try (PreparedStatement insert = connection.prepareStatement(passingOver("(?, ?, ?)"))) {
        addAll(
            insert,
            row(1, "a", 1),
            row(2, "too long", 1),
            row(3, "a", 1),
            row(4, null, 1),
            row(5, "b", 0),
            row(6, "c", 1));
        insert.executeBatch();
      }
    } else {
      run(
          connection,
          passingOver(
              "(1, 'a', 1), (2, 'too long', 1), (3, 'a', 1), (4, NULL, 1), (5, 'b', 0), (6, 'c', 1)"));
    }
    run(connection, passingOver("('a', 1), ('lost', 99)").replace("INTO p", "INTO c"));
    connection.commit();

    assertThat(db.rows("SELECT id, name FROM p ORDER BY id")).containsExactly("1|a", "6|c");
    assertThat(faults())
        .containsExactly(
            "TOO_LONG name",
            "NULL_VALUE name",
            db.enforcesChecks() ? "CHECK_FAILED qty" : "TRIGGER_REFUSED ",
            "MISSING_PARENT pid");
    assertThat(connection.report().written()).isEqualTo(3);
    assertThat(connection.report().passedOver()).isEqualTo(1);
  }

  @Test
  void aBatchThatPassesOverRowsCountsEachOne() throws SQLException {
    notOn(Database.H2, Database.HSQLDB);
    WinnowConnection connection = open("");

    try (PreparedStatement insert = connection.prepareStatement(passingOver("(?, ?, 1)"))) {
      // New rows, the same again, and then both in turn.
      for (int[] round : new int[][] {{2, 1, 1}, {2, 0, 0}, {1, 1, 0}}) {
        for (int i = 1; i <= 150; i++) {
          addAll(insert, row(i * round[0], "n" + i * round[0]));
        }
        assertThat(insert.executeBatch())
            .isEqualTo(IntStream.range(0, 150).map(i -> round[1 + i % 2]).toArray());
      }
    }
    String rest =
        IntStream.rangeClosed(1, 200)
            .mapToObj(id -> "(%1$d, 'n%1$d', 1)".formatted(id))
            .collect(Collectors.joining(", "));
    try (Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate(passingOver(rest))).isEqualTo(25);
    }

    assertThat(connection.report().written()).isEqualTo(250);
    assertThat(connection.report().passedOver()).isEqualTo(400);
  }

  @Test
  void theLastKeyOutlivesABatchThatIsAllPassedOver() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    Connection connection = open("");

    try (PreparedStatement insert =
        connection.prepareStatement("INSERT IGNORE INTO p (name, qty) VALUES (?, 1)")) {
      for (int round = 0; round < 2; round++) {
        addAll(insert, row("a"), row("b"), row("c"));
        insert.executeBatch();
        assertThat(numbers(connection, "SELECT name = 'c' FROM p WHERE id = LAST_INSERT_ID()"))
            .containsExactly(1L);
      }
    }
  }

  @Test
  void aRowThatWasPassedOverIsNotRolledBack() throws SQLException {
    notOn(Database.H2, Database.HSQLDB);
    WinnowConnection connection = open("");

    run(connection, passingOver("(1, 'a', 1), (1, 'b', 1)"));
    Savepoint savepoint = connection.setSavepoint();
    run(connection, passingOver("(1, 'c', 1), (2, 'd', 1), (3, 'e', 1)"));
    connection.rollback(savepoint);
    assertThat(connection.report().written()).isEqualTo(1);
    connection.rollback();

    assertThat(connection.report().written()).isZero();
    assertThat(connection.report().rolledBack()).isEqualTo(3);
    assertThat(connection.report().passedOver()).isEqualTo(2);
  }

  @Test
  void aRowThatATriggerPassesOverIsNotReportedAsWritten() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.SQLITE);
    if (on(Database.SQLITE)) {
      db.execute(
          "CREATE TRIGGER picky BEFORE INSERT ON p WHEN NEW.qty = 9 BEGIN SELECT RAISE(IGNORE); END");
    } else {
      db.execute(
          "CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
          "CREATE TRIGGER picky BEFORE INSERT ON p FOR EACH ROW WHEN (NEW.qty = 9) EXECUTE FUNCTION nothing()");
    }
    WinnowConnection connection = open("");

    batch(connection, "p", row(1, "a", 1), row(2, "b", 9), row(3, "c", 1));
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 3);
    assertThat(connection.report().written()).isEqualTo(2);
    assertThat(connection.report().passedOver()).isEqualTo(1);
  }
}
