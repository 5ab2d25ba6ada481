package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code orphanRowHandling=fail}, a child waits in the engine's retries for its parent. */
abstract class EarlyChildCases extends Cases {
  private static final String FAIL = "orphanRowHandling=fail";

  EarlyChildCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    create(
        "p (id INT PRIMARY KEY, qty INT CHECK (qty > 0))",
        "c (id INT PRIMARY KEY, pid INT, qty INT CHECK (qty > 0), FOREIGN KEY (pid) REFERENCES p (id))");
    db.execute("INSERT INTO p VALUES (1, 1)");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 200})
  void eachTryFailsAndLeavesNothingUntilTheParentIsThere(int size) throws SQLException {
    Object[][] lines =
        IntStream.rangeClosed(1, size)
            .mapToObj(id -> row(id, id % 100 == 2 ? 2 : 1, 1))
            .toArray(Object[][]::new);
    WinnowConnection connection = open(FAIL);
    for (int tries = 0; tries < 3; tries++) {
      SQLException failure =
          failure(
              () -> {
                batch(connection, "c", lines);
                connection.commit();
              });
      assertThat(failure.getMessage()).containsPattern("(?i)foreign key|referential|has no parent");
      connection.rollback();
    }
    assertThat(ids("c")).isEmpty();

    db.execute("INSERT INTO p VALUES (2, 1)");
    batch(connection, "c", lines);
    connection.commit();

    assertThat(ids("c")).hasSize(size);
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void aStatementUnderAutoCommitStoresNoneOfItsRows() throws SQLException {
    Connection connection = openAutoCommit(FAIL);

    failure(() -> run(connection, "INSERT INTO c VALUES (1, 1, 1), (2, 9, 1), (3, 1, 1)"));
    failure(() -> insert(connection, "c", 4, 9, 1));
    insert(connection, "c", 5, 1, 1);

    assertThat(ids("c")).containsExactly(5);
  }

  @Test
  void theChildrenOfADuplicateOnAnotherConnectionDoNotJoinTheStoredRow() throws SQLException {
    batch(openAutoCommit(FAIL), "p", row(1, 2), row(2, 1));

    batch(openAutoCommit(FAIL), "c", row(1, 1, 1), row(2, 2, 1));

    assertThat(ids("c")).containsExactly(2);
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1", "PARENT_REJECTED c 1");
  }

  @Test
  void aLinkThatOnlyWinnowChecksFailsToo() throws SQLException {
    create("notes (id INT, pid INT)");
    Connection connection = openAutoCommit(FAIL + "&hierarchy=notes(pid)->p(id)");

    SQLException failure = failure("23503", () -> insert(connection, "notes", 1, 9));

    assertThat(failure.getMessage()).contains("orphanRowHandling=fail");
    assertThat(ids("notes")).isEmpty();
  }

  @Test
  void theChildrenOfARejectedParentAreRejectedOnAnyConnectionAsNoRetryWouldHelp()
      throws SQLException {
    Connection orders = openAutoCommit(FAIL);
    batch(orders, "p", row(2, 0), row(3, 1));
    batch(orders, "c", row(1, 2, 1), row(2, 3, 1));

    batch(openAutoCommit(FAIL), "c", row(3, 2, 1), row(4, 3, 1), row(5, 9, 0));

    assertThat(ids("c")).containsExactly(2, 4);
    assertThat(rejected())
        .containsExactly(
            "INVALID p 2", "PARENT_REJECTED c 1", "PARENT_REJECTED c 3", "INVALID c 5");
  }
}
