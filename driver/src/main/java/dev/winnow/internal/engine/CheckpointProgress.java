package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.ledger.CheckpointPass;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.ledger.EntryPosition;
import dev.winnow.internal.ledger.Fingerprint;
import dev.winnow.internal.ledger.Receipts;
import dev.winnow.internal.ledger.TransactionProgress;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Passes over the rows that a checkpoint has, and commits new progress with the rows. */
final class CheckpointProgress {
  private final Session session;
  private final Checkpoint checkpoint;
  private final Set<String> finished;
  private final Set<String> namedTables = new HashSet<>();
  private final Set<String> newTables = new HashSet<>();
  private @Nullable CheckpointPass pass;
  private RetriedRejects retriedRejects;
  private RestartDetector restartDetector = new RestartDetector();
  private @Nullable String commit;
  private boolean saved;
  private boolean savedInVain;

  /**
   * Starts before any pass.
   *
   * @param finished the ids of the checkpoints on which earlier borrowers have ended well
   */
  CheckpointProgress(Session session, Checkpoint checkpoint, Set<String> finished) {
    this.finished = finished;
    this.retriedRejects = new RetriedRejects(session);
    this.session = session;
    this.checkpoint = checkpoint;
  }

  Checkpoint checkpoint() {
    return checkpoint;
  }

  /** The id of the open transaction. */
  String commit() {
    commit = commit == null ? UUID.randomUUID().toString() : commit;
    return commit;
  }

  /** Takes the rows of a call. All are compared with the checkpoint before any is written. */
  void take(Transaction transaction, List<TableRow> rows, boolean first)
      throws DatabaseError, StopDue {
    requireUnsaved();
    CheckpointPass way = pass == null ? begin() : pass;
    long[] fingerprints = fingerprints(rows);
    TransactionProgress progress = transaction.progress;
    restartDetector.arriving(fingerprints);
    retriedRejects.arriving(rows);
    progress.expect(rows.get(0).position(), rows.get(0).position() + rows.size());
    session.sharedLimit.beforeRows(transaction, rows.size(), first);
    @Nullable Entry[] entries = new Entry[rows.size()];
    try {
      List<TableRow> fresh =
          way.caughtUp() ? rows : passOver(transaction, rows, fingerprints, entries);
      new RowPipeline(session, transaction).take(fresh, true);
      if (fresh.size() < rows.size()) {
        PassedRows.restoreLastKey(session, rows, entries);
      }
    } finally {
      for (int i = 0; i < fingerprints.length; i++) {
        Entry entry = entries[i];
        progress.identify(
            rows.get(i).position(),
            fingerprints[i],
            entry != null ? entry.answer() : StoredAnswers.of(session, transaction.call, i));
      }
    }
  }

  /** Whether all that was committed before has come again, also if no row has come yet. */
  boolean caughtUp() throws DatabaseError {
    return (pass == null ? begin() : pass).caughtUp();
  }

  void recorded(TableRow row, String id, boolean counted) {
    retriedRejects.recorded(row, id, counted);
  }

  /** Whether a commit now would be refused, as its rows may be changed ones. */
  boolean unconfirmed(Transaction transaction) throws DatabaseError {
    return pass != null && (pass.unconfirmed(transaction.progress) || restartDetector.startsOver());
  }

  /** Writes the progress into the transaction, which must commit next. */
  void save(Transaction transaction) throws DatabaseError {
    TransactionProgress progress = transaction.progress;
    long rows = progress.newlyDone();
    if (savedInVain) {
      requireUnsaved();
    }
    if (pass == null || saved || rows == 0) {
      return;
    }
    if (restartDetector.startsOver()) {
      throw checkpoint.refusal(
          "has had the first rows of its input again after a failure, on the same connection, where they would load twice. To restart, open a new connection: a pool hands out the old one.");
    }
    if (session.stores.table != null && !pass.unconfirmed(progress)) {
      session.stores.table.deleteSuperseded();
    }
    pass.save(progress);
    saved = true;
    boolean sharesRows = session.sharedLimit.sharesRows();
    if (progress.anyRecorded() || !newTables.isEmpty() || sharesRows) {
      try {
        checkpoint.add(
            session.backend,
            new Receipts.Receipt(
                commit(),
                newTables,
                progress.leftOver(),
                session.sharedLimit.runId(),
                progress.errors(),
                sharesRows ? rows : 0));
      } catch (DatabaseError failure) {
        throw failure.losingTransaction();
      }
    }
  }

  /** What {@link #save} wrote has been rolled back, and the transaction goes on. */
  void unsaved() {
    saved = false;
    if (pass != null) {
      pass.unsaved();
    }
  }

  EntryPosition place() {
    return pass == null ? EntryPosition.START : pass.place();
  }

  /** The application rolls back to its savepoint. */
  void backTo(SavepointMark mark) {
    retriedRejects.undone(position -> position >= mark.position);
    savedInVain |= saved;
    if (pass != null) {
      pass.backTo(mark.place);
    }
  }

  /** Fails if the statement would remove rows that are then passed over, and so be lost. */
  void checkRemoval(String sql) throws DatabaseError {
    List<String> words = RemovalTargets.named(sql);
    if (words.isEmpty() || (pass != null && pass.caughtUp())) {
      return;
    }
    for (Receipts.Receipt receipt : checkpoint.receipts(session.backend).all()) {
      for (String table : receipt.tables()) {
        if (words.stream().anyMatch(table::equalsIgnoreCase)) {
          throw DatabaseError.own(
              SqlStates.CHECKPOINT,
              "Checkpoint %s has loaded rows into %s, and will pass over them, so this statement, which may remove them, was not run. Skip it on a restart, or start anew with 'winnow runs reset'."
                  .formatted(checkpoint.name(), table));
        }
      }
    }
  }

  void transactionEnded(Transaction transaction, boolean committed) {
    if (pass != null && transaction.progress.begun()) {
      pass.transactionEnded(transaction.progress, committed);
      TransactionProgress progress = transaction.progress;
      retriedRejects.undone(position -> !committed || !progress.isDone(position));
      retriedRejects.transactionEnded();
      restartDetector.transactionEnded(
          committed && progress.lastDone() > 0, !committed || transaction.stopped);
    }
    if (committed && saved) {
      namedTables.addAll(newTables);
    }
    newTables.clear();
    commit = null;
    saved = false;
    savedInVain = false;
  }

  /** Ends the pass, outside any work of the load's. The next rows are the input's first again. */
  void end() throws DatabaseError {
    if (pass != null && !pass.caughtUp()) {
      RejectRecorder.LOG.log(
          System.Logger.Level.WARNING,
          "Checkpoint " + checkpoint.name() + " has rows that this connection did not send again.");
    }
    if (pass != null && !restartDetector.afterFailure()) {
      finished.add(checkpoint.id());
    }
    pass = null;
    retriedRejects = new RetriedRejects(session);
    restartDetector = new RestartDetector();
    checkpoint.release();
  }

  private CheckpointPass begin() throws DatabaseError {
    if (finished.contains(checkpoint.id())) {
      throw checkpoint.refusal(
          "was used by an earlier borrowing from this data source, which ended well, so Winnow cannot tell whether these rows follow that one's or repeat them. Send the whole input through one connection. To run it again, make a new data source.");
    }
    pass = checkpoint.begin(session.backend, session.stores.sessions);
    session.sharedLimit.restart();
    if (session.stores.table != null) {
      session.stores.table.supersede(checkpoint.id(), checkpoint::receipts);
    }
    return pass;
  }

  private long[] fingerprints(List<TableRow> rows) throws DatabaseError {
    long[] fingerprints = new long[rows.size()];
    Layout layout = null;
    long seed = 0;
    for (int i = 0; i < fingerprints.length; i++) {
      TableRow row = rows.get(i);
      if (!row.layout().equals(layout)) {
        layout = row.layout();
        String table = layout.table().id().name();
        seed = Fingerprint.seed(table, layout.columns());
        if (!namedTables.contains(table)) {
          newTables.add(table);
        }
      }
      fingerprints[i] = Fingerprint.of(seed, row.sent());
    }
    return fingerprints;
  }

  /** Fills in the entries of the rows that are done, and gives the others. */
  private List<TableRow> passOver(
      Transaction transaction, List<TableRow> rows, long[] fingerprints, @Nullable Entry[] entries)
      throws DatabaseError {
    CheckpointPass way = Objects.requireNonNull(pass);
    List<TableRow> fresh = new ArrayList<>();
    PassedRows passed = new PassedRows(session, transaction);
    try {
      for (int i = 0; i < entries.length; i++) {
        entries[i] = way.match(fingerprints[i], rows.get(i).position());
      }
      for (int i = 0; i < entries.length; i++) {
        Entry entry = entries[i];
        if (entry == null) {
          fresh.add(rows.get(i));
        } else {
          passed.pass(rows.get(i), entry, i == entries.length - 1);
        }
      }
    } catch (DatabaseError failure) {
      // The pass has moved on, and only a rollback takes it back.
      throw failure.losingTransaction();
    }
    return fresh;
  }

  private void requireUnsaved() throws DatabaseError {
    if (saved) {
      throw checkpoint.refusal(
          "has its progress in this transaction, whose commit failed, so Winnow rolled it back. Send its rows again.");
    }
  }
}
