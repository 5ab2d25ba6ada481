package dev.winnow.internal.write;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.dialect.SuspectedError;
import dev.winnow.internal.schema.KeySpace;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs Winnow's own queries so that one which fails does no harm to the transaction. */
public record Probes(Backend backend, Dialect dialect) {
  private static final String SAVEPOINT = "winnow_probe";

  /** Work on the database that may fail. */
  public interface Probe<T> {
    @Nullable T run() throws DatabaseError;
  }

  /** The query for one aggregate of a column, such as MAX. */
  Sql aggregate(String function, TableId table, Column column) {
    return Sql.of(
        "SELECT %s(%s) FROM %s"
            .formatted(function, dialect.quote(column.name()), dialect.quote(table)));
  }

  /** Runs a query whose answer is welcome but not needed; it has no rows if there is none. */
  List<List<@Nullable Object>> selectIfPossible(Sql query) throws DatabaseError {
    return Objects.requireNonNullElse(optional(() -> backend.select(query)), List.of());
  }

  /** Judges an error by the allow-list; null unless one row is to blame. */
  public @Nullable RowError rowError(DatabaseError error) {
    return switch (error.origin()) {
      case GUARD ->
          new RowError(
              error.state().equals("22003") ? ErrorCode.OUT_OF_RANGE : ErrorCode.BAD_VALUE,
              null,
              List.of());
      case ALIGNMENT -> null;
      case EXECUTION, BINDING -> dialect.rowError(error);
    };
  }

  /** Null unless a row's value can cause this error, which is on no allow-list. */
  @Nullable SuspectedError suspectedError(DatabaseError error) {
    return error.origin() == DatabaseError.Origin.EXECUTION ? dialect.suspectedError(error) : null;
  }

  /** Whether a query failed for a row's value, and not for the state of the database. */
  boolean badValue(DatabaseError error) {
    SuspectedError suspected = suspectedError(error);
    return rowError(error) != null
        || dialect.badOperands(error)
        || (suspected != null && suspected.computed());
  }

  /** The same for a look-up. The rarer types refuse their input with the codes of a wrong query. */
  boolean badKey(KeySpace space, DatabaseError error) {
    return badValue(error) || (suspectedError(error) != null && anyRareType(space.columns()));
  }

  /** The common types refuse their input only with data exceptions. */
  static boolean anyRareType(List<Column> columns) {
    return columns.stream().anyMatch(column -> column.type() == Column.Type.OTHER);
  }

  /** Whether a query failed for its values, its form or a privilege: failures that recur. */
  boolean unanswerable(DatabaseError error) {
    return badValue(error)
        || suspectedError(error) != null
        || dialect.deniesAccess(error)
        || error.state().startsWith("42");
  }

  /** Runs a probe; null if it failed with an error that is tolerated. */
  <T> @Nullable T attempt(Probe<T> probe, Predicate<DatabaseError> tolerated) throws DatabaseError {
    boolean guarded = dialect.has(Trait.ERROR_ABORTS_TRANSACTION);
    if (guarded) {
      backend.savepoint(SAVEPOINT);
    }
    T result = null;
    try {
      result = probe.run();
    } catch (DatabaseError error) {
      if (!tolerated.test(error)) {
        throw error;
      }
      requireAlive(error);
      if (guarded) {
        backend.rollBackTo(SAVEPOINT);
      }
    }
    if (guarded) {
      backend.release(SAVEPOINT);
    }
    return result;
  }

  /**
   * Comes for each error that the caller is not told of, before any other statement. A rollback to
   * a savepoint does not show that the transaction lives: SQL Server's client reports success where
   * none is left.
   */
  void requireAlive(DatabaseError error) throws DatabaseError {
    if (!backend.transactionPutOff() && dialect.mayEndTransaction(backend, error)) {
      throw dialect.whyLost(error, error).losingTransaction();
    }
  }

  /** Whether an earlier error has left the transaction good for nothing but a rollback. */
  public boolean aborted() {
    if (!dialect.has(Trait.ERROR_ABORTS_TRANSACTION)) {
      return false;
    }
    Boolean known = backend.aborted();
    if (known != null) {
      return known;
    }
    try {
      backend.select(Sql.of("SELECT 1"));
      return false;
    } catch (DatabaseError refused) {
      return dialect.transactionAborted(refused);
    }
  }

  /** Runs a probe whose answer is welcome but not needed; null if there is none to be had. */
  public <T> @Nullable T optional(Probe<T> probe) throws DatabaseError {
    return attempt(probe, this::unanswerable);
  }
}
