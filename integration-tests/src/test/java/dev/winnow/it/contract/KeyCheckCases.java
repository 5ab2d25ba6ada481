package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Relay;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL's constraints, where a query would judge a row otherwise than they do. */
abstract class KeyCheckCases extends Cases {
  private static final String DEFERRED = " DEFERRABLE INITIALLY DEFERRED";

  KeyCheckCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createParents() {
    onlyOn(Database.POSTGRESQL);
    create("p (id INT PRIMARY KEY, name TEXT)");
    db.execute("INSERT INTO p VALUES (1, 'a'), (2, 'b')");
  }

  @ParameterizedTest
  @CsvSource({
    "policy, true, false",
    "policy, true, true",
    "policy, false, false",
    "privilege, true, false",
    "privilege, true, true",
    "privilege, false, false",
    "insertOnly, true, false",
    "insertOnly, false, false"
  })
  void aParentThatTheUserCannotSeeIsStillThere(String hiddenBy, boolean dirty, boolean updates)
      throws SQLException {
    createChild(DEFERRED);
    Connection connection = openHidingParents(hiddenBy);

    batch(connection, "c", row(10, 1, 0), row(20, dirty ? 9 : 1, 0), row(30, 2, 0));
    if (updates) {
      run(connection, "UPDATE c SET n = 7");
    }
    connection.commit();

    assertThat(ids("c")).isEqualTo(dirty ? List.of(10, 30) : List.of(10, 20, 30));
    assertThat(db.rows("SELECT DISTINCT n FROM c")).containsExactly(updates ? "7" : "0");
    assertThat(rejected()).isEqualTo(dirty ? List.of("ORPHAN c 20") : List.of());
    assertThat(faults()).allMatch("MISSING_PARENT pid"::equals);
  }

  @Test
  void hiddenParentsMayComeLateAndPointToEachOther() throws SQLException {
    create("t (id INT PRIMARY KEY, up INT REFERENCES t" + DEFERRED + ")");
    db.execute("INSERT INTO t VALUES (1, NULL)");
    Connection connection = openHidingParents("insertOnly");

    batch(connection, "t", row(3, 2), row(2, 1), row(4, 5), row(5, 4), row(7, 6), row(6, 99));
    connection.commit();

    assertThat(ids("t")).containsExactly(1, 2, 3, 4, 5);
    assertThat(rejected()).containsExactly("ORPHAN t 6", "PARENT_REJECTED t 7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"policy", "insertOnly"})
  void manyRowsAreTriedAcrossTheApplicationsSavepoints(String hiddenBy) throws SQLException {
    create(
        "c (id INT PRIMARY KEY, pid INT REFERENCES p" + DEFERRED + ", n SERIAL)",
        "g (id INT, cid INT REFERENCES c)");
    db.execute("GRANT USAGE ON SEQUENCE c_n_seq TO PUBLIC");
    Connection connection = openHidingParents(hiddenBy);

    batch(
        connection,
        "c (id, pid)",
        IntStream.range(0, 300)
            .mapToObj(id -> row(id, id % 100 == 7 ? 9 : 1))
            .toArray(Object[][]::new));
    batch(connection, "g", row(1, 6), row(2, 7));
    run(connection, "SAVEPOINT s");
    batch(connection, "g", row(3, 8), row(4, 9));
    run(connection, "SET CONSTRAINTS ALL IMMEDIATE", "ROLLBACK TO SAVEPOINT s");
    connection.commit();

    assertThat(ids("c")).hasSize(297).doesNotContain(7, 107, 207);
    assertThat(ids("g")).containsExactly(1);
    assertThat(rejected())
        .containsExactly("ORPHAN c 7", "ORPHAN c 107", "ORPHAN c 207", "PARENT_REJECTED g 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"c", "c1"})
  void anOrphanInAPartitionDoesNotTakeLaterWorkWithIt(String target) throws SQLException {
    create(
        "c (id INT PRIMARY KEY, pid INT REFERENCES p"
            + DEFERRED
            + ", n INT) PARTITION BY RANGE (id)",
        "c1 PARTITION OF c DEFAULT");
    Connection connection = openHidingParents("policy");

    batch(connection, target, row(10, 1, 0), row(20, 9, 0));
    run(connection, "UPDATE c SET n = 7");
    connection.commit();

    assertThat(db.rows("SELECT id, n FROM c")).containsExactly("10|7");
    assertThat(rejected()).containsExactly("ORPHAN " + target + " 20");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRepeatReplacesOnlyASurvivorThatAnUpdateFindsAlone(boolean inHeir) throws SQLException {
    db.execute(
        inHeir
            ? "CREATE TABLE old_p () INHERITS (p); INSERT INTO old_p VALUES (1, 'a')"
            : "CREATE POLICY seen ON p USING (id > 1) WITH CHECK (true)");
    String options = "duplicateParentRowHandling=lastRow";
    Connection connection = inHeir ? open(options) : openHidingParents("policy", options);

    batch(connection, "p", row(1, "new"), row(2, "new"));
    connection.commit();

    assertThat(db.rows("SELECT DISTINCT id, name FROM p ORDER BY id"))
        .containsExactly("1|a", "2|new");
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1");
  }

  @Test
  void aKeyThatIsSwitchedOffIsNotListedAmongAnotherFault() throws SQLException {
    createChild("");
    Connection connection = open("");
    run(connection, "SET session_replication_role = replica");

    batch(connection, "c", row(10, 9, 0), row(10, 9, 1));
    connection.commit();

    assertThat(faults()).containsExactly("DUPLICATE_KEY id");
  }

  @Test
  void aPartialOrComputedIndexRefusesJustItsOwnRepeats() throws SQLException {
    createChild("");
    db.execute(
        "CREATE UNIQUE INDEX ON c (pid) WHERE n = 0",
        "CREATE UNIQUE INDEX ON c (abs(n)) WHERE n <> 0");
    Connection connection = open("");

    batch(
        connection,
        "c",
        IntStream.range(0, 60)
            .mapToObj(id -> row(id, 1, id < 3 ? 0 : id < 57 ? id : 53 - id))
            .toArray(Object[][]::new));
    connection.commit();

    assertThat(rejected())
        .containsExactly(
            "DUPLICATE_CHILD c 1",
            "DUPLICATE_CHILD c 2",
            "DUPLICATE_CHILD c 57",
            "DUPLICATE_CHILD c 58",
            "DUPLICATE_CHILD c 59");
  }

  @Test
  void aHiddenParentIsNotListedAmongAnotherFault() throws SQLException {
    createChild("");
    Connection connection = openHidingParents("policy");

    batch(connection, "c", row(10, 1, 0), row(10, 2, 0), row(20, 9, 0));
    connection.commit();

    assertThat(faults()).containsExactly("DUPLICATE_KEY id", "MISSING_PARENT pid");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", DEFERRED})
  void anHeirsRowIsNeitherAParentNorARepeat(String timing) throws SQLException {
    createChild(timing);
    create("old_p () INHERITS (p)", "old_c () INHERITS (c)");
    db.execute("INSERT INTO old_p VALUES (9, 'x')", "INSERT INTO old_c VALUES (20, 1, 0)");
    Connection connection = open("");

    batch(connection, "c", row(10, 1, 0), row(20, 9, 0));
    connection.commit();

    assertThat(ids("ONLY c")).containsExactly(10);
    assertThat(faults()).containsExactly("MISSING_PARENT pid");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SET session_replication_role = replica", "ALTER TABLE c DISABLE TRIGGER ALL"})
  void aDeferredKeyThatIsSwitchedOffRejectsNothing(String off) throws SQLException {
    createChild(DEFERRED);
    Connection connection = open("");
    run(connection, off);

    batch(connection, "c", row(10, 1, 0), row(20, 9, 0));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20);
    assertThat(rejectFile).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "15 | UNIQUE NULLS NOT DISTINCT (a, b)       | NULL | DUPLICATE_PARENT",
        "13 | EXCLUDE USING gist (int4range(a, b) WITH &&) | 5 | INVALID",
        "13 | EXCLUDE (abs(a) WITH =) WHERE (id > 0) | 5    | INVALID"
      })
  void ofRowsThatConflictAtCommitTheFirstStays(int since, String constraint, String b, String kind)
      throws SQLException {
    needsVersion(since);
    create("u (id INT, a INT, b INT, " + constraint + DEFERRED + ")");
    Connection connection = open("");

    run(connection, "INSERT INTO u VALUES (1, 1, %1$s), (2, 1, %1$s), (3, 7, 8)".formatted(b));
    connection.commit();

    assertThat(ids("u")).containsExactly(1, 3);
    assertThat(rejected()).containsExactly(kind + " u 2");
  }

  @Test
  void aConflictThatIsMendedInTimeIsNone() throws SQLException {
    create("u (id INT, a INT, EXCLUDE (a WITH =)" + DEFERRED + ")");
    Connection connection = open("");

    batch(connection, "u", row(1, 1), row(2, 1));
    run(connection, "UPDATE u SET a = id");
    connection.commit();

    assertThat(ids("u")).containsExactly(1, 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UNIQUE (n)", "EXCLUDE (n WITH =)"})
  void anOrphanReservesNoDeferredKey(String constraint) throws SQLException {
    createChild(DEFERRED);
    db.execute("ALTER TABLE c ADD " + constraint + DEFERRED);
    Connection connection = open("");

    batch(connection, "c", row(10, 9, 5), row(20, 1, 5), row(30, 1, 5));
    connection.commit();

    assertThat(ids("c")).containsExactly(20);
    assertThat(rejected()).hasSize(2).first().isEqualTo("ORPHAN c 10");
  }

  @Test
  void halfAKeyIsRefusedUnderMatchFull() throws SQLException {
    db.execute("ALTER TABLE p ADD UNIQUE (id, name)");
    create(
        "c (id INT, pid INT, name TEXT, FOREIGN KEY (pid, name) REFERENCES p (id, name) MATCH FULL"
            + DEFERRED
            + ")");
    Connection connection = open("");

    run(connection, "INSERT INTO c VALUES (1, 1, 'a'), (2, 1, NULL), (3, NULL, NULL), (4, 9, 'a')");
    connection.commit();

    assertThat(ids("c")).containsExactly(1, 3);
    assertThat(rejected()).containsExactly("ORPHAN c 2", "ORPHAN c 4");
  }

  @Test
  void aKeyThatADefaultOrATriggerGivesIsJudged() throws SQLException {
    create("c (id INT, pid INT DEFAULT 9 REFERENCES p" + DEFERRED + ")");
    trigger("TRIGGER t BEFORE INSERT ON c", "IF new.pid = 8 THEN new.pid = 1; END IF");
    Connection connection = open("");

    run(connection, "INSERT INTO c VALUES (1, 8), (2, DEFAULT), (3, 2)");
    connection.commit();

    assertThat(ids("c")).containsExactly(1, 3);
    assertThat(rejected()).containsExactly("ORPHAN c 2");
  }

  @Test
  void anUpsertIsNotBlamedForAStoredOrphan() throws SQLException {
    create("c (id INT PRIMARY KEY, pid INT, n INT)");
    db.execute(
        "INSERT INTO c VALUES (10, 9, 0)",
        "ALTER TABLE c ADD FOREIGN KEY (pid) REFERENCES p" + DEFERRED + " NOT VALID");
    Connection connection = open("");

    run(
        connection,
        "INSERT INTO c VALUES (10, 9, 1), (20, 9, 1) ON CONFLICT (id) DO UPDATE SET n = excluded.n");
    run(connection, "INSERT INTO c VALUES (10, 9, 2), (30, 1, 2) ON CONFLICT DO NOTHING");
    connection.commit();

    assertThat(db.rows("SELECT id, n FROM c ORDER BY id")).containsExactly("10|1", "30|2");
    assertThat(rejected()).containsExactly("ORPHAN c 20");
  }

  @ParameterizedTest
  @CsvSource({
    "citext, true",
    "citext, false",
    "TEXT COLLATE nocase, true",
    "TEXT COLLATE nocase, false"
  })
  void keysAreComparedAsTheirColumnsCompareThem(String type, boolean deferred) throws SQLException {
    boolean icu = !db.rows("SELECT 1 FROM pg_collation WHERE collname = 'und-x-icu'").isEmpty();
    assumeTrue(icu || type.equals("citext"), "the server was built without ICU");
    Connection connection = open("");
    // An extension has one schema at a time, so it lives only in this transaction.
    run(
        connection,
        type.equals("citext")
            ? "CREATE EXTENSION citext"
            : "CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
        "CREATE TABLE w (k %s PRIMARY KEY)".formatted(type),
        "CREATE TABLE c (id INT PRIMARY KEY, k %s REFERENCES w%s)"
            .formatted(type, deferred ? DEFERRED : ""));

    batch(connection, "w", row("abc"), row("def"));
    batch(connection, "c", row(1, "ABC"), row(2, "xyz"), row(1, "Def"));
    run(connection, "SET CONSTRAINTS ALL IMMEDIATE");

    assertThat(numbers(connection, "SELECT id FROM c")).containsExactly(1L);
    assertThat(faults()).containsExactlyInAnyOrder("MISSING_PARENT k", "DUPLICATE_KEY id");
  }

  @Test
  void aDeferredTriggerRunsOnceAndMayCountOnDeferral() throws SQLException {
    createChild(DEFERRED);
    db.execute("CREATE SEQUENCE runs");
    trigger(
        "CONSTRAINT TRIGGER t AFTER INSERT ON c" + DEFERRED,
        "PERFORM nextval('runs'); DELETE FROM p WHERE id = 1; INSERT INTO p VALUES (1, 'again')");
    Connection connection = open("");

    batch(connection, "c", row(10, 1, 0), row(20, 2, 0));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20);
    assertThat(db.rows("SELECT last_value FROM runs")).containsExactly("2");
  }

  @Test
  void aDeferredTriggerMayBringTheParent() throws SQLException {
    createChild(DEFERRED);
    trigger(
        "CONSTRAINT TRIGGER \"A\" AFTER INSERT ON c" + DEFERRED,
        "INSERT INTO p VALUES (new.pid) ON CONFLICT DO NOTHING");
    Connection connection = open("");

    batch(connection, "c", row(10, 1, 0), row(20, 9, 0));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20);
  }

  @Test
  void aDeferredTriggersRefusalFailsTheCommitAndBlamesNoRow() throws SQLException {
    createChild(DEFERRED);
    trigger(
        "CONSTRAINT TRIGGER t AFTER INSERT ON c" + DEFERRED,
        "IF (SELECT sum(n) FROM c) <> 0 THEN RAISE 'unbalanced'; END IF");
    Connection connection = open("");

    batch(connection, "c", row(10, 1, 5), row(20, 2, -5));
    connection.commit();
    batch(connection, "c", row(30, 1, 5), row(40, 2, -4));
    failure("P0001", connection::commit);

    assertThat(ids("c")).containsExactly(10, 20);
    assertThat(rejectFile).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNamedConstraintIsJudgedWithoutTheOthers(boolean dirty) throws SQLException {
    createChild(DEFERRED);
    create("k (id INT, pid INT CONSTRAINT \"Early\" REFERENCES p" + DEFERRED + ")");
    Connection connection = open("");

    batch(connection, "c", row(10, 3, 0), row(20, dirty ? 9 : 3, 0));
    batch(connection, "k", row(1, 1), row(2, dirty ? 3 : 2));
    run(connection, "SET CONSTRAINTS \"Early\" IMMEDIATE");
    insert(connection, "p", 3, "c");
    connection.commit();

    assertThat(ids("c")).isEqualTo(dirty ? List.of(10) : List.of(10, 20));
    assertThat(ids("k")).isEqualTo(dirty ? List.of(1) : List.of(1, 2));
    assertThat(rejected()).isEqualTo(dirty ? List.of("ORPHAN k 2", "ORPHAN c 20") : List.of());
  }

  @Test
  void aCheckBeforeTheCommitLeavesTheKeysDeferred() throws SQLException {
    createChild(DEFERRED);
    Connection connection = open("");

    batch(connection, "c", row(10, 1, 0), row(20, 2, 0));
    run(connection, "SET CONSTRAINTS c_pkey IMMEDIATE");
    batch(connection, "c", row(30, 3, 0), row(40, 3, 0));
    insert(connection, "p", 3, "c");
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20, 30, 40);
  }

  @Test
  void rowsAfterACheckHaveASavepointOfTheirOwn() throws SQLException {
    createChild(DEFERRED);
    trigger("TRIGGER t BEFORE INSERT ON c", "new.n = 1");
    Connection connection = open("");

    batch(connection, "c", row(10, 1, 0), row(20, 2, 0));
    run(connection, "SET CONSTRAINTS ALL IMMEDIATE", "SET CONSTRAINTS ALL DEFERRED");
    batch(connection, "c", row(30, 1, 0), row(40, 9, 0));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20, 30);
  }

  @Test
  void whatAnotherStatementBreaksFailsTheCommitAsUsual() throws SQLException {
    createChild(DEFERRED);
    Connection connection = open("");

    batch(connection, "c", row(10, 1, 0), row(20, 2, 0));
    run(connection, "UPDATE c SET pid = 9 WHERE id = 20");

    failure("23503", connection::commit);
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void aCleanCommitCostsOneMoreTripAndNoneIfItsParentsCameWithIt()
      throws SQLException, IOException {
    createChild(DEFERRED);
    create("plain (id INT, pid INT REFERENCES p, n INT)");
    try (Relay relay = relay()) {
      Connection connection = open(relay, "");
      batch(connection, "plain", row(1, 1, 0), row(2, 2, 0));
      int usual = tripsOfCommit(connection, relay);

      batch(
          connection,
          "c",
          IntStream.range(0, 1_500).mapToObj(id -> row(id, 1, 0)).toArray(Object[][]::new));
      assertThat(tripsOfCommit(connection, relay)).isEqualTo(usual + 1);

      batch(connection, "p", row(3, "c"), row(4, "d"));
      batch(connection, "c", row(-1, 3, 0), row(-2, null, 0));
      assertThat(tripsOfCommit(connection, relay)).isEqualTo(usual);
    }
  }

  @ParameterizedTest
  @CsvSource({"false, ''", "true, ''", "false, 'hierarchy=c(rid,span)->r(id,span)'"})
  void aPeriodNeedOnlyLieWithinItsParents(boolean deferred, String options) throws SQLException {
    needsVersion(18);
    create(
        "r (id INT4RANGE, span INT4RANGE, PRIMARY KEY (id, span WITHOUT OVERLAPS))",
        "c (id INT, rid INT4RANGE, span INT4RANGE, FOREIGN KEY (rid, PERIOD span) REFERENCES r"
            + (deferred ? DEFERRED + ")" : ")"));
    Connection connection = open(options);

    run(
        connection,
        "INSERT INTO r VALUES ('[1,2)', '[0,10)'), ('[1,2)', '[10,20)'), ('[1,2)', '[15,40)')",
        "INSERT INTO c VALUES (1, '[1,2)', '[5,15)'), (2, '[1,2)', '[15,25)'), (3, '[1,2)', '[1,2)')");
    connection.commit();

    assertThat(ids("c")).containsExactly(1, 3);
    assertThat(rejected()).containsExactly("INVALID r [1,2)", "ORPHAN c 2");
  }

  @ParameterizedTest
  @CsvSource({
    "false, ''",
    "true, ''",
    "false, hierarchy=c(pid)->p(id)",
    "true, hierarchy=c(pid)->p(id)"
  })
  void aKeyThatIsNotEnforcedIsWinnowsToCheck(boolean deferred, String options) throws SQLException {
    needsVersion(18);
    createChild((deferred ? DEFERRED : "") + " NOT ENFORCED CHECK (pid < 2) NOT ENFORCED");
    Connection connection = open(options);

    batch(connection, "c", row(10, 2, 0), row(20, 9, 0), row(30, 3, 0));
    insert(connection, "p", 3, "c");
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 30);
    assertThat(rejected()).containsExactly("ORPHAN c 20");
  }

  @Test
  void norCanWinnowCheckItAgainstHiddenParents() throws SQLException {
    needsVersion(18);
    createChild(" NOT ENFORCED");
    Connection connection = openHidingParents("policy");

    batch(connection, "c", row(10, 1, 0), row(20, 2, 0));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20);
  }

  private static int tripsOfCommit(Connection connection, Relay relay) throws SQLException {
    relay.takeRoundTrips();
    connection.commit();
    return relay.takeRoundTrips();
  }

  private void createChild(String timing) {
    create("c (id INT PRIMARY KEY, pid INT REFERENCES p" + timing + ", n INT)");
  }

  private void trigger(String head, String body) {
    db.execute(
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN %s; RETURN new; END$$"
            .formatted(body),
        "CREATE " + head + " FOR EACH ROW EXECUTE FUNCTION f()");
  }

  private Connection openHidingParents(String by) throws SQLException {
    return openHidingParents(by, "");
  }

  private Connection openHidingParents(String by, String options) throws SQLException {
    String role = db.name() + "_writer";
    db.execute(
        "CREATE ROLE " + role,
        "GRANT USAGE ON SCHEMA %s TO %s".formatted(db.name(), role),
        "GRANT %s ON ALL TABLES IN SCHEMA %s TO %s"
            .formatted(by.equals("insertOnly") ? "INSERT" : "ALL", db.name(), role),
        by.equals("policy")
            ? "ALTER TABLE p ENABLE ROW LEVEL SECURITY"
            : "REVOKE ALL ON p FROM " + role);
    Connection connection = open(options);
    run(connection, "SET ROLE " + role);
    return connection;
  }

  private void needsVersion(int major) {
    int version = Integer.parseInt(db.rows("SHOW server_version_num").get(0));
    assumeTrue(version >= major * 10_000, "needs PostgreSQL " + major);
  }
}
