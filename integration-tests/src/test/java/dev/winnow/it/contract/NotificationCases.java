package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.ALWAYS_WARNS;
import static dev.winnow.it.support.FrontDifference.NO_NEGATIVE_COUNTS;
import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.winnow.Reject;
import dev.winnow.WinnowConnection;
import dev.winnow.WinnowListener;
import dev.winnow.internal.metrics.Counters;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.openmbean.TabularData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a program learns of rows that were left out: update counts, warnings, commits and JMX. */
abstract class NotificationCases extends Cases {
  NotificationCases(Setup setup) {
    super(setup);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, -2, -3})
  void aSkippedRowHasTheChosenCount(int chosen) throws SQLException {
    int count = differs(NO_NEGATIVE_COUNTS) ? Math.max(0, chosen) : chosen;
    create("t (id INT PRIMARY KEY)");
    Connection connection = open("maxErrors=5&skippedRowCount=" + chosen);

    assertThat(batch(connection, "t", row(1), row(1))).containsExactly(1, count);
    assertThat(insert(connection, "t", 1)).isEqualTo(count);
    try (Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate("INSERT INTO t VALUES (1), (1)")).as("many rows").isZero();
    }
    SQLException stop = stop(() -> batch(connection, "t", row(2), row(1), row(1)));
    assertCountsOfStoppedBatch(stop, 1, differs(NO_NEGATIVE_COUNTS) ? count : -3, -3);
  }

  @Test
  void warningsAreBoundedAndHoldNoValues() throws SQLException {
    create("t (id INT PRIMARY KEY)");
    if (differs(ALWAYS_WARNS)) {
      assertTheProxysWarningsAreBounded();
      return;
    }
    Connection connection = open("warnings=true");
    try (PreparedStatement insert = connection.prepareStatement(insertInto("t", 1))) {
      addAll(insert, Collections.nCopies(131, row(98765)).toArray(Object[][]::new));
      insert.executeBatch();

      assertThat(own(insert.getWarnings()))
          .hasSize(101)
          .endsWith("Winnow left out 30 more rows.")
          .noneMatch(text -> text.contains("98765"));
      assertThat(own(insert.getWarnings()).get(0))
          .containsIgnoringCase("DUPLICATE_PARENT in t at position 2 [DUPLICATE_KEY] [id]");
      assertThat(own(connection.getWarnings())).isEmpty();

      bind(insert, 1);
      insert.executeUpdate();
      assertThat(own(insert.getWarnings())).isEmpty();
    }
  }

  /** They go to the row's own sender, and so may name its values. */
  private void assertTheProxysWarningsAreBounded() throws SQLException {
    try (Statement insert = open("").createStatement()) {
      insert.executeUpdate("INSERT INTO t VALUES (7)" + ", (7)".repeat(130));
      List<String> warnings = own(insert.getWarnings());
      assertThat(warnings).hasSize(41);
      assertThat(warnings.get(0)).contains("a row of t (DUPLICATE_PARENT, position 2)");
      assertThat(warnings.get(40)).contains("130 rows", "the first 40");
      if (on(Database.MYSQL) && kind.driverBefore(8, 1)) {
        // Connector/J up to 8.0 keeps a statement's earlier warnings.
        insert.clearWarnings();
      }
      insert.executeUpdate("INSERT INTO t VALUES (1)");
      assertThat(own(insert.getWarnings())).isEmpty();
    }
  }

  @Test
  void aBatchOfTextsGathersItsWarningsOnlyIfAsked() throws SQLException {
    create("t (id INT PRIMARY KEY)");
    for (boolean asked : List.of(true, false)) {
      try (Statement statement = openAutoCommit("warnings=" + asked).createStatement()) {
        statement.addBatch("INSERT INTO t VALUES (1), (1)");
        statement.addBatch("DELETE FROM t WHERE id = 2");
        statement.addBatch("INSERT INTO t VALUES (1)");
        statement.executeBatch();

        if (differs(ALWAYS_WARNS)) {
          // The proxy always warns. Some clients keep only the last statement's warnings.
          assertThat(own(statement.getWarnings()))
              .anyMatch(text -> text.contains("DUPLICATE_PARENT, position 3"));
        } else {
          assertThat(own(statement.getWarnings())).hasSize(asked ? 2 : 0);
        }
        statement.clearWarnings();
        assertThat(own(statement.getWarnings())).isEmpty();
      }
    }
    assertThat(rejects()).hasSize(5);
  }

  @Test
  void aRejectAtCommitWarnsOnTheConnection() throws SQLException {
    createParentAndChild();
    Connection connection = open("warnings=true&orphanRowHandling=hold");
    insert(connection, "c", 1, 9, 1);
    if (differs(VENDOR_JDBC_OBJECTS)) {
      // Not every plain client asks for the warnings of its commit().
      try (Statement commit = connection.createStatement()) {
        commit.execute("COMMIT");
        assertThat(own(commit.getWarnings())).first().asString().contains("ORPHAN");
      }
      return;
    }
    connection.commit();

    assertThat(own(connection.getWarnings())).singleElement().asString().contains("ORPHAN");
    connection.clearWarnings();
    assertThat(own(connection.getWarnings())).isEmpty();
  }

  @Test
  void listenersAndJmxCountOnlyCommittedRows() throws SQLException, JMException {
    createParentAndChild();
    WinnowConnection connection = open("maxErrors=1&onStop=commit");
    List<Long> commits = new ArrayList<>();
    connection.addListener(
        new WinnowListener() {
          @Override
          public void onReject(Reject reject) {}

          @Override
          public void onCommit(long rowsWritten) {
            commits.add(rowsWritten);
          }
        });
    long[] before = counters();

    insert(connection, "p", 9, "lost");
    connection.rollback();
    insert(connection, "p", 1, "a");
    batch(connection, "c", row(1, 1, 1), row(2, 1, -1));
    insert(connection, "p", 2, "b");
    stop(() -> insert(connection, "c", 3, 2, -1));
    connection.commit();

    long[] change = counters();
    Arrays.setAll(change, i -> change[i] - before[i]);
    assertThat(commits).containsExactly(2L);
    assertThat(change).containsExactly(2, 3, 1, 2, 1, 2);
  }

  /** The proxy shows the same counters as its metrics, and not over JMX. */
  private long[] counters() throws JMException {
    if (differs(VENDOR_JDBC_OBJECTS)) {
      Counters all = Counters.ALL;
      return new long[] {
        all.getRowsWritten(),
        all.getRejects(),
        all.getStops(),
        all.getRejectsByKind().getOrDefault("INVALID", 0L),
        all.getRejectsByKind().getOrDefault("ROLLED_BACK", 0L),
        all.getRejectsByTable().getOrDefault("c", 0L)
      };
    }
    return new long[] {
      (Long) attribute("RowsWritten"),
      (Long) attribute("Rejects"),
      (Long) attribute("Stops"),
      entry("RejectsByKind", "INVALID"),
      entry("RejectsByKind", "ROLLED_BACK"),
      entry("RejectsByTable", "c") + entry("RejectsByTable", "C")
    };
  }

  private static long entry(String attribute, String key) throws JMException {
    TabularData table = (TabularData) attribute(attribute);
    Object[] index = {key};
    return table.containsKey(index) ? (Long) table.get(index).get("value") : 0;
  }

  private static Object attribute(String name) throws JMException {
    return ManagementFactory.getPlatformMBeanServer()
        .getAttribute(new ObjectName("dev.winnow:type=Counters"), name);
  }

  private List<String> own(SQLWarning first) {
    return Stream.iterate(first, Objects::nonNull, SQLWarning::getNextWarning)
        .filter(warning -> differs(ALWAYS_WARNS) || "01W01".equals(warning.getSQLState()))
        .map(SQLWarning::getMessage)
        .toList();
  }
}
