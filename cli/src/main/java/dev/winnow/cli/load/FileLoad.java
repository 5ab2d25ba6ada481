package dev.winnow.cli.load;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.SkippedColumns;
import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.format.FileFormat;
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
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.ExplainedException;
import dev.winnow.internal.wrapper.LoadConnection;
import dev.winnow.internal.wrapper.PreparedInsert;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * One load of files into their tables, for the command or for a plan's task. It prints nothing.
 *
 * <p>It commits only between rounds of whole hierarchies, and only once every file is known to be
 * readable to its end. After a failure the open transaction is rolled back. A load whose script
 * removes rows is one transaction, unless the user has chosen {@code onStop}.
 */
public final class FileLoad {
  private static final int ROWS_BEFORE_COMMIT = 250_000;

  private static final String MOSTLY_BAD =
      "Check the file and its headings. If so many bad rows are expected, name a limit: -o stopOnErrors=N, or 0 for none.";

  /** Opens the one connection of a load, which closes it. */
  public interface Connector {
    DirectConnection connect() throws SQLException;
  }

  private final List<LoadInput> inputs;
  private final FileSettings settings;
  private final @Nullable FileFormat format;
  private final LoadListener listener;
  private final List<TableFile> files = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private List<String> laterTables = List.of();
  private boolean dryRun;
  private @Nullable InitScript script;
  private boolean revocably;

  public FileLoad(List<LoadInput> inputs, FormatOptions format, LoadListener listener) {
    if (inputs.stream().filter(input -> input.file().toString().equals("-")).count() > 1) {
      throw Failure.wrongUse("Standard input can fill only one table. Name files for the others.");
    }
    this.inputs = List.copyOf(inputs);
    this.settings = format.settings();
    this.format = format.format();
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
    this.script = script;
    this.revocably = revocably;
  }

  /**
   * Loads to the end, or to the stop.
   *
   * @param given the driver's options, by their usual spelling
   */
  public LoadResult run(Connector connector, Map<String, String> given)
      throws IOException, SQLException {
    List<InputBytes> opened = new ArrayList<>();
    try {
      for (LoadInput input : inputs) {
        opened.add(new InputBytes(input.file()));
      }
      Options options = adjusted(given, "commit");
      DirectConnection direct = connector.connect();
      boolean whole = beginScript(direct, options) && !given.containsKey("onStop");
      if (whole) {
        options = adjusted(given, "rollback");
      }
      try (LoadConnection connection = LoadConnection.over(direct, options)) {
        return new Transactions(
                connection, options, dryRun && !given.containsKey("rejectFile"), whole)
            .run(opened);
      }
    } finally {
      for (InputBytes bytes : opened) {
        bytes.close();
      }
    }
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
    boolean keeps = options.getOrDefault("onStop", defaultOnStop).equalsIgnoreCase("commit");
    options.put("onStop", !keeps ? "rollback" : dryRun ? "leave" : "commit");
    if (dryRun) {
      options.keySet().removeAll(List.of("checkpoint", "run", "rejectTable"));
    }
    return DatabaseOptions.parse(options);
  }

  private void checkCancelled() {
    if (listener.cancelled()) {
      throw new CancellationException("The load was cancelled.");
    }
  }

  /** The load on its open connection. */
  private final class Transactions implements RowLoader.BatchHandler {
    private final LoadConnection connection;
    private final WinnowConnection jdbc;
    private final Options options;
    private final TargetTables tables;
    private final LoadCounts counts;
    private final GuessedKeys guessedKeys;
    private final @Nullable String rejectsIn;
    private final boolean wholeForScript;
    private long uncommitted;

    Transactions(
        LoadConnection connection,
        Options options,
        boolean discardsRejects,
        boolean wholeForScript) {
      this.wholeForScript = wholeForScript;
      this.connection = connection;
      this.jdbc = connection.jdbc();
      this.options = options;
      this.tables = new TargetTables(connection.direct(), connection.schema(), options);
      this.counts = new LoadCounts(tables, listener);
      this.guessedKeys = new GuessedKeys(connection.direct(), counts);
      String table = options.rejectTable();
      this.rejectsIn =
          discardsRejects
              ? null
              : table == null ? String.valueOf(options.rejectFile()) : "table " + table;
      jdbc.addListener(counts);
      if (discardsRejects) {
        connection.redirectRejects(reject -> {});
      }
    }

    LoadResult run(List<InputBytes> opened) throws IOException, SQLException {
      jdbc.setAutoCommit(false);
      try {
        if (script != null) {
          script.finish(connection);
        }
        openFiles(opened);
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
        checkCancelled();
        jdbc.commit();
        uncommitted = 0;
        if (script != null) {
          script.committed();
        }
      }
    }

    @Override
    public void send(List<InputRow> batch, BatchInserter inserter) throws SQLException {
      checkCancelled();
      guessedKeys.check(batch);
      uncommitted += batch.size();
      PreparedInsert.Result result = inserter.insert(batch);
      counts.sent(batch.get(0).shape().target(), batch.size(), result.passedOver());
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
      if (wholeForScript && atLimit) {
        said.add("Since it removes rows, onStop is rollback unless you give -o onStop=commit.");
      }
      return result(String.join(" ", said).strip(), false);
    }

    private void openFiles(List<InputBytes> opened) throws IOException {
      SkippedColumns skipped = new SkippedColumns(settings.skipped());
      long size = 0;
      for (int i = 0; i < inputs.size(); i++) {
        InputBytes bytes = opened.get(i);
        TargetTable table = tables.named(inputs.get(i).table());
        TableFile.Source source =
            new TableFile.Source(bytes, table, tables, settings, skipped, notes::add, this::read);
        files.add((format == null ? FileFormat.of(source) : format).open(source));
        size = size < 0 || bytes.size() < 0 ? -1 : size + bytes.size();
      }
      skipped.requireClear(files);
      if (!options.allowsDependentWrites()) {
        files.forEach(this::requireCheckedLinks);
        guessedKeys.watch(files);
      }
      listener.started(size);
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
      checkCancelled();
      listener.read(bytes);
    }

    private void sendFiles() throws IOException, SQLException {
      try (RowLoader loader = new RowLoader(connection, this)) {
        for (TableGroup group : LoadOrder.of(files)) {
          group.send(loader);
        }
      }
      checkCancelled();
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
      return new LoadResult(counts.byTable(withOpen), stopMessage, rejectsIn, List.copyOf(notes));
    }
  }
}
