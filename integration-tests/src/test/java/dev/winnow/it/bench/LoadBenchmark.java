package dev.winnow.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Jvm;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Times the whole {@code winnow load} process on PostgreSQL: against pgloader, and in a small heap.
 */
final class LoadBenchmark {
  private static final int ROWS = 200_000;
  private static final int TURNS = 3;
  private static final long LARGE_BYTES = 2_000_000_000L;
  private static final String HEADER = "id,claim_id,code,amount,due,note\n";
  private static final String LINES =
      "CREATE TABLE lines (id INT PRIMARY KEY, claim_id INT NOT NULL %s, code VARCHAR(10) NOT NULL,"
          + " amount NUMERIC(10, 2) CHECK (amount > 0), due DATE, note TEXT)";

  private final Path folder;

  LoadBenchmark(Path folder) {
    this.folder = folder;
  }

  void speed() throws IOException, InterruptedException, SQLException {
    Path clean = write("clean.csv", HEADER, ROWS, id -> line(id, id / 10, "note " + id));
    Path dirty =
        write(
            "dirty.csv",
            HEADER,
            ROWS,
            id -> id % 100 == 0 ? bad(id) : line(id, id / 10, "note " + id));
    Map<String, List<Double>> times = new LinkedHashMap<>();
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute(LINES.formatted(""));
      Map<String, List<String>> commands = new LinkedHashMap<>();
      commands.put("pgloader, clean", pgloader(db, clean));
      commands.put("winnow load, clean", winnow(db, "lines=" + clean));
      commands.put("winnow load, 1% bad", winnow(db, "lines=" + dirty));
      // The first turn only warms the caches.
      for (int turn = 0; turn <= TURNS; turn++) {
        for (Map.Entry<String, List<String>> command : commands.entrySet()) {
          db.execute("TRUNCATE lines");
          double seconds = time(command.getValue(), "");
          int stored = command.getKey().endsWith("bad") ? ROWS / 100 * 99 : ROWS;
          assertThat(db.rows("SELECT COUNT(*) FROM lines")).containsExactly("" + stored);
          System.out.printf(Locale.ROOT, "%s: %.2f s%n", command.getKey(), seconds);
          if (turn > 0) {
            times.computeIfAbsent(command.getKey(), name -> new ArrayList<>()).add(seconds);
          }
        }
      }
    } finally {
      clear();
    }
    times.forEach(
        (name, all) -> {
          Collections.sort(all);
          System.out.printf(
              Locale.ROOT,
              "| %s | %.2f s (%.2f-%.2f) |%n",
              name,
              all.get(TURNS / 2),
              all.get(0),
              all.get(TURNS - 1));
        });
  }

  /**
   * Each claim's lines lie all over their file, and there are more claims than the heap has room
   * for.
   */
  void memory() throws IOException, InterruptedException {
    String note = "n".repeat(470);
    int lines = 4_000_000;
    int claims = 2_000_000;
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      Path parents = write("claims.csv", "id\n", claims, id -> id + "\n");
      Path children =
          write("lines.csv", HEADER, lines, id -> line(id, (int) (id * 7_919L % claims) + 1, note));
      assertThat(Files.size(children)).isGreaterThan(LARGE_BYTES);
      db.execute("CREATE TABLE claims (id INT PRIMARY KEY)", LINES.formatted("REFERENCES claims"));
      double seconds =
          time(
              winnow(db, "-o", "stopOnErrors=5", "lines=" + children, "claims=" + parents),
              "-Xmx256m");
      assertThat(db.rows("SELECT COUNT(*) FROM lines")).containsExactly("" + lines);
      System.out.printf(
          Locale.ROOT,
          "%,d bytes of lines in a 256 MB heap: %.0f s%n",
          Files.size(children),
          seconds);
    } finally {
      clear();
    }
  }

  private static String line(int id, int claim, String note) {
    LocalDate due = LocalDate.of(2024, 1, 1).plusDays(id % 700);
    return id
        + ","
        + claim
        + ",C"
        + id % 997
        + ","
        + (1 + id % 900)
        + ".25,"
        + due
        + ","
        + note
        + "\n";
  }

  /** Duplicate, NULL, too long, CHECK, no date and a short record, in turn. */
  private static String bad(int id) {
    return switch (id / 100 % 6) {
      case 0 -> line(id - 1, 1, "");
      case 1 -> id + ",1,,1,,\n";
      case 2 -> id + ",1,far too long,1,,\n";
      case 3 -> id + ",1,C,-1,,\n";
      case 4 -> id + ",1,C,1,soon,\n";
      default -> id + ",1\n";
    };
  }

  private static List<String> winnow(TestDatabase db, String... arguments) {
    String launcher = Path.of("../winnow").toAbsolutePath().toString();
    return Stream.concat(Stream.of(launcher, "load", "--url", db.url()), Stream.of(arguments))
        .toList();
  }

  private List<String> pgloader(TestDatabase db, Path file) throws IOException, SQLException {
    try (Connection connection = db.connect()) {
      String server = db.url().replaceAll("^jdbc:postgresql://|\\?.*", "");
      String password = db.url().replaceAll(".*[?&]password=([^&]*).*", "$1");
      String script =
          "LOAD CSV FROM '%s' INTO postgresql://%s:%s@%s TARGET TABLE %s.lines WITH skip header = 1, fields terminated by ',';"
              .formatted(file, connection.getMetaData().getUserName(), password, server, db.name());
      return List.of(
          "pgloader",
          "--root-dir",
          folder + "/",
          Files.writeString(folder.resolve("lines.load"), script).toString());
    }
  }

  private Path write(String name, String header, int rows, IntFunction<String> line)
      throws IOException {
    try (Writer out = Files.newBufferedWriter(folder.resolve(name))) {
      out.write(header);
      for (int id = 1; id <= rows; id++) {
        out.write(line.apply(id));
      }
    }
    return folder.resolve(name);
  }

  private double time(List<String> command, String javaOptions)
      throws IOException, InterruptedException {
    ProcessBuilder process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    if (!javaOptions.isEmpty()) {
      process.environment().put("JDK_JAVA_OPTIONS", javaOptions);
    }
    long start = System.nanoTime();
    Jvm.outputOf(process.start());
    return (System.nanoTime() - start) / 1e9;
  }

  private void clear() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
