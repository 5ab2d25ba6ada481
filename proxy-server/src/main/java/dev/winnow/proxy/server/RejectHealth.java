package dev.winnow.proxy.server;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.RejectFile;
import dev.winnow.internal.reject.RejectTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Tries whether rejects could be stored now. A disk or a database may hang, so one thread does. */
final class RejectHealth {
  private static final int WAIT_SECONDS = 2;

  private final Options options;
  private final SidePool side;
  private CompletableFuture<Optional<String>> trial =
      CompletableFuture.completedFuture(Optional.empty());

  RejectHealth(Options options, SidePool side) {
    this.options = options;
    this.side = side;
  }

  /** Why they could not; null if they could. */
  @Nullable String failure() {
    try {
      return trial().get(WAIT_SECONDS, TimeUnit.SECONDS).orElse(null);
    } catch (InterruptedException overdue) {
      Thread.currentThread().interrupt();
      return "The check of the place for rejects was broken off.";
    } catch (ExecutionException | TimeoutException silent) {
      return "Rejects cannot be stored: their file or table does not answer.";
    }
  }

  private synchronized Future<Optional<String>> trial() {
    if (trial.isDone()) {
      trial =
          CompletableFuture.supplyAsync(
              this::run, work -> Watchdog.daemon("winnow-health", work).start());
    }
    return trial;
  }

  private Optional<String> run() {
    Path file = options.rejectFile();
    String table = options.rejectTable();
    try {
      if (file != null) {
        new RejectFile(file, options).check();
      }
    } catch (DatabaseError failure) {
      return Optional.of("Rejects cannot be stored. " + failure.message());
    }
    try {
      if (table != null) {
        Dialect dialect = side.dialect();
        try (SideSessions.Lease lease = side.sessions(dialect).open()) {
          new RejectTable(dialect, table, options).check(lease.backend());
        }
      }
      return Optional.empty();
    } catch (DatabaseError failure) {
      return tableFailure(failure.state());
    } catch (SQLException failure) {
      return tableFailure(failure.getSQLState());
    }
  }

  /** The page asks for no password, so it does not quote the database. */
  private Optional<String> tableFailure(@Nullable String state) {
    return Optional.of(
        "Rejects cannot be stored: the account of --side-url cannot write the table %s (SQLState %s)."
            .formatted(options.rejectTable(), state));
  }
}
