package dev.winnow.cli.load;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Mapping;
import dev.winnow.cli.input.Inputs;
import dev.winnow.cli.input.LoadInput;
import dev.winnow.cli.input.NamedInput;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import dev.winnow.cli.schema.NewTables;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.LoadConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/**
 * One load of inputs into their tables, for the command or for a plan's task: from finding the
 * inputs and making tables to recycling old rejects. It prints nothing.
 *
 * <p>A load that replaces rows is one transaction. So is one whose script removes rows, unless the
 * user has chosen {@code onStop}.
 */
public final class FileLoad {
  /** Opens the load's own connection, which the load closes. */
  public interface Connector {
    DirectConnection connect() throws SQLException;
  }

  private final List<LoadInput> arguments;
  private final FileSettings settings;
  private final FormatOptions format;
  private final LoadOptions flags;
  private final LoadListener listener;
  // A file may be read on another thread, and more than once.
  private final Set<String> notes = new CopyOnWriteArraySet<>();
  private List<String> laterTables = List.of();
  private boolean dryRun;
  private @Nullable InitScript script;
  private boolean revocably;

  public FileLoad(
      List<LoadInput> arguments, FormatOptions format, LoadOptions flags, LoadListener listener) {
    flags.check();
    this.arguments = List.copyOf(arguments);
    this.settings = format.settings();
    this.format = format;
    this.flags = flags;
    this.listener = listener;
  }

  /**
   * Names the tables that later loads of the same job fill, and so may hold children of these rows.
   */
  public FileLoad followedBy(List<String> tables) {
    laterTables = List.copyOf(tables);
    return this;
  }

  /** Makes the load one transaction that is rolled back. */
  void dryRun() {
    dryRun = true;
  }

  /**
   * Runs a script first.
   *
   * @param revocably true to refuse one that a rollback would not take back whole
   */
  void startWith(InitScript script, boolean revocably) {
    if (flags.creates()) {
      throw Failure.wrongUse(
          "Give either --create or --init. 'winnow schema' prints the DDL for a script.");
    }
    this.script = script;
    this.revocably = revocably;
  }

  /**
   * Loads to the end, or to the stop.
   *
   * @param database for the work before and after the load's own, which has connections of its own
   * @param given the driver's options, by their usual spelling
   */
  public LoadResult run(Connector connector, DatabaseOptions database, Map<String, String> given)
      throws IOException, SQLException {
    Instant start = Instant.now();
    Options options = adjusted(given, "commit");
    Mapping mapping = format.mapping();
    try (Inputs inputs = new Inputs(settings, format.format(), notes::add)) {
      flags.source().open(arguments, inputs, listener::checkCancelled);
      try (DirectConnection beside = flags.creates() ? database.connect() : null) {
        NewTables created = beside == null ? null : create(inputs.all(), mapping, beside, options);
        Loaded loaded = new Loaded();
        try {
          load(connector, given, inputs.all(), mapping, loaded);
        } finally {
          // A second try, with other flags, must not meet the tables that the first has made.
          if (created != null && (dryRun || (loaded.result == null && loaded.rows == 0))) {
            created.drop();
          } else if (created != null && !created.names().isEmpty()) {
            loaded.created = created.names();
          }
        }
        return afterwards(loaded, database, given, start);
      }
    }
  }

  /** What the load has left, also if it has failed. */
  private static final class Loaded {
    @Nullable LoadResult result;
    long rows;
    List<TargetTable> tables = List.of();
    List<String> created = List.of();
  }

  private NewTables create(
      List<NamedInput> inputs, Mapping mapping, DirectConnection connection, Options options)
      throws IOException, SQLException {
    TargetTables present = new TargetTables(connection, connection.schema(options), options);
    List<NamedInput> lacking =
        inputs.stream().filter(input -> present.anyOf(input.tableNames()) == null).toList();
    NewTables tables =
        new NewTables(
            lacking, settings, mapping, flags.source().keyChoice(), connection, notes::add);
    tables.create();
    return tables;
  }

  private void load(
      Connector connector,
      Map<String, String> given,
      List<NamedInput> inputs,
      Mapping mapping,
      Loaded loaded)
      throws IOException, SQLException {
    DirectConnection direct = connector.connect();
    boolean whole = beginScript(direct, adjusted(given, "commit")) && !given.containsKey("onStop");
    Options options = adjusted(given, whole ? "rollback" : "commit");
    LoadTransactions.Course course =
        new LoadTransactions.Course(
            flags, script, whole, dryRun, dryRun && !given.containsKey("rejectFile"), laterTables);
    try (LoadConnection connection = LoadConnection.over(direct, options)) {
      LoadTransactions transactions =
          new LoadTransactions(connection, options, course, listener, notes);
      try {
        loaded.result = transactions.run(inputs, settings, mapping);
      } finally {
        loaded.rows = transactions.committed();
        loaded.tables = transactions.tables();
        if (!dryRun && (loaded.result != null || loaded.rows > 0)) {
          loaded.tables.stream()
              .filter(TargetTable::statesIdentity)
              .forEach(table -> table.moveGenerator(direct, notes::add));
        }
      }
    }
  }

  private LoadResult afterwards(
      Loaded loaded, DatabaseOptions database, Map<String, String> given, Instant start)
      throws IOException {
    LoadResult result = Objects.requireNonNull(loaded.result);
    if (!loaded.created.isEmpty()) {
      notes.add("Created " + String.join(", ", loaded.created) + ".");
    }
    long recycled = 0;
    if (!dryRun) {
      PastRejects past = new PastRejects(database, given, notes::add);
      past.noteLoad(result, start);
      if (!result.stopped()) {
        past.close(flags.mode() == LoadOptions.Mode.REPLACE ? loaded.tables : List.of(), start);
      }
      recycled = flags.recycles() && !result.stopped() ? past.recycle(loaded.tables, start) : 0;
    }
    return new LoadResult(
        result.tables(), result.stopMessage(), result.rejectsIn(), List.copyOf(notes), recycled);
  }

  /** Says whether the script removes rows. If it fails, the connection is closed. */
  private boolean beginScript(DirectConnection direct, Options options) throws SQLException {
    if (script == null) {
      return false;
    }
    try {
      script.begin(direct, options, revocably);
      return script.removesRows();
    } catch (SQLException | RuntimeException failure) {
      try (direct) {
        throw failure;
      }
    }
  }

  private Options adjusted(Map<String, String> given, String defaultOnStop) {
    Map<String, String> options = new HashMap<>(given);
    // The load says itself when hierarchies are complete.
    options.put("hierarchyEnd", "commit");
    options.remove("warnings");
    // With leave, closing the connection would drop the transaction just as rollback does.
    boolean keeps =
        flags.mode() != LoadOptions.Mode.REPLACE
            && options.getOrDefault("onStop", defaultOnStop).equalsIgnoreCase("commit");
    options.put("onStop", !keeps ? "rollback" : dryRun ? "leave" : "commit");
    if (dryRun) {
      options.keySet().removeAll(List.of("checkpoint", "run", "rejectTable"));
    }
    return DatabaseOptions.parse(options);
  }
}
