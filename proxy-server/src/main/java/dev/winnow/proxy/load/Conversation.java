package dev.winnow.proxy.load;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Call;
import dev.winnow.internal.engine.Load;
import dev.winnow.internal.engine.Tolerance;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.options.TolerantTables;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.proxy.server.Client;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One client's load, from its login on. A protocol tells it of each statement that is more than a
 * plain read, from one thread at a time. What a method throws is for the client; what a {@link
 * Forwarding} returns has reached the client already.
 */
public final class Conversation implements AutoCloseable {
  final Wire wire;
  final Dialect dialect;
  private final Client client;
  private final Tolerance tolerance;
  private final Passage passage = new Passage(this);
  private ClientOptions clientOptions;
  private Options options;
  private Load load;
  private boolean setUp;
  private RejectNotes notes = new RejectNotes();
  private boolean inOwnTransaction;
  private boolean keepsOwnOpen;
  private boolean changedInTransaction;
  // Under auto-commit a stop holds until ROLLBACK.
  private @Nullable DatabaseError stop;

  /** Sends nothing to the server. */
  public Conversation(Wire wire, Dialect dialect, Client client) throws DatabaseError {
    this.wire = wire;
    this.dialect = dialect;
    this.client = client;
    this.clientOptions = new ClientOptions(client.options());
    this.options = clientOptions.options();
    this.tolerance = new Tolerance(options.tables(), dialect, wire);
    this.load = new Load(wire, client.sideSessions(dialect), dialect, options, client.room());
    load.listeners().add(reject -> notes.add(reject));
    client.begins(load);
  }

  public Load load() {
    return load;
  }

  public Options options() {
    return options;
  }

  /** Makes Winnow's own tables, if an option needs any. It comes once, right after the login. */
  public void start() throws DatabaseError {
    if (!setUp) {
      load.upkeep().setUp(!wire.inTransaction(), new HashSet<>());
      setUp = true;
    }
  }

  /** Whether bad rows of this table are left out. */
  public boolean tolerates(List<Identifier> table) throws DatabaseError {
    return !TolerantTables.bookkeeping(table.get(table.size() - 1).text())
        && tolerance.covers(table);
  }

  /** Takes the rows of a statement or batch, or their last part. Under auto-commit it commits. */
  public void insert(Call call) throws DatabaseError {
    take(call, !keepsOwnOpen);
  }

  /** Takes rows after which more follow; {@link #insert} or {@link #breakOff} must end them. */
  public void insertPart(Call call) throws DatabaseError {
    take(call, false);
  }

  /**
   * Follows a part of a statement that fills a table with no link to itself. If the transaction
   * ends with that statement, no child can come, and so the part's keys need not be kept.
   */
  public void endPart() throws DatabaseError {
    if (inOwnTransaction && !keepsOwnOpen) {
      try {
        inOwn(load::completePart, false);
      } finally {
        load.endCall();
      }
    }
  }

  /** Rolls back the proxy's own transaction, if {@link #insertPart} has left one open. */
  public void breakOff() {
    if (inOwnTransaction && !keepsOwnOpen) {
      try {
        wire.rollBack();
      } catch (DatabaseError lost) {
        // The server rolls back when the session ends.
      }
      endOwn();
      ended(false);
    }
  }

  /** Opens the proxy's own transaction, for statements that are to commit or fail as one. */
  public void beginOwn() throws DatabaseError {
    if (!inOwnTransaction) {
      wire.beginOwn();
      inOwnTransaction = true;
    }
  }

  /** The same, unless the client has a transaction. */
  public void beginOwnIfNone() throws DatabaseError {
    if (!wire.inTransaction()) {
      beginOwn();
    }
  }

  /** While this is on, neither {@link #insert} nor {@link #breakOff} ends that transaction. */
  public void keepOwnOpen(boolean keep) {
    keepsOwnOpen = keep;
  }

  /** Commits the proxy's own transaction, if one is open. */
  public void commitOwn() throws DatabaseError {
    if (inOwnTransaction) {
      try {
        inOwn(load::commitParts, true);
      } finally {
        load.endCall();
      }
    }
  }

  /** The client has made the proxy's own transaction its own, by a BEGIN. */
  public void handOverOwn() {
    inOwnTransaction = false;
    wire.endOwn();
  }

  /** The open transaction holds a write that the engine does not see. */
  public void otherWrite() {
    load.other().write();
    if (inOwnTransaction) {
      load.other().inseparableWrite();
    }
  }

  /** The session has been reset for another user of a pool. */
  public void startAfresh() throws DatabaseError {
    stop = null;
    load.newBorrower();
  }

  /** Fails unless a client may set this option. */
  public void checkChoosable(String name) throws DatabaseError {
    clientOptions.with(name, null);
  }

  /** Whether setting one of these options, by their usual spellings, replaces the other. */
  public static boolean sameOption(String one, String other) {
    return ClientOptions.replacedBy(one).contains(other);
  }

  /** The count to report for the rows of one statement, from one index up to another. */
  public long count(Call call, int from, int to) {
    long count = 0;
    boolean any = false;
    for (int i = from; i < to; i++) {
      WriteResult result = call.result(i);
      if (result != null && call.stored(i)) {
        any = true;
        count += result.count();
      }
    }
    return any || to - from != 1 ? count : Math.max(0, options.skippedRowCount().orElse(0));
  }

  /** Lets an insert into a strict table through, unless it points to a row that was left out. */
  public void passStrict(List<? extends Row> rows, Forwarding statement)
      throws DatabaseError, IOException {
    load.checkStrict(rows);
    passage.write(0, statement);
  }

  /**
   * Lets any statement through that is no intercepted insert, and tells the engine what it does.
   *
   * @return false if Winnow carried it out itself, as it does a savepoint's, and the client is
   *     still to be answered
   */
  public boolean pass(String sql, Recognised meaning, Forwarding statement)
      throws DatabaseError, IOException {
    try {
      return passage.pass(sql, meaning, statement);
    } finally {
      load.endCall();
    }
  }

  /** Gets ready for a statement that is about to be bound, as a rollback would drop its portal. */
  public void anticipate(String sql, Recognised meaning) throws DatabaseError {
    try {
      passage.anticipate(sql, meaning);
    } finally {
      load.endCall();
    }
  }

  /** Notes the failure of something that went to the server without {@link #pass}. */
  public void failed(DatabaseError error) {
    load.failed(error);
    load.endCall();
  }

  /** The server has ended the transaction. */
  public void ended(boolean committed) {
    if (committed) {
      load.committed();
    } else {
      load.rolledBack();
    }
    load.endCall();
    changesMayBeUndone(true);
  }

  /** Tables, or what their names mean, may have changed. */
  public void schemaChanged() {
    changedInTransaction = true;
    forgetSchema();
  }

  /**
   * Changes options for this connection, all or none. That starts a new count.
   *
   * @param values by name; null brings back the operator's value
   */
  public void choose(Map<String, @Nullable String> values) throws DatabaseError {
    ClientOptions chosen = clientOptions;
    for (Map.Entry<String, @Nullable String> value : values.entrySet()) {
      chosen = chosen.with(value.getKey(), value.getValue());
    }
    if (chosen.sameAs(clientOptions)) {
      return;
    }
    if (load.active() || load.savepoints().any()) {
      throw DatabaseError.own(
          SqlStates.REFUSED,
          "Winnow's options cannot change while the transaction holds rows or a savepoint. Commit or roll back first.");
    }
    Options next = chosen.options();
    Load successor = load.under(next);
    successor.upkeep().setUp(!wire.inTransaction(), new HashSet<>());
    load.upkeep().close();
    successor.listeners().addAll(load.listeners());
    load = successor;
    client.begins(load);
    options = next;
    clientOptions = chosen;
    setUp = true;
  }

  /** The value in force of an option that clients may set; null if there is none. */
  public @Nullable String choice(String name) {
    return clientOptions.value(name);
  }

  /** The rejects since this was last called. */
  public RejectNotes takeNotes() {
    RejectNotes taken = notes;
    if (taken.count() > 0) {
      notes = new RejectNotes();
    }
    return taken;
  }

  /** Closes the accounts of a session that is about to end or be reset. It sends nothing to it. */
  @Override
  public void close() {
    load.rolledBack();
    load.endCall();
    try {
      load.upkeep().closeAfterLoss();
    } catch (DatabaseError alsoLost) {
      // The server lets go of the checkpoint itself.
    }
  }

  void liftStop() {
    stop = null;
  }

  /** A rollback undoes some changes of the schema, and a commit ends a local setting. */
  void changesMayBeUndone(boolean transactionEnded) {
    if (changedInTransaction) {
      forgetSchema();
      changedInTransaction = !transactionEnded;
    }
  }

  private void forgetSchema() {
    load.other().schemaChanged();
    tolerance.forget();
    wire.sessionChanged();
  }

  private void take(Call call, boolean last) throws DatabaseError {
    try {
      clientOptions.checkWhole();
      start();
      if (stop != null) {
        throw load.refuse(call, stop);
      }
      if (inOwnTransaction || !wire.inTransaction()) {
        takeInOwnTransaction(call, last);
      } else {
        load.insert(call);
      }
    } finally {
      load.endCall();
    }
  }

  private void takeInOwnTransaction(Call call, boolean last) throws DatabaseError {
    beginOwn();
    inOwn(last ? () -> load.insertAndCommit(call) : () -> load.insertPart(call), last);
  }

  private interface Work {
    void run() throws DatabaseError;
  }

  private void inOwn(Work work, boolean last) throws DatabaseError {
    boolean goesOn = false;
    try {
      work.run();
      goesOn = !last;
    } catch (DatabaseError failure) {
      if (failure.state().equals(SqlStates.STOPPED)) {
        stop = failure;
      }
      throw failure;
    } finally {
      if (!goesOn) {
        endOwn();
      }
    }
  }

  private void endOwn() {
    handOverOwn();
    changesMayBeUndone(true);
  }
}
