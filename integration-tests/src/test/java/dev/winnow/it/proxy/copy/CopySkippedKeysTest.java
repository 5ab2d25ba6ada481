package dev.winnow.it.proxy.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.support.Cases;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Parents come in one COPY and their children in the next, under auto-commit. */
class CopySkippedKeysTest extends CopyFixture {
  @Test
  void onlyTheChildrenOfAParentThatDiffersFromAStoredOneAreRejected() throws SQLException {
    db.execute(
        "CREATE TABLE orders (id INT PRIMARY KEY, paid BOOLEAN, placed TIMESTAMPTZ, extra JSONB, note TEXT)",
        "CREATE TABLE lines (id INT PRIMARY KEY, order_id INT REFERENCES orders)",
        "INSERT INTO orders SELECT id, true, '2024-05-01 12:00', '{\"a\": 1}', '' FROM generate_series(1, 2) id");
    StringBuilder orders =
        new StringBuilder(order(1, "t", "") + order(2, "f", "") + order(3, "t", "first"));
    // So many that the repeat comes in a later part of the COPY.
    for (int id = 4; id < 3_000; id++) {
      orders.append(order(id, "t", "x".repeat(1_000)));
    }
    copy("COPY orders FROM STDIN", orders + order(3, "t", "again"));

    assertThat(copy("COPY lines FROM STDIN", "10\t1\n20\t2\n30\t3\n")).isEqualTo(2);
    assertThat(db.rows("SELECT id FROM lines ORDER BY id")).containsExactly("10", "30");
  }

  @Test
  void aChildOfAParentThatAStoppedCopyNeverReadDoesNotJoinAStoredOne() throws SQLException {
    db.execute(
        "CREATE TABLE parents (id INT PRIMARY KEY, note TEXT NOT NULL)",
        "CREATE TABLE children (pid INT REFERENCES parents)",
        "INSERT INTO parents VALUES (9000, 'old')");
    StringBuilder parents = new StringBuilder("1\t\\N\n");
    for (int id = 2; id <= 9_000; id++) {
      parents.append(id + "\t" + "x".repeat(1_000) + "\n");
    }
    execute("SET winnow.stopOnErrors = 1");
    Cases.stop(() -> copy("COPY parents FROM STDIN", "0\t\\N\n" + parents));

    assertThat(
            Cases.failure("WN003", () -> copy("COPY children FROM STDIN", "9000\n")).getMessage())
        .contains("Load the parents again");
    assertThat(db.rows("SELECT pid FROM children")).isEmpty();

    copy("COPY parents FROM STDIN", "2\tb\n");
    assertThat(copy("COPY children FROM STDIN", "2\n")).isOne();
  }

  private static String order(int id, String paid, String note) {
    return id + "\t" + paid + "\t2024-05-01 12:00:00\t{\"a\":1}\t" + note + "\n";
  }
}
