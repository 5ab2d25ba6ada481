package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.FrontDifference;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No child lands on the wrong parent, whether its key is a guess or it comes first. */
abstract class LateParentCases extends Cases {
  LateParentCases(Setup setup) {
    super(setup);
  }

  private Connection withSkippedNumberedParent(String options) throws SQLException {
    create(
        "n (id AUTO_ID, name VARCHAR(5) NOT NULL UNIQUE)",
        "k (id INT, nid INT, FOREIGN KEY (nid) REFERENCES n (id))");
    assumeFalse(differs(FrontDifference.BATCH_IS_MANY_CALLS), "each answer has its insert id");
    Connection connection = open(outlivingFailures(options));
    batch(connection, "n (name)", row("a"), row((Object) null), row("c"));
    return connection;
  }

  @Test
  void childrenCannotGuessKeysThatASkippedRowHasShifted() throws SQLException {
    Connection connection = withSkippedNumberedParent("");
    connection.commit();

    assertThat(failure("WN003", () -> batch(connection, "k", row(1, 1), row(2, 2))).getMessage())
        .containsIgnoringCase("Row 4, for k, may point to the wrong row of n: row 2")
        .contains("ask for the generated keys");
    connection.rollback();
    failure("WN003", () -> run(connection, "INSERT INTO k SELECT id, nid FROM k"));
    connection.rollback();
    assertThat(ids("k")).isEmpty();
  }

  @Test
  void childrenMayFollowOnceAQueryHasNamedTheParents() throws SQLException {
    Connection connection = withSkippedNumberedParent("");
    batch(connection, "k", row(1, null), row(2, null));
    run(connection, "INSERT INTO k VALUES (3, (SELECT id FROM n WHERE name = 'a'))");
    run(connection, "INSERT INTO k SELECT 4, id FROM n WHERE name = 'a'");

    int key = numbers(connection, "SELECT id FROM n WHERE name = 'c'").get(0).intValue();
    batch(connection, "k", row(5, key), row(6, key));
    connection.commit();

    assertThat(db.rows("SELECT k.id, name FROM k JOIN n ON n.id = nid ORDER BY 1"))
        .containsExactly("3|a", "4|a", "5|c", "6|c");
  }

  @Test
  void guessedKeysMayBeAllowed() throws SQLException {
    Connection connection = withSkippedNumberedParent("dependentWrites=allow");
    connection.commit();
    batch(connection, "k", row(1, ids("n").get(0)), row(2, ids("n").get(1)));
    connection.commit();

    assertThat(ids("k")).containsExactly(1, 2);
  }

  @Test
  void aRollbackOfTheShiftingCallEndsTheRefusal() throws SQLException {
    Connection connection = withSkippedNumberedParent("");
    connection.rollback();
    batch(connection, "n", row(70, "a"), row(71, null), row(72, "c"));
    batch(connection, "k", row(1, 70), row(2, 72));
    connection.commit();

    assertThat(ids("k")).containsExactly(1, 2);
  }

  @Test
  void childrenMayPointToAKeyThatWasNotGenerated() throws SQLException {
    create(
        "n (id AUTO_ID, name VARCHAR(5) NOT NULL UNIQUE)",
        "k (id INT, name VARCHAR(5), FOREIGN KEY (name) REFERENCES n (name))");
    Connection connection = open("");
    batch(connection, "n (name)", row("a"), row((Object) null), row("c"));
    batch(connection, "k", row(1, "a"), row(2, "c"));
    connection.commit();

    assertThat(ids("k")).containsExactly(1, 2);
  }

  @Test
  void rowsOfTheShiftingCallCannotGuessEachOthersKeys() throws SQLException {
    create(
        "e (id AUTO_ID, name VARCHAR(5) NOT NULL, boss INT, FOREIGN KEY (boss) REFERENCES e (id))");
    db.execute("INSERT INTO e (name) VALUES ('old')");
    assumeFalse(differs(FrontDifference.BATCH_IS_MANY_CALLS), "each answer has its insert id");
    Connection connection = openAutoCommit("");

    failure(
        "WN003",
        () -> batch(connection, "e (name, boss)", row(null, null), row("b", null), row("c", 1)));

    assertThat(ids("e")).containsExactly(1);
  }

  /** Parents and children whose link the database does not check. */
  private WinnowConnection withUncheckedLink(String options) throws SQLException {
    if (judgesOrphansAtCommit()) {
      createParentAndChild();
      return open(options);
    }
    create(
        "p (id INT PRIMARY KEY, name VARCHAR(5) NOT NULL)",
        "c (id INT PRIMARY KEY, pid INT, qty INT)");
    return open("hierarchy=c(pid)->p(id)" + (options.isEmpty() ? "" : "&" + options));
  }

  @Test
  void childrenMayComeFirstWhereTheDatabaseDoesNotCheck() throws SQLException {
    Connection connection = withUncheckedLink("maxErrors=0");
    assertThat(batch(connection, "c", row(10, 1, 1), row(20, 2, 1))).containsExactly(1, 1);
    assertThat(numbers(connection, "SELECT id FROM c ORDER BY id")).containsExactly(10L, 20L);
    batch(connection, "p", row(1, "a"), row(2, "b"));
    batch(connection, "c", row(11, 1, 1), row(30, 3, 1));
    insert(connection, "p", 3, "c");
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 11, 20, 30);
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void childrenThatCameFirstAreJudgedAtCommit() throws SQLException {
    WinnowConnection connection = withUncheckedLink("");
    db.execute("INSERT INTO p VALUES (1, 'old')", "INSERT INTO c VALUES (9, 1, 1)");
    run(connection, "INSERT INTO c VALUES (10, 1, 1), (20, 2, 1), (30, 3, 1), (40, 4, 1)");
    batch(connection, "p", row(1, "dup"), row(2, "b"), row(3, null));
    connection.commit();

    assertThat(ids("c")).containsExactly(9, 20);
    assertThat(rejected())
        .containsExactly(
            "DUPLICATE_PARENT p 1",
            "INVALID p 3",
            "ORPHAN c 40",
            "PARENT_REJECTED c 10",
            "PARENT_REJECTED c 30");
    assertThat(connection.report().written()).isEqualTo(2);
  }

  @Test
  void aChildThatCameInAnEarlierCallDoesNotJoinTheStoredParent() throws SQLException {
    Connection connection = withUncheckedLink("");
    db.execute("INSERT INTO p VALUES (1, 'old')");
    insert(connection, "c", 10, 1, 1);
    insert(connection, "c", 20, 2, 1);

    String parents = "INSERT INTO p VALUES (1, 'dup'), (2, 'b')";
    assertThat(failure("WN003", () -> run(connection, parents)).getMessage())
        .containsIgnoringCase("Row 3, for p, was rejected");
    connection.rollback();

    assertThat(ids("c")).isEmpty();
  }

  @Test
  void anOrphanThatWaitedLeavesOlderOnesAndOtherWorkAlone() throws SQLException {
    notOn(Database.HSQLDB);
    Connection connection = withUncheckedLink("");
    db.execute("INSERT INTO c VALUES (9, 2, 1)");
    insert(connection, "p", 1, "a");
    batch(connection, "c", row(10, 1, 1), row(20, 2, 1));
    run(connection, "UPDATE p SET name = 'later'");
    connection.commit();

    assertThat(ids("c")).containsExactly(9, 10);
    assertThat(db.rows("SELECT name FROM p")).containsExactly("later");
  }

  @Test
  void childrenThatCameFirstJoinAParentThatWasSentAgainUnchanged() throws SQLException {
    Connection connection = withUncheckedLink("");
    db.execute("INSERT INTO p VALUES (1, 'same')", "INSERT INTO p VALUES (2, 'same')");
    insert(connection, "c", 10, 1, 1);
    run(connection, "INSERT INTO c VALUES (20, 2, 1), (30, 3, 1)");
    batch(connection, "p", row(1, "same"), row(2, "same"), row(3, "c"));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20, 30);
  }

  @Test
  void childrenWithNoKeyOfTheirOwnDoNotJoinItTwice() throws SQLException {
    create("p (id INT PRIMARY KEY, name VARCHAR(5))", "c (id INT, pid INT)");
    db.execute("INSERT INTO p VALUES (1, 'same')", "INSERT INTO c VALUES (10, 1)");
    Connection connection = open("hierarchy=c(pid)->p(id)");
    run(connection, "INSERT INTO c VALUES (10, 1), (20, 2)");
    batch(connection, "p", row(1, "same"), row(2, "b"));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void childrenThatCameBeforeTheirParentsTableAreNotLeftOrphans(int badParent) throws SQLException {
    assumeTrue(judgesOrphansAtCommit(), "only there can a key point to a missing table");
    Connection connection = open("");
    run(
        connection,
        "CREATE TABLE c (id INT PRIMARY KEY, pid INT REFERENCES p (id))",
        "INSERT INTO c VALUES (10, 1), (20, 2)",
        "CREATE TABLE p (id INT PRIMARY KEY, name TEXT NOT NULL)",
        "INSERT INTO p VALUES (1, 'a')");
    String bad = "INSERT INTO p VALUES (" + badParent + ", NULL)";

    if (badParent == 2) {
      failure("WN003", () -> run(connection, bad));
    } else {
      run(connection, bad, "INSERT INTO p VALUES (2, 'b')");
      connection.commit();
      assertThat(ids("c")).containsExactly(10, 20);
    }
  }

  @Test
  void anOrphanThatWaitedGoesWithItsDescendants() throws SQLException {
    notOn(Database.HSQLDB);
    create(
        "p (id INT PRIMARY KEY, n INT)", "c (id INT PRIMARY KEY, pid INT)", "g (id INT, cid INT)");
    Connection connection = open("hierarchy=c(pid)->p(id),g(cid)->c(id)");
    insert(connection, "p", 1, 0);
    batch(connection, "c", row(10, 1), row(20, 2));
    batch(connection, "g", row(100, 10), row(200, 20), row(201, 20));
    run(connection, "UPDATE p SET n = 7");
    connection.commit();

    assertThat(db.rows("SELECT n FROM p")).containsExactly("7");
    assertThat(List.of(ids("c"), ids("g"))).containsExactly(List.of(10), List.of(100));
  }

  private Connection withChecksOff(boolean autoCommit, String options) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL, Database.H2);
    createParentAndChild();
    db.execute("INSERT INTO p VALUES (1, 'old')", "INSERT INTO c VALUES (9, 1, 1)");
    Connection connection = openAutoCommit(options);
    run(
        connection,
        switch (kind) {
          case POSTGRESQL -> "SET session_replication_role = replica";
          case H2 -> "SET REFERENTIAL_INTEGRITY FALSE";
          default -> "SET foreign_key_checks = 0";
        });
    connection.setAutoCommit(autoCommit);
    return connection;
  }

  @ParameterizedTest
  @CsvSource({"1,dup,true", "2,too long,true", "2,too long,false"})
  void aRejectedParentOfUncheckedChildrenFailsTheCall(int key, String name, boolean autoCommit)
      throws SQLException {
    Connection connection = withChecksOff(autoCommit, "");
    batch(connection, "c", row(10, key, 1), row(30, 3, 1));

    String parents = "INSERT INTO p VALUES (3, 'good'), (%d, '%s')".formatted(key, name);
    assertThat(failure("WN003", () -> run(connection, parents)).getMessage())
        .containsIgnoringCase("Row 4, for p, was rejected, but rows of c")
        .contains("send parents before their children");
    connection.close();

    assertThat(ids("p")).containsExactly(1);
    assertThat(ids("c")).isEqualTo(autoCommit ? List.of(9, 10, 30) : List.of(9));
    assertThat(rejected()).hasSize(1);
  }

  @Test
  void aRejectedParentWithoutSuchChildrenIsJustLeftOut() throws SQLException {
    Connection connection = withChecksOff(true, "");
    batch(connection, "c", row(20, 2, 1), row(30, 3, 1), row(40, 4, 0));
    batch(connection, "p", row(1, "dup"), row(2, "b"), row(3, "c"), row(4, null));

    assertThat(ids("p")).containsExactly(1, 2, 3);
    assertThat(ids("c")).containsExactly(9, 20, 30);
  }

  @Test
  void uncheckedChildrenAreRememberedHoweverMany() throws SQLException {
    onlyOn(Database.H2);
    Connection connection = withChecksOff(true, "");
    batch(
        connection,
        "c",
        IntStream.range(10, 40_000).mapToObj(id -> row(id, id, 1)).toArray(Object[][]::new));
    batch(connection, "p", row(2, null), row(3, "c"));

    failure("WN003", () -> batch(connection, "p", row(10, null), row(11, "c")));
  }

  @Test
  void orphansOfUncheckedChildrenMayBeAllowed() throws SQLException {
    Connection connection = withChecksOff(true, "dependentWrites=allow");
    batch(connection, "c", row(20, 2, 1), row(30, 3, 1));
    batch(connection, "p", row(2, null), row(3, "c"));

    assertThat(ids("p")).containsExactly(1, 3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDumpsLocksAndLateTablesHideNoRejectedParent(boolean childrenFirst) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    String[] parents = {
      "CREATE TABLE p (id INT PRIMARY KEY, name VARCHAR(5))",
      "LOCK TABLES p WRITE",
      "INSERT INTO p VALUES (1, 'a'), (2, 'too long')",
      "UNLOCK TABLES"
    };
    String[] children = {
      "CREATE TABLE c (id INT PRIMARY KEY, pid INT, FOREIGN KEY (pid) REFERENCES p (id))",
      "LOCK TABLES c WRITE",
      "INSERT INTO c VALUES (10, 1), (20, 2)",
      "UNLOCK TABLES"
    };
    Connection connection = openAutoCommit("");
    run(connection, "SET foreign_key_checks = 0");

    if (childrenFirst) {
      run(connection, children);
      failure("WN003", () -> run(connection, parents));
      connection.close();
    } else {
      run(connection, parents);
      run(connection, children);
      assertThat(ids("c")).containsExactly(10);
      assertThat(rejected()).containsExactly("INVALID p 2", "PARENT_REJECTED c 20");
    }
  }

  @Test
  void uncheckedChildrenCannotWaitForKeysThatShift() throws SQLException {
    create(
        "n (id AUTO_ID, name VARCHAR(5) NOT NULL)",
        "k (id INT, nid INT, FOREIGN KEY (nid) REFERENCES n (id))");
    assumeFalse(differs(FrontDifference.BATCH_IS_MANY_CALLS), "each answer has its insert id");
    Connection connection = withChecksOff(true, "");
    batch(connection, "k", row(1, 1), row(2, 2));

    failure("WN003", () -> batch(connection, "n (name)", row((Object) null), row("b")));

    assertThat(ids("n")).isEmpty();
  }

  @Test
  void theTwoHoursWhenClocksGoBackAreTwoKeys() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    create(
        "p (id INT CHECK (id > 0), at TIMESTAMP WITH TIME ZONE PRIMARY KEY)",
        "c (id INT, at TIMESTAMP WITH TIME ZONE REFERENCES p (at))");
    OffsetDateTime summer = OffsetDateTime.parse("2024-10-27T02:30+02:00");
    OffsetDateTime winter = OffsetDateTime.parse("2024-10-27T02:30+01:00");
    db.execute("INSERT INTO p VALUES (9, TIMESTAMP WITH TIME ZONE '2024-10-27 02:30:00+01:00')");
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    try {
      Connection connection = open("");
      batch(connection, "p", row(1, summer), row(2, winter));
      batch(
          connection, "c", row(10, summer), row(20, winter.withOffsetSameInstant(ZoneOffset.UTC)));
      connection.commit();
    } finally {
      TimeZone.setDefault(before);
    }

    assertThat(ids("c")).containsExactly(10);
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 2", "PARENT_REJECTED c 20");
  }
}
