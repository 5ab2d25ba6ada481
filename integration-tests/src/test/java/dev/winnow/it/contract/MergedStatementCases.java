package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.FrontDifference;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that would fare otherwise in one statement, be it Winnow's or the client's. */
abstract class MergedStatementCases extends WritePathCases {
  private static final String NUMBERS = "CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL)";
  private static final String COUNT =
      "CREATE FUNCTION stored(x INT) RETURNS BIGINT %s LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT COUNT(*) FROM t WHERE n = x); END'";
  private static final String TRIGGER =
      "CREATE TRIGGER act BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION act()";

  // Each client is set to fuse batches, as MariaDB's does by default. Winnow's driver undoes that.
  // The proxy cannot, so there the client sends each row by itself.
  private final String fusing;

  MergedStatementCases(Setup setup) {
    super(VENDOR_JDBC_OBJECTS.appliesTo(setup) ? setup : new Setup(setup.kind()));
    this.fusing =
        differs(VENDOR_JDBC_OBJECTS) || on(Database.MARIADB) ? "" : Setup.otherBatchMode(kind);
  }

  @BeforeEach
  void onlyOnServers() {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
  }

  @Test
  void eachRowHasItsOwnLookup() throws SQLException, IOException {
    Result result =
        sameOnEveryPath(
            fusing,
            List.of(
                NUMBERS,
                "CREATE TABLE o (id INT PRIMARY KEY, n INT)",
                "INSERT INTO o VALUES (0, 10), (1, 11), (2, 12)"),
            batchOf(
                "INSERT INTO t VALUES (?, (SELECT n FROM o WHERE id = ?))",
                3,
                (insert, n) -> bind(insert, n, n)));

    assertThat(result.stored()).containsExactly("0|10", "1|11", "2|12");
  }

  @Test
  void aSubquerySeesTheEarlierRows() throws SQLException, IOException {
    Result result =
        sameOnEveryPath(
            fusing,
            List.of(NUMBERS),
            batchOf(
                "INSERT INTO t VALUES (?, (SELECT COALESCE(MAX(x.n), 0) + 1 FROM t x))",
                4,
                (insert, n) -> bind(insert, n)));

    assertThat(result.stored()).containsExactly("0|1", "1|2", "2|3", "3|4");
  }

  @ParameterizedTest
  @ValueSource(ints = {50, 150, 2_000})
  void floatsAreConvertedAlikeInBatchesOfAnySize(int rows) throws SQLException, IOException {
    notOn(Database.POSTGRESQL);
    // A server converts a binary float otherwise than its text, with or without the proxy.
    String expected = sendsBinaryValues() ? "|2|100|19.989999771118" : "|3|100.0|19.99";
    Result result =
        sameOnEveryPath(
            fusing,
            List.of("CREATE TABLE t (id INT PRIMARY KEY, n INT, s VARCHAR(9), d DECIMAL(20,12))"),
            batchOf(
                "INSERT INTO t VALUES (?, ?, ?, ?)",
                rows,
                (insert, n) -> bind(insert, n, 2.5, 100.0, 19.99f)));

    assertThat(result.stored()).hasSize(rows).allMatch(row -> row.contains(expected));
  }

  @ParameterizedTest
  @ValueSource(strings = {"?", "? + 0"})
  void theLastKeyIsThatOfTheLastRow(String value) throws SQLException, IOException {
    notOn(Database.POSTGRESQL);

    Result result =
        sameOnEveryPath(
            fusing,
            List.of("CREATE TABLE p (id " + autoId(kind) + ", n INT)", "CREATE TABLE t (n INT)"),
            connection -> {
              batchOf(
                      "INSERT INTO p (n) VALUES (" + value + ")",
                      150,
                      (insert, n) -> bind(insert, n))
                  .on(connection);
              run(connection, "INSERT INTO t SELECT n FROM p WHERE id = LAST_INSERT_ID()");
            });

    assertThat(result.stored()).containsExactly("149");
  }

  @Test
  void aTriggerMaySetSomeOfTheGeneratedKeys() throws SQLException, IOException {
    notOn(Database.POSTGRESQL);

    Result result =
        sameOnEveryPath(
            fusing,
            List.of(
                "CREATE TABLE t (id " + autoId(kind) + ", n INT)",
                "CREATE TRIGGER act BEFORE INSERT ON t FOR EACH ROW SET NEW.id = IF(NEW.n = 2, 1000, NEW.id)"),
            connection -> {
              try (PreparedStatement insert =
                  connection.prepareStatement(
                      "INSERT INTO t (n) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
                addAll(insert, row(0), row(1), row(2), row(3));
                insert.executeBatch();
                assertThat(numbers(insert.getGeneratedKeys()))
                    .containsExactly(1L, 2L, 1000L, 1001L);
              }
            });

    assertThat(result.stored()).containsExactly("1|0", "2|1", "1000|2", "1001|3");
  }

  @Test
  void outsideStrictModeANullIsStillRefused() throws SQLException, IOException {
    notOn(Database.POSTGRESQL);

    Result result =
        sameOnEveryPath(
            fusing,
            List.of(NUMBERS),
            connection -> {
              run(connection, "SET sql_mode = ''");
              batchOf(PAIR, 150, (insert, n) -> bind(insert, n, n == 7 ? null : n)).on(connection);
            });

    assertThat(result.stored()).hasSize(149);
  }

  @Test
  void aChecksFunctionSeesTheEarlierRows() throws SQLException, IOException {
    assertKeepsThreeOfEachTen(
        NUMBERS, COUNT.formatted("VOLATILE"), "ALTER TABLE t ADD CHECK (stored(n) < 3)");
  }

  @Test
  void aDomainsFunctionSeesTheEarlierRows() throws SQLException, IOException {
    assertKeepsThreeOfEachTen(
        COUNT.formatted("STABLE"),
        "CREATE DOMAIN few AS INT CHECK (stored(VALUE) < 3)",
        "CREATE TABLE t (id INT PRIMARY KEY, n few)");
  }

  @Test
  void aStableTriggerSeesTheEarlierRows() throws SQLException, IOException {
    assertKeepsThreeOfEachTen(
        NUMBERS,
        COUNT.formatted("STABLE"),
        "CREATE FUNCTION act() RETURNS trigger STABLE LANGUAGE plpgsql AS $$ BEGIN IF stored(NEW.n) >= 3 THEN RAISE 'full'; END IF; RETURN NEW; END $$",
        TRIGGER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"INSERT INTO p VALUES (NEW.n)", "NEW.n = add_parent(NEW.n)"})
  void aLaterRowsTriggerBringsNoParentForAnEarlierRow(String addParent)
      throws SQLException, IOException {
    onlyOn(Database.POSTGRESQL);

    Result result =
        sameOnEveryPath(
            fusing,
            List.of(
                "CREATE TABLE p (id INT PRIMARY KEY)",
                "CREATE TABLE t (id INT PRIMARY KEY, n INT REFERENCES p)",
                "CREATE FUNCTION add_parent(x INT) RETURNS INT LANGUAGE sql AS 'INSERT INTO p VALUES (x) RETURNING id'",
                "CREATE FUNCTION act() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF NEW.id = 1 THEN "
                    + addParent
                    + "; END IF; RETURN NEW; END $$",
                TRIGGER),
            batchOf(PAIR, 2, (insert, n) -> bind(insert, n, 7)));

    assertThat(result.stored()).containsExactly("1|7");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void aNullOfTheWrongTypeFailsInBatchesOfAnySize(int rows) throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id INT PRIMARY KEY, d DATE)");
    Connection connection = open("");
    Work load =
        batchOf(
            PAIR,
            rows,
            (insert, n) -> {
              insert.setInt(1, n);
              insert.setNull(2, Types.INTEGER);
            });

    assertThatThrownBy(() -> load.on(connection))
        .isInstanceOfSatisfying(
            SQLException.class, error -> assertThat(error.getSQLState()).isEqualTo("42804"));
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, STRICT_ALL_TABLES",
    "UTF-8, 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES,ANSI_QUOTES'",
    "SJIS, STRICT_ALL_TABLES",
    "GBK, 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES'"
  })
  void textStaysTextInEveryModeAndCharacterSet(String encoding, String mode)
      throws SQLException, IOException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    notWhere(FrontDifference.VENDOR_BINDS_VALUES);
    create("t (id INT PRIMARY KEY, note VARCHAR(40) CHARACTER SET utf8mb4)");
    List<String> texts =
        List.of(
            "it's", "'),(9,'", "\\", "\\'", "{fn now()}?", "\"\n\r\032", "表'", "表", "¥'", "\0", "");
    Result result =
        sameOnEveryPath(
            "sessionVariables=sql_mode='"
                + mode
                + "'"
                + (on(Database.MYSQL) ? "&characterEncoding=" + encoding : ""),
            () -> db.execute("DELETE FROM t"),
            connection -> {
              for (int i = 0; i < texts.size(); i++) {
                batch(connection, "t", row(2 * i, texts.get(i)), row(2 * i + 1, "a"));
              }
            });
    assertThat(result.stored()).contains("14|表");
    // Past these, the client's own result depends on the mode and the set.
    for (int i = 0; i < texts.indexOf("表'"); i++) {
      assertThat(result.stored().get(2 * i)).isEqualTo(2 * i + "|" + texts.get(i));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "useServerPrepStmts=true", "connectionTimeZone=Pacific/Auckland"})
  void datesAreStoredAsTheClientSendsThem(String options) throws SQLException, IOException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    notWhere(FrontDifference.VENDOR_BINDS_VALUES);
    create("t (id INT PRIMARY KEY, due DATE, seen DATETIME(3))");
    List<LocalDateTime> times =
        Stream.of(
                "2024-02-29T00:00",
                "2024-03-31T02:30:59",
                "1600-01-01T23:59:59.5",
                "1500-03-01T12:00")
            .map(LocalDateTime::parse)
            .toList();
    Result result =
        sameOnEveryPath(
            options,
            () -> db.execute("DELETE FROM t"),
            connection -> {
              for (int i = 0; i < times.size(); i++) {
                LocalDateTime time = times.get(i);
                batch(
                    connection,
                    "t",
                    row(2 * i, time.toLocalDate(), time),
                    row(2 * i + 1, null, null));
              }
            });
    assertThat(result.stored()).hasSize(2 * times.size());
  }

  private void assertKeepsThreeOfEachTen(String... definitions) throws SQLException, IOException {
    onlyOn(Database.POSTGRESQL);

    Result result =
        sameOnEveryPath(
            fusing,
            List.of(definitions),
            batchOf(PAIR, 100, (insert, n) -> bind(insert, n, n / 10)));

    assertThat(result.stored()).hasSize(30);
  }
}
