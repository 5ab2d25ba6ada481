package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.FrontDifference;
import dev.winnow.it.support.Setup;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code identicalRows=ignore}, a row that is stored already is neither error nor reject. */
abstract class IdenticalRowCases extends WritePathCases {
  private static final String IGNORE = "identicalRows=ignore";

  IdenticalRowCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    create(
        "p (id INT PRIMARY KEY, name VARCHAR(5))",
        "c (id INT PRIMARY KEY, pid INT, qty INT CHECK (qty > 0), FOREIGN KEY (pid) REFERENCES p (id))");
  }

  private static Object[][] rows(int count, IntFunction<Object[]> row) {
    return IntStream.rangeClosed(1, count).mapToObj(row).toArray(Object[][]::new);
  }

  private Report load(String options, int orders) throws SQLException {
    try (WinnowConnection connection = open(options)) {
      batch(connection, "p", rows(orders, id -> row(id, id % 7 == 0 ? null : "n" + id)));
      batch(connection, "c", rows(2 * orders, id -> row(id, (id + 1) / 2, 1)));
      connection.commit();
      return connection.report();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&duplicateParentRowHandling=lastRow", "&checkpoint=second"})
  void aSecondRunIsCleanAndLoadsWhatIsNew(String more) throws SQLException {
    load("", 125);

    Report second = load(IGNORE + "&maxErrors=0" + more, 130);

    assertThat(second.passedOver()).isEqualTo(375);
    assertThat(second.written()).isEqualTo(15);
    assertThat(second.rejected() + second.ignored()).isZero();
    assertThat(ids("c")).hasSize(260);
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void withoutTheOptionEachIsAnError() throws SQLException {
    load("", 2);

    assertThat(load("", 2).rejected()).isEqualTo(6);
  }

  @Test
  void aRowThatDiffersInAnyWayStaysADuplicate() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'a'), (2, 'a'), (3, 'a'), (4, NULL), (5, 'a'), (6, 'a')");
    Connection connection = open(IGNORE);

    batch(
        connection,
        "p",
        row(1, "a"),
        row(2, "A"),
        row(3, null),
        row(4, ""),
        row(5, "a "),
        row(6, "a"));
    connection.commit();

    assertThat(rejected())
        .containsExactly(
            "DUPLICATE_PARENT p 2",
            "DUPLICATE_PARENT p 3",
            "DUPLICATE_PARENT p 4",
            "DUPLICATE_PARENT p 5");
  }

  @Test
  void valuesOfEveryCommonTypeEqualThemselves() throws SQLException {
    create(
        "v (id INT PRIMARY KEY, a DECIMAL(9,2), b DOUBLE PRECISION, c DATE, d %s, e BOOLEAN, f CHAR(4), g BIGINT, h %s, i TIME)"
            .formatted(
                on(Database.MYSQL, Database.MARIADB) ? "DATETIME(3)" : "TIMESTAMP(3)",
                on(Database.MYSQL, Database.MARIADB) ? "FLOAT" : "REAL"));
    Object[] row =
        row(
            1,
            new BigDecimal("1.5"),
            0.1,
            java.sql.Date.valueOf("2024-02-29"),
            Timestamp.valueOf("2024-02-29 10:11:12.123"),
            true,
            "é",
            Long.MAX_VALUE,
            0.1f,
            Time.valueOf("10:11:12"));
    WinnowConnection connection = openAutoCommit(IGNORE);

    for (int tries = 0; tries < 3; tries++) {
      insert(connection, "v", row);
    }

    assertThat(rejectFile).doesNotExist();
    assertThat(connection.report().passedOver()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          H2 POSTGRESQL MYSQL MARIADB | TIME(6)        | 10:00:00.123456               | 10:00:00.123
          POSTGRESQL MYSQL MARIADB    | TIME(0)        | 10:00:00.7                    | 10:00:03
          MYSQL MARIADB               | TIME           | 30:00:00                      | 06:00:00
          MYSQL MARIADB               | TIME           | 838:59:59                     | 900:00:00
          MYSQL MARIADB               | FLOAT UNSIGNED | 1.1                           | 1.1junk
          MYSQL MARIADB               | DATETIME       | 2024-1-1                      | 2024-01-01 00:00:00junk
          MYSQL MARIADB               | JSON           | {"b":1}                       | {"b":1.0}
          MYSQL MARIADB               | DATE           | 2024/01/31                    | 2024/02/01
          MYSQL MARIADB               | TINYINT(1)     | 2                             | 1
          MYSQL MARIADB               | FLOAT          | 1234567.9                     | 1234570
          MYSQL MARIADB               | JSON           | {"b":1,"a":1}                 | {"b":1,"a":2}
          POSTGRESQL                  | JSONB          | {"b":1,"a":1}                 | {"b":1,"a":2}
          POSTGRESQL                  | INTERVAL       | 1 month                       | 30 days
          POSTGRESQL                  | BOX            | 0,0,1,1                       | 5,5,6,6
          POSTGRESQL                  | POINT          | 1,2                           | nowhere
          POSTGRESQL                  | TIMESTAMPTZ(3) | 2024-01-01 10:00:00.123456+05 | 2024-01-01 10:00:00.123+04
          """)
  void aValueIsComparedAsItsColumnWouldStoreIt(
      String kinds, String type, String stored, String other) throws SQLException {
    onlyOn(Stream.of(kinds.split(" ")).map(Database::valueOf).toArray(Database[]::new));
    // Older servers cannot cast to FLOAT.
    assumeFalse(
        type.startsWith("FLOAT")
            && (db.before(Database.MYSQL, 8, 0) || db.before(Database.MARIADB, 10, 5)));
    create("v (id INT PRIMARY KEY, a " + type + ")");
    String insert = "INSERT INTO v VALUES (1, '%s'), (2, '%s')";
    db.execute(insert.formatted(stored, stored));

    run(openAutoCommit(IGNORE), insert.formatted(stored, other));

    assertThat(rejected()).singleElement().asString().endsWith(" v 2");
  }

  @Test
  void aRestartStillTakesTheChildrenOfAParentThatWasPassedOver() throws SQLException {
    create(
        "o (id INT PRIMARY KEY)",
        "l (id INT PRIMARY KEY, oid INT, FOREIGN KEY (oid) REFERENCES o (id))");
    db.execute("INSERT INTO o VALUES (1)");
    for (boolean last : List.of(false, true)) {
      try (Connection connection = open(IGNORE + "&checkpoint=job")) {
        batch(connection, "o", row(1), row(2));
        connection.commit();
        batch(connection, "l", row(1, 1), row(2, 2));
        if (last) {
          connection.commit();
        }
      }
    }

    assertThat(ids("l")).containsExactly(1, 2);
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void storedChildrenPassOnAnotherConnectionThoughTheirParentDiffers() throws SQLException {
    load("", 1);
    batch(openAutoCommit(IGNORE), "p", row(1, "other"), row(2, "n2"));

    batch(openAutoCommit(IGNORE), "c", row(1, 1, 1), row(3, 2, 1));

    assertThat(ids("c")).containsExactly(1, 2, 3);
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1");
  }

  @Test
  void theStoredChildrenOfAParentThatDiffersAreAlreadyLoadedAndItsNewOnesAreRejected()
      throws SQLException {
    load("", 1);
    Connection connection = open(IGNORE);

    batch(connection, "p", row(1, "other"), row(2, "n2"));
    batch(connection, "c", row(1, 1, 1), row(3, 1, 1), row(4, 2, 1));
    connection.commit();

    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1", "PARENT_REJECTED c 3");
    assertThat(ids("c")).containsExactly(1, 2, 4);
  }

  @Test
  void aChildWithoutAKeyOfItsOwnIsNotStoredTwice() throws SQLException {
    create("notes (pid INT, FOREIGN KEY (pid) REFERENCES p (id))");
    db.execute("INSERT INTO p VALUES (1, 'a')", "INSERT INTO notes VALUES (1)");
    Connection connection = open(IGNORE);

    batch(connection, "p", row(1, "a"), row(2, "b"), row(2, "b"));
    batch(connection, "notes", row(1), row(2));
    connection.commit();

    assertThat(db.rows("SELECT pid FROM notes ORDER BY pid")).containsExactly("1", "2");
    assertThat(rejected()).containsExactly("PARENT_REJECTED notes 1");
  }

  @Test
  void aGeneratedKeyIsTheStoredRowsOrLeadsToNoRow() throws SQLException {
    create(
        "o (id AUTO_ID, code VARCHAR(5) UNIQUE)",
        "l (id INT PRIMARY KEY, oid INT, FOREIGN KEY (oid) REFERENCES o (id))");
    db.execute("INSERT INTO o (code) VALUES ('x')", "INSERT INTO o (code) VALUES ('a')");
    Connection connection = open(IGNORE);

    List<Long> keys;
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO o (code) VALUES ('b'), ('a')", Statement.RETURN_GENERATED_KEYS)) {
      insert.executeUpdate();
      keys = numbers(insert.getGeneratedKeys());
    }
    batch(connection, "l", row(1, keys.get(0)), row(2, keys.get(1)));
    connection.commit();

    List<String> families =
        db.rows("SELECT l.id, o.code FROM l JOIN o ON o.id = l.oid ORDER BY l.id");
    if (differs(FrontDifference.SKIPPED_ROWS_USE_UP_KEYS)) {
      assertThat(families).containsExactly("1|b");
      assertThat(rejected()).containsExactly("PARENT_REJECTED l 2");
    } else {
      assertThat(families).containsExactly("1|b", "2|a");
    }
  }

  @Test
  void aRowThatAnotherConnectionHasJustCommittedIsSeen() throws SQLException {
    notOn(Database.SQLITE, Database.HSQLDB);
    Connection connection = open(IGNORE);
    numbers(connection, "SELECT id FROM p");
    db.execute("INSERT INTO p VALUES (1, 'a')");

    batch(connection, "p", row(1, "a"), row(2, "b"));
    connection.commit();

    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void undeclaredItDoesNotCommitBesideOtherWork() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'a')");
    Connection connection = openUndeclared(IGNORE);

    run(connection, "INSERT INTO p VALUES (1, 'a'), (2, 'b')", "UPDATE c SET qty = qty + 2");

    failure("WN003", connection::commit);
  }

  @Test
  void everyWritePathAgrees() throws Exception {
    create("t (id INT PRIMARY KEY, qty INT CHECK (qty > 0))");

    Result result =
        sameOnEveryPath(
            IGNORE,
            () -> db.execute("DELETE FROM t", "INSERT INTO t VALUES (5, 1), (50, 1), (51, 2)"),
            batchOf(
                PAIR,
                300,
                (insert, row) -> bind(insert, row % 200, row == 20 ? 0 : row == 260 ? 2 : 1)));

    assertThat(result.stored()).hasSize(200);
    assertThat(result.rejects()).hasSize(4);
  }
}
