package dev.winnow.cli.load;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.RowLoader;
import dev.winnow.cli.loader.TargetTables;
import dev.winnow.cli.order.LoadOrder;
import dev.winnow.cli.order.TableGroup;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.wrapper.Loading;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The transactions of one load, on its open connection. */
final class Attempt {
  private final WinnowConnection connection;
  private final Options options;
  private final @Nullable String rejectsIn;
  private final LoadProgress progress;
  private final @Nullable DryRun dryRun;
  private final List<TableFile> files = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final LoadCounts tally;

  Attempt(
      WinnowConnection connection,
      LoadOptions options,
      LoadProgress progress,
      @Nullable DryRun dryRun)
      throws SQLException {
    this.connection = connection;
    this.options = options.parsed();
    this.rejectsIn = options.rejectsIn();
    this.progress = progress;
    this.dryRun = dryRun;
    this.tally = new LoadCounts(files, progress);
  }

  LoadResult run(
      List<LoadInput> inputs,
      List<InputBytes> contents,
      FileSettings settings,
      Finisher finisher,
      BooleanSupplier cancelled)
      throws IOException, SQLException {
    connection.addListener(tally);
    connection.setAutoCommit(false);
    try {
      if (dryRun != null) {
        dryRun.prepare(connection, rejectsIn != null);
      }
      match(inputs, contents, settings);
      send(cancelled);
      if (!connection.unwrap(Loading.class).caughtUp()) {
        throw Failure.fatal(
            "The input ends before all the rows that its checkpoint has committed have come again, so it is not the input that was loaded before. Restore the missing files or rows.");
      }
      LoadResult result = result(null, true);
      if (dryRun == null) {
        finisher.finish(connection, result);
        connection.commit();
      } else {
        connection.rollback();
      }
      return result;
    } catch (SQLException failure) {
      if (SqlStates.STOPPED.equals(failure.getSQLState())) {
        return stopped(String.valueOf(failure.getMessage()));
      }
      rollBack(failure);
      throw failure;
    } catch (DatabaseError failure) {
      rollBack(failure);
      throw Failure.of(failure);
    } catch (IOException | RuntimeException failure) {
      rollBack(failure);
      throw failure;
    }
  }

  private void match(List<LoadInput> inputs, List<InputBytes> contents, FileSettings settings)
      throws IOException, SQLException, DatabaseError {
    TargetTables tables = new TargetTables(connection.unwrap(Loading.class), options);
    long bytes = 0;
    for (int i = 0; i < inputs.size(); i++) {
      InputBytes input = contents.get(i);
      files.add(
          new TableFile(input, tables.named(inputs.get(i).table()), tables, settings, notes::add));
      bytes = bytes < 0 || input.size() < 0 ? -1 : bytes + input.size();
    }
    progress.started(bytes);
  }

  private void send(BooleanSupplier cancelled) throws IOException, SQLException, DatabaseError {
    Dialect dialect = connection.unwrap(Loading.class).dialect();
    try (Inserter inserter = new Inserter(connection, dialect, tally)) {
      RowLoader loader =
          new RowLoader(
              connection, inserter, files, options.onStop() == Options.OnStop.COMMIT, cancelled);
      for (TableGroup group : LoadOrder.of(files)) {
        group.send(
            loader,
            bytes -> {
              // Large files are ordered before their first batch is sent.
              loader.checkCancelled();
              progress.read(bytes);
            });
      }
      loader.checkCancelled();
    }
  }

  private LoadResult stopped(String message) throws SQLException {
    connection.rollback();
    return dryRun == null
        ? result(message, false)
        : result(DryRun.reworded(message), options.onStop() == Options.OnStop.LEAVE);
  }

  private void rollBack(Exception failure) {
    try {
      connection.rollback();
    } catch (SQLException endsWithTheConnection) {
      failure.addSuppressed(endsWithTheConnection);
    }
    progress.failed(tally.committed());
  }

  private LoadResult result(@Nullable String stopMessage, boolean withOpen) {
    return new LoadResult(tally.tables(withOpen), stopMessage, rejectsIn, List.copyOf(notes));
  }
}
