package dev.winnow.it.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * InnoDB locks the gap of each row that a failed insert takes back. Two loaders that both hold such
 * a lock deadlock, so a second loader must never have to wait for the first.
 */
class GapLocksTest {
  private enum BadRow {
    DUPLICATE(0, 0),
    ORPHAN(1, 99),
    CHECK(2, 0),
    DATE(3, "2024-02-30");

    final int column;

    @SuppressWarnings("ImmutableEnumChecker")
    final Object value;

    BadRow(int column, Object value) {
      this.column = column;
      this.value = value;
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"MYSQL, 5", "MYSQL, 200", "MARIADB, 5", "MARIADB, 200"})
  void aDirtyLoadLeavesTheEndOfTheTableFreeForOthers(Database kind, int size) throws SQLException {
    try (TestDatabase db = kind.create();
        Connection other = db.connect()) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY)",
          "INSERT INTO p VALUES (1), (2)",
          "CREATE TABLE c (id INT PRIMARY KEY, pid INT, qty INT CHECK (qty > 0), day DATE, FOREIGN KEY (pid) REFERENCES p (id))",
          "INSERT INTO c VALUES (0, 1, 1, NULL)");
      db.assumeChecks();
      Cases.run(other, "SET innodb_lock_wait_timeout = 1");
      other.setAutoCommit(false);
      for (BadRow bad : BadRow.values()) {
        try (Connection loader =
            db.winnow("stopOnErrors=9&rejectFile=" + folder.resolve("rejects.jsonl"))) {
          loader.setAutoCommit(false);
          for (int first = 1; first < 3 * size; first += size) {
            Object[][] rows =
                IntStream.range(first, first + size)
                    .mapToObj(id -> Cases.row(id, 1, 1, "2024-02-29"))
                    .toArray(Object[][]::new);
            rows[3][bad.column] = bad.value;
            Cases.batch(loader, "c", rows);
          }

          assertThat(catchThrowable(() -> Cases.insert(other, "c", 1_000_000, 2, 1, null)))
              .as("after %s", bad)
              .isNull();

          assertThat(loader.unwrap(WinnowConnection.class).report().rejected()).isEqualTo(3);
          loader.rollback();
          other.rollback();
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void lookingForAnIdenticalRowLocksNoGap(Database kind) throws SQLException {
    try (TestDatabase db = kind.create();
        Connection other = db.connect();
        Connection loader =
            db.winnow(
                "stopOnErrors=9&identicalRows=ignore&rejectFile="
                    + folder.resolve("rejects.jsonl"))) {
      db.execute(
          "CREATE TABLE u (id INT PRIMARY KEY, mail VARCHAR(9) UNIQUE)",
          "INSERT INTO u VALUES (1, 'a'), (2, 'm')");
      Cases.run(other, "SET innodb_lock_wait_timeout = 1");
      loader.setAutoCommit(false);

      Cases.batch(loader, "u", Cases.row(10, "a"), Cases.row(11, "n"));
      loader.commit();
      Cases.batch(loader, "u", Cases.row(12, "a"), Cases.row(13, "o"));

      assertThat(Cases.insert(other, "u", 99, "z")).isOne();
    }
  }
}
