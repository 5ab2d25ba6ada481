package dev.winnow.it.values;

import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static dev.winnow.it.support.Cases.batch;
import static dev.winnow.it.support.Cases.failure;
import static dev.winnow.it.support.Cases.row;
import static dev.winnow.it.support.Cases.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import dev.winnow.it.values.Way.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The same code is a reject where a row's values raise it, and else reaches the caller. */
class ValueErrorsTest {
  private static final String LARGEST = Long.toString(Long.MAX_VALUE);

  @TempDir Path folder;
  private TestDatabase db;

  private interface Work {
    void on(Connection connection) throws SQLException;
  }

  @AfterEach
  void drop() {
    if (db != null) {
      db.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL", "MARIADB", "POSTGRESQL"})
  void generatedColumnsAndChecksThatCannotBeWorkedOut(Database kind) throws Exception {
    db = kind.create();
    boolean checks = !isMySql57();
    String stored = kind == H2 ? "" : " STORED";
    db.execute(
        """
        CREATE TABLE t (id INT PRIMARY KEY, a BIGINT, b BIGINT, c BIGINT, d BIGINT, ten BIGINT DEFAULT 10,
          ratio DECIMAL(30, 4) GENERATED ALWAYS AS (a / b)%1$s,
          tenfold BIGINT GENERATED ALWAYS AS (c * ten)%1$s%2$s)"""
            .formatted(stored, checks ? ", CHECK (a / d > 0)" : ""));
    createTrigger("t", 99);

    assertEveryWay(
        rows(
            "t",
            "id a b c d",
            "1 4 2 1 1",
            "2 4 0 1 1",
            "3 4 2 " + LARGEST + " 1",
            "4 4 2 1 0",
            "5 4 2 1 1"),
        checks ? List.of("2 a,b", "3 c", "4 a,d") : List.of("2 a,b", "3 c"),
        checks ? List.of("1", "5") : List.of("1", "4", "5"));
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL", "SQLITE"})
  void expressionsOfIndexesAndOnJson(Database kind) throws Exception {
    db = kind.create();
    assumeFalse(isMySql57(), "it has no index on an expression");
    String member =
        kind == POSTGRESQL ? "CASE WHEN j::jsonb ? 'n' THEN 1 END" : "json_extract(j, '$.n')";
    db.execute(
        "CREATE TABLE t (id INT, a BIGINT, j TEXT, n INT GENERATED ALWAYS AS (%s) STORED)"
            .formatted(member),
        "CREATE INDEX i ON t (id, (%s) DESC)"
            .formatted(kind == SQLITE ? "abs(a)" : "100 / (a + 5)"));
    String bad = kind == SQLITE ? Long.toString(Long.MIN_VALUE) : "-5";
    assertEveryWay(
        rows("t", "id a j", "1 1 {\"n\":1}", "2 1 {n", "3 " + bad + " {}", "4 1 {}"),
        List.of("2 j", "3 a"),
        List.of("1", "4"));
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL", "MARIADB", "POSTGRESQL"})
  void aRowsOwnExpressionIsItsValue(Database kind) throws Exception {
    db = kind.create();
    db.execute("CREATE TABLE t (id INT, v INT)");
    throughEachFront(
        "",
        connection -> {
          run(connection, "DELETE FROM t");
          try (PreparedStatement insert =
              connection.prepareStatement("INSERT INTO t VALUES (?, 12 / CAST(? AS DECIMAL))")) {
            Cases.addAll(insert, row(1, 3), row(2, 0), row(3, 4));
            insert.executeBatch();
          }
          run(connection, "INSERT INTO t VALUES (4, 12 / 0), (5, 12 / 6)");
          connection.commit();
          assertThat(db.rows("SELECT id, v FROM t ORDER BY id"))
              .containsExactly("1|4", "3|3", "5|2");
        },
        "2 v",
        "4 v");
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL", "MARIADB", "POSTGRESQL", "SQLITE"})
  void aTriggersFaultIsNotTheRows(Database kind) throws Exception {
    db = kind.create();
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, b INT, CHECK (10 / b > 0))");
    createTrigger("t", 3);
    assertFailsAsDirect("INSERT INTO t VALUES (1, 1), (2, 1), (3, 1), (4, 1)");
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL", "MARIADB", "POSTGRESQL"})
  void aConstantOfAPreparedRowIsTheProgramsFault(Database kind) throws Exception {
    db = kind.create();
    db.execute("CREATE TABLE t (id INT, b INT, CHECK (10 / b > 0))");
    // These clients put the parameters into the text, where the proxy cannot tell them apart.
    String options = kind == MYSQL || kind == MARIADB ? "useServerPrepStmts=true" : "";
    assertFailsAsDirect(
        options,
        connection -> {
          try (PreparedStatement insert =
              connection.prepareStatement("INSERT INTO t VALUES (?, 1 / 0)")) {
            Cases.addAll(insert, row(1), row(2));
            insert.executeBatch();
          }
        });
  }

  @Test
  void elementsOfUnnestedArrays() throws Exception {
    db = POSTGRESQL.create();
    db.execute("CREATE TABLE t (id INT, q TSQUERY, r INT4RANGE)");
    throughEachFront(
        "",
        connection -> {
          db.execute("DELETE FROM t");
          try (PreparedStatement insert =
              connection.prepareStatement(
                  "INSERT INTO t (id, q, r) SELECT * FROM unnest(?::int[], ?::tsquery[], ?::int4range[])")) {
            insert.setArray(1, connection.createArrayOf("int4", new Integer[] {1, 2, 3, 4}));
            insert.setArray(2, connection.createArrayOf("tsquery", "a a& b c".split(" ")));
            insert.setArray(
                3, connection.createArrayOf("int4range", "empty empty [5,1) empty".split(" ")));
            insert.executeUpdate();
          }
          connection.commit();
          assertThat(db.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "4");
        },
        "2 q",
        "3 r");
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void aGeneratedColumnBehindAView(Database kind) throws Exception {
    db = kind.create();
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, b INT, part INT GENERATED ALWAYS AS (12 / b) STORED)",
        "CREATE VIEW v AS SELECT id, b FROM t");
    throughEachFront(
        "",
        connection -> {
          db.execute("DELETE FROM t");
          run(connection, "INSERT INTO v VALUES (1, 3), (2, 0), (3, 4)");
          connection.commit();
          assertThat(db.rows("SELECT part FROM t ORDER BY id")).containsExactly("4", "3");
        },
        "2 b");
  }

  @Test
  void postgresStatementsWithTheCodesOfBadValues() throws Exception {
    db = POSTGRESQL.create();
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, q TSQUERY, r REGTYPE, b INT CHECK (10 / b > 0))",
        "INSERT INTO t (id) VALUES (9)",
        "CREATE SEQUENCE s MAXVALUE 2",
        "SELECT setval('s', 2)",
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'SELEC'; END $$",
        "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.id = 7) EXECUTE FUNCTION f()");
    assertFailsAsDirect(
        "INSERT INTO t (id, q) VALUES (1, 'a', 3), (2, 'a &', 3)",
        "INSERT INTO t (id, q) VALUES (1, 'a'), (2, 'b') ON CONFLICT DO UPDATE SET b = 1",
        "INSERT INTO t (id, q) VALUES (1, 'a'), (7, 'b')",
        "INSERT INTO t (id, r) VALUES (1, 'int'::nothing), (2, 'int')",
        "INSERT INTO t (id, q) VALUES (1, nothing('a')), (2, 'b')",
        "INSERT INTO t (id, b) VALUES (1, 1), (9, 1) ON CONFLICT (id) DO UPDATE SET b = 1 / 0",
        "INSERT INTO t (id, b) VALUES (1, 1), (2, 1) RETURNING 1 / 0",
        "INSERT INTO t (id, b) VALUES (nextval('s'), 1), (2, 1)",
        "INSERT INTO t (id, b) VALUES ((VALUES (1), (2)), 1), (3, 1) ON CONFLICT DO NOTHING");
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL", "SQLITE"})
  void oneKeyTwiceInABatchOfUpserts(Database kind) throws Exception {
    db = kind.create();
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL)",
        "CREATE TABLE c (id INT NOT NULL, t INT, FOREIGN KEY (t) REFERENCES t (id))");
    String rule =
        kind == MYSQL || kind == MARIADB
            ? " ON DUPLICATE KEY UPDATE v = v * 10 + VALUES(v)"
            : " ON CONFLICT (id) DO UPDATE SET v = t.v * 10 + excluded.v";
    String rewriting = kind == MARIADB ? Setup.REWRITING : Setup.otherBatchMode(kind);
    throughEachFront(
        rewriting,
        connection -> {
          db.execute("DELETE FROM t");
          try (PreparedStatement upsert =
              connection.prepareStatement("INSERT INTO t VALUES (?, ?)" + rule)) {
            Cases.addAll(
                upsert, row(1, 1), row(2, 2), row(1, 3), row(3, null), row(1, 4), row(2, 5));
            upsert.executeBatch();
          }
          run(connection, "INSERT INTO t VALUES (4, 1), (4, 2)" + rule);
          connection.commit();
          assertThat(db.rows("SELECT id, v FROM t ORDER BY id"))
              .containsExactly("1|134", "2|25", "4|12");
        },
        "3 v");

    // The stop takes back the last row, and writes the others again.
    db.execute("DELETE FROM t");
    try (Connection connection = open("maxErrors=0&onStop=commit&hierarchyEnd=commit")) {
      run(connection, "INSERT INTO t VALUES (1, 1), (1, 2), (2, 3)" + rule);
      run(connection, "INSERT INTO c VALUES (1, 1), (NULL, 2)");
      Cases.stop(connection::commit);
    }
    assertThat(db.rows("SELECT id, v FROM t ORDER BY id")).containsExactly("1|12");
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void aKeyThatItsColumnCannotHoldBreaksNoLookUp(Database kind) throws Exception {
    db = kind.create();
    String type = kind == POSTGRESQL ? "TSQUERY" : "VARCHAR(9) CHARACTER SET latin1";
    db.execute(
        "CREATE TABLE p (id INT, k %1$s PRIMARY KEY, other %1$s, UNIQUE (id, other))"
            .formatted(type),
        "CREATE TABLE c (id %s, k %s CHECK (k <> 'x'), n INT, FOREIGN KEY (k) REFERENCES p (k))"
            .formatted(Cases.autoId(kind), type));
    String bad = "Łódź &";
    String untyped = kind == POSTGRESQL ? "stringtype=unspecified" : "useServerPrepStmts=true";
    for (String options :
        kind == POSTGRESQL ? List.of(untyped) : List.of(untyped, Setup.REWRITING)) {
      List<Object[]> parents = new ArrayList<>(List.<Object[]>of(row(0, "k1", "a")));
      for (int id = 1; id <= 40; id++) {
        parents.add(row(id, id == 20 ? bad : "k" + id, id == 30 ? bad : "a"));
      }
      throughEachFront(
          options,
          connection -> {
            db.execute("DELETE FROM c", "DELETE FROM p");
            batch(connection, "p", parents.toArray(Object[][]::new));
            batch(connection, "c", row(101, bad, 1), row(102, "k2", 1), row(103, bad + "|", 1));
            run(connection, "UPDATE c SET n = 2", "DELETE FROM p WHERE id = 40");
            connection.commit();
            assertThat(db.rows("SELECT COUNT(*) FROM p")).containsExactly("37");
            assertThat(db.rows("SELECT id, n FROM c")).containsExactly("102|2");
          },
          "1 k",
          "20 k",
          "30 other",
          "101 k",
          "103 k; k");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aBadGeometryKeepsItsPlaceAmongGeneratedKeys(Database kind) throws Exception {
    db = kind.create();
    db.execute(
        "CREATE TABLE t (n INT AUTO_INCREMENT PRIMARY KEY, id INT, here POINT, there POINT)");
    String good = "ST_GeomFromText('POINT(1 1)')";
    throughEachFront(
        "",
        connection -> {
          db.execute("DELETE FROM t");
          try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(
                "INSERT INTO t (id, here, there) VALUES (1, %1$s, 'nowhere'), (2, %1$s, %1$s), (3, %1$s, %2$s), (4, NULL, NULL)"
                    .formatted(
                        good,
                        kind == MYSQL
                            ? "ST_GeomFromText('nowhere')"
                            : "ST_GeomFromText('LINESTRING(1 1, 2 2)')"),
                Statement.RETURN_GENERATED_KEYS);
            List<Long> keys = Cases.numbers(statement.getGeneratedKeys());
            connection.commit();
            assertThat(db.rows("SELECT id FROM t ORDER BY id")).containsExactly("2", "4");
            if (keys.size() > 1) {
              assertThat(db.rows("SELECT n FROM t ORDER BY id"))
                  .containsExactly("" + keys.get(1), "" + keys.get(3));
            }
          }
        },
        "1 there",
        "3 there");
  }

  /** Hibernate and jOOQ write the cast. MySQL knows that the product is not NULL without work. */
  @Test
  void aValueThatMySqlCannotCastOrWorkOutIsOneReject() throws Exception {
    db = MYSQL.create();
    db.execute(
        "CREATE TABLE t (id INT, j JSON, cents BIGINT, g GEOMETRY, k VARCHAR(5),"
            + " o JSON GENERATED ALWAYS AS (json_object(k, 1)) STORED)");
    String point = "{\"type\": \"Point\", \"coordinates\": [1, 1]}";
    throughEachFront(
        "",
        connection -> {
          run(connection, "DELETE FROM t");
          try (PreparedStatement insert =
              connection.prepareStatement(
                  "INSERT INTO t (id, j, cents, g, k)"
                      + " VALUES (?, CAST(? AS JSON), ? * 100, ST_GeomFromGeoJSON(?), ?)")) {
            Cases.addAll(
                insert,
                row(1, "{", 1, point, "k"),
                row(2, "{}", Long.MAX_VALUE, point, "k"),
                row(3, "{}", 1, "{}", "k"),
                row(4, "{}", 1, point, null),
                row(5, "{}", 1, point, "k"));
            insert.executeBatch();
          }
          connection.commit();
          assertThat(db.rows("SELECT id FROM t")).containsExactly("5");
        },
        "1 j",
        "2 cents",
        "3 g",
        "4 k");
  }

  /** One that divides by zero, or on SQLite reads bad JSON, for the row with this id. */
  private void createTrigger(String table, int id) {
    String head = "CREATE TRIGGER g BEFORE INSERT ON " + table + " FOR EACH ROW ";
    switch (db.kind()) {
      case POSTGRESQL ->
          db.execute(
              "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM 1 / (NEW.id - %d); RETURN NEW; END $$"
                  .formatted(id),
              head + "EXECUTE FUNCTION f()");
      case SQLITE ->
          db.execute(head + "WHEN NEW.id = %d BEGIN SELECT json('{'); END".formatted(id));
      case H2 -> {
        if (id == Dividing.ID) {
          db.execute(head + "CALL '" + Dividing.class.getName() + "'");
        }
      }
      default -> db.execute(head + "SET NEW.id = NEW.id + 0 * (1 / (NEW.id - %d))".formatted(id));
    }
  }

  /** Divides by zero for one row. */
  public static final class Dividing implements org.h2.api.Trigger {
    static final int ID = 3;

    @Override
    public void fire(Connection connection, Object[] before, Object[] row) throws SQLException {
      run(connection, "CALL 1 / (%s - %d)".formatted(row[0], ID));
    }
  }

  private boolean isMySql57() {
    return db.kind() == MYSQL && db.rows("SELECT VERSION()").get(0).startsWith("5.");
  }

  private static Rows rows(String table, String columns, String... rows) {
    return new Rows(
        table,
        List.of(columns.split(" ")),
        Arrays.stream(rows).map(row -> List.of(row.split(" "))).toList());
  }

  private void assertEveryWay(Rows rows, List<String> rejects, List<String> stored)
      throws SQLException, IOException {
    for (Way way : Way.all(db.kind())) {
      db.execute("DELETE FROM t");
      assertThat(Way.numbersAndFields(way.load(db, rows, folder))).as("%s", way).isEqualTo(rejects);
      assertThat(db.rows("SELECT id FROM t ORDER BY id")).as("%s", way).isEqualTo(stored);
    }
  }

  private void assertFailsAsDirect(String... statements) throws SQLException, IOException {
    for (String sql : statements) {
      assertFailsAsDirect("", connection -> run(connection, sql));
    }
  }

  /** The error, what then becomes of the transaction, and the rows are those without Winnow. */
  private void assertFailsAsDirect(String options, Work work) throws SQLException, IOException {
    String expected;
    try (Connection direct = DriverManager.getConnection(db.url(options))) {
      direct.setAutoCommit(false);
      expected = outcome(direct, work);
    }
    throughEachFront(
        options, connection -> assertThat(outcome(connection, work)).isEqualTo(expected));
  }

  private static String outcome(Connection connection, Work work) throws SQLException {
    SQLException error = failure(() -> work.on(connection));
    String after;
    try {
      after = Cases.numbers(connection, "SELECT id FROM t ORDER BY id").toString();
    } catch (SQLException aborted) {
      after = aborted.getSQLState();
    }
    connection.rollback();
    return error.getSQLState() + " " + error.getErrorCode() + ", then " + after;
  }

  private void throughEachFront(String options, Work work, String... rejects)
      throws SQLException, IOException {
    Files.deleteIfExists(folder.resolve("rejects.jsonl"));
    try (Connection connection = open(Cases.withLimit(options))) {
      work.on(connection);
    }
    assertThat(Way.numbersAndFields(Cases.read(folder.resolve("rejects.jsonl"))))
        .containsExactly(rejects);
    if (db.kind() != H2 && db.kind() != SQLITE) {
      try (ProxiedDatabase proxy = ProxiedDatabase.before(db, "");
          Connection connection = proxy.connect(options)) {
        connection.setAutoCommit(false);
        work.on(connection);
        assertThat(Way.numbersAndFields(proxy.rejects())).as("proxied").containsExactly(rejects);
      }
    }
  }

  private Connection open(String options) throws SQLException {
    Connection connection = db.winnow(options + "&rejectFile=" + folder.resolve("rejects.jsonl"));
    connection.setAutoCommit(false);
    return connection;
  }
}
