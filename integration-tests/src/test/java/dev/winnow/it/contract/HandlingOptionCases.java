package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options that say what becomes of duplicates, orphans and their hierarchies. */
abstract class HandlingOptionCases extends Cases {
  HandlingOptionCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
  }

  @ParameterizedTest
  @CsvSource({"firstRow,old,first", "lastRow,new,last"})
  void aRepeatsChildrenBelongToTheSurvivor(String handling, String ofStored, String ofSent)
      throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old')");
    WinnowConnection connection = open("maxErrors=0&duplicateParentRowHandling=" + handling);

    batch(connection, "p", row(1, "new"), row(2, "first"), row(2, "last"));
    batch(connection, "c", row(10, 1, 1), row(20, 2, 1));
    connection.commit();

    assertThat(db.rows("SELECT name FROM p ORDER BY id")).containsExactly(ofStored, ofSent);
    assertThat(ids("c")).containsExactly(10, 20);
    int updates = handling.equals("lastRow") ? 2 : 0;
    assertThat(connection.report().updated()).isEqualTo(updates);
    assertThat(connection.report().written()).isEqualTo(3 + updates);
    assertThat(connection.report().ignored()).isEqualTo(2 - updates);
    assertThat(rejects())
        .hasSize(2 - updates)
        .noneMatch(reject -> reject.get("counted").asBoolean());
  }

  @ParameterizedTest
  @ValueSource(strings = {"firstRow", "lastRow"})
  void aRepeatWithAnotherLinkedKeyStaysAnError(String handling) throws SQLException {
    db.execute("CREATE UNIQUE INDEX p_name ON p (name)");
    WinnowConnection connection = open("duplicateParentRowHandling=" + handling);

    batch(connection, "p", row(1, "a"), row(2, "a"));
    insert(connection, "c", 20, 2, 1);
    connection.commit();

    assertThat(ids("p")).containsExactly(1);
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 2", "PARENT_REJECTED c 20");
    assertThat(connection.report().rejected()).isEqualTo(2);
  }

  @Test
  void lastRowNeverChangesAPrimaryKey() throws SQLException {
    create("t (id INT PRIMARY KEY, code VARCHAR(5) UNIQUE, n INT)");
    db.execute("INSERT INTO t VALUES (1, 'A', 0), (2, 'B', 0)");
    WinnowConnection connection = open("duplicateParentRowHandling=lastRow");

    batch(connection, "t", row(3, "A", 7), row(2, "A", 8), row(4, "C", 9));
    connection.commit();

    assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|A|7", "2|B|0", "4|C|9");
    assertThat(rejected()).as("it repeats two rows").containsExactly("DUPLICATE_PARENT t 2");
    assertThat(connection.report().rejected()).isEqualTo(1);
  }

  @Test
  void aStopUndoesOnlyTheReplacementsThatItCuts() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old')", "INSERT INTO p VALUES (3, 'old')");
    Connection connection = open("maxErrors=0&duplicateParentRowHandling=lastRow&onStop=commit");
    batch(connection, "p", row(1, "new"), row(2, "b"), row(3, "new"));
    insert(connection, "c", 20, 2, 0);

    stop(connection::commit);

    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|new", "3|old");
    assertThat(rejected()).containsExactly("INVALID c 20", "ROLLED_BACK p 2");
  }

  @Test
  void ignoredOrphansAreRecordedButNotCounted() throws SQLException {
    WinnowConnection connection = open("stopOnErrors=1&orphanRowHandling=ignore");

    insert(connection, "p", 1, null);
    batch(connection, "c", row(10, 1, 1), row(20, 2, 1));
    connection.commit();

    assertThat(rejected()).containsExactly("INVALID p 1", "PARENT_REJECTED c 10", "ORPHAN c 20");
    assertThat(connection.report().ignored()).isEqualTo(2);
  }

  @Test
  void heldOrphansAreTriedAgainAtCommit() throws SQLException {
    WinnowConnection connection = open("stopOnErrors=1&orphanRowHandling=hold");
    batch(connection, "c", row(10, 1, 1), row(20, 2, 1));
    insert(connection, "p", 1, "a");
    assertThat(connection.report().held()).isEqualTo(2);
    assertThat(rejectFile).doesNotExist();

    connection.commit();

    assertThat(ids("c")).containsExactly(10);
    assertThat(rejected()).containsExactly("ORPHAN c 20");
  }

  @Test
  void heldRowsGoWithTheirSavepoint() throws SQLException {
    WinnowConnection connection = open("orphanRowHandling=hold");
    insert(connection, "c", 10, 1, 1);
    Savepoint savepoint = connection.setSavepoint();
    insert(connection, "c", 11, 1, 1);
    connection.rollback(savepoint);
    insert(connection, "p", 1, "a");

    connection.commit();

    assertThat(ids("c")).containsExactly(10);
    assertThat(connection.report().unwritten()).isEqualTo(1);
  }

  @Test
  void aRejectedParentIsRememberedAcrossCommitsAndLaterRoots() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old')");
    Connection connection = openAutoCommit("");

    insert(connection, "p", 1, "dup");
    insert(connection, "c", 10, 1, 1);
    insert(connection, "p", 2, "b");
    insert(connection, "c", 11, 1, 1);

    assertThat(ids("c")).isEmpty();
    assertThat(rejected())
        .containsExactly("DUPLICATE_PARENT p 1", "PARENT_REJECTED c 10", "PARENT_REJECTED c 11");
  }

  @Test
  void aRejectedRowReservesNoKey() throws SQLException {
    Connection connection = open("");

    batch(connection, "p", row(1, null), row(1, "good"));
    insert(connection, "c", 10, 1, 1);
    connection.commit();

    assertThat(ids("c")).containsExactly(10);
  }

  @Test
  void skippingSparesGoodStraysAndIgnoresBadOnes() throws SQLException {
    db.execute("INSERT INTO p VALUES (9, 'old')");
    Connection connection = open("onHierarchyError=skipHierarchy");

    batch(connection, "p", row(1, "a"), row(2, "b"), row(3, "c"));
    batch(
        connection,
        "c",
        row(10, 1, 1),
        row(91, 9, 0),
        row(20, 2, 1),
        row(92, 9, 1),
        row(21, 2, 0),
        row(30, 3, 1),
        row(22, 2, 1));
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 3, 9);
    assertThat(ids("c")).containsExactly(10, 30, 92);
  }

  /** Loads a bad hierarchy and a good one, and gives what the good root's insert returned. */
  private String returnedBesideASkippedHierarchy(Connection connection, String returning)
      throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.SQLITE, Database.MARIADB);
    create(
        "r (id INT PRIMARY KEY, token VARCHAR(40) DEFAULT (%s), made TIMESTAMP DEFAULT CURRENT_TIMESTAMP)"
            .formatted(
                on(Database.SQLITE)
                    ? "hex(randomblob(9))"
                    : on(Database.MARIADB) ? "uuid()" : "md5(random()::text)"),
        "s (id INT CHECK (id > 0), rid INT, FOREIGN KEY (rid) REFERENCES r (id))");
    insert(connection, "r (id)", 1);
    try (Statement insert = connection.createStatement();
        ResultSet returned =
            insert.executeQuery("INSERT INTO r (id) VALUES (2) RETURNING " + returning)) {
      returned.next();
      String token = returned.getString("token");
      batch(connection, "s", row(0, 1), row(20, 2));
      return token;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"token", "*"})
  void aKeptRowKeepsTheDefaultsThatItReturned(String returning) throws SQLException {
    Connection connection = open("onHierarchyError=skipHierarchy");
    String token = returnedBesideASkippedHierarchy(connection, returning);
    connection.commit();

    assertThat(db.rows("SELECT id, token FROM r")).containsExactly("2|" + token);
  }

  @Test
  void aKeptRowThatWouldReturnOtherValuesStopsTheLoad() throws SQLException {
    Connection connection = open("onHierarchyError=skipHierarchy&onStop=commit");
    returnedBesideASkippedHierarchy(connection, "upper(token) AS token");

    assertThat(stop(connection::commit).getMessage())
        .contains("Row 2, for r, returned other values", "Send those values with the row");
    assertThat(ids("r")).isEmpty();
  }

  @Test
  void aKeptRowKeepsTheDefaultsThatCameWithItsKeys() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    create(
        "r (id AUTO_ID, n INT, luck DOUBLE PRECISION DEFAULT random())",
        "s (id INT CHECK (id > 0), rid INT, FOREIGN KEY (rid) REFERENCES r (id))");
    Connection connection = open("onHierarchyError=skipHierarchy");
    Map<Integer, Double> luck = new HashMap<>();
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO r (n) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      addAll(insert, row(1), row(2), row(3));
      insert.executeBatch();
      for (ResultSet keys = insert.getGeneratedKeys(); keys.next(); ) {
        luck.put(keys.getInt("id"), keys.getDouble("luck"));
      }
    }
    insert(connection, "s", 0, 1);
    connection.commit();

    assertThat(db.rows("SELECT luck FROM r ORDER BY id").stream().map(Double::valueOf))
        .containsExactly(luck.get(2), luck.get(3));
  }

  @Test
  void aKeptRowKeepsWhatItReturnedThoughTheJournalHasSpilled() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create(
        "r (id INT PRIMARY KEY, filler TEXT, token UUID DEFAULT gen_random_uuid(), made TIMESTAMPTZ DEFAULT clock_timestamp())",
        "s (id INT CHECK (id > 0), rid INT REFERENCES r (id))");
    Connection connection = open("onHierarchyError=skipHierarchy");
    List<String> tokens = new ArrayList<>();
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO r (id, filler) VALUES (?, ?)", new String[] {"token", "made"})) {
      addAll(
          insert,
          IntStream.range(0, 100)
              .mapToObj(id -> row(id, "x".repeat(100_000)))
              .toArray(Object[][]::new));
      insert.executeBatch();
      for (ResultSet keys = insert.getGeneratedKeys(); keys.next(); ) {
        tokens.add(keys.getString("token"));
      }
    }
    insert(connection, "s", 0, 0);
    connection.commit();

    assertThat(db.rows("SELECT token FROM r ORDER BY id")).isEqualTo(tokens.subList(1, 100));
  }
}
