package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.VENDOR_BINDS_VALUES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

/** Good rows that look bad to the screen. In each load a real fault first sets it going. */
abstract class ScreenFalsePositiveCases extends WritePathCases {
  ScreenFalsePositiveCases(Setup setup) {
    super(setup.inBulk());
  }

  @Test
  void theHourThatRepeatsInAutumnHoldsNoDuplicates() throws SQLException, IOException {
    onlyOn(Database.POSTGRESQL, Database.MYSQL);
    Instant midnight = Instant.parse("2025-11-02T04:00:00Z");
    TimeZone own = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      Result result =
          sameOnEveryPath(
              on(Database.MYSQL) ? "serverTimezone=UTC&useLegacyDatetimeCode=false" : "",
              List.of(
                  "CREATE TABLE t (n INT, m "
                      + (on(Database.MYSQL) ? "DATETIME" : "TIMESTAMPTZ")
                      + " PRIMARY KEY)"),
              batchOf(
                  PAIR,
                  200,
                  (insert, n) -> {
                    insert.setInt(1, n);
                    int minutes = n == 3 || n == 70 ? n - 1 : n;
                    insert.setTimestamp(2, Timestamp.from(midnight.plusSeconds(60L * minutes)));
                  }));

      assertThat(result.stored()).hasSize(198);
      // The proxy records what the client sent.
      String sent = on(Database.MYSQL) ? "2025-11-02T05:09" : "2025-11-02 01:09:00-04";
      assertThat(result.rejects().get(1))
          .contains(differs(VENDOR_BINDS_VALUES) ? sent : "2025-11-02T01:09-04:00");
    } finally {
      TimeZone.setDefault(own);
    }
  }

  @Test
  void aClientMayCutTheFractionThatTheColumnWouldRound() throws SQLException, IOException {
    onlyOn(Database.MYSQL);
    LocalDateTime start = LocalDateTime.of(2025, 1, 1, 0, 0);

    Result result =
        sameOnEveryPath(
            "sendFractionalSeconds=false",
            List.of("CREATE TABLE t (n INT, m DATETIME PRIMARY KEY)"),
            batchOf(
                PAIR,
                100,
                (insert, n) -> {
                  long fraction = n > 10 && n % 2 == 0 ? 600_000_000 : 0;
                  bind(
                      insert,
                      n,
                      Timestamp.valueOf(start.plusSeconds(n == 3 ? 2 : n).plusNanos(fraction)));
                }));

    assertThat(result.stored()).hasSize(99);
  }

  @Test
  void aKeyThatLastRowSetsFreeCanBeTaken() throws SQLException, IOException {
    Result result =
        sameOnEveryPath(
            "duplicateParentRowHandling=lastRow",
            List.of(
                "CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(9), CONSTRAINT t_code UNIQUE (code))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')"),
            batchOf(
                PAIR,
                100,
                (insert, n) ->
                    bind(
                        insert,
                        n == 50 ? 1 : 100 + n,
                        n == 0 ? "b" : n == 10 ? "c" : n == 60 ? "a" : "n" + n)));

    assertThat(result.stored()).contains("1|n50", "160|a");
  }

  @Test
  void aKeyThatItsColumnPadsFindsItsParent() throws SQLException, IOException {
    onlyOn(Database.MYSQL, Database.MARIADB);

    Result result =
        sameOnEveryPath(
            "",
            parentAndChild("BINARY(8)", "'abc'"),
            batchOf(
                PAIR,
                100,
                (insert, n) ->
                    bind(insert, n, (n == 0 ? "zzz" : "abc").getBytes(StandardCharsets.US_ASCII))));

    assertThat(result.stored()).hasSize(99);
  }

  @Test
  void aKeyThatItsColumnRoundsFindsItsParent() throws SQLException, IOException {
    notOn(Database.SQLITE, Database.HSQLDB);

    Result result =
        sameOnEveryPath(
            "",
            parentAndChild("FLOAT4", "0.1"),
            batchOf(PAIR, 100, (insert, n) -> bind(insert, n, n == 0 ? 7.0 : 0.1)));

    assertThat(result.stored()).hasSize(99);
  }

  @Test
  void aKeyThatTheClientConvertsReservesNoOther() throws SQLException, IOException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);

    Result result =
        sameOnEveryPath(
            "",
            List.of("CREATE TABLE t (id INT PRIMARY KEY, n INT)"),
            batchOf(
                PAIR,
                100,
                (insert, n) -> {
                  bind(insert, n == 3 ? 2 : n == 60 ? 1003 : n, n);
                  if (n == 50) {
                    insert.setObject(1, new BigDecimal("1002.7"), Types.INTEGER);
                  }
                }));

    assertThat(result.stored()).contains("1002|50", "1003|60");
  }

  @Test
  void aCheckSeesADecimalWithItsColumnsScale() throws SQLException, IOException {
    notOn(Database.SQLITE, Database.HSQLDB);

    Result result =
        sameOnEveryPath(
            "",
            List.of(
                "CREATE TABLE t (id INT PRIMARY KEY, a DECIMAL(10,2), s VARCHAR(12), CONSTRAINT t_s CHECK (s = CONCAT('', a)))"),
            batchOf(
                "INSERT INTO t VALUES (?, ?, ?)",
                100,
                (insert, n) -> bind(insert, n, new BigDecimal("1.50"), n == 0 ? "1" : "1.50")));

    assertThat(result.stored()).hasSize(99);
  }

  @Test
  void checksThatTheSessionTurnsOffRejectNothingMore() throws SQLException, IOException {
    onlyOn(Database.MARIADB);

    Result result =
        sameOnEveryPath(
            "",
            List.of("CREATE TABLE t (id INT PRIMARY KEY, n INT, CONSTRAINT t_n CHECK (n > 0))"),
            connection -> {
              batchOf(PAIR, 200, (insert, n) -> bind(insert, n, n % 50)).on(connection);
              run(connection, "SET check_constraint_checks = 0");
              batchOf(PAIR, 200, (insert, n) -> bind(insert, 200 + n, n % 50)).on(connection);
            });

    assertThat(result.rejects()).hasSize(4);
  }

  private static List<String> parentAndChild(String type, String key) {
    return List.of(
        "CREATE TABLE p (k " + type + " PRIMARY KEY)",
        "INSERT INTO p VALUES (" + key + ")",
        "CREATE TABLE t (id INT PRIMARY KEY, k "
            + type
            + ", CONSTRAINT t_p FOREIGN KEY (k) REFERENCES p (k))");
  }
}
