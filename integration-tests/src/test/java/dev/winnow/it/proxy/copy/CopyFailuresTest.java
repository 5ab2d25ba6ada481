package dev.winnow.it.proxy.copy;

import static dev.winnow.it.proxy.copy.CopyClient.binary;
import static dev.winnow.it.proxy.copy.CopyClient.integer;
import static dev.winnow.it.proxy.copy.CopyClient.lines;
import static dev.winnow.it.proxy.copy.CopyClient.tuple;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.copy.CopyIn;

/** A COPY that does not end well leaves none of its rows, however many parts were written. */
class CopyFailuresTest extends CopyFixture {
  private static final String FILLER = "x".repeat(10_000);

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, a text)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\\.\n"})
  void copyFail(String end) throws SQLException {
    begin(proxied, end).cancelCopy();
    assertThat(copy("COPY t FROM STDIN", "1\tafter\n")).isEqualTo(1);
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|after");
  }

  @Test
  void copyFailAbortsTheClientsTransaction() throws SQLException {
    proxied.setAutoCommit(false);
    execute("INSERT INTO t VALUES (0, 'before')");
    Savepoint before = proxied.setSavepoint();
    begin(proxied, "").cancelCopy();
    assertThat(failure(() -> execute("SELECT 1")).getSQLState()).isEqualTo("25P02");
    proxied.rollback(before);
    proxied.commit();
    assertThat(db.rows("SELECT * FROM t")).containsExactly("0|before");
  }

  @Test
  void aClientThatVanishes() throws SQLException {
    Connection vanishing = proxy.connect();
    begin(vanishing, "");
    vanishing.abort(Runnable::run);
    // The lock waits for the end of the abandoned transaction.
    db.execute("BEGIN; SET LOCAL lock_timeout = '60s'; LOCK t; COMMIT");
    assertThat(db.rows("SELECT id FROM t")).isEmpty();
  }

  @Test
  void onlyAClientThatHasEndedItsCopyIsIdle() throws SQLException {
    proxied.setAutoCommit(false);
    execute("SET idle_in_transaction_session_timeout = 500");
    CopyIn slow = begin(proxied, "");
    db.execute("SELECT pg_sleep(1)");
    assertThat(slow.endCopy()).isEqualTo(300);
    assertThat(copy("COPY t FROM STDIN", "")).isZero();
    // The lock waits for the server to end the session.
    db.execute("BEGIN; SET LOCAL lock_timeout = '60s'; LOCK t; COMMIT");
    assertThat(db.rows("SELECT id FROM t")).isEmpty();
  }

  @Test
  void brokenBinaryFraming() {
    String good =
        IntStream.range(0, 200)
            .mapToObj(i -> tuple(integer(i), FILLER))
            .collect(Collectors.joining());
    for (String data :
        List.of(
            binary(good, "\0\2" + integer(9)),
            binary(good, "\0\2" + integer(-2)),
            binary(good) + "x")) {
      assertFails("22P04", "COPY t FROM STDIN BINARY", data);
    }
    assertFails("WN006", "COPY t FROM STDIN BINARY", binary(good, "\0\2" + integer(1 << 30)));
  }

  @Test
  void aRecordPastTheLimit() {
    assertFails("WN006", "COPY t FROM STDIN CSV", "1,a\n2,\"" + "x".repeat(32 << 20));
  }

  @Test
  void aParentThatComesPastTheLimit() throws SQLException {
    db.execute("ALTER TABLE t ADD boss int REFERENCES t");
    String data = lines(700, i -> i + "\t" + FILLER + "\t" + (i == 1 ? "700" : "\\N"));
    assertThat(assertFails("WN006", "COPY t FROM STDIN", data)).contains("line 1 ", "hold");
    execute("SET winnow.orphanRowHandling = 'hold'");
    assertThat(copy("COPY t FROM STDIN", data)).isEqualTo(700);
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("700");
  }

  private String assertFails(String state, String sql, String data) {
    SQLException failure = failure(() -> copy(sql, data));
    assertThat(failure.getSQLState()).isEqualTo(state);
    assertThat(db.rows("SELECT id FROM t")).isEmpty();
    return failure.getMessage();
  }

  /** Sends several parts' worth of rows, and leaves the COPY open. */
  private static CopyIn begin(Connection connection, String end) throws SQLException {
    CopyIn copy = CopyClient.api(connection).copyIn("COPY t FROM STDIN");
    byte[] data = CopyClient.bytes(lines(300, i -> i + "\t" + FILLER) + end);
    copy.writeToCopy(data, 0, data.length);
    copy.flushCopy();
    return copy;
  }
}
