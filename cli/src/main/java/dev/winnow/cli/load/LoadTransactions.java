package dev.winnow.cli.load;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.file.Columns;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Input;
import dev.winnow.cli.file.Mapping;
import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.input.NamedInput;
import dev.winnow.cli.loader.BatchInserter;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowLoader;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import dev.winnow.cli.order.LoadOrder;
import dev.winnow.cli.order.TableGroup;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.wrapper.ExplainedException;
import dev.winnow.internal.wrapper.LoadConnection;
import dev.winnow.internal.wrapper.PreparedInsert;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A load on its open connection. It commits only between rounds of whole hierarchies, and only once
 * every file is known to be readable to its end. After a failure the open transaction is rolled
 * back.
 */
final class LoadTransactions implements RowLoader.BatchHandler {
  private static final int ROWS_BEFORE_COMMIT = 250_000;
  private static final String MOSTLY_BAD =
      "Check the file and its headings. If so many bad rows are expected, name a limit: -o stopOnErrors=N, or 0 for none.";

  /**
   * How the load is to run.
   *
   * @param wholeForScript whether it is one transaction only because its script removes rows
   * @param laterTables those that later loads of the same job fill
   */
  record Course(
      LoadOptions flags,
      @Nullable InitScript script,
      boolean wholeForScript,
      boolean dryRun,
      boolean discardsRejects,
      List<String> laterTables) {}

  private final LoadOptions flags;
  private final @Nullable InitScript script;
  private final boolean dryRun;
  private final List<String> laterTables;
  private final LoadListener listener;
  private final Collection<String> notes;
  private final List<TableFile> files = new ArrayList<>();
  private final LoadConnection connection;
  private final WinnowConnection jdbc;
  private final Options options;
  private final TargetTables tables;
  private final LoadCounts counts;
  private final GuessedKeys guessedKeys;
  private final @Nullable String rejectsIn;
  private final boolean wholeForScript;
  private long uncommitted;

  LoadTransactions(
      LoadConnection connection,
      Options options,
      Course course,
      LoadListener listener,
      Collection<String> notes) {
    this.flags = course.flags();
    this.script = course.script();
    this.dryRun = course.dryRun();
    this.laterTables = course.laterTables();
    this.wholeForScript = course.wholeForScript();
    this.listener = listener;
    this.notes = notes;
    this.connection = connection;
    this.jdbc = connection.jdbc();
    this.options = options;
    this.tables = new TargetTables(connection.direct(), connection.schema(), options);
    this.counts = new LoadCounts(tables, listener);
    this.guessedKeys = new GuessedKeys(connection.direct(), counts);
    String table = options.rejectTable();
    this.rejectsIn =
        course.discardsRejects()
            ? null
            : table == null ? String.valueOf(options.rejectFile()) : "table " + table;
    jdbc.addListener(counts);
    if (course.discardsRejects()) {
      connection.redirectRejects(reject -> {});
    }
  }

  /** The rows that it has committed. */
  long committed() {
    return counts.committed();
  }

  /** The tables that it has found, and so may have filled. */
  List<TargetTable> tables() {
    return counts.tables();
  }

  LoadResult run(List<NamedInput> inputs, FileSettings settings, Mapping mapping)
      throws IOException, SQLException {
    jdbc.setAutoCommit(false);
    try {
      if (script != null) {
        script.finish(connection);
      }
      openFiles(inputs, settings, mapping);
      if (flags.mode() == LoadOptions.Mode.REPLACE) {
        deleteStoredRows();
      }
      sendFiles();
      LoadResult result = result(null, true);
      if (dryRun) {
        connection.checkCommit();
        jdbc.rollback();
      } else {
        listener.finishing(result);
        jdbc.commit();
      }
      return result;
    } catch (IOException | SQLException | RuntimeException failure) {
      if (LoadConnection.isStop(failure)) {
        jdbc.rollback();
        return stopped(failure);
      }
      connection.rollBackAfter(failure);
      listener.failed(counts.committed());
      throw failure;
    }
  }

  @Override
  public void roundStarts() throws IOException, SQLException {
    if (options.onStop() != Options.OnStop.COMMIT) {
      return;
    }
    if (uncommitted >= ROWS_BEFORE_COMMIT / 4) {
      files.forEach(TableFile::countAhead);
    }
    if (uncommitted >= ROWS_BEFORE_COMMIT) {
      // A file whose end cannot be read should store nothing, rather than a part.
      for (TableFile file : files) {
        file.maxRecords();
      }
      listener.checkCancelled();
      jdbc.commit();
      uncommitted = 0;
      if (script != null) {
        script.committed();
      }
    }
  }

  @Override
  public void send(List<InputRow> batch, BatchInserter inserter) throws SQLException {
    listener.checkCancelled();
    guessedKeys.check(batch);
    uncommitted += batch.size();
    PreparedInsert.Result result = inserter.insert(batch);
    counts.sent(batch.get(0).shape().target(), batch.size(), result);
    result.orThrow();
  }

  private LoadResult stopped(Exception stop) {
    DatabaseError.Parts parts =
        stop instanceof ExplainedException explained ? explained.parts() : null;
    // Only the stop for too many bad rows where no limit is named has a remedy.
    boolean atLimit = parts == null || parts.remedy().isEmpty();
    if (parts != null && dryRun) {
      // The driver's message says what was committed, which does not hold for a dry run.
      return result(
          "Winnow would stop the load at "
              + parts.event()
              + "."
              + (atLimit ? "" : " " + MOSTLY_BAD),
          atLimit && options.onStop() == Options.OnStop.LEAVE);
    }
    List<String> said = new ArrayList<>();
    if (parts == null || atLimit) {
      said.add(String.valueOf(stop.getMessage()));
    } else {
      said.add("Winnow stopped the load at " + parts.event() + ".");
      said.add(
          counts.committed() == 0
              ? "No row was stored."
              : "Only the %s that had been committed stay."
                  .formatted(Terminal.counted(counts.committed(), "row")));
      said.add(MOSTLY_BAD);
    }
    // With onStop=commit, what the driver says of the transaction holds for the script.
    if (script != null && !(atLimit && options.onStop() == Options.OnStop.COMMIT)) {
      said.add(script.outcome());
    }
    if (flags.mode() == LoadOptions.Mode.REPLACE) {
      said.add("The tables have the rows that they had before.");
    } else if (wholeForScript && atLimit) {
      said.add("Since it removes rows, onStop is rollback unless you give -o onStop=commit.");
    }
    return result(String.join(" ", said).strip(), false);
  }

  private void openFiles(List<NamedInput> inputs, FileSettings settings, Mapping mapping)
      throws IOException {
    UpdateRules updates = new UpdateRules(flags.source().keys(), flags.updated());
    boolean upserts = flags.mode() == LoadOptions.Mode.UPSERT;
    if (upserts) {
      tables.whenFound(updates::applyTo);
    }
    long size = 0;
    for (NamedInput named : inputs) {
      TargetTable table = tables.anyOf(named.tableNames());
      if (table == null) {
        throw TargetTables.missing(named.table());
      }
      tables.requireTolerant(table, Failure::wrongUse);
      Input input = named.input();
      Columns columns = new Columns(table, mapping, input.name());
      files.add(
          input.open(
              new TableFile.Source(
                  input.name(),
                  table,
                  tables,
                  settings,
                  mapping,
                  columns,
                  notes::add,
                  this::read)));
      size = size < 0 || input.size() < 0 ? -1 : size + input.size();
    }
    mapping.requireClear(files);
    if (upserts) {
      updates.requireUsed(filledTables());
    }
    tables.whenFound(table -> {});
    if (!options.allowsDependentWrites()) {
      files.forEach(this::requireCheckedLinks);
      guessedKeys.watch(files);
    }
    listener.started(size);
  }

  private Set<TargetTable> filledTables() throws IOException {
    Set<TargetTable> filled = new LinkedHashSet<>();
    for (TableFile file : files) {
      filled.add(file.table());
      filled.addAll(file.nestedTables());
    }
    return filled;
  }

  private void deleteStoredRows() throws IOException, SQLException {
    if (!connection.caughtUp()) {
      throw Failure.wrongUse(
          "This checkpoint has loaded rows, which --mode replace would delete and then pass over. Name a new checkpoint, or none.");
    }
    new ReplacedRows(connection.direct(), filledTables()).delete();
  }

  /** Scripts often switch checks off for their own work, and orphans would then be stored. */
  private void requireCheckedLinks(TableFile file) {
    Table table = file.table().table();
    if (script != null
        && table.has(TableTrait.LINKS_UNCHECKED)
        && (file.mayNest() || !table.constraints().isEmpty())) {
      throw Failure.wrongUse(
          "After --init, the foreign keys of %s are not checked, so orphans would be stored. Switch the checks on again at the script's end, or give -o dependentWrites=allow."
              .formatted(file.table().name()));
    }
  }

  private void read(long bytes) {
    // Large files are ordered before their first batch is sent.
    listener.checkCancelled();
    listener.read(bytes);
  }

  private void sendFiles() throws IOException, SQLException {
    try (RowLoader loader = new RowLoader(connection, this)) {
      for (TableGroup group : LoadOrder.of(files)) {
        group.send(loader);
      }
    }
    listener.checkCancelled();
    guessedKeys.checkRest();
    if (guessedKeys.anyShifted()) {
      laterTables.forEach(this::checkParentsOf);
    }
    if (!connection.caughtUp()) {
      throw Failure.fatal(
          "The input ends before all the rows that its checkpoint has committed have come again, so it is not the input that was loaded before. Restore the missing files or rows.");
    }
  }

  private void checkParentsOf(String laterTable) {
    TargetTable child;
    try {
      child = tables.named(laterTable);
    } catch (Failure yetToBeMade) {
      return;
    }
    guessedKeys.checkForLater(child);
  }

  private LoadResult result(@Nullable String stopMessage, boolean withOpen) {
    files.forEach(file -> counts.include(file.table()));
    return new LoadResult(counts.byTable(withOpen), stopMessage, rejectsIn, List.copyOf(notes), 0);
  }
}
