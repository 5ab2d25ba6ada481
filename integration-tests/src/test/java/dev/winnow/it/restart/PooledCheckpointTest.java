package dev.winnow.it.restart;

import static dev.winnow.it.support.Cases.batch;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.WinnowDataSource;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each borrowing from a pool is one try of the checkpoint's input. */
class PooledCheckpointTest {
  enum Way {
    URL_IN_THE_POOL,
    AROUND_THE_POOL
  }

  @TempDir Path folder;
  private final HikariDataSource pool = new HikariDataSource();
  private TestDatabase db;

  static Stream<Arguments> pools() {
    return Stream.of(Database.H2, Database.SQLITE, Database.POSTGRESQL, Database.MYSQL)
        .flatMap(kind -> Stream.of(Way.values()).map(way -> Arguments.of(kind, way)));
  }

  @AfterEach
  void close() throws Exception {
    pool.close();
    if (db != null) {
      db.close();
    }
  }

  @ParameterizedTest
  @MethodSource("pools")
  void aRetryLoadsWhatIsMissingHoweverTheLastTryEnded(Database kind, Way way) throws Exception {
    DataSource source = open(kind, way);
    try (Connection failsBetweenCommits = source.getConnection()) {
      commit(failsBetweenCommits, 1, 2);
    }
    try (Connection failsInATransaction = source.getConnection()) {
      commit(failsInATransaction, 1, 2);
      commit(failsInATransaction, 3);
      batch(failsInATransaction, "readings", rows(4, 5));
    }
    // The last two tries get another connection.
    try (Connection busy = source.getConnection()) {
      assertThat(busy.isValid(5)).isTrue();
      for (int tries = 0; tries < 2; tries++) {
        try (Connection whole = source.getConnection()) {
          commit(whole, 1, 2);
          commit(whole, 3, 4, 5);
        }
      }
    }

    assertThat(db.rows("SELECT n FROM readings ORDER BY n"))
        .containsExactly("1", "2", "3", "4", "5");
  }

  @ParameterizedTest
  @MethodSource("pools")
  void aJobsNextPartIsRefusedEvenIfItsRowsAreAlike(Database kind, Way way) throws Exception {
    DataSource source = open(kind, way);
    try (Connection first = source.getConnection()) {
      commit(first, 7, 7);
    }

    try (Connection differs = source.getConnection()) {
      assertThat(Cases.failure("WN007", () -> commit(differs, 8, 9)).getMessage())
          .contains("goes back to its pool");
      try (Connection alike = otherThan(differs, source)) {
        assertThat(Cases.failure("WN007", () -> commit(alike, 7, 7)).getMessage())
            .contains("earlier use of the connection");
      }
    }
    assertThat(db.rows("SELECT n FROM readings")).containsExactly("7", "7");
  }

  private static Connection otherThan(Connection held, DataSource source) throws SQLException {
    Connection other = source.getConnection();
    held.close();
    return other;
  }

  private DataSource open(Database kind, Way way) throws Exception {
    db = kind.create();
    db.execute("CREATE TABLE readings (n INT)");
    String rejects = folder.resolve("rejects.jsonl").toString();
    pool.setMaximumPoolSize(4);
    pool.setMinimumIdle(0);
    if (way == Way.AROUND_THE_POOL) {
      pool.setJdbcUrl(db.url());
      return WinnowDataSource.builder(pool)
          .option("checkpoint", "nightly")
          .option("rejectFile", rejects)
          .build();
    }
    pool.setJdbcUrl(db.url().replaceFirst("jdbc:", "jdbc:winnow:"));
    pool.addDataSourceProperty("checkpoint", "nightly");
    pool.addDataSourceProperty("rejectFile", rejects);
    return pool;
  }

  private static void commit(Connection connection, int... values) throws SQLException {
    connection.setAutoCommit(false);
    batch(connection, "readings", rows(values));
    connection.commit();
  }

  private static Object[][] rows(int... values) {
    return IntStream.of(values).mapToObj(Cases::row).toArray(Object[][]::new);
  }
}
