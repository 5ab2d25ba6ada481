package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Constraints that are checked only at commit. */
abstract class DeferredCases extends Cases {
  DeferredCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    onlyOn(Database.POSTGRESQL, Database.SQLITE);
    create(
        "p (id INT PRIMARY KEY, name TEXT NOT NULL)",
        "c (id INT PRIMARY KEY, pid INT REFERENCES p (id) DEFERRABLE INITIALLY DEFERRED)",
        "g (id INT, cid INT REFERENCES c (id))");
  }

  @Test
  void childrenMayComeBeforeTheirParents() throws SQLException {
    Connection connection = open("maxErrors=0");

    assertThat(batch(connection, "c", row(10, 1), row(20, 2))).containsExactly(1, 1);
    batch(connection, "p", row(1, "a"), row(2, "b"));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20);
    assertThat(rejectFile).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aViolationThatShowsAtCommitLosesOnlyItsRows(boolean autoCommit) throws SQLException {
    Connection connection = autoCommit ? openAutoCommit("") : open("");

    insert(connection, "p", 1, "a");
    batch(connection, "c", row(10, 1), row(20, 2));
    batch(connection, "g", row(100, 10), row(200, 20));
    connection.setAutoCommit(true);

    assertThat(ids("c")).containsExactly(10);
    assertThat(ids("g")).containsExactly(100);
    assertThat(rejected().get(0)).isEqualTo("ORPHAN c 20");
    assertThat(rejected()).hasSize(2);
  }

  @Test
  void anEarlyChildOfARejectedParentDoesNotJoinTheStoredRow() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old')");
    Connection connection = open("");

    insert(connection, "c", 10, 1);
    insert(connection, "p", 1, "dup");
    connection.commit();

    assertThat(ids("c")).isEmpty();
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1", "PARENT_REJECTED c 10");
  }

  @Test
  void violationsAtCommitCountTowardsTheStop() throws SQLException {
    Connection connection = open("stopOnErrors=1&onStop=commit");
    for (int id = 1; id <= 3; id++) {
      insert(connection, "p", id, "a");
      batch(connection, "c", row(id * 10, id), row(id * 10 + 1, 99));
    }

    stop(connection::commit);

    assertThat(ids("p")).containsExactly(1);
    assertThat(ids("c")).containsExactly(10);
  }

  @Test
  void theApplicationMayDeferConstraintsItself() throws SQLException {
    create("k (id INT, pid INT REFERENCES p (id) DEFERRABLE INITIALLY IMMEDIATE)");
    Connection connection = open(on(Database.SQLITE) ? "foreign_keys=on" : "");
    run(
        connection,
        on(Database.SQLITE) ? "PRAGMA defer_foreign_keys = ON" : "SET CONSTRAINTS ALL DEFERRED");

    batch(connection, "k", row(1, 1), row(2, 2));
    insert(connection, "p", 1, "a");
    connection.commit();

    assertThat(ids("k")).containsExactly(1);
    assertThat(rejected()).containsExactly("ORPHAN k 2");
  }

  @Test
  void aDeferredUniqueKeyKeepsItsFirstRow() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("u (id INT, k INT UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    Connection connection = open("");

    batch(connection, "u", row(1, 1), row(2, 1), row(3, 3));
    run(connection, "SET CONSTRAINTS ALL IMMEDIATE");
    batch(connection, "u", row(4, 3), row(5, 5));
    connection.commit();

    assertThat(ids("u")).containsExactly(1, 3, 5);
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT u 2", "DUPLICATE_PARENT u 4");
  }
}
