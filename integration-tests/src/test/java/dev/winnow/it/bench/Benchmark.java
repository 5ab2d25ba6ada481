package dev.winnow.it.bench;

import dev.winnow.it.servers.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Prints the tables of docs/reference/performance.md, and draws its chart. */
public final class Benchmark {
  private static final List<Database> DATABASES =
      List.of(Database.POSTGRESQL, Database.MYSQL, Database.MARIADB, Database.H2);

  private Benchmark() {}

  /**
   * Takes {@code speed}, {@code memory}, {@code load-memory}, {@code deadlocks}, or a pattern to
   * look for in "DATABASE comparison". Or takes {@code load}, {@code proxy} or {@code
   * proxy-memory}, and after a space perhaps such a pattern.
   */
  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("winnow-benchmark-");
    String[] words = arguments[0].split(" ", 2);
    if (words[0].equals("proxy")) {
      new ProxyBenchmark(folder).run(Pattern.compile(words.length > 1 ? words[1] : ""));
    } else if (words[0].equals("proxy-memory")) {
      new ProxyMemoryBenchmark(folder).run(Pattern.compile(words.length > 1 ? words[1] : ""));
    } else if (arguments[0].equals("deadlocks")) {
      DeadlockBenchmark.run(folder.resolve("rejects.jsonl"));
    } else if (arguments[0].equals("memory")) {
      MemoryBenchmark.compare(folder);
    } else if (words[0].equals("load")) {
      new LoadBenchmark(folder).speed(Pattern.compile(words.length > 1 ? words[1] : ""));
    } else if (arguments[0].equals("load-memory")) {
      new LoadBenchmark(folder).memory();
    } else {
      speed(
          Pattern.compile(arguments[0].equals("speed") ? "" : arguments[0]),
          folder.resolve("rejects.jsonl"));
    }
    Files.delete(folder);
    System.exit(0);
  }

  private static void speed(Pattern wanted, Path rejectFile) throws Exception {
    Map<String, Map<Database, Comparison.Result>> results = new LinkedHashMap<>();
    for (Database kind : DATABASES) {
      for (Comparison comparison : Comparisons.on(kind)) {
        if (wanted.matcher(kind + " " + comparison.name()).find()) {
          Comparison.Result result = comparison.run(kind, rejectFile);
          results
              .computeIfAbsent(comparison.name(), name -> new LinkedHashMap<>())
              .put(kind, result);
          System.out.printf(
              Locale.ROOT,
              "%-10s %-32s %s, base %.0f ms%n",
              kind,
              comparison.name(),
              result,
              result.baseMillis());
        }
      }
    }
    Files.deleteIfExists(rejectFile);
    System.out.printf("%n| Work | PostgreSQL | MySQL | MariaDB | H2 |%n|---|---|---|---|---|%n");
    results.forEach(
        (name, row) ->
            System.out.println(
                DATABASES.stream()
                    .map(kind -> Objects.toString(row.get(kind), ""))
                    .collect(Collectors.joining(" | ", "| " + name + " | ", " |"))));
    if (wanted.pattern().isEmpty()) {
      Path chart =
          Files.writeString(Path.of("target", "performance.svg"), Chart.draw(results, DATABASES));
      System.out.println("\nThe chart is " + chart.toAbsolutePath());
    }
  }
}
