package dev.winnow.internal.write;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRows;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs one write so that, if it is refused, nothing of it is left in the table. */
final class WriteAttempts {
  private static final String SAVEPOINT = "winnow_batch";

  /** One try: the rows' results, or why they are not in the table. */
  record Attempt(
      @Nullable List<WriteResult> written, @Nullable DatabaseError error, List<Fault> faults) {
    boolean unaligned() {
      return error != null && error.origin() == DatabaseError.Origin.ALIGNMENT;
    }
  }

  private final Backend backend;
  private final Dialect dialect;
  private final Probes probes;
  private final UnenforcedConstraints unenforced;
  private final @Nullable LaxWrites lax;
  // Whether the transaction may not have touched a table yet.
  private boolean untouched = true;

  WriteAttempts(Probes probes, UnenforcedConstraints unenforced) {
    this.backend = probes.backend();
    this.dialect = probes.dialect();
    this.probes = probes;
    this.unenforced = unenforced;
    this.lax = LaxWrites.of(probes);
  }

  /** Notes whether the transaction has begun anew, or has just read or written a table. */
  void untouched(boolean now) {
    untouched = now;
  }

  /** Throws any error that cannot be a row's fault. */
  Attempt run(TableRows rows, PreparedWrite write) throws DatabaseError {
    Table table = rows.get(0).table();
    if (passOver(rows)) {
      // On MySQL, IGNORE would also change bad values and drop orphans.
      if (lax != null) {
        return attempt(rows, lax.inOwnMode(rows, write));
      }
      // Rows that share a statement need a savepoint, in case only some are passed over.
      return attempt(rows, rows.size() == 1 ? write : guarded(write));
    }
    if (lax == null || !LaxWrites.needed(table)) {
      return attempt(rows, write);
    }
    if (!LaxWrites.needOwnMode(rows)) {
      Predicate<DatabaseError> excusable = error -> lax.mayExcuse(rows, error);
      Attempt strict = attempt(rows, lax.strictly(table, write), excusable);
      if (strict.error() == null || !excusable.test(strict.error())) {
        return strict;
      }
    }
    return attempt(rows, lax.inOwnMode(rows, write));
  }

  /** The same write, which no longer passes for one statement that is sure to be understood. */
  @SuppressWarnings("UnnecessaryMethodReference")
  private static PreparedWrite guarded(PreparedWrite write) {
    return write::write;
  }

  static boolean passOver(TableRows rows) {
    return rows.anySentAs(row -> row.insert().passesOverRows());
  }

  private Attempt attempt(TableRows rows, PreparedWrite write) throws DatabaseError {
    return attempt(rows, write, error -> false);
  }

  /** An excusable error is given like a row's. */
  private Attempt attempt(
      TableRows rows, PreparedWrite preparedWrite, Predicate<DatabaseError> excusable)
      throws DatabaseError {
    boolean verified = UnenforcedConstraints.needed(rows.get(0).table());
    boolean freesLocks = untouched && rows.size() > 1 && dialect.has(Trait.UNDONE_ROWS_LOCK_GAPS);
    boolean guarded =
        verified
            || freesLocks
            || !preparedWrite.oneStatement()
            || !dialect.has(Trait.ATOMIC_STATEMENTS);
    if (guarded) {
      backend.savepoint(SAVEPOINT);
    }
    Attempt attempt;
    try {
      List<WriteResult> written = preparedWrite.write();
      List<Fault> faults = verified ? unenforced.faults(rows) : List.of();
      attempt = new Attempt(faults.isEmpty() ? written : null, null, faults);
    } catch (DatabaseError error) {
      boolean unaligned = error.origin() == DatabaseError.Origin.ALIGNMENT;
      if (unaligned
          ? !guarded || rows.size() == 1
          : !mayBeOfRows(rows, error) && !excusable.test(error)) {
        throw guarded ? undoneIfPossible(error) : unaligned ? error.losingTransaction() : error;
      }
      probes.requireAlive(error);
      attempt = new Attempt(null, error, List.of());
    }
    untouched &= attempt.written() == null;
    if (guarded) {
      if (attempt.written() == null) {
        undo(attempt.error());
      }
      release();
    }
    return attempt;
  }

  private boolean mayBeOfRows(TableRows rows, DatabaseError error) {
    return probes.rowError(error) != null
        || ValueProbe.suspects(probes, rows, error)
        || keyTwice(rows, error);
  }

  /** Whether the rows may be upserts that fail together, and work one after the other. */
  boolean keyTwice(TableRows rows, DatabaseError error) {
    return rows.size() > 1
        && dialect.keyTwiceInUpsert(error)
        && rows.anySentAs(row -> row.insert().upsert());
  }

  private void undo(@Nullable DatabaseError refusal) throws DatabaseError {
    try {
      backend.rollBackTo(SAVEPOINT);
    } catch (DatabaseError failure) {
      throw dialect.whyLost(refusal, failure).losingTransaction();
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
}
