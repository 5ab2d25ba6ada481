package dev.winnow.it.support;

import static dev.winnow.it.support.FrontDifference.BATCH_IS_MANY_CALLS;
import static dev.winnow.it.support.FrontDifference.FAILED_COMMIT_ENDS_TRANSACTION;
import static dev.winnow.it.support.FrontDifference.NO_NEGATIVE_COUNTS;
import static dev.winnow.it.support.FrontDifference.REFUSAL_ABORTS_TRANSACTION;
import static dev.winnow.it.support.FrontDifference.VENDOR_BINDS_VALUES;
import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.StringJoiner;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fresh database and reject file for each test, and short ways to load and inspect them. */
public abstract class Cases {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  protected final Database kind;
  protected TestDatabase db;
  protected Path rejectFile;
  private final Setup setup;
  private final String vendorOptions;
  private final List<WinnowConnection> opened = new ArrayList<>();

  protected Cases(Setup setup) {
    this.kind = setup.kind();
    this.setup = setup;
    this.vendorOptions = setup.vendorOptions();
  }

  @BeforeEach
  void createDatabase(@TempDir Path folder) {
    rejectFile = folder.resolve("rejects.jsonl");
    db = kind.create();
  }

  /** Whatever the test did, no row may have vanished from the report. */
  @AfterEach
  void checkCountsAndDrop() throws SQLException {
    for (WinnowConnection connection : opened) {
      connection.close();
    }
    if (db != null) {
      db.close();
    }
    opened.forEach(connection -> assertAddsUp(connection.report()));
  }

  public static void assertAddsUp(Report report) {
    List<Long> parts =
        List.of(
            report.written(),
            report.rejected(),
            report.ignored(),
            report.rolledBack(),
            report.unwritten(),
            report.held(),
            report.passedOver());
    assertThat(parts).as("%s", report).allMatch(count -> count >= 0);
    assertThat(parts.stream().mapToLong(Long::longValue).sum())
        .as("%s", report)
        .isEqualTo(report.received());
  }

  /** Connects through Winnow with auto-commit off, as a declared load with a limit named. */
  protected WinnowConnection open(String options) throws SQLException {
    WinnowConnection connection = openAutoCommit(options);
    connection.setAutoCommit(false);
    return connection;
  }

  protected WinnowConnection openAutoCommit(String options) throws SQLException {
    return openAsGiven(withLimit(options));
  }

  /** Connects with auto-commit off, and adds no limit. */
  protected WinnowConnection openUndeclared(String options) throws SQLException {
    WinnowConnection connection = openAsGiven(options);
    connection.setAutoCommit(false);
    return connection;
  }

  /** The options, with the limit that tolerates everything unless they name another. */
  public static String withLimit(String options) {
    return options.matches("(?i).*(stopOnErrors|maxError).*")
        ? options
        : options.isEmpty() ? "stopOnErrors=0" : "stopOnErrors=0&" + options;
  }

  /** Connects under auto-commit, and adds no limit. */
  protected WinnowConnection openAsGiven(String options) throws SQLException {
    if (setup.proxied()) {
      return openThroughProxy(ProxiedDatabase.target(db), options);
    }
    return connect(db.winnowUrl(withVendorOptions(options)), new Properties());
  }

  /** Connects with a limit and these options alone, so with no reject file. */
  protected Connection openWithOnly(String options) throws SQLException {
    return setup.proxied()
        ? ProxiedConnection.open(db, ProxiedDatabase.target(db), withLimit(options))
        : db.winnow(withLimit(options));
  }

  /** The options, and the client's own if it needs one to send a batch as one call. */
  protected String withBatchAsOneCall(String options) {
    return differs(BATCH_IS_MANY_CALLS) ? options + "&" + Setup.REWRITING : options;
  }

  private WinnowConnection openThroughProxy(String target, String options) throws SQLException {
    String all = "rejectFile=" + rejectFile + "&" + withVendorOptions(options);
    return closedLater(ProxiedConnection.open(db, target, all));
  }

  /** Stands between Winnow and the database. */
  protected Relay relay() throws IOException {
    return new Relay(setup.proxied() ? ProxiedDatabase.target(db) : db.winnowUrl(""));
  }

  /** Connects with auto-commit off. */
  protected WinnowConnection open(Relay relay, String options) throws SQLException {
    WinnowConnection connection =
        setup.proxied()
            ? openThroughProxy(relay.url(), withLimit(options))
            : connect(relay.url() + "&" + withLimit(options), new Properties());
    connection.setAutoCommit(false);
    return connection;
  }

  protected WinnowConnection connect(String url, Properties properties) throws SQLException {
    properties.putIfAbsent("rejectFile", rejectFile.toString());
    return closedLater(DriverManager.getConnection(url, properties).unwrap(WinnowConnection.class));
  }

  private WinnowConnection closedLater(WinnowConnection connection) {
    opened.add(connection);
    return connection;
  }

  protected String withVendorOptions(String options) {
    return vendorOptions.isEmpty() || options.isEmpty()
        ? vendorOptions + options
        : vendorOptions + "&" + options;
  }

  protected boolean on(Database... kinds) {
    return List.of(kinds).contains(kind);
  }

  /**
   * Whether the database leaves foreign keys to Winnow, which judges a missing parent at commit.
   */
  protected boolean judgesOrphansAtCommit() {
    return on(Database.SQLITE) && !vendorOptions.contains("foreign_keys=on");
  }

  /** The rejects in the order in which they show, from the order in which their rows came. */
  protected List<String> asTheyShow(List<String> rejects) {
    return rejects.stream()
        .sorted(
            Comparator.comparing(reject -> judgesOrphansAtCommit() && reject.startsWith("ORPHAN")))
        .toList();
  }

  protected boolean differs(FrontDifference difference) {
    return difference.appliesTo(setup);
  }

  /**
   * Whether a client of MySQL's family prepares on the server, and puts no values into the text.
   */
  protected boolean sendsBinaryValues() {
    return vendorOptions.contains("useServerPrepStmts=true");
  }

  protected void onlyOn(Database... kinds) {
    assumeTrue(on(kinds), "does not apply to " + kind);
  }

  protected void notOn(Database... kinds) {
    assumeFalse(on(kinds), "does not apply to " + kind);
  }

  protected void notWhere(FrontDifference difference) {
    assumeFalse(differs(difference), "does not apply under " + difference);
  }

  /** The count of a batch's row that was not written. The wire has no negative counts. */
  protected int skipped() {
    return differs(NO_NEGATIVE_COUNTS) ? 0 : Statement.SUCCESS_NO_INFO;
  }

  /** What a second commit stores after a stop at commit. On the wire, the first has rolled back. */
  protected List<Integer> leftByStopAtCommit(Integer... ids) {
    return differs(FAILED_COMMIT_ENDS_TRANSACTION) ? List.of() : List.of(ids);
  }

  /** Through the proxy any failure aborts a PostgreSQL transaction, unless the client guards it. */
  protected String outlivingFailures(String options) {
    return differs(REFUSAL_ABORTS_TRANSACTION) ? options + "&autosave=always" : options;
  }

  /** Binds text for an integer. A plain client must leave its conversion to the server. */
  protected void bindAsInteger(PreparedStatement statement, int index, String text)
      throws SQLException {
    int unconverted = on(Database.POSTGRESQL) ? Types.OTHER : Types.VARCHAR;
    statement.setObject(index, text, differs(VENDOR_BINDS_VALUES) ? unconverted : Types.INTEGER);
  }

  /** PostgreSQL's plain client calls every row of a failed batch failed, whatever it was told. */
  protected void assertCountsOfStoppedBatch(SQLException stop, int... expected) {
    int[] counts = ((BatchUpdateException) stop).getUpdateCounts();
    if (differs(VENDOR_JDBC_OBJECTS) && on(Database.POSTGRESQL)) {
      assertThat(counts).hasSameSizeAs(expected).containsOnly(Statement.EXECUTE_FAILED);
    } else {
      assertThat(counts).as("true counts").containsExactly(expected);
    }
  }

  /** Runs DDL, in which AUTO_ID stands for a generated integer primary key. */
  protected void create(String... definitions) {
    for (String definition : definitions) {
      db.execute("CREATE TABLE " + definition.replace("AUTO_ID", autoId(kind)));
    }
  }

  public static String autoId(Database kind) {
    return switch (kind) {
      case MYSQL, MARIADB -> "INT AUTO_INCREMENT PRIMARY KEY";
      case SQLITE -> "INTEGER PRIMARY KEY";
      default -> "INT GENERATED BY DEFAULT AS IDENTITY (START WITH 1) PRIMARY KEY";
    };
  }

  /**
   * Parents {@code p(id, name)} and children {@code c(id, pid, qty)}. SQLite needs checks for
   * lengths and types.
   */
  protected void createParentAndChild() {
    create(
        "p (id INT PRIMARY KEY, name VARCHAR(5) NOT NULL"
            + (on(Database.SQLITE) ? " CHECK (length(name) <= 5))" : ")"),
        "c (id INT PRIMARY KEY, pid INT, qty INT CHECK (qty > 0), FOREIGN KEY (pid) REFERENCES p (id))"
            + (on(Database.SQLITE) ? " STRICT" : ""));
  }

  public static Object[] row(Object... values) {
    return values;
  }

  /** Sends rows as one prepared batch. The target is a table with or without a column list. */
  public static int[] batch(Connection connection, String target, Object[]... rows)
      throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(insertInto(target, rows[0].length))) {
      addAll(insert, rows);
      return insert.executeBatch();
    }
  }

  /** Sends one row, unbatched. */
  public static int insert(Connection connection, String target, Object... values)
      throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(insertInto(target, values.length))) {
      bind(insert, values);
      return insert.executeUpdate();
    }
  }

  public static String insertInto(String target, int width) {
    return "INSERT INTO "
        + target
        + " VALUES ("
        + String.join(", ", Collections.nCopies(width, "?"))
        + ")";
  }

  public static void addAll(PreparedStatement insert, Object[]... rows) throws SQLException {
    for (Object[] values : rows) {
      bind(insert, values);
      insert.addBatch();
    }
  }

  public static void bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Integer number) {
        statement.setInt(i + 1, number);
      } else if (values[i] instanceof String text) {
        statement.setString(i + 1, text);
      } else {
        statement.setObject(i + 1, values[i]);
      }
    }
  }

  public static void run(Connection connection, String... texts) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : texts) {
        statement.execute(sql);
      }
    }
  }

  /** The first column of a query, as the connection's own transaction sees it. */
  public static List<Long> numbers(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return numbers(statement.executeQuery(query));
    }
  }

  public static List<Long> numbers(ResultSet result) throws SQLException {
    List<Long> numbers = new ArrayList<>();
    try (result) {
      while (result.next()) {
        numbers.add(result.getLong(1));
      }
    }
    return numbers;
  }

  /** The committed ids of a table, in order. */
  protected List<Integer> ids(String table) {
    return db.rows("SELECT id FROM " + table + " ORDER BY id").stream()
        .map(Integer::valueOf)
        .toList();
  }

  protected List<JsonNode> rejects() {
    return read(rejectFile);
  }

  public static List<JsonNode> read(Path file) {
    List<JsonNode> records = new ArrayList<>();
    try {
      for (String line : Files.exists(file) ? Files.readAllLines(file, UTF_8) : List.<String>of()) {
        records.add(JSON.readTree(line));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return records;
  }

  /** Each reject as its kind, its table and its row's first value: {@code ORPHAN c 7}. */
  protected List<String> rejected() {
    return rejects().stream()
        .map(
            reject ->
                reject.get("kind").asText()
                    + " "
                    + lower(reject.get("table"))
                    + " "
                    + reject.get("row").elements().next().asText())
        .toList();
  }

  /** Each reject's faults, as codes and fields: {@code TOO_LONG name}. */
  protected List<String> faults() {
    List<String> all = new ArrayList<>();
    for (JsonNode reject : rejects()) {
      StringJoiner faults = new StringJoiner("; ");
      for (int i = 0; i < reject.get("error_count").asInt(); i++) {
        faults.add(
            reject.get("error_codes").get(i).asText()
                + " "
                + lower(reject.get("error_fields").get(i)));
      }
      all.add(faults.toString());
    }
    return all;
  }

  /** Some catalogs spell names in upper case. */
  public static String lower(JsonNode text) {
    return text.asText().toLowerCase(Locale.ROOT);
  }

  /** A row's value in a reject, whatever the case of its column. */
  public static JsonNode field(JsonNode object, String name) {
    return object.has(name) ? object.get(name) : object.get(name.toUpperCase(Locale.ROOT));
  }

  public static SQLException failure(ThrowingCallable call) {
    SQLException thrown = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) thrown).as("an SQLException").isNotNull();
    return thrown;
  }

  public static SQLException failure(String state, ThrowingCallable call) {
    SQLException thrown = failure(call);
    if (!state.equals(thrown.getSQLState())) {
      throw new AssertionError(
          "Expected SQLState " + state + ", not " + thrown.getSQLState(), thrown);
    }
    return thrown;
  }

  public static SQLException stop(ThrowingCallable call) {
    return failure("WN001", call);
  }
}
