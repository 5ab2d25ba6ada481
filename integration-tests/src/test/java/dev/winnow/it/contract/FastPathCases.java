package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that are large enough for every fast path give what they give row by row. */
abstract class FastPathCases extends WritePathCases {
  private static final int ROWS = 600;
  private static final int BATCH = 150;

  private interface Between {
    void batches(Connection connection, int next) throws SQLException;
  }

  FastPathCases(Setup setup) {
    super(setup.inBulk());
  }

  @Test
  void everyKindOfFaultHasTheSameRecord() throws SQLException, IOException {
    create(
        "p (id INT PRIMARY KEY)",
        "t (id INT PRIMARY KEY, pid INT, code VARCHAR(6) NOT NULL, qty SMALLINT, amount DECIMAL(5,2), CONSTRAINT t_code UNIQUE (code), CONSTRAINT t_qty CHECK (qty > 0 AND qty <= 500), CONSTRAINT t_amount CHECK (amount >= 0), CONSTRAINT t_odd CHECK (qty <> 13 OR amount IS NULL), CONSTRAINT t_p FOREIGN KEY (pid) REFERENCES p (id))");
    db.execute("INSERT INTO p VALUES (1), (2), (3)");
    Random random = new Random(7);

    List<String> rejects =
        sameOnEveryPath(
            id -> {
              Object[] row =
                  row(id, 1 + id % 3, "c" + id, 20 + id % 400, BigDecimal.valueOf(id, 1));
              // Two draws, so that some rows have two faults.
              switch (random.nextInt(40)) {
                case 0 -> row[0] = random.nextInt(id + 1);
                case 1 -> row[1] = 99;
                case 2 -> row[2] = "C" + random.nextInt(id + 1);
                case 3 -> row[2] = "c" + random.nextInt(id + 1) + " ";
                case 4 -> row[1] = null;
                default -> {}
              }
              switch (random.nextInt(60)) {
                case 0 -> row[2] = null;
                case 1 -> row[2] = "far too long";
                case 2 -> row[3] = 0;
                case 3 -> row[3] = 500 + random.nextInt(2);
                case 4 -> row[3] = 70_000;
                case 5 -> row[3] = 13;
                case 6 -> row[4] = new BigDecimal(random.nextBoolean() ? "-0.004" : "-0.005");
                case 7 -> row[4] = new BigDecimal(random.nextBoolean() ? "999.994" : "999.995");
                case 8 -> row[3] = null;
                default -> {}
              }
              return row;
            },
            (connection, next) -> {});

    assertThat(rejects.size()).isBetween(40, 150);
  }

  @Test
  void parentsThatAreReadAheadMayBeMissingOrGone() throws SQLException, IOException {
    create(
        "p (id INT PRIMARY KEY)",
        "t (id INT PRIMARY KEY, pid INT, CONSTRAINT t_p FOREIGN KEY (pid) REFERENCES p (id))");

    List<String> rejects =
        sameOnEveryPath(
            id -> row(id, id),
            (connection, next) -> {
              if (next == 0) {
                run(connection, "DELETE FROM p");
                batch(
                    connection,
                    "p",
                    IntStream.range(0, ROWS)
                        .filter(id -> id % 50 != 3)
                        .mapToObj(id -> row(id))
                        .toArray(Object[][]::new));
                connection.commit();
              } else if (next == 300) {
                run(connection, "DELETE FROM p WHERE id IN (400, 500)");
                batch(connection, "p", row(403));
                connection.commit();
              }
            });

    assertThat(rejects).hasSize(12 + 2 - 1);
  }

  @Test
  void aTriggerMayMendWhatTheScreenSuspects() throws SQLException, IOException {
    db.assumeChecks();
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    create("t (id INT PRIMARY KEY, qty INT NOT NULL, CONSTRAINT t_qty CHECK (qty > 0))");
    String mend = "CASE WHEN NEW.id >= 300 THEN ABS(NEW.qty) ELSE NEW.qty END";
    if (on(Database.POSTGRESQL)) {
      db.execute(
          "CREATE FUNCTION mend() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.qty = "
              + mend
              + "; RETURN NEW; END $$",
          "CREATE TRIGGER mend BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION mend()");
    } else {
      db.execute("CREATE TRIGGER mend BEFORE INSERT ON t FOR EACH ROW SET NEW.qty = " + mend);
    }

    assertThat(sameOnEveryPath(id -> row(id, id % 20 == 0 ? -5 : 5), (connection, next) -> {}))
        .hasSize(15);
  }

  @Test
  void aCheckThatAnotherSessionDropsRejectsNothingMore() throws SQLException, IOException {
    db.assumeChecks();
    notOn(Database.SQLITE, Database.HSQLDB);
    create("t (id INT PRIMARY KEY, qty INT)");

    List<String> rejects =
        sameOnEveryPath(
            id -> row(id, id % 20 == 0 ? -5 : 5),
            (connection, next) -> {
              connection.commit();
              if (next % 300 == 0) {
                db.execute(
                    next == 0
                        ? "ALTER TABLE t ADD CONSTRAINT t_qty CHECK (qty > 0)"
                        : "ALTER TABLE t DROP CONSTRAINT t_qty");
              }
            });

    assertThat(rejects).hasSize(15);
  }

  @ParameterizedTest
  @ValueSource(
      ints = {Connection.TRANSACTION_READ_COMMITTED, Connection.TRANSACTION_REPEATABLE_READ})
  void keysThatChangeBetweenBatchesAreSeenAsTheConstraintsSeeThem(int isolation)
      throws SQLException, IOException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    create(
        "p (id INT PRIMARY KEY)",
        "t (id INT PRIMARY KEY, pid INT, CONSTRAINT t_p FOREIGN KEY (pid) REFERENCES p (id))");
    db.execute("INSERT INTO p VALUES (1), (20), (1000)");
    // The other session's insert also shows that no path locks more of p than a refused row does.
    db.execute(
        on(Database.POSTGRESQL) ? "SET lock_timeout = '3s'" : "SET innodb_lock_wait_timeout = 3");

    List<String> rejects =
        sameOnEveryPath(
            id -> row(id, id % 20 > 0 ? 1 : id < 300 ? 10 : 500),
            (connection, next) -> {
              if (next == 0) {
                connection.setTransactionIsolation(isolation);
                db.execute("DELETE FROM p WHERE id = 500");
                // MariaDB fails a locking read of a row that is newer than the snapshot, and so
                // would the insert.
                if (on(Database.MARIADB)) {
                  run(connection, "/*M!101108 SET SESSION innodb_snapshot_isolation = OFF */");
                }
                numbers(connection, "SELECT id FROM p");
              } else if (next == 300) {
                db.execute("INSERT INTO p VALUES (500)");
              }
            });

    boolean unseen = on(Database.POSTGRESQL) && isolation == Connection.TRANSACTION_REPEATABLE_READ;
    assertThat(rejects).hasSize(unseen ? 30 : 15);
  }

  @Test
  void valuesAreStoredAlike() throws SQLException, IOException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    create(
        "t (id BIGINT PRIMARY KEY, s VARCHAR(30), c CHAR(4), n DECIMAL(12,3), f DOUBLE PRECISION, b BOOLEAN, d DATE, "
            + (on(Database.POSTGRESQL)
                ? "m TIMESTAMP(3), z TIMESTAMPTZ, y BYTEA)"
                : "m DATETIME(3), z TIMESTAMP(6) NULL, y BLOB)"));
    List<String> texts =
        List.of("", "\\N", "\\.", "a\tb\nc\rd", "\\", "'\"", " \u00e9\ud83d\ude00 ", "NULL", "?");
    List<Double> doubles = List.of(0.1, -0.0, 1e300, 1e-300, 1.0 / 3);
    LocalDateTime start = LocalDateTime.of(2024, 3, 31, 1, 59, 59, 999_500_000);
    boolean takesOffsets = !on(Database.MYSQL) || !kind.driverBefore(8, 0);

    List<String> rejects =
        sameOnEveryPath(
            id ->
                id % 50 == 7
                    ? Arrays.copyOf(row((long) id), 10)
                    : row(
                        (long) id,
                        texts.get(id % texts.size()),
                        "x ",
                        BigDecimal.valueOf(5L * id, id % 7 - 2),
                        doubles.get(id % doubles.size()),
                        id % 2 == 0,
                        start.toLocalDate().minusDays(id),
                        start.plusMinutes(id),
                        takesOffsets ? start.atOffset(ZoneOffset.ofHours(id % 12)) : start,
                        new byte[] {0, (byte) id, '\\'}),
            (connection, next) -> {});

    assertThat(rejects).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "autosave=always",
        "autosave=conservative",
        "preferQueryMode=simple",
        "prepareThreshold=0"
      })
  void theClientsOwnModesChangeNothing(String mode) throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id INT PRIMARY KEY, qty INT CHECK (qty > 0))");
    Connection connection = open("stopOnErrors=100&" + mode);

    batch(
        connection,
        "t",
        IntStream.range(0, ROWS).mapToObj(id -> row(id, id % 20)).toArray(Object[][]::new));
    connection.commit();

    assertThat(db.rows("SELECT COUNT(*), MIN(qty) FROM t")).containsExactly("570|1");
    assertThat(rejects()).hasSize(30);
  }

  /** Loads {@code t} on each path, and gives the rejects, on which all agree. */
  private List<String> sameOnEveryPath(IntFunction<Object[]> maker, Between between)
      throws SQLException, IOException {
    Object[][] rows = IntStream.range(0, ROWS).mapToObj(maker).toArray(Object[][]::new);
    Result result =
        sameOnEveryPath(
            "stopOnErrors=1000",
            () -> db.execute("DELETE FROM t"),
            connection -> {
              for (int from = 0; from < ROWS; from += BATCH) {
                between.batches(connection, from);
                batch(connection, "t", Arrays.copyOfRange(rows, from, from + BATCH));
              }
            });
    assertThat(result.stored().size() + result.rejects().size()).isEqualTo(ROWS);
    return result.rejects();
  }

  @Test
  void aParentThatEarlierBatchesFoundMayBeGoneSince() throws Exception {
    create(
        "p (id INT PRIMARY KEY)",
        "t (id INT PRIMARY KEY, pid INT, CONSTRAINT t_p FOREIGN KEY (pid) REFERENCES p (id))");
    Runnable refill =
        () ->
            db.execute(
                "DELETE FROM t",
                "DELETE FROM p",
                "INSERT INTO p VALUES "
                    + IntStream.range(0, 200)
                        .mapToObj(id -> "(" + 100 * id + ")")
                        .collect(Collectors.joining(",")));

    Result result =
        sameOnEveryPath(
            "",
            refill,
            connection -> {
              // Rows 0 and 1 are repeats in the later batches, and row 7 is always an orphan.
              for (int first : new int[] {0, 1_000, 2_000, 3_000}) {
                batchOf(
                        PAIR,
                        200,
                        (insert, row) ->
                            bind(
                                insert,
                                row < 2 ? row : first + row,
                                row == 7 ? 1 : 100 * (row == 1 && first > 0 ? 50 : row)))
                    .on(connection);
                if (first == 2_000) {
                  connection.commit();
                  db.execute(
                      "DELETE FROM t WHERE pid IN (5000, 6000)",
                      "DELETE FROM p WHERE id IN (5000, 6000)");
                }
              }
            });

    assertThat(result.rejects()).hasSize(4 + 3 * 2 + 2);
    assertThat(result.rejects())
        .filteredOn(reject -> reject.contains("\"error_count\":2"))
        .hasSize(1);
  }

  @Test
  void aDuplicateOfAnOlderRowIsFoundAfterManyRepeatsOfTheLoadsOwn() throws Exception {
    create("t (id INT PRIMARY KEY, n INT)");
    int older = 77;

    Result result =
        sameOnEveryPath(
            "",
            () -> db.execute("DELETE FROM t", "INSERT INTO t VALUES (" + older + ", -1)"),
            connection -> {
              // The keys are scattered, and row 9 of each batch repeats the load's first.
              for (int number = 0; number < 6; number++) {
                int first = 500 * number;
                batchOf(
                        PAIR,
                        500,
                        (insert, row) ->
                            bind(
                                insert,
                                row == 9 ? 0 : first + row == 2_700 ? older : 100 * (first + row),
                                first + row))
                    .on(connection);
              }
            });

    assertThat(result.rejects()).hasSize(6 + 1);
    assertThat(result.stored()).hasSize(1 + 3_000 - 7);
  }

  /** A COPY is spelled as it is sent, so it meets such a value when much of it has gone. */
  @ParameterizedTest
  @ValueSource(ints = {0, 2_500, 4_499})
  void aValueWithoutABinaryFormMayComeAnywhereInALargeBatch(int place) throws Exception {
    onlyOn(Database.POSTGRESQL);
    create("t (id INT PRIMARY KEY, day DATE CHECK (day < '2030-01-01'))");
    for (int bad : new int[] {-1, 100, 4_000}) {
      db.execute("DELETE FROM t");
      Connection connection = open("stopOnErrors=10");
      Object[][] rows = new Object[4_500][];
      Arrays.setAll(
          rows, id -> row(id, LocalDate.of(id == place ? 1500 : id == bad ? 2040 : 2020, 1, 1)));

      int[] counts = batch(connection, "t", rows);
      connection.commit();

      assertThat(IntStream.range(0, counts.length).filter(id -> counts[id] != 1))
          .containsExactlyElementsOf(bad < 0 ? List.of() : List.of(bad));
      assertThat(db.rows("SELECT COUNT(*), MIN(day) FROM t"))
          .containsExactly((bad < 0 ? 4_500 : 4_499) + "|1500-01-01");
    }
    assertThat(rejects())
        .extracting(reject -> field(reject.get("row"), "id").asInt())
        .containsExactly(100, 4_000);
  }

  @Test
  void whatOneConnectionWasRefusedIsNotHeldAgainstOneThatChecksNoLinks() throws Exception {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    create(
        "p (id INT PRIMARY KEY)",
        "t (id INT PRIMARY KEY, pid INT, CONSTRAINT t_p FOREIGN KEY (pid) REFERENCES p (id))");
    db.execute("INSERT INTO p VALUES (1)");
    for (boolean checks : new boolean[] {true, false}) {
      db.execute("DELETE FROM t");
      Connection connection = open("stopOnErrors=1000");
      if (!checks) {
        run(
            connection,
            on(Database.POSTGRESQL)
                ? "SET session_replication_role = replica"
                : "SET foreign_key_checks = 0");
      }
      for (int number = 0; number < 4; number++) {
        int first = 200 * number;
        batchOf(
                PAIR,
                200,
                (insert, row) -> bind(insert, row == 5 ? 0 : first + row, row == 9 ? 2 : 1))
            .on(connection);
      }
      connection.commit();

      assertThat(db.rows("SELECT COUNT(*), MAX(pid) FROM t"))
          .containsExactly(checks ? "792|1" : "796|2");
    }
  }
}
