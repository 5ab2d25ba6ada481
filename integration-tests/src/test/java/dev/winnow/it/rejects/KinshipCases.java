package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A replayed child joins its own parent, and no other row. */
abstract class KinshipCases extends ReplayFixture {
  KinshipCases(Setup setup) {
    super(setup);
  }

  @Test
  void childrenGetTheNewKeyOfTheParentOfTheirOwnLoad() throws SQLException, IOException {
    create(CLAIMS, LINES);
    claim(openAutoCommit(""), "bad", "a", "b");
    edit(rejectFile, "\"bad\"}", "\"one\"}");
    claim(openAutoCommit(""), "bad", "c");
    edit(rejectFile, "\"bad\"}", "\"two\"}");
    List<String> reversed = new ArrayList<>(Files.readAllLines(rejectFile));
    Collections.reverse(reversed);
    Files.write(rejectFile, reversed);

    replay();

    assertThat(lines()).containsExactly("one|a", "one|b", "two|c");
  }

  @Test
  void aChildFindsAParentThatAnEarlierReplayLoaded() throws SQLException, IOException {
    create(CLAIMS, LINES);
    claim(openAutoCommit(""), "bad", "a", "wrong");
    edit(rejectFile, "\"bad\"}", "\"one\"}");

    assertThat(replay("--table", "claim_lines").err())
        .contains("line 2 is not sent: its parent, line 1, is not loaded");
    replay(left(1)).done();
    assertThat(kindsIn(left(2))).containsExactly("INVALID");
    edit(left(2), "\"wrong\"}", "\"b\"}");
    replay(left(2)).done();
    replay();

    assertThat(lines()).containsExactly("one|a", "one|b");
  }

  @Test
  void aRolledBackHierarchyDoesNotJoinTheRowThatTookItsKey() throws SQLException, IOException {
    create(CLAIMS, LINES);
    Connection load = open("onHierarchyError=skipHierarchy");
    claim(load, "one", "a", "wrong");
    load.commit();
    db.execute("INSERT INTO claims VALUES (1, 'other')");
    if (on(Database.H2, Database.POSTGRESQL, Database.HSQLDB)) {
      db.execute("ALTER TABLE claims ALTER COLUMN id RESTART WITH 5");
    }

    replay("-o", "onHierarchyError=skipHierarchy");
    assertThat(lines()).isEmpty();
    assertThat(kindsIn(left(1))).containsExactlyInAnyOrder("ROLLED_BACK", "ROLLED_BACK", "INVALID");
    edit(left(1), "\"wrong\"}", "\"b\"}");
    assertThat(replay(left(1), "--table", "claim_lines", "--join-stored-parents").done().out())
        .contains("0  loaded");
    replay(left(1)).done();

    assertThat(lines()).containsExactly("one|a", "one|b");
  }

  @Test
  void aKeyThatCameFromTheSessionIsNotAskedForAgain() throws SQLException, IOException {
    notOn(Database.HSQLDB, Database.H2);
    create(CLAIMS, LINES);
    String lastKey =
        on(Database.POSTGRESQL)
            ? "lastval()"
            : on(Database.SQLITE) ? "last_insert_rowid()" : "LAST_INSERT_ID()";
    Connection load = open("");
    for (String name : List.of("a", "b")) {
      run(
          load,
          "INSERT INTO claims (name) VALUES ('bad')",
          "INSERT INTO claim_lines VALUES (" + lastKey + ", '" + name + "')");
      load.commit();
      edit(rejectFile, "\"bad\"}", "\"of " + name + "\"}");
    }

    replay();

    assertThat(lines()).containsExactly("of a|a", "of b|b");
  }

  @Test
  void aNewKeyReachesGrandchildrenThroughACompositeKey() throws SQLException, IOException {
    create(
        CLAIMS,
        "claim_lines (claim_id INT, note VARCHAR(9), PRIMARY KEY (claim_id, note), FOREIGN KEY (claim_id) REFERENCES claims (id))",
        "parts (claim_id INT, note VARCHAR(9), FOREIGN KEY (claim_id, note) REFERENCES claim_lines (claim_id, note))");
    Connection load = open("");
    insert(load, "parts", claim(load, "bad", "a"), "a");
    load.commit();
    edit(rejectFile, "\"bad\"}", "\"one\"}");

    replay("--table", "claims,claim_lines");
    replay(left(1)).done();

    assertThat(db.rows("SELECT name, note FROM parts JOIN claims ON id = claim_id"))
        .containsExactly("one|a");
  }

  @Test
  void aKeyThatADefaultGivesIsReadBack() throws SQLException, IOException {
    onlyOn(Database.H2, Database.POSTGRESQL, Database.SQLITE, Database.MARIADB);
    String key = on(Database.SQLITE) ? "TEXT" : on(Database.MARIADB) ? "VARCHAR(36)" : "UUID";
    String random =
        on(Database.H2)
            ? "RANDOM_UUID()"
            : on(Database.POSTGRESQL)
                ? "gen_random_uuid()"
                : on(Database.SQLITE) ? "(hex(randomblob(16)))" : "(uuid())";
    create(
        CLAIMS.replace("AUTO_ID", key + " DEFAULT " + random + " PRIMARY KEY"),
        LINES.replace("claim_id INT", "claim_id " + key));
    Connection load = open("");
    String sql = "INSERT INTO claims (name) VALUES ('bad')";
    try (PreparedStatement insert =
            on(Database.H2)
                ? load.prepareStatement(sql, new String[] {"ID"})
                : load.prepareStatement(sql + " RETURNING id");
        ResultSet keys = insert.execute() ? insert.getResultSet() : insert.getGeneratedKeys()) {
      keys.next();
      insert(load, "claim_lines", keys.getObject(1), "a");
    }
    load.commit();
    edit(rejectFile, "\"bad\"}", "\"one\"}");

    replay();

    assertThat(lines()).containsExactly("one|a");
  }

  @Test
  void childrenOfADuplicateStayRejectedWhileThoseOfTheStoredRowLoad()
      throws SQLException, IOException {
    createParentAndChild();
    Connection load = open("");
    insert(load, "p", 1, "first");
    insert(load, "c", 10, 1, 0);
    insert(load, "p", 1, "again");
    insert(load, "c", 11, 1, 1);
    load.commit();
    edit(rejectFile, "(\"qty\"):0", "$1:1");

    replay();
    assertThat(kindsIn(left(1))).containsExactly("DUPLICATE_PARENT", "PARENT_REJECTED");
    replay(left(1), "--table", "c").done();
    edit(left(1), ".*\"again\".*\n", "");
    assertThat(replay(left(1)).done().err())
        .contains("line 1 is not sent: its parent was left out", "--join-stored-parents");
    assertThat(ids("c")).containsExactly(10);

    replay("--join-stored-parents");
    assertThat(ids("c")).containsExactly(10, 11);
  }

  @Test
  void aDuplicateThatIsGivenAnotherKeyTakesOnlyTheChildrenThatFollowIt()
      throws SQLException, IOException {
    createParentAndChild();
    db.execute("INSERT INTO p VALUES (1, 'first')");
    Connection load = open("");
    insert(load, "p", 1, "again");
    batch(load, "c", row(10, 1, 1), row(11, 1, 1));
    load.commit();
    edit(rejectFile, "(\"id\"):1,", "$1:2,");
    edit(rejectFile, ":10,(\"pid\"):1", ":10,$1:2");

    replay();

    assertThat(db.rows("SELECT id, pid FROM c")).containsExactly("10|2");
  }

  @Test
  void aRolledBackLineIsNotTiedToARepeatOfItsLookup() throws SQLException, IOException {
    create(
        "products (id INT PRIMARY KEY)",
        "p (id INT PRIMARY KEY)",
        "c (id INT, pid INT, product INT, qty INT CHECK (qty > 0), FOREIGN KEY (pid) REFERENCES p (id), FOREIGN KEY (product) REFERENCES products (id))");
    Connection load = open("onHierarchyError=skipHierarchy");
    batch(load, "products", row(7), row(7));
    insert(load, "p", 1);
    batch(load, "c", row(10, 1, 7, 1), row(11, 1, 7, 0));
    load.commit();
    edit(rejectFile, "(\"qty\"):0", "$1:1");

    replay();

    assertThat(ids("c")).containsExactly(10, 11);
    assertThat(kindsIn(left(1))).containsExactly("DUPLICATE_PARENT");
  }

  @Test
  void aPlaceholderThatMayBeAnotherConnectionsIsNotGuessed() throws SQLException, IOException {
    create(CLAIMS, LINES);
    Connection second = openAutoCommit("");
    long key = claim(openAutoCommit(""), "bad");
    edit(rejectFile, "\"bad\"}", "\"one\"}");
    assertThat(claim(second, "bad")).isEqualTo(key);
    edit(rejectFile, "\"bad\"}", "\"two\"}");
    second.beginRequest();
    insert(second, "claim_lines", key, "a");

    assertThat(replay().err()).contains("line 3 is not sent: its parent may be line 2");
    replay(left(1)).done();
    assertThat(lines()).isEmpty();

    edit(left(2), "\"ORPHAN\"", "\"PARENT_REJECTED\"");
    replay(left(2)).done();
    assertThat(lines()).containsExactly("two|a");
  }

  @Test
  void aKeyThatTheDatabaseGaveOutAgainIsNotGuessed() throws SQLException, IOException {
    onlyOn(Database.SQLITE);
    create(CLAIMS, LINES);
    Connection load = open("onHierarchyError=skipHierarchy");
    long key = claim(load, "one", "wrong");
    load.commit();
    edit(rejectFile, "\"wrong\"}", "\"a\"}");
    load.beginRequest();
    assertThat(claim(load, "two")).isEqualTo(key);
    load.commit();
    insert(load, "claim_lines", key, "wrong");
    load.commit();
    edit(rejectFile, "\"wrong\"}", "\"b\"}");

    assertThat(replay().out()).contains("0  loaded");
    replay("--join-stored-parents");

    assertThat(lines()).containsExactly("one|a", "two|b");
  }

  @Test
  void aSelfLinkedTableLoadsFromTheTopDown() throws SQLException {
    create("staff (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES staff (id))");
    for (int id = 5; id > 1; id--) {
      insert(openAutoCommit(""), "staff", id, id - 1);
    }
    db.execute("INSERT INTO staff VALUES (1, NULL)");

    replay();

    assertThat(ids("staff")).containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void declaredLinksOrderAndGuardTablesWithoutConstraints() throws SQLException, IOException {
    create(CLAIMS, "claim_lines (claim_id INT, note VARCHAR(9))");
    String links = "hierarchy=claim_lines(claim_id)->claims(id)";
    claim(openAutoCommit(links), "bad", "a");
    edit(rejectFile, "\"bad\"}", "\"one\"}");

    assertThat(replay("--table", "claim_lines").err()).contains("give the load's -o hierarchy");
    replay("-o", links);

    assertThat(lines()).containsExactly("one|a");
  }

  @Test
  void rowsInADeferredCycleLoadTogetherOrNotAtAll() throws SQLException, IOException {
    onlyOn(Database.POSTGRESQL, Database.SQLITE);
    create(
        "pairs (id INT PRIMARY KEY, other INT REFERENCES pairs (id) DEFERRABLE INITIALLY DEFERRED, n INT CHECK (n > 0))");
    Connection load = open("");
    batch(load, "pairs", row(1, 2, 1), row(2, 1, 0));
    load.commit();

    replay();
    assertThat(ids("pairs")).isEmpty();
    edit(left(1), "(\"n\"):0", "$1:1");
    replay(left(1)).done();

    assertThat(ids("pairs")).containsExactly(1, 2);
  }
}
