package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Relay;
import dev.winnow.it.support.Setup;
import dev.winnow.it.support.SpyDriver;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of failure that users of other drivers and loaders meet. */
abstract class CommonFailureCases extends Cases {
  CommonFailureCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
  }

  private static Object[][] parents(int from, int to) {
    return IntStream.rangeClosed(from, to).mapToObj(id -> row(id, "new")).toArray(Object[][]::new);
  }

  @Test
  void oneFailureDoesNotFailItsBatch() throws SQLException {
    db.execute("INSERT INTO p VALUES (5, 'old')");
    Connection connection = open("");

    int[] counts = batch(connection, "p", parents(1, 10));
    connection.commit();

    assertThat(counts).containsExactly(1, 1, 1, 1, skipped(), 1, 1, 1, 1, 1);
    assertThat(db.rows("SELECT id FROM p WHERE name = 'new'")).hasSize(9).doesNotContain("5");
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 5");
    assertThat(rejects().get(0).get("position").asInt()).isEqualTo(5);
  }

  @Test
  void everyErrorOfABatchIsKnown() throws SQLException {
    Connection connection = open("");

    batch(
        connection,
        "p",
        row(1, "a"),
        row(1, "b"),
        row(2, "c"),
        row(3, null),
        row(4, "too long"),
        row(5, "d"));
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 2, 5);
    assertThat(rejects())
        .extracting(reject -> reject.get("position").asInt())
        .containsExactly(2, 4, 5);
    assertThat(faults())
        .containsExactly(
            "DUPLICATE_KEY id",
            "NULL_VALUE name",
            on(Database.SQLITE) ? "CHECK_FAILED name" : "TOO_LONG name");
  }

  @Test
  void theTransactionStaysUsable() throws SQLException {
    Connection connection = open("");

    assertThat(
            List.of(
                insert(connection, "p", 1, "a"),
                insert(connection, "p", 2, "too long"),
                insert(connection, "p", 3, "c")))
        .containsExactly(1, 0, 1);

    assertThat(numbers(connection, "SELECT id FROM p ORDER BY id")).containsExactly(1L, 3L);
    connection.commit();
    assertThat(ids("p")).containsExactly(1, 3);
  }

  @Test
  void theReportClaimsOnlyWhatACommitStored() throws SQLException {
    WinnowConnection connection = open("");
    insert(connection, "p", 1, "a");
    failure(() -> run(connection, "SELECT nothing FROM nowhere"));

    connection.commit();

    assertThat(ids("p")).hasSize(on(Database.POSTGRESQL) ? 0 : 1);
    assertThat(connection.report().written()).isEqualTo(ids("p").size());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theClientsBatchModeChangesNothing(boolean otherMode) throws SQLException {
    db.execute("INSERT INTO p VALUES (3, 'old')");
    Connection connection = open(otherMode ? Setup.otherBatchMode(kind) : "");

    int[] counts = batch(connection, "p", parents(1, 8));
    connection.commit();

    if (otherMode && differs(VENDOR_JDBC_OBJECTS) && on(Database.MYSQL, Database.POSTGRESQL)) {
      assertThat(counts).as("of rows that the client fused").hasSize(8).containsOnly(-2);
    } else {
      assertThat(counts).containsExactly(1, 1, skipped(), 1, 1, 1, 1, 1);
    }
    assertThat(db.rows("SELECT id FROM p WHERE name = 'new' ORDER BY id"))
        .containsExactly("1", "2", "4", "5", "6", "7", "8");
  }

  @Test
  void noBadValueIsStoredAsZeroOrCutShort() throws SQLException {
    Connection connection = open("");

    batch(connection, "p", row(1, null), row(2, "too long"));
    run(connection, "INSERT INTO c VALUES (1, NULL, 'x')");
    connection.commit();

    assertThat(ids("p")).isEmpty();
    assertThat(ids("c")).isEmpty();
    assertThat(rejected()).containsExactly("INVALID p 1", "INVALID p 2", "INVALID c 1");
  }

  @Test
  void savepointsDoNotExhaustSharedMemory() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    // The count of locks shows a leak at any size. ScarceResourcesTest has the full one.
    int parents = 1_000;
    Connection connection = open("stopOnErrors=1000000");
    try (PreparedStatement parent = connection.prepareStatement("INSERT INTO p VALUES (?, ?)");
        PreparedStatement child = connection.prepareStatement("INSERT INTO c VALUES (?, ?, 0)")) {
      for (int id = 1; id <= parents; id++) {
        bind(parent, id, "a");
        parent.executeUpdate();
        bind(child, id, id);
        child.executeUpdate();
      }
    }

    assertThat(
            numbers(
                    connection,
                    "SELECT COUNT(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'transactionid'")
                .get(0))
        .isLessThan(5);
    connection.commit();
    assertThat(ids("p")).hasSize(parents);
    assertThat(ids("c")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "stopOnErrors=5"})
  void theCallersSavepointSurvives(String options) throws SQLException {
    WinnowConnection connection = open(options);
    insert(connection, "p", 1, "a");
    Savepoint savepoint = connection.setSavepoint("S");
    insert(connection, "p", 9, "too long");
    insert(connection, "p", 2, "b");

    connection.rollback(savepoint);
    connection.commit();

    assertThat(ids("p")).containsExactly(1);
    assertThat(connection.report().written()).isEqualTo(1);
    assertThat(rejected()).containsExactly("INVALID p 9");
  }

  @Test
  void aSkippedHierarchyKeepsNoneOfItsRows() throws SQLException {
    Connection connection = open("onHierarchyError=skipHierarchy");

    for (int id = 1; id <= 4; id++) {
      insert(connection, "p", id, "a");
      batch(connection, "c", row(id * 10, id, 1), row(id * 10 + 1, id, id == 2 || id == 3 ? 0 : 1));
    }
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 4);
    assertThat(ids("c")).containsExactly(10, 11, 40, 41);
    assertThat(rejected())
        .containsExactly(
            "INVALID c 21",
            "ROLLED_BACK p 2",
            "ROLLED_BACK c 20",
            "INVALID c 31",
            "ROLLED_BACK p 3",
            "ROLLED_BACK c 30");
  }

  @Test
  void cleanBatchesTakeFewRoundTrips() throws SQLException, IOException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    String bulk = on(Database.POSTGRESQL) ? "" : "&" + Setup.REWRITING;
    try (Relay relay = relay();
        Connection connection = open(relay, "stopOnErrors=5" + bulk)) {
      assertThat(costOfCleanBatches(connection, relay::takeRoundTrips)).isBetween(10, 200);
    }
  }

  @Test
  void cleanBatchesTakeFewCallsOfTheVendorsDriver() throws SQLException {
    notWhere(VENDOR_JDBC_OBJECTS);
    try (SpyDriver spy = SpyDriver.around(db.url(withVendorOptions("")))) {
      Connection connection = connect(spy.winnowUrl("stopOnErrors=5"), new Properties());
      connection.setAutoCommit(false);
      AtomicInteger calls = new AtomicInteger();
      spy.hook((what, real) -> calls.incrementAndGet());
      assertThat(costOfCleanBatches(connection, () -> calls.getAndSet(0))).isBetween(10, 30);
    }
  }

  private int costOfCleanBatches(Connection connection, IntSupplier sinceLastAsked)
      throws SQLException {
    batch(connection, "p", parents(-1, 0));
    int unusedCostOfWarmingUp = sinceLastAsked.getAsInt();
    for (int from = 1; from < 10_000; from += 1_000) {
      batch(connection, "p", parents(from, from + 999));
    }
    int cost = sinceLastAsked.getAsInt();
    connection.commit();
    assertThat(ids("p")).hasSize(10_002);
    return cost;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 200})
  void noRejectVanishesWhenKindsMix(int batchSize) throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'a')");
    Connection connection = open("");
    List<String> expected = new ArrayList<>();

    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO c VALUES (?, ?, ?)")) {
      for (int id = 1; id <= 1_600; id++) {
        bind(insert, id, id % 8 == 3 ? 99 : 1);
        bindAsInteger(insert, 3, id % 8 == 4 ? "x" : "7");
        insert.addBatch();
        if (id % 8 == 3 || id % 8 == 4) {
          expected.add((id % 8 == 3 ? "ORPHAN c " : "INVALID c ") + id);
        }
        if (id % batchSize == 0) {
          insert.executeBatch();
        }
      }
    }
    connection.commit();

    assertThat(db.rows("SELECT qty, COUNT(*) FROM c GROUP BY qty")).containsExactly("7|1200");
    assertThat(rejected()).hasSize(400).isEqualTo(asTheyShow(expected));
  }
}
