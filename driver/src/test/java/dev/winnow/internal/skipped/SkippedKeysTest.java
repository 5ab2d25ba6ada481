package dev.winnow.internal.skipped;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.jdbc.JdbcCatalog;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.skipped.SkippedKeys.Standing;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.store.Hashes;
import dev.winnow.internal.vendor.Dialects;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How long keys last, and for whom, by a clock that the test moves. */
class SkippedKeysTest {
  private long now;
  private long position;
  private final ProcessKeys process = new ProcessKeys(() -> now);
  private final SkippedKeys keys = new SkippedKeys(process);
  private Connection connection;
  private Table parents;
  private Table children;
  private Layout layout;
  private KeySpace id;

  @BeforeEach
  void readTables() throws SQLException, DatabaseError {
    connection = DriverManager.getConnection("jdbc:h2:mem:");
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE p (id BIGINT PRIMARY KEY); CREATE TABLE c (pid BIGINT REFERENCES p)");
    }
    Dialect dialect = Dialects.of(new JdbcCatalog(connection).product());
    Schema schema = new Schema(new JdbcBackend(connection, dialect), dialect, null);
    layout = schema.layout(row(0));
    parents = layout.table();
    children = schema.table(List.of(new Identifier("c", false)));
    id = parents.linkedKeys().get(0);
  }

  @AfterEach
  void close() throws SQLException {
    keys.borrowingEnded(null);
    connection.close();
  }

  @Test
  void theyLastTenMinutesPastTheLastLoadOfTheTableOrItsChildren() throws DatabaseError {
    skip(1);
    keys.transactionEnded(true);
    pass(9);
    assertThat(standing(keys, "ann", 1)).isEqualTo(Standing.SKIPPED);
    pass(9);
    assertThat(keys.any()).isTrue();
    assertThat(elsewhere("ann", 1)).isEqualTo(Standing.SKIPPED_ELSEWHERE);

    pass(1);
    assertThat(keys.any()).isFalse();
    assertThat(elsewhere("ann", 1)).isEqualTo(Standing.FREE);
    assertThat(standing(keys, "ann", 1)).isEqualTo(Standing.FREE);
    assertThat(process.mayHold(id)).isFalse();
  }

  @Test
  void theyLastUntilTheCommitHoweverLateItIs() throws DatabaseError {
    skip(1);
    pass(60);
    assertThat(keys.any()).isTrue();
    assertThat(elsewhere("ann", 1)).isEqualTo(Standing.SKIPPED_ELSEWHERE);

    keys.transactionEnded(true);
    assertThat(keys.any()).isFalse();
  }

  @Test
  void theyOutliveTheirBorrowingForTheSameLoginAlone() throws DatabaseError {
    skip(1);
    keys.transactionEnded(true);
    keys.borrowingEnded(null);
    pass(9);

    assertThat(standing(keys, "ann", 1)).isEqualTo(Standing.SKIPPED_ELSEWHERE);
    assertThat(elsewhere("ann", 2)).isEqualTo(Standing.FREE);
    assertThat(elsewhere("bob", 1)).isEqualTo(Standing.FREE);
    pass(1);
    assertThat(elsewhere("ann", 1)).isEqualTo(Standing.FREE);
  }

  @Test
  void keysOnDiskAreFoundAndRolledBackLikeOthers() throws DatabaseError {
    int count = 100_000;
    for (long key = 1; key <= count; key++) {
      skip(2 * key);
    }
    keys.rolledBackTo(count / 2 + 1);
    keys.transactionEnded(true);
    SkippedKeys other = new SkippedKeys(process);
    other.loading(children, () -> "ann");

    for (long key = 1; key <= 2L * count; key++) {
      boolean skipped = key % 2 == 0 && key <= count;
      if (keys.standing(id, key) != (skipped ? Standing.SKIPPED : Standing.FREE)
          || other.standing(id, key) != (skipped ? Standing.SKIPPED_ELSEWHERE : Standing.FREE)) {
        throw new AssertionError("Key " + key + " has the wrong standing.");
      }
    }
  }

  @Test
  void aKeyOfAnyTypeIsReadBackAsItWas() {
    List<Object> parts =
        List.of(
            7L,
            "é\uD800",
            new BigDecimal("1.50"),
            true,
            0.5,
            new UUID(1, 2),
            LocalDate.EPOCH,
            LocalTime.NOON,
            LocalDateTime.MAX,
            OffsetDateTime.MIN,
            ByteBuffer.wrap(new byte[] {0, -1}));
    Key key = new Key("normal", parts);

    assertThat(Key.decode(key.encode())).isEqualTo(key);
    assertThat(Key.decode(new Key(parts, parts).encode())).isEqualTo(new Key(parts, parts));
  }

  /** A run's writers may be of different releases. */
  @Test
  void hashesNeverChange() {
    long seed = Hashes.seed(id);

    assertThat(List.of(seed, Hashes.of(seed, 1L), Hashes.of(seed, List.of("a", LocalDate.EPOCH))))
        .containsExactly(-5008934108998056504L, -5080769542990967197L, 8850905898998131318L);
  }

  private void skip(long key) throws DatabaseError {
    keys.received(++position);
    keys.loading(parents, () -> "ann");
    keys.skip(new TableRow(layout, row(key), position), keys.set(id), key);
    keys.share(() -> "ann");
  }

  /** As a call that loads children finds it. */
  private Standing standing(SkippedKeys borrowing, String login, long key) throws DatabaseError {
    borrowing.loading(children, () -> login);
    Standing standing = borrowing.standing(id, key);
    borrowing.transactionEnded(true);
    return standing;
  }

  private Standing elsewhere(String login, long key) throws DatabaseError {
    return standing(new SkippedKeys(process), login, key);
  }

  private void pass(int minutes) {
    now += Duration.ofMinutes(minutes).toNanos();
  }

  private static Row row(long key) {
    return answering(
        Row.class,
        Map.of(
            "width",
            1,
            "value",
            key,
            "insert",
            answering(InsertShape.class, Map.of("table", List.of(new Identifier("p", false))))));
  }

  private static <T> T answering(Class<T> type, Map<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> answers.get(method.getName())));
  }
}
