package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A replay repeats the insert that was sent, where it was sent, and only if its work stands. */
abstract class SameInsertCases extends ReplayFixture {
  private static final String STOCK =
      "stock (id INT PRIMARY KEY, n INT CHECK (n > 0), note VARCHAR(9))";

  SameInsertCases(Setup setup) {
    super(setup);
  }

  @Test
  void anUpsertStaysAnUpsert() throws SQLException, IOException {
    notOn(Database.H2, Database.HSQLDB);
    create(STOCK);
    db.execute("INSERT INTO stock VALUES (1, 10, 'old')");
    String sql =
        switch (kind) {
          case MYSQL ->
              "stock VALUES (?, ?, 'new') AS sent ON DUPLICATE KEY UPDATE n = stock.n + sent.n * ?, note = ?";
          case MARIADB ->
              "stock VALUES (?, ?, 'new') ON DUPLICATE KEY UPDATE n = n + VALUES(n) * ?, note = ?";
          default ->
              "stock AS s VALUES (?, ?, 'new') ON CONFLICT (id) DO UPDATE SET n = s.n + excluded.n * ?, note = ? /* why */ RETURNING id";
        };
    try (PreparedStatement upsert = openAutoCommit("").prepareStatement("INSERT INTO " + sql)) {
      bind(upsert, 1, -20, 2, "it's ?");

      upsert.execute();
    }
    edit(rejectFile, "(\"n\"):-20", "$1:3");

    assertThat(rejects("list", rejectFile.toString()).done().out()).contains("upsert: ");
    assertThat(replay().out()).contains("1  loaded");
    replay();

    assertThat(db.rows("SELECT n, note FROM stock")).containsExactly("16|it's ?");
  }

  @Test
  void aRowThatItsClausePassesOverIsNotCalledLoaded() throws SQLException, IOException {
    onlyOn(Database.POSTGRESQL, Database.SQLITE);
    create(STOCK);
    run(
        openAutoCommit(""),
        "INSERT INTO stock VALUES (1, 0, 'a'), (2, 0, 'b') ON CONFLICT DO NOTHING");
    db.execute("INSERT INTO stock VALUES (1, 10, 'old')");
    edit(rejectFile, "(\"n\"):0", "$1:3");

    assertThat(replay().out()).contains("1  loaded", "1  sent, and passed over", "Nothing is left");
    assertThat(db.rows("SELECT note FROM stock ORDER BY id")).containsExactly("old", "b");
  }

  @Test
  void aReplacingInsertStillReplaces() throws SQLException, IOException {
    onlyOn(Database.SQLITE);
    create(STOCK);
    db.execute("INSERT INTO stock VALUES (1, 10, 'old')");
    run(openAutoCommit(""), "INSERT OR REPLACE INTO stock VALUES (1, 0, 'new')");
    edit(rejectFile, "(\"n\"):0", "$1:3");

    replay();

    assertThat(db.rows("SELECT n, note FROM stock")).containsExactly("3|new");
  }

  /** The client that wrote the clause may have had fewer rights than the user who replays it. */
  @Test
  void aClauseWithAQueryRunsOnlyWhenAsked() throws SQLException, IOException {
    notOn(Database.H2, Database.HSQLDB);
    create(STOCK, "notes (note VARCHAR(9))");
    db.execute("INSERT INTO notes VALUES ('read')");
    String conflict =
        on(Database.MYSQL, Database.MARIADB)
            ? "DUPLICATE KEY UPDATE"
            : "CONFLICT (id) DO UPDATE SET";
    run(
        openAutoCommit(""),
        "INSERT INTO stock VALUES (1, 0, 'new') ON "
            + conflict
            + " note = (SELECT note FROM notes)");
    db.execute("INSERT INTO stock VALUES (1, 10, 'old')");
    edit(rejectFile, "(\"n\"):0", "$1:3");

    assertThat(replay().err())
        .contains("line 1 is not sent: its upsert clause", "--run-expressions");
    assertThat(db.rows("SELECT note FROM stock")).containsExactly("old");
    replay("--run-expressions");
    assertThat(db.rows("SELECT note FROM stock")).containsExactly("read");

    edit(rejectFile, "FROM notes\\)", "FROM notes); DROP TABLE notes");
    edit(rejectFile, ",\"id\":\"[0-9a-f]{8}", ",\"id\":\"00000000");
    assertThat(replay("--run-expressions").err()).contains("line 1 is not sent: its upsert clause");
    assertThat(db.rows("SELECT note FROM notes")).hasSize(1);
  }

  @Test
  void eachRowIsReadInTheZoneOfItsOwnSession() throws SQLException, IOException {
    notOn(Database.SQLITE, Database.HSQLDB);
    boolean mySql = on(Database.MYSQL, Database.MARIADB);
    create(
        "t (id INT, n INT CHECK (n > 0), seen %s)"
            .formatted(mySql ? "TIMESTAMP NULL" : "TIMESTAMP WITH TIME ZONE"));
    Connection load = open("");
    int id = 0;
    for (String zone :
        mySql ? List.of("+09:00", "-05:00") : List.of("Asia/Tokyo", "America/Lima")) {
      run(
          load,
          (mySql ? "SET time_zone = '%s'" : "SET TIME ZONE '%s'").formatted(zone),
          "INSERT INTO t VALUES (%d, 1, '2024-03-01 12:00:00'), (%<d, 0, '2024-03-01 12:00:00')"
              .formatted(++id));
    }
    insert(load, "t (id, n)", 3, -1);
    load.commit();
    edit(rejectFile, "(\"n\"):0", "$1:2");

    assertThat(replay(rejectFile, "-o", "maxErrors=0").exitCode()).isEqualTo(3);
    assertThat(ids("t")).as("changing a setting committed nothing").containsExactly(1, 2);
    replay();

    assertThat(db.rows("SELECT COUNT(*), COUNT(DISTINCT seen) FROM t GROUP BY id"))
        .containsExactly("2|1", "2|1");
    assertThat(db.rows("SELECT COUNT(DISTINCT seen) FROM t")).containsExactly("2");
  }

  @Test
  void aUrlThatWouldShiftABoundTimeIsNoticed() throws SQLException, IOException {
    onlyOn(Database.MYSQL, Database.SQLITE);
    create("t (id INT, n INT CHECK (n > 0), seen DATETIME)");
    String own = on(Database.MYSQL) ? "serverTimezone=Pacific/Chatham" : "date_class=text";
    Timestamp noon = Timestamp.valueOf("2024-03-01 12:00:00");
    batch(openAutoCommit(own), "t", row(1, 1, noon), row(1, 0, noon), row(2, 0, null));
    edit(rejectFile, "(\"n\"):0", "$1:2");

    assertThat(replay().err()).contains("line 1 is not sent", "serverTimezone");
    assertThat(ids("t")).containsExactly(1, 2);
    Run.of(List.of("rejects", "replay", rejectFile.toString(), "--url", db.url(own))).done();

    assertThat(db.rows("SELECT COUNT(*), COUNT(DISTINCT seen) FROM t WHERE id = 1"))
        .containsExactly("2|1");
  }

  @Test
  void aDumpsRowZeroKeepsItsKey() throws SQLException, IOException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    create("t (id AUTO_ID, n INT CHECK (n > 0))");
    run(
        openAutoCommit(""),
        "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'",
        "INSERT INTO t VALUES (0, -1)",
        "SET sql_mode = DEFAULT",
        "INSERT INTO t VALUES (0, -2)");
    edit(rejectFile, "(\"n\"):-", "$1:");

    replay();

    assertThat(db.rows("SELECT n, id > 0 FROM t ORDER BY n")).containsExactly("1|0", "2|1");
  }

  @Test
  void aSettingThatTheDatabaseRefusesKeepsOnlyItsRecord() throws SQLException, IOException {
    notOn(Database.SQLITE, Database.HSQLDB);
    create(STOCK);
    batch(openAutoCommit(""), "stock", row(1, 0, "a"), row(2, 0, "b"));
    edit(rejectFile, "(\"n\"):0", "$1:3");
    edit(rejectFile, "\\A(.*\"settings\":\\{\"[^\"]+\":\")[^\"]+", "$1Nowhere'");

    assertThat(replay().err()).contains("line 1 is not sent: the database will not take its");
    assertThat(ids("stock")).containsExactly(2);
  }

  @Test
  void anIdentityValueThatTheStatementOverrodeIsNotStored() throws SQLException, IOException {
    onlyOn(Database.POSTGRESQL);
    create("t (id AUTO_ID, n INT CHECK (n > 0))");
    run(openAutoCommit(""), "INSERT INTO t OVERRIDING USER VALUE VALUES (500, 0)");
    edit(rejectFile, "(\"n\"):0", "$1:3");

    replay();

    assertThat(ids("t")).singleElement().isNotEqualTo(500);
  }

  @Test
  void anotherDatabaseIsRefusedUnlessAskedFor() throws SQLException, IOException {
    create(STOCK);
    insert(openAutoCommit(""), "stock", 1, 0, "a");
    edit(rejectFile, "(\"n\"):0", "$1:3");
    try (TestDatabase other = kind.create()) {
      other.execute("CREATE TABLE " + STOCK);
      List<String> replay =
          List.of("rejects", "replay", rejectFile.toString(), "--url", other.url());

      Run refused = Run.of(replay);
      assertThat(refused.exitCode()).isOne();
      assertThat(refused.err()).contains("line 1 was rejected by the database", "--other-database");
      assertThat(other.rows("SELECT id FROM stock")).isEmpty();

      // One file may serve two databases.
      try (Connection load = other.winnow("stopOnErrors=0&rejectFile=" + rejectFile)) {
        insert(load, "stock", 2, 0, "b");
      }
      edit(rejectFile, "(\"n\"):0", "$1:3");
      assertThat(Run.of(replay).done().out()).contains("1  loaded", "1  of another database");
      assertThat(other.rows("SELECT id FROM stock")).containsExactly("2");

      Run.of(Stream.concat(replay.stream(), Stream.of("--other-database")).toList()).done();
      assertThat(other.rows("SELECT id FROM stock ORDER BY id")).containsExactly("1", "2");
      assertThat(ids("stock")).isEmpty();
    }
  }

  @Test
  void workThatDidNotCommitOrStoppedIsSentOnlyWhenAsked() throws SQLException, IOException {
    create(STOCK);
    Connection load = open("stopOnErrors=2&onStop=rollback");
    insert(load, "stock", 1, 0, "stopped");
    load.commit();
    insert(load, "stock", 2, 0, "undone");
    load.rollback();
    stop(() -> insert(load, "stock", 3, 0, "undone"));
    load.rollback();
    insert(load, "stock", 4, 0, "stands");
    load.commit();
    edit(rejectFile, "(\"n\"):0", "$1:3");

    assertThat(replay().out())
        .contains("1  loaded", "2  of work that did not commit", "1  of a load that stopped");
    assertThat(ids("stock")).containsExactly(4);
    replay(left(1), "--include-stopped").done();
    assertThat(ids("stock")).containsExactly(1, 4);
    replay("--include-uncommitted");
    assertThat(ids("stock")).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aChildOfARolledBackParentDoesNotJoinTheRowThatTookItsKey() throws SQLException, IOException {
    onlyOn(Database.SQLITE);
    create(CLAIMS, LINES);
    Connection load = open("");
    claim(load, "undone", "wrong");
    load.rollback();
    claim(load, "other");
    load.commit();
    edit(rejectFile, "\"wrong\"}", "\"a\"}");

    assertThat(replay("--include-uncommitted").err()).contains("its parent was left out");
    assertThat(lines()).isEmpty();
  }

  @Test
  void recordsThatAreAllStillBadAreRecordedAnew() throws SQLException {
    create(STOCK);
    batch(
        openAutoCommit(""),
        "stock",
        IntStream.range(0, 30).mapToObj(id -> row(id, 0, "bad")).toArray(Object[][]::new));

    assertThat(replay().out()).contains("30  still rejected");
  }

  @Test
  void aTableThatWasMadeForFormatOneIsUsedAsItIs() throws SQLException {
    notOn(Database.SQLITE);
    create(STOCK);
    Connection load = open("rejectTable=bad_rows");
    insert(load, "stock", 1, 0, "first");
    load.commit();
    load.close();
    db.execute("UPDATE bad_rows SET format_version = 1");
    for (String column :
        List.of(
            "commit_status", "database_name", "job_name", "upsert_clause", "session_settings")) {
      db.execute("ALTER TABLE bad_rows DROP COLUMN " + column);
    }
    load = open("rejectTable=bad_rows&job=nightly");
    insert(load, "stock", 2, 0, "undone");
    load.rollback();
    insert(load, "stock", 3, 0, "stands");
    load.commit();
    for (int id = 1; id <= 3; id++) {
      db.execute(
          "UPDATE bad_rows SET row_values = '{\"id\":%d,\"n\":1}' WHERE id = '%s'"
              .formatted(id, rejects().get(id - 1).get("id").asText()));
    }

    assertThat(rejects("list", "--reject-table", "bad_rows", "--job", "nightly").done().out())
        .contains("2 records")
        .doesNotContain("from ");
    assertThat(rejects("replay", "--reject-table", "bad_rows").done().out())
        .contains("2  loaded", "1  of work that did not commit");
    assertThat(ids("stock")).containsExactly(1, 3);
  }

  @Test
  void theElementsOfUnnestedArraysAreReplayedAsRows() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create(
        "t (id BIGINT PRIMARY KEY, name VARCHAR(5), price NUMERIC(5, 2), at TIMESTAMPTZ, doc JSONB, CONSTRAINT small CHECK (id < 2))");
    try (Connection connection = openAutoCommit("");
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO t SELECT * FROM unnest(?, ?::varchar(5)[], ?::numeric(5, 2)[], ?, ?::jsonb[])")) {
      bind(
          insert,
          new long[] {1, 2},
          new String[] {"a", "b"},
          connection.createArrayOf("numeric", row("1", "2.5")),
          connection.createArrayOf("timestamptz", row(null, "2026-01-05 10:00+09")),
          new String[] {null, "[2]"});
      insert.execute();
      run(
          connection,
          "INSERT INTO t SELECT * FROM UNNEST(('{0,3}'::int2[])::bigint[], ('{a,c}')::varchar(5)[], (ARRAY[1, 3.5])::numeric(5, 2)[], ('{NULL,\"2026-01-05 10:00+09\"}'::timestamptz[])::timestamp with time zone[], ('{1,[3]}'::jsonb[])::jsonb[])");
    }
    db.execute("ALTER TABLE t DROP CONSTRAINT small");

    replay();

    assertThat(
            db.rows(
                "SELECT id, name, price, (at AT TIME ZONE 'UTC')::text, doc FROM t WHERE id > 1 ORDER BY id"))
        .containsExactly("2|b|2.50|2026-01-05 01:00:00|[2]", "3|c|3.50|2026-01-05 01:00:00|[3]");
  }
}
