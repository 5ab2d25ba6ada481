package dev.winnow.internal.session;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.StatementWork;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells a load from ordinary work, call by call. Only a load's bad rows are left out: any other
 * insert may be there to fail, as an idempotency key or a lock is.
 */
final class Tolerance {
  /** The way that a call's rows take. */
  enum Way {
    /** Through the engine, which leaves out the bad ones. */
    LOAD,
    /** Through the engine, which must know of them, but a bad one fails the call. */
    STRICT,
    /** Straight to the database. */
    DIRECT
  }

  private final Load load;
  private final SessionControl control;
  // By their names alone, as StatementWork has them, so that ordinary work needs no catalog.
  private final Set<String> loadedTables = new HashSet<>();

  // MySQL's SET TRANSACTION holds for the next one only, which a look at the catalog would be.
  private boolean nextTransactionSet;

  Tolerance(Load load, SessionControl control) {
    this.load = load;
    this.control = control;
  }

  /** Whether the options let any insert into this table be a load. */
  boolean covers(List<Identifier> table) throws DatabaseError {
    return load.context().schema().tolerant(table, load.context().options().tables());
  }

  /** The same, for the statement that is about to run. */
  boolean coversNow(List<Identifier> table) throws DatabaseError {
    return !off() && reaches(table) && !hidesLinks(table);
  }

  /** Whether these rows go straight to the database only because their table hides its links. */
  boolean keptStrict(RowBatch rows) throws DatabaseError {
    List<Identifier> table = rows.row(0).insert().table();
    return isLoad(rows, Arrival.LAST) && reaches(table) && hidesLinks(table);
  }

  private boolean reaches(List<Identifier> table) throws DatabaseError {
    return covers(table) && !control.inMigration();
  }

  /** Where it is too early to look, the engine refuses such a table. */
  private boolean hidesLinks(List<Identifier> table) throws DatabaseError {
    return (!nextTransactionSet || control.inTransaction())
        && load.context().schema().hidesLinks(table);
  }

  private boolean off() {
    return load.context().options().tolerate() == Options.Tolerate.NONE;
  }

  Way of(RowBatch rows, Arrival how) throws DatabaseError {
    Row first = rows.row(0);
    boolean isLoad = isLoad(rows, how);
    List<Identifier> table = first.insert().table();
    if (!(isLoad || (rows.size() == 1 && engineMustKnow(first)))
        || !reaches(table)
        || hidesLinks(table)) {
      return Way.DIRECT;
    }
    if (isLoad) {
      return Way.LOAD;
    }
    return !first.insert().upsert() && load.context().schema().canUndo(first)
        ? Way.STRICT
        : Way.DIRECT;
  }

  /** For rows that the engine takes. */
  boolean isLoad(RowBatch rows, Arrival how) {
    if (off()) {
      return false;
    }
    return load.context().options().tolerate() == Options.Tolerate.ALL
        || switch (how.form()) {
          case STATEMENT -> rows.size() > 1;
          case BATCH ->
              rows.size() > 1
                  || loadedTables.contains(StatementWork.name(rows.row(0).insert().table()));
          case BULK -> true;
        };
  }

  /** Notes a call that was a load. */
  void loaded(RowBatch rows) {
    nextTransactionSet = false;
    InsertShape last = null;
    for (int i = 0; i < rows.size(); i++) {
      InsertShape insert = rows.row(i).insert();
      if (!insert.equals(last)) {
        loadedTables.add(StatementWork.name(insert.table()));
      }
      last = insert;
    }
  }

  void before(Command command) {
    if (!command.has(SideEffect.CHANGES_SETTING)) {
      nextTransactionSet = false;
    } else if (!nextTransactionSet) {
      Mentions text = Mentions.of(command.sql(), command.syntax());
      nextTransactionSet = text.hasPart("TRANSACTION", "TX_") && !text.hasAny("SESSION", "GLOBAL");
    }
  }

  void borrowingEnded() {
    loadedTables.clear();
  }

  /** Whether the row may meet a skipped one, be passed over, or have to be written again. */
  private boolean engineMustKnow(Row row) throws DatabaseError {
    if (off()) {
      return load.context().outcomes().hasSkipped() && hasSkippedKey(row);
    }
    return load.context().outcomes().hasSkipped()
        || load.context().skippedKeys().mayConcern(StatementWork.name(row.insert().table()))
        || load.checkpoint() != null
        || load.transaction().savepoints().journaling()
        || (load.context().undoes() && control.inTransaction());
  }

  /** Then it may be the mended row, and once it is stored its keys are no longer skipped. */
  private boolean hasSkippedKey(Row sent) throws DatabaseError {
    TableRow row = new TableRow(load.context().schema().layout(sent), sent, 0);
    for (UniqueKey unique : row.table().uniqueKeys()) {
      Object key = row.key(unique.space());
      if (key != null && load.context().skippedKeys().skippedHere(unique.space(), key)) {
        return true;
      }
    }
    return false;
  }
}
