package dev.winnow.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times whole {@code winnow load} processes: beside the databases' own loaders, and in a small
 * heap.
 */
final class LoadBenchmark {
  private static final int ROWS = 1_000_000;
  private static final int FEW_ROWS = 1_000;
  private static final int TURNS = Integer.getInteger("winnow.turns", 5);
  private static final long LARGE_BYTES = 2_000_000_000L;
  private static final String WINNOW = "winnow load";
  private static final String ON_ERROR = "\\copy with ON_ERROR ignore";
  private static final String PGLOADER = "pgloader";
  private static final String HEADER = "id,claim_id,code,amount,due,note\n";
  private static final String LINES =
      "CREATE TABLE items (id INT PRIMARY KEY, claim_id INT NOT NULL %s, code VARCHAR(10) NOT NULL,"
          + " amount NUMERIC(10, 2) CHECK (amount > 0), due DATE, note TEXT)";

  /** A file, in which every hundredth row has the next of the faults. */
  private record Input(String name, int rows, boolean randomKeys, List<String> faults) {
    String line(int number) {
      return faults.isEmpty() || number % 100 != 0
          ? LoadBenchmark.line(key(number), number / 10, "note " + number)
          : faults.get(number / 100 % faults.size()).formatted(key(number), key(number - 1));
    }

    /** An odd factor scatters the numbers, and repeats none. */
    private int key(int number) {
      return randomKeys ? (number * 0x9E3779B1) & Integer.MAX_VALUE : number;
    }

    int goodRows() {
      return faults.isEmpty() ? rows : rows - rows / 100;
    }
  }

  private interface Loader {
    ProcessBuilder of(TestDatabase db, Path file) throws IOException;
  }

  private record Case(String loaderName, Loader loader, Input input) {
    String name() {
      return loaderName + ", " + input.name();
    }
  }

  /** Duplicate, NULL, too long, CHECK, no date and a short record, given this key and the last. */
  private static final List<String> BAD =
      List.of(
          "%2$d,1,C,1,,\n",
          "%d,1,,1,,\n", "%d,1,far too long,1,,\n", "%d,1,C,-1,,\n", "%d,1,C,1,soon,\n", "%d,1\n");

  private static final Input CLEAN = new Input("clean", ROWS, false, List.of());
  private static final Input DIRTY = new Input("1% bad", ROWS, false, BAD);
  // ON_ERROR passes over only the values that do not convert.
  private static final Input BAD_DATES =
      new Input("1% bad dates", ROWS, false, List.of(BAD.get(4)));
  private static final Input SMALL = new Input("small", FEW_ROWS, false, List.of());
  private static final Input RANDOM_CLEAN = new Input("random keys", ROWS, true, List.of());
  private static final Input RANDOM_DIRTY = new Input("random keys, 1% bad", ROWS, true, BAD);

  // The table holds all of its keys beforehand, with other values.
  private static final Input STORED = new Input("stored rows", 100_000, false, List.of());

  private final Path folder;
  private final Map<Input, Path> files = new HashMap<>();

  LoadBenchmark(Path folder) {
    this.folder = folder;
  }

  /** Runs the cases in whose "DATABASE loader, file" the pattern is found, each with its base. */
  void speed(Pattern wanted) throws IOException, InterruptedException {
    List<String> table = new ArrayList<>();
    try {
      for (Database kind : List.of(Database.POSTGRESQL, Database.MYSQL)) {
        for (List<Case> group : groups(kind)) {
          List<Case> chosen =
              group.stream()
                  .filter(each -> wanted.matcher(kind + " " + each.name()).find())
                  .toList();
          if (!chosen.isEmpty()) {
            table.addAll(
                compare(
                    kind,
                    Stream.concat(Stream.of(group.get(0)), chosen.stream()).distinct().toList()));
          }
        }
      }
    } finally {
      clear();
    }
    System.out.printf("%n| Database | Process | Seconds | Against the base |%n|---|---|---|---|%n");
    table.forEach(System.out::println);
  }

  /** The first of a group is its base: the database's own loader on clean rows. */
  private List<List<Case>> groups(Database kind) {
    Function<Input, Case> own =
        input ->
            kind == Database.POSTGRESQL
                ? new Case("\\copy", (db, file) -> copy(db, file, ""), input)
                : new Case("LOAD DATA", LoadBenchmark::loadData, input);
    List<Case> large = new ArrayList<>(List.of(own.apply(CLEAN), winnow(CLEAN), winnow(DIRTY)));
    if (kind == Database.POSTGRESQL) {
      large.add(new Case(ON_ERROR, (db, file) -> copy(db, file, ", ON_ERROR ignore"), BAD_DATES));
      large.add(winnow(BAD_DATES));
      large.add(new Case(PGLOADER, this::pgloader, CLEAN));
    }
    List<List<Case>> groups = new ArrayList<>();
    groups.add(large);
    groups.add(List.of(own.apply(SMALL), winnow(SMALL)));
    groups.add(List.of(own.apply(RANDOM_CLEAN), winnow(RANDOM_CLEAN), winnow(RANDOM_DIRTY)));
    if (kind == Database.POSTGRESQL) {
      Loader upsert = (db, file) -> winnow(db, "--mode=upsert", "items=" + file);
      groups.add(
          List.of(
              new Case("\\copy and ON CONFLICT", LoadBenchmark::copyAndMerge, STORED),
              new Case(WINNOW + " --mode upsert", upsert, STORED)));
    }
    return groups;
  }

  private List<String> compare(Database kind, List<Case> cases)
      throws IOException, InterruptedException {
    Map<Case, List<Double>> times = new LinkedHashMap<>();
    try (TestDatabase db = kind.create()) {
      db.execute(LINES.formatted(""));
      // The launcher builds Winnow, and prepares a quick start in its first two loads.
      for (int i = 0; i < 2; i++) {
        run(db, winnow(SMALL));
      }
      cases.stream()
          .filter(each -> possible(db, each))
          .forEach(each -> times.put(each, new ArrayList<>()));
      for (int turn = 0; turn < TURNS; turn++) {
        for (Case each : times.keySet()) {
          double seconds = run(db, each);
          System.out.printf(Locale.ROOT, "%s %s: %.2f s%n", kind, each.name(), seconds);
          times.get(each).add(seconds);
        }
      }
    }
    List<Double> base = times.get(cases.get(0));
    List<String> rows = new ArrayList<>();
    times.forEach(
        (each, own) ->
            rows.add(
                "| %s | %s | %s | %s |"
                    .formatted(
                        kind,
                        each.name(),
                        spread(own::get),
                        spread(turn -> own.get(turn) / base.get(turn)))));
    return rows;
  }

  private static boolean possible(TestDatabase db, Case each) {
    if (each.loaderName().equals(ON_ERROR) && db.before(17, 0)) {
      System.out.println("ON_ERROR is skipped: it needs PostgreSQL 17 or later.");
      return false;
    }
    if (each.loaderName().equals(PGLOADER)
        && Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .noneMatch(place -> Files.isExecutable(Path.of(place, PGLOADER)))) {
      System.out.println("pgloader is skipped: it is not on PATH. Debian has a package.");
      return false;
    }
    return true;
  }

  private double run(TestDatabase db, Case each) throws IOException, InterruptedException {
    Input input = each.input();
    if (!files.containsKey(input)) {
      files.put(input, write(files.size() + ".csv", HEADER, input.rows(), input::line));
    }
    Path rejects = folder.resolve("winnow-rejects.jsonl");
    Files.deleteIfExists(rejects);
    db.execute("TRUNCATE items");
    if (input.equals(STORED)) {
      db.execute(
          "INSERT INTO items SELECT n, 0, 'old' FROM generate_series(1, " + input.rows() + ") n",
          "ANALYZE items");
    }
    if (db.kind() == Database.POSTGRESQL) {
      // Else one would fall into some runs and not others.
      db.execute("CHECKPOINT");
    }
    double seconds = time(each.loader().of(db, files.get(input)));
    assertThat(db.rows("SELECT COUNT(*) FROM items WHERE code <> 'old'"))
        .containsExactly("" + input.goodRows());
    if (each.loaderName().equals(WINNOW) && !input.faults().isEmpty()) {
      assertThat(Files.readAllLines(rejects).size()).isEqualTo(input.rows() - input.goodRows());
    }
    return seconds;
  }

  /** The median of the turns, with the lowest and highest. */
  private static String spread(IntToDoubleFunction ofTurn) {
    double[] all = IntStream.range(0, TURNS).mapToDouble(ofTurn).sorted().toArray();
    return String.format(Locale.ROOT, "%.2f (%.2f-%.2f)", all[TURNS / 2], all[0], all[TURNS - 1]);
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
      ProcessBuilder load =
          winnow(db, "-o", "stopOnErrors=5", "items=" + children, "claims=" + parents);
      load.environment().put("JDK_JAVA_OPTIONS", "-Xmx256m");
      double seconds = time(load);
      assertThat(db.rows("SELECT COUNT(*) FROM items")).containsExactly("" + lines);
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

  private static Case winnow(Input input) {
    return new Case(WINNOW, (db, file) -> winnow(db, "items=" + file), input);
  }

  private static ProcessBuilder winnow(TestDatabase db, String... arguments) {
    String launcher =
        Path.of(System.getProperty("winnow.launcher", "../winnow")).toAbsolutePath().toString();
    return new ProcessBuilder(
        Stream.concat(Stream.of(launcher, "load", "--url", db.url()), Stream.of(arguments))
            .toList());
  }

  private static ProcessBuilder copy(TestDatabase db, Path file, String options) {
    return new ProcessBuilder(
        ClientProgram.ofPostgres("psql").toString(),
        "--no-psqlrc",
        "--command=\\copy %s.items FROM '%s' (FORMAT csv, HEADER%s)"
            .formatted(db.name(), file, options),
        postgresUri(db));
  }

  private static ProcessBuilder copyAndMerge(TestDatabase db, Path file) {
    return new ProcessBuilder(
        ClientProgram.ofPostgres("psql").toString(),
        "--no-psqlrc",
        "--command=CREATE TEMPORARY TABLE sent (LIKE %s.items)".formatted(db.name()),
        "--command=\\copy sent FROM '%s' (FORMAT csv, HEADER)".formatted(file),
        "--command=INSERT INTO %s.items SELECT * FROM sent ON CONFLICT (id) DO UPDATE SET (claim_id, code, amount, due, note)"
                .formatted(db.name())
            + " = (excluded.claim_id, excluded.code, excluded.amount, excluded.due, excluded.note)",
        postgresUri(db));
  }

  private ProcessBuilder pgloader(TestDatabase db, Path file) throws IOException {
    String script =
        "LOAD CSV FROM '%s' INTO %s TARGET TABLE %s.items WITH skip header = 1, fields terminated by ',';"
            .formatted(file, postgresUri(db), db.name());
    return new ProcessBuilder(
        PGLOADER,
        "--root-dir",
        folder + "/",
        Files.writeString(folder.resolve("lines.load"), script).toString());
  }

  private static String postgresUri(TestDatabase db) {
    Login login = db.login();
    return "postgresql://%s:%s@%s:%s/%s?sslmode=disable"
        .formatted(login.user(), login.password(), Login.HOST, login.port(), login.database());
  }

  private static ProcessBuilder loadData(TestDatabase db, Path file) {
    Login login = db.login();
    return new ProcessBuilder(
        ClientProgram.ofMySql("mysql").toString(),
        "--no-defaults",
        "--host=" + Login.HOST,
        "--port=" + login.port(),
        "--user=" + login.user(),
        "--password=" + login.password(),
        "--ssl-mode=DISABLED",
        "--get-server-public-key",
        "--local-infile",
        "--execute=LOAD DATA LOCAL INFILE '%s' INTO TABLE items FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' IGNORE 1 LINES"
            .formatted(file),
        login.database());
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

  private double time(ProcessBuilder process) throws IOException, InterruptedException {
    process.directory(folder.toFile()).redirectErrorStream(true);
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
