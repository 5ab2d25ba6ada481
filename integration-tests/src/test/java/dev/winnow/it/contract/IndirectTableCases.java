package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inserts whose rows another table stores: those into views and partitions. */
abstract class IndirectTableCases extends Cases {
  IndirectTableCases(Setup setup) {
    super(setup);
  }

  private void createWithView(String... views) {
    onlyOn(Database.POSTGRESQL, Database.MYSQL, Database.MARIADB);
    createParentAndChild();
    db.execute(views);
    db.execute("INSERT INTO p VALUES (1, 'old')");
  }

  private void createPartitioned() {
    onlyOn(Database.POSTGRESQL);
    db.execute(
        "CREATE TABLE p (id INT PRIMARY KEY, name VARCHAR(5) NOT NULL) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (1000) PARTITION BY RANGE (id)",
        "CREATE TABLE lowest (name VARCHAR(5) NOT NULL, id INT NOT NULL)",
        "ALTER TABLE low ATTACH PARTITION lowest FOR VALUES FROM (0) TO (500)",
        "CREATE TABLE high PARTITION OF p DEFAULT",
        "CREATE TABLE c (id INT PRIMARY KEY, pid INT REFERENCES p, qty INT) PARTITION BY RANGE (id)",
        "CREATE TABLE lines PARTITION OF c DEFAULT",
        "INSERT INTO p VALUES (1, 'old')");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM p",
        "SELECT x.id, x.name AS title FROM p x WHERE x.id > 0",
        "SELECT * FROM inner_v"
      })
  void theChildrenOfARowThatAViewLeftOutJoinNoStoredRow(String query) throws SQLException {
    createWithView("CREATE VIEW inner_v AS SELECT id, name FROM p", "CREATE VIEW v AS " + query);
    Connection connection = openUndeclared(withBatchAsOneCall(""));

    batch(connection, "v", row(1, "new"), row(2, "b"), row(3, "toolong"));
    batch(connection, "c", row(10, 1, 1), row(20, 2, 1), row(30, 3, 1));
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 2);
    assertThat(ids("c")).containsExactly(20);
    assertThat(rejected())
        .containsExactly(
            "DUPLICATE_PARENT v 1", "INVALID v 3", "PARENT_REJECTED c 10", "PARENT_REJECTED c 30");
  }

  @Test
  void aRejectHasTheViewsOwnNames() throws SQLException {
    createWithView("CREATE VIEW v AS SELECT name AS title, id FROM p");
    Connection connection = open("");

    batch(connection, "v", row("b", 2), row("toolong", 3));
    connection.commit();

    assertThat(rejects()).hasSize(1);
    assertThat(rejects().get(0).get("row").toString())
        .isEqualTo("{\"title\":\"toolong\",\"id\":3}");
    assertThat(rejects().get(0).get("error_fields").toString()).isEqualTo("[\"title\"]");
  }

  @Test
  void aViewsOwnCheckRejectsARow() throws SQLException {
    createWithView("CREATE VIEW v AS SELECT * FROM p WHERE id < 10 WITH CHECK OPTION");
    Connection connection = open("");

    batch(connection, "v", row(2, "a"), row(20, "b"), row(3, "c"));
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 2, 3);
    assertThat(rejected()).containsExactly("INVALID v 20");
  }

  @Test
  void aRowThatIsSentAgainThroughAViewTakesNewChildren() throws SQLException {
    createWithView("CREATE VIEW v AS SELECT id, name AS title FROM p");
    Connection connection = open("");

    batch(connection, "v", row(1, "old"), row(2, "b"));
    batch(connection, "c", row(10, 1, 1), row(20, 2, 1));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20);
  }

  @Test
  void theLastRowReplacesThroughAView() throws SQLException {
    createWithView("CREATE VIEW v AS SELECT id, name AS title FROM p");
    Connection connection = open("duplicateParentRowHandling=lastRow");

    batch(connection, "v", row(1, "new"), row(2, "b"));
    connection.commit();

    assertThat(numbers(connection, "SELECT id FROM p WHERE name = 'new'")).containsExactly(1L);
  }

  @Test
  void aRepeatOfARowThatTheViewHidesIsRejected() throws SQLException {
    createWithView("CREATE VIEW v AS SELECT * FROM p WHERE name <> 'old'");
    Connection connection = open("duplicateParentRowHandling=lastRow");

    batch(connection, "v", row(1, "new"), row(2, "b"));
    connection.commit();

    assertThat(db.rows("SELECT id, name FROM p ORDER BY id")).containsExactly("1|old", "2|b");
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT v 1");
  }

  @Test
  void aStopTakesBackAWholeHierarchyThatCameThroughViews() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.MYSQL, Database.MARIADB);
    create(
        "p (id AUTO_ID, name VARCHAR(5) NOT NULL)",
        "c (id INT PRIMARY KEY, pid INT, qty INT NOT NULL, FOREIGN KEY (pid) REFERENCES p (id))");
    db.execute(
        "CREATE VIEW v AS SELECT id, name AS title FROM p", "CREATE VIEW w AS SELECT * FROM c");
    Connection connection = open("maxErrors=0&onStop=commit");
    List<Long> keys;
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO v (title) VALUES (?)", new String[] {"id"})) {
      addAll(insert, row("a"), row("b"), row("c"));
      insert.executeBatch();
      keys = numbers(insert.getGeneratedKeys());
    }

    stop(
        () -> {
          batch(connection, "w", row(10, keys.get(0), 1), row(20, keys.get(1), null));
          connection.commit();
        });

    assertThat(ids("p")).containsExactly(keys.get(0).intValue());
    assertThat(ids("c")).containsExactly(10);
  }

  @Test
  void anUpdateOfTheTableDoesNotReachARowThatAViewLeftOut() throws SQLException {
    createWithView("CREATE VIEW v AS SELECT * FROM p");
    Connection connection = open("");
    batch(connection, "v", row(1, "new"), row(2, "b"));

    run(connection, "UPDATE p SET name = 'x' WHERE id = 1");

    failure("WN003", connection::commit);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id AS code, name FROM p",
        "SELECT p.id, p.name FROM p JOIN other ON other.n = 1"
      })
  void aViewThatCannotBeFollowedStaysStrict(String query) throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.MYSQL, Database.MARIADB);
    boolean join = query.contains("JOIN");
    createWithView("CREATE TABLE other (n INT)", "CREATE VIEW v AS " + query);
    if (join && on(Database.POSTGRESQL)) {
      db.execute("CREATE RULE r AS ON INSERT TO v DO INSTEAD INSERT INTO p VALUES (NEW.*)");
    }

    assertStrict(join ? "v (id, name)" : "v");
  }

  @Test
  void aViewThatATriggerWritesThroughStaysStrict() throws SQLException {
    onlyOn(Database.SQLITE, Database.H2, Database.POSTGRESQL);
    createParentAndChild();
    db.execute("INSERT INTO p VALUES (1, 'old')", "CREATE VIEW v AS SELECT * FROM p");
    String trigger = "CREATE TRIGGER v_insert INSTEAD OF INSERT ON v FOR EACH ROW ";
    String body = "BEGIN INSERT INTO p VALUES (NEW.id, NEW.name); ";
    if (on(Database.POSTGRESQL)) {
      db.execute(
          "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS '" + body + "RETURN NEW; END'",
          trigger + "EXECUTE FUNCTION f()");
    } else {
      db.execute(
          trigger
              + (on(Database.H2) ? "CALL '" + IntoParents.class.getName() + "'" : body + "END"));
    }

    assertStrict("v");
  }

  /** Stores a view's row in the table behind it. */
  public static final class IntoParents implements org.h2.api.Trigger {
    @Override
    public void fire(Connection connection, Object[] before, Object[] row) throws SQLException {
      insert(connection, "p", row);
    }
  }

  private void assertStrict(String target) throws SQLException {
    WinnowConnection connection = open("");
    batch(connection, target, row(2, "b"), row(3, "c"));
    connection.commit();

    SQLException failure = failure(() -> batch(connection, target, row(4, "d"), row(1, "new")));
    connection.rollback();

    assertThat(String.valueOf(failure.getSQLState())).doesNotStartWith("WN");
    assertThat(ids("p")).containsExactly(1, 2, 3);
    assertThat(rejects()).isEmpty();
    assertThat(connection.report().strictInserts()).isPositive();
  }

  @Test
  void declaredLinksMakeAnyViewTolerant() throws SQLException {
    createWithView("CREATE VIEW v AS SELECT id AS code, name FROM p");
    Connection connection = openAutoCommit("hierarchy=c(pid)->v(code)");

    batch(connection, "v", row(1, "new"), row(2, "b"));
    batch(connection, "c", row(10, 1, 1), row(20, 2, 1));

    assertThat(ids("c")).containsExactly(20);
  }

  @Test
  void aPartitionHasTheLinksOfItsTable() throws SQLException {
    createPartitioned();
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    Object[][] parents = new Object[300][];
    for (int i = 0; i < parents.length; i++) {
      parents[i] = i == 200 ? row("far", 2000) : row(i == 0 ? "again" : "new", i + 1);
    }

    batch(connection, "lowest", parents);
    batch(connection, "lines", row(10, 1, 1), row(20, 2, 1), row(30, 2000, 1));
    connection.commit();

    assertThat(ids("lowest")).hasSize(299);
    assertThat(ids("high")).isEmpty();
    assertThat(ids("c")).containsExactly(20);
    assertThat(rejected())
        .containsExactly(
            "DUPLICATE_PARENT lowest again",
            "INVALID lowest far",
            "PARENT_REJECTED lines 10",
            "PARENT_REJECTED lines 30");
  }

  @Test
  void aPartitionWithAKeyOfItsOwnIsStrictOnlyIfOthersPointToItsTable() throws SQLException {
    createPartitioned();
    db.execute("CREATE UNIQUE INDEX ON lowest (name)", "CREATE UNIQUE INDEX ON lines (qty)");
    assertStrict("lowest (id, name)");
    Connection connection = open("");

    batch(connection, "lines", row(10, 1, 1), row(20, 2, 1), row(30, 2, 3));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 30);
  }

  @Test
  void replaceDoesWhatItDoesDirectly() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.SQLITE);
    createParentAndChild();
    db.execute("INSERT INTO p VALUES (1, 'old')");
    WinnowConnection connection = open("");

    try (PreparedStatement replace = connection.prepareStatement("REPLACE INTO p VALUES (?, ?)")) {
      addAll(replace, row(1, "new"), row(2, "b"), row(2, "new"));
      replace.executeBatch();
    }
    run(connection, "REPLACE INTO p VALUES (3, 'a'), (3, 'new')");
    failure(() -> run(connection, "REPLACE INTO p VALUES (4, 'new'), (1, NULL)"));
    connection.commit();

    assertThat(numbers(connection, "SELECT id FROM p WHERE name = 'new' ORDER BY id"))
        .containsExactly(1L, 2L, 3L);
    assertThat(rejects()).isEmpty();
  }
}
