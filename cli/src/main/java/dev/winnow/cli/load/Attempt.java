package dev.winnow.cli.load;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.Failure;
import dev.winnow.cli.files.Content;
import dev.winnow.cli.files.Destinations;
import dev.winnow.cli.files.Settings;
import dev.winnow.cli.files.TableFile;
import dev.winnow.cli.order.Families;
import dev.winnow.cli.order.Family;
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
  private final Watcher watcher;
  private final @Nullable DryRun dryRun;
  private final List<TableFile> files = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Tally tally;

  Attempt(
      WinnowConnection connection, LoadOptions options, Watcher watcher, @Nullable DryRun dryRun)
      throws SQLException {
    this.connection = connection;
    this.options = options.parsed();
    this.rejectsIn = options.rejectsIn();
    this.watcher = watcher;
    this.dryRun = dryRun;
    this.tally = new Tally(files, watcher);
  }

  Result run(
      List<Input> inputs,
      List<Content> contents,
      Settings settings,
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
      Result result = result(null, true);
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

  private void match(List<Input> inputs, List<Content> contents, Settings settings)
      throws IOException, SQLException, DatabaseError {
    Destinations tables = new Destinations(connection.unwrap(Loading.class), options);
    long bytes = 0;
    for (int i = 0; i < inputs.size(); i++) {
      Content content = contents.get(i);
      files.add(
          new TableFile(
              content, tables.named(inputs.get(i).table()), tables, settings, notes::add));
      bytes = bytes < 0 || content.size() < 0 ? -1 : bytes + content.size();
    }
    watcher.started(bytes);
  }

  private void send(BooleanSupplier cancelled) throws IOException, SQLException, DatabaseError {
    Dialect dialect = connection.unwrap(Loading.class).dialect();
    try (Inserter inserter = new Inserter(connection, dialect, tally)) {
      Batcher batcher =
          new Batcher(
              connection, inserter, files, options.onStop() == Options.OnStop.COMMIT, cancelled);
      for (Family family : Families.of(files)) {
        family.send(
            batcher,
            bytes -> {
              // Large files are ordered before their first batch is sent.
              batcher.checkCancelled();
              watcher.read(bytes);
            });
      }
      batcher.checkCancelled();
    }
  }

  private Result stopped(String message) throws SQLException {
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
    watcher.failed(tally.committed());
  }

  private Result result(@Nullable String stopMessage, boolean withOpen) {
    return new Result(tally.tables(withOpen), stopMessage, rejectsIn, List.copyOf(notes));
  }
}
