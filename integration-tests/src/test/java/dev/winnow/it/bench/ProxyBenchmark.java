package dev.winnow.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Times work through the proxy beside a direct connection, or beside a plain relay. */
final class ProxyBenchmark {
  private static final String LINES = "claim_lines";
  private static final String KEYED_LINES = "keyed_lines";
  private static final int PAIRS = WireWay.SMOKE ? 1 : 15;

  /** Work that leaves so many rows in a table. */
  private record Run(Comparison.Work work, String table, int stored, int rejected) {
    static Run loading(String table, Rows rows, Comparison.Work work) {
      return new Run(work, table, rows.good(), rows.values().size() - rows.good());
    }

    static Run batches(Rows rows) {
      return loading(LINES, rows, connection -> Way.batches(connection, rows));
    }

    static Run copy(String table, Rows rows) {
      return loading(table, rows, WireWay.copy(table, rows));
    }
  }

  /** A target of 0 is none. */
  private record Case(String name, double target, boolean besideRelay, Run base, Run proxied) {}

  private final Path rejectFile;

  ProxyBenchmark(Path folder) {
    rejectFile = folder.resolve("rejects.jsonl");
  }

  private static List<Case> cases(Database kind) {
    Rows clean = Rows.lines(Schema.NARROW, 0);
    Rows dirty = Rows.lines(Schema.NARROW, 0.01);
    Run batches = Run.batches(clean);
    List<Case> cases = new ArrayList<>();
    if (kind == Database.POSTGRESQL) {
      Run copy = Run.copy(LINES, clean);
      Run keyed = Run.copy(KEYED_LINES, clean);
      Run repeats = Run.copy(KEYED_LINES, clean.withRepeats(100));
      cases.add(new Case("COPY, clean", 0.80, false, copy, copy));
      cases.add(new Case("COPY, 1% bad", 0.80, false, copy, Run.copy(LINES, dirty)));
      cases.add(new Case("COPY with only a primary key, clean", 0.60, false, keyed, keyed));
      cases.add(new Case("COPY with only a primary key, 1% bad", 0.60, false, keyed, repeats));
      cases.add(new Case("Pipelined inserts, clean", 0.80, false, batches, batches));
      cases.add(new Case("Pipelined inserts, 1% bad", 0.80, false, batches, Run.batches(dirty)));
    } else {
      Run reads = new Run(WireWay::readEachClaim, LINES, 0, 0);
      cases.add(new Case("Multi-row inserts, clean", 0.85, false, batches, batches));
      cases.add(new Case("Multi-row inserts, 1% bad", 0.80, false, batches, Run.batches(dirty)));
      cases.add(new Case("Single-row reads", 0.85, true, reads, reads));
    }
    Run lone =
        new Run(connection -> WireWay.loneRows(connection, clean), LINES, WireWay.LONE_ROWS, 0);
    Run orders =
        new Run(WireWay::orders, "order_lines", WireWay.ORDERS * WireWay.LINES_PER_ORDER, 0);
    cases.add(new Case("Lone rows", 0, false, lone, lone));
    cases.add(new Case("Lone rows, beside a relay", 0, true, lone, lone));
    cases.add(new Case("Orders", 0, false, orders, orders));
    cases.add(new Case("Orders, beside a relay", 0, true, orders, orders));
    return cases;
  }

  void run(Pattern wanted) throws Exception {
    System.out.printf("| Database | Work | Speed | Target | Base run |%n|---|---|---|---|---|%n");
    for (Database kind : List.of(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL)) {
      List<Case> cases =
          cases(kind).stream()
              .filter(one -> wanted.matcher(kind + " " + one.name()).find())
              .toList();
      if (!cases.isEmpty()) {
        run(kind, cases);
      }
    }
  }

  private void run(Database kind, List<Case> cases) throws Exception {
    try (TestDatabase db = kind.create();
        Middleman proxy = Middleman.proxy(db, rejectFile);
        Middleman relay = Middleman.relay(db)) {
      Schema.NARROW.create(db);
      createOtherTables(db);
      for (Case one : cases) {
        int basePort = one.besideRelay() ? relay.port() : db.login().port();
        Comparison.Result result =
            Comparison.alternate(
                WireWay.SMOKE ? null : proxy::compileMillis,
                PAIRS,
                () -> millis(one.base(), db, basePort),
                () -> millis(one.proxied(), db, proxy.port()));
        System.out.printf(
            Locale.ROOT,
            "| %s | %s | %s | %s | %.0f ms |%n",
            kind,
            one.name(),
            result,
            one.target() == 0 ? "" : String.format(Locale.ROOT, "%.2f", one.target()),
            result.baseMillis());
      }
    } finally {
      Files.deleteIfExists(rejectFile);
    }
  }

  private static void createOtherTables(TestDatabase db) {
    String key = db.kind() == Database.POSTGRESQL ? "SERIAL" : "INT AUTO_INCREMENT";
    db.execute(
        "CREATE TABLE "
            + KEYED_LINES
            + " (id INT PRIMARY KEY, claim_id INT, qty INT, note TEXT, amount DECIMAL(9,2))",
        "CREATE TABLE orders (id " + key + " PRIMARY KEY, name VARCHAR(20) NOT NULL)",
        "CREATE TABLE order_lines (id "
            + key
            + " PRIMARY KEY, order_id INT NOT NULL, qty INT NOT NULL, FOREIGN KEY (order_id) REFERENCES orders (id))");
  }

  /** Each run has a new connection, which knows the tables but has learned nothing of the data. */
  private double millis(Run run, TestDatabase db, int port) throws Exception {
    long recordsBefore = WireWay.recordsIn(rejectFile);
    double millis;
    try (Connection connection = WireWay.connect(db, port)) {
      Schema.NARROW.clear(db, false);
      db.execute(
          "TRUNCATE TABLE " + KEYED_LINES, "TRUNCATE TABLE order_lines", "DELETE FROM orders");
      Cases.insert(connection, KEYED_LINES + " (id)", -1);
      WireWay.order(connection, 0);
      Schema.NARROW.touch(connection);
      System.gc();
      long start = System.nanoTime();
      run.work().run(connection);
      millis = (System.nanoTime() - start) / 1e6;
    }
    assertThat(db.rows("SELECT COUNT(*) FROM " + run.table())).containsExactly("" + run.stored());
    assertThat(WireWay.recordsIn(rejectFile) - recordsBefore).isEqualTo(run.rejected());
    return millis;
  }
}
