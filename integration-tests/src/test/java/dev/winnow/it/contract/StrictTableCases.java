package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.BATCH_IS_MANY_CALLS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The options {@code tables} and {@code excludeTables}, and the tables that are always strict. */
abstract class StrictTableCases extends Cases {
  StrictTableCases(Setup setup) {
    super(setup);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"tables=LOOSE", "excludeTables=ti*", "tables=*o*,tight&excludeTables=tight"})
  void onlyTheChosenTablesAreTolerant(String options) throws SQLException {
    create("loose (id INT PRIMARY KEY)", "tight (id INT PRIMARY KEY)");
    WinnowConnection connection = openAutoCommit(options);

    batch(connection, "loose", row(1), row(1));
    assertThat(batch(connection, "tight", row(1), row(2))).hasSize(2);
    failure(() -> batch(connection, "tight", row(1)));
    failure(() -> insert(connection, "tight", 1));
    failure(() -> run(connection, "INSERT INTO tight VALUES (1)"));

    assertThat(ids("tight")).containsExactly(1, 2);
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT loose 1");
    assertThat(connection.report().received()).isEqualTo(2);
    assertThat(connection.report().strictInserts()).isZero();
  }

  @Test
  void aNameWithASchemaMatchesAnInsertWithout() throws SQLException {
    create("t (id INT PRIMARY KEY)");
    String schema =
        on(Database.H2, Database.HSQLDB) ? "public" : on(Database.SQLITE) ? "main" : db.name();

    batch(openAutoCommit("tables=" + schema + ".t"), "t", row(1), row(1));
    insert(openAutoCommit("excludeTables=other.t"), "t", 1);
    failure(() -> insert(openAutoCommit("excludeTables=" + schema + ".*"), "t", 1));

    assertThat(rejects()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flyway_schema_history", "BATCH_JOB_INSTANCE", "qrtz_locks"})
  void bookkeepingStaysStrictEvenIfNamed(String table) throws SQLException {
    create(table + " (id INT PRIMARY KEY)");
    Connection connection = openAutoCommit("tables=" + table);

    insert(connection, table, 1);
    failure(() -> insert(connection, table, 1));

    assertThat(rejects()).isEmpty();
  }

  @Test
  void aStrictChildNeverJoinsTheStoredTwinOfARejectedParent() throws SQLException {
    createParentAndChild();
    db.execute("INSERT INTO p VALUES (1, 'old')");
    Connection connection = open(outlivingFailures("tables=p"));
    batch(connection, "p", row(1, "new"), row(2, "good"));

    failure("23000", () -> insert(connection, "c", 10, 1, 1));
    failure("23000", () -> run(connection, "INSERT INTO c VALUES (11, 2, 1), (12, 1, 1)"));
    try (Statement texts = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(insertInto("c", 3))) {
      texts.addBatch("INSERT INTO c VALUES (13, 2, 1)");
      texts.addBatch("INSERT INTO c VALUES (14, 1, 1)");
      failure("23000", texts::executeBatch);
      addAll(prepared, row(15, 2, 1), row(16, 1, 1));
      failure("23000", prepared::executeBatch);
      addAll(prepared, row(17, 2, 1));
      prepared.executeBatch();
    }
    connection.commit();

    // On MySQL's wire each row of a batch is a statement, and its good ones succeed.
    assertThat(ids("c"))
        .isEqualTo(differs(BATCH_IS_MANY_CALLS) ? List.of(13, 15, 17) : List.of(17));
  }

  @Test
  void aStrictInsertLeavesItsStreamToTheVendor() throws SQLException {
    create("t (id INT PRIMARY KEY, s VARCHAR(10))");
    try (PreparedStatement insert =
        openAutoCommit("excludeTables=t").prepareStatement(insertInto("t", 2))) {
      insert.setInt(1, 1);
      insert.setCharacterStream(2, new StringReader("abc"), 3);
      assertThat(insert.executeUpdate()).isEqualTo(1);
    }

    assertThat(db.rows("SELECT s FROM t")).containsExactly("abc");
  }

  @Test
  void aStrictInsertIsAnotherWriteToAStop() throws SQLException {
    create("t (id INT PRIMARY KEY)", "audit (id INT)");
    Connection connection = open("excludeTables=audit&maxErrors=0&onStop=commit");
    insert(connection, "audit", 1);

    assertThat(stop(() -> batch(connection, "t", row(1), row(1))).getMessage())
        .contains("holds other writes");

    assertThat(ids("audit")).isEmpty();
  }

  @Test
  void aTableThatCannotRollBackLoadsOnceItIsExcluded() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    create("m (id INT PRIMARY KEY) ENGINE=MyISAM");

    failure("WN003", () -> insert(openAutoCommit(""), "m", 1));
    insert(openAutoCommit("excludeTables=m"), "m", 2);

    assertThat(ids("m")).containsExactly(2);
  }
}
