package dev.winnow.internal.write;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.backend.Wishes;
import dev.winnow.internal.backend.Written;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.dialect.Traits;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes rows together where it can, with the result of trying them one at a time. */
public final class RowWriter {
  private static final String SAVEPOINT = "winnow_batch";

  private interface Work {
    List<Written> run() throws DatabaseError;
  }

  /** One try: the rows' results, or why they are not in the table. */
  private record Attempt(
      @Nullable List<Written> written, @Nullable DatabaseError error, List<Fault> faults) {}

  private final Backend backend;
  private final Dialect dialect;
  private final Probes probes;
  private final KeyQuery keys;
  private final RetiredKeys retiredKeys;
  private final Diagnosis diagnosis;
  private final Verification verification;
  private final Map<TableId, Pace> paces = new HashMap<>();

  public RowWriter(Probes probes, KeyQuery keys, RetiredKeys retiredKeys) {
    this.retiredKeys = retiredKeys;
    this.backend = probes.backend();
    this.dialect = probes.dialect();
    this.probes = probes;
    this.keys = keys;
    this.diagnosis = new Diagnosis(keys);
    this.verification = new Verification(keys);
  }

  /** Notes that a new run of rows for this table begins. */
  public void begin(Table table) {
    pace(table).restart();
  }

  /** How many rows are worth offering to {@link #write} now. */
  public int window(Table table) {
    return pace(table).window();
  }

  /**
   * Tries rows of one table, all together first.
   *
   * @param readBack the generated columns whose values the rows should learn
   * @return the outcomes of the first rows, at least one; the others are not in the table
   */
  public List<Outcome> write(List<TableRow> rows, List<Column> readBack) throws DatabaseError {
    Pace pace = pace(rows.get(0).table());
    List<TableRow> window = rows;
    while (true) {
      List<TableRow> tried = window;
      Column lifted = retiredKeys.lift(tried.get(0), readBack);
      Attempt attempt =
          attempt(tried, () -> backend.write(pinned(tried), new Wishes(readBack, true)));
      if (lifted != null && attempt.written() == null) {
        tried.get(0).forget(lifted);
      }
      if (attempt.written() != null) {
        pace.accepted(tried.size());
        return accepted(tried, attempt.written());
      }
      if (tried.size() == 1) {
        pace.refused();
        return List.of(refused(tried.get(0), attempt));
      }
      pace.failed(tried.size());
      window = tried.subList(0, pace.window());
    }
  }

  /**
   * Puts a row's values in place of those of the stored row whose key it repeats.
   *
   * @return null if that worked
   */
  public Outcome.@Nullable Refused replace(TableRow row, KeySpace repeated) throws DatabaseError {
    Sql update = update(row, repeated);
    if (update == null) {
      return null;
    }
    Attempt attempt =
        attempt(
            List.of(row),
            () -> {
              backend.execute(update);
              return List.of();
            });
    return attempt.written() == null ? refused(row, attempt) : null;
  }

  /**
   * Writes rows of one table that were accepted before, with the keys that they were given then.
   *
   * @return false if one is refused now; the caller must then roll back
   */
  public boolean writeAgain(List<TableRow> rows) throws DatabaseError {
    try {
      backend.write(pinned(rows), new Wishes(List.of(), false));
    } catch (DatabaseError error) {
      if (probes.rowError(error) == null) {
        throw error;
      }
      return false;
    }
    return !Verification.needed(rows.get(0).table()) || verification.faults(rows).isEmpty();
  }

  private Attempt attempt(List<TableRow> rows, Work work) throws DatabaseError {
    boolean verified = Verification.needed(rows.get(0).table());
    boolean guarded =
        rows.size() > 1 || verified || !dialect.traits().has(Traits.Trait.ATOMIC_STATEMENTS);
    if (guarded) {
      backend.savepoint(SAVEPOINT);
    }
    Attempt attempt;
    try {
      List<Written> written = work.run();
      List<Fault> faults = verified ? verification.faults(rows) : List.of();
      attempt = new Attempt(faults.isEmpty() ? written : null, null, faults);
    } catch (DatabaseError error) {
      boolean again = error.origin() == DatabaseError.Origin.ALIGNMENT && rows.size() > 1;
      if (!again && probes.rowError(error) == null) {
        throw guarded ? undoneIfPossible(error) : error;
      }
      attempt = new Attempt(null, error, List.of());
    }
    if (guarded) {
      if (attempt.written() == null) {
        undo();
      }
      release();
    }
    return attempt;
  }

  private void undo() throws DatabaseError {
    try {
      backend.rollBackTo(SAVEPOINT);
    } catch (DatabaseError failure) {
      throw Objects.requireNonNullElse(dialect.hiddenBy(failure), failure).losingTransaction();
    }
  }

  private void release() throws DatabaseError {
    try {
      backend.release(SAVEPOINT);
    } catch (DatabaseError failure) {
      // The rows may be in the table, with no way left to account for them.
      throw failure.losingTransaction();
    }
  }

  /** Takes back whatever part of the rows a fatal error left in the table. */
  private DatabaseError undoneIfPossible(DatabaseError fatal) {
    // An aborted transaction stays aborted, as it would without Winnow.
    if (probes.aborted()) {
      return fatal;
    }
    try {
      backend.rollBackTo(SAVEPOINT);
      backend.release(SAVEPOINT);
      return fatal;
    } catch (DatabaseError savepointGone) {
      return fatal.losingTransaction();
    }
  }

  private List<Row> pinned(List<TableRow> rows) {
    List<Row> pinned = new ArrayList<>(rows.size());
    for (TableRow row : rows) {
      pinned.add(row.pinned(dialect));
    }
    return pinned;
  }

  private static List<Outcome> accepted(List<TableRow> rows, List<Written> results) {
    List<Outcome> outcomes = new ArrayList<>(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      Written written = results.get(i);
      if (!written.generated().isEmpty()) {
        written.generated().forEach(rows.get(i)::learn);
      }
      outcomes.add(new Outcome.Accepted(written));
    }
    return outcomes;
  }

  private Outcome.Refused refused(TableRow row, Attempt attempt) throws DatabaseError {
    DatabaseError error = attempt.error();
    if (error == null) {
      return new Outcome.Refused(attempt.faults(), null);
    }
    RowError reported = Objects.requireNonNull(probes.rowError(error));
    return new Outcome.Refused(diagnosis.of(row, error, reported), error);
  }

  /** Null if the row has no value that could take the place of a stored one. */
  private @Nullable Sql update(TableRow row, KeySpace repeated) {
    Sql update = Sql.of("UPDATE " + dialect.quote(row.table().id()));
    String separator = " SET ";
    List<Column> columns = row.layout().columns();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Object value = row.value(column);
      // The stored row keeps a key that was generated for it.
      boolean kept =
          column.filling() == Column.Filling.IDENTITY_ALWAYS
              || (row.table().identifies(column)
                  && (value == null || value instanceof Row.Keyword));
      if (!kept) {
        update.text(separator + dialect.quote(column.name()) + "=");
        update.add(
            row.learned().containsKey(column)
                ? new Sql.Parameter(value)
                : new Sql.Cell(row.sent(), i));
        separator = ", ";
      }
    }
    if (separator.equals(" SET ")) {
      return null;
    }
    keys.condition(
        update.text(" WHERE "), repeated, Objects.requireNonNull(Sought.own(row, repeated)));
    return update;
  }

  private Pace pace(Table table) {
    return paces.computeIfAbsent(table.id(), id -> new Pace());
  }
}
