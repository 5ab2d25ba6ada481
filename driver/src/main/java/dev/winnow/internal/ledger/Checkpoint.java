package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.dialect.SessionLock;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A named checkpoint, and this session's hold on it. */
public final class Checkpoint {
  private final LedgerTables tables;
  private final String name;
  private final UUID id;
  private final @Nullable SessionLock lock;
  private SideSessions.@Nullable Lease lease;
  private @Nullable Backend holder;

  Checkpoint(LedgerTables tables, String name, UUID id) {
    this.tables = tables;
    this.name = name;
    this.id = id;
    this.lock = tables.checkpoints().dialect().ownTableSyntax().lock();
  }

  /** Finds or makes it, in a session that is outside any transaction. */
  public static Checkpoint open(Backend session, Dialect dialect, String name)
      throws DatabaseError {
    LedgerTables tables = LedgerTables.of(session, dialect);
    return new Checkpoint(tables, name, tables.checkpoint(session, name));
  }

  public String name() {
    return name;
  }

  /** It differs from that of an earlier checkpoint of this name that was reset. */
  public String id() {
    return id.toString();
  }

  /** Takes the hold, and gives the stored progress. */
  ProgressParts begin(Backend session, SideSessions sessions) throws DatabaseError {
    hold(session, sessions);
    if (!id.equals(LedgerTables.find(session, tables.checkpoints(), name))) {
      throw refusal("was reset after this connection was opened. Open a new connection.");
    }
    return new ProgressParts(session, tables.progress(), id());
  }

  public Receipts receipts(Backend session) throws DatabaseError {
    return Receipts.read(session, tables, id());
  }

  /** Writes a receipt into the transaction that it tells of. */
  public void add(Backend session, Receipts.Receipt receipt) throws DatabaseError {
    Receipts.insert(session, tables.commits(), id(), receipt);
  }

  /** Takes back a receipt that this transaction has added. */
  public void removeReceipt(Backend session, String receipt) throws DatabaseError {
    tables.commits().delete(session, "checkpoint_id = ? AND id = ?", id(), receipt);
  }

  /** Whether a table has any row. */
  public boolean seesRowsIn(Backend session, TableId table) throws DatabaseError {
    return tables.checkpoints().seesRowsIn(session, table);
  }

  /** Lets go of the hold, if this session has it. */
  public void release() throws DatabaseError {
    try (SideSessions.Lease own = lease) {
      if (lock != null && holder != null) {
        lock.release(holder, id);
        holder = null;
      }
    } finally {
      holder = lease == null ? holder : null;
      lease = null;
    }
  }

  /** Notes that the load's session is gone, and with it any hold that it had itself. */
  public void sessionLost() {
    holder = lease == null ? null : holder;
  }

  /** An error that ends the transaction. */
  public DatabaseError refusal(String predicate) {
    return DatabaseError.own(SqlStates.CHECKPOINT, "Checkpoint " + name + " " + predicate)
        .losingTransaction();
  }

  /** Forgets it and its progress, unless another connection holds it. */
  void reset(Backend session, SideSessions sessions) throws DatabaseError {
    hold(session, sessions);
    try {
      // H2's hold is a lock on this very row, which the DELETE takes over.
      if (lock != null && lock.inTransaction()) {
        release();
      }
      tables.checkpoints().delete(session, "id = ?", id());
      tables.progress().delete(session, "checkpoint_id = ?", id());
      if (lock != null) {
        lock.forget(session, id);
      }
    } finally {
      release();
    }
  }

  private void hold(Backend session, SideSessions sessions) throws DatabaseError {
    if (lock == null || holder != null) {
      return;
    }
    try {
      lease = lock.inTransaction() ? sessions.open() : null;
      Backend taker = lease == null ? session : lease.backend();
      holder = lock.take(taker, tables.checkpoints().name(), id) ? taker : null;
    } catch (DatabaseError failure) {
      release();
      throw lock.inTransaction()
          ? SideSession.failure("hold checkpoint " + name, failure)
          : failure;
    }
    if (holder == null) {
      release();
      throw inUse();
    }
  }

  /** Another connection shows itself by the parts that it has written meanwhile. */
  DatabaseError notSaved(DatabaseError failure) {
    RowError refusal = tables.progress().dialect().rowError(failure);
    boolean overtaken = refusal != null && refusal.code() == ErrorCode.DUPLICATE_KEY;
    return (overtaken ? inUse() : failure).losingTransaction();
  }

  private DatabaseError inUse() {
    return refusal(
        "is in use by another connection. Let that one end first, or give each input a name of its own. A pooler that shares sessions, such as PgBouncer in transaction mode, keeps the hold of a load that has ended: have it reconnect, and connect this load without it.");
  }
}
