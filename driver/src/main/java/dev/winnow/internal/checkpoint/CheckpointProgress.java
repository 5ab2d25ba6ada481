package dev.winnow.internal.checkpoint;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.engine.RowPipeline;
import dev.winnow.internal.engine.StopDue;
import dev.winnow.internal.engine.Transaction;
import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.ledger.CheckpointPass;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.ledger.EntryPosition;
import dev.winnow.internal.ledger.Fingerprint;
import dev.winnow.internal.ledger.Receipts;
import dev.winnow.internal.ledger.TransactionProgress;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.outcome.OutcomeObserver;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.TableSink;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes over the rows that a checkpoint has, and commits new progress with the rows. It observes
 * each row's outcome to know which are done: those that a restart must not send again.
 */
public final class CheckpointProgress implements OutcomeObserver {
  private static final int MAX_REMEMBERED = 10_000;
  // The ids of the checkpoints on which a borrowing has lately ended well. The next borrowing may
  // get another of the pool's connections.
  private static final Set<String> SUCCEEDED = new LinkedHashSet<>();

  private final LoadContext context;
  private final Checkpoint checkpoint;
  private final boolean ownsConnection;
  private final Set<String> namedTables = new HashSet<>();
  private final Set<String> newTables = new HashSet<>();
  private @Nullable CheckpointPass pass;
  private @Nullable RepeatChecks repeatChecks;
  private UnseenCommits unseenCommits;
  private RetriedRejects retriedRejects;
  private RestartDetector restartDetector;
  private TransactionProgress progress = new TransactionProgress();
  private @Nullable PassedRows passedRows;
  private @Nullable String commit;
  private boolean cut;
  private boolean saved;
  private boolean savedInVain;

  /**
   * Starts before any pass.
   *
   * @param ownsConnection whether the program is known to use no pool
   */
  public CheckpointProgress(LoadContext context, Checkpoint checkpoint, boolean ownsConnection) {
    this.ownsConnection = ownsConnection;
    this.restartDetector = new RestartDetector(ownsConnection);
    this.retriedRejects = new RetriedRejects(context);
    this.unseenCommits = new UnseenCommits(checkpoint, context.backend());
    this.context = context;
    this.checkpoint = checkpoint;
  }

  /** Says that a reject belongs to this checkpoint's open transaction. */
  public RejectRecord.Origin stamp(RejectRecord.Origin origin) {
    return new RejectRecord.Origin(
        origin.id(), checkpoint.id(), origin.zone(), checkpoint.name(), commitId());
  }

  /** Takes the rows of a call. All are compared with the checkpoint before any is written. */
  public void take(
      Transaction transaction, RowPipeline pipeline, List<TableRow> rows, boolean first)
      throws DatabaseError, StopDue {
    requireUnsaved();
    CheckpointPass current = pass == null ? begin() : pass;
    unseenCommits.requireNone();
    long[] fingerprints = fingerprints(rows);

    restartDetector.arriving(fingerprints);
    retriedRejects.arriving(rows);
    progress.expect(rows.get(0).position(), rows.get(0).position() + rows.size());
    context.sharedLimit().beforeRows(transaction.hierarchies(), rows.size(), first);
    @Nullable Entry[] entries = new Entry[rows.size()];
    try {
      List<TableRow> fresh =
          current.caughtUp() ? rows : passOver(transaction, rows, fingerprints, entries);
      pipeline.take(fresh, true);
      if (fresh.size() < rows.size()) {
        PassedRows.restoreLastKey(context, rows, entries);
      }
    } finally {
      InsertResult call = context.outcomes().call().build(rows, null);
      for (int i = 0; i < fingerprints.length; i++) {
        Entry entry = entries[i];
        progress.identify(
            rows.get(i).position(),
            fingerprints[i],
            entry != null ? entry.answer() : StoredAnswers.of(context, call, i));
      }
    }
  }

  /** Whether all that was committed before has come again, also if no row has come yet. */
  public boolean caughtUp() throws DatabaseError {
    return (pass == null ? begin() : pass).caughtUp();
  }

  @Override
  public void written(TableRows rows, WriteResult[] results) {
    for (int i = 0; i < rows.size(); i++) {
      progress.written(rows.get(i).position());
    }
    restartDetector.written();
  }

  @Override
  public void updated(TableRow row, long hierarchy) {
    progress.leftOut(row.position(), hierarchy, Entry.Fate.MERGED);
  }

  @Override
  public void rejected(Rejection rejection, RejectRecord.Origin origin) {
    long position = rejection.row().position();
    if (rejection.fate() != Entry.Fate.WRITTEN) {
      progress.leftOut(position, rejection.hierarchy(), rejection.fate());
    }
    progress.recorded(position, rejection.counted());
    retriedRejects.recorded(rejection.row(), origin.id(), rejection.counted());
  }

  @Override
  public void identical(Rejection unrecorded) {
    progress.leftOut(unrecorded.row().position(), unrecorded.hierarchy(), unrecorded.fate());
  }

  @Override
  public void passedOver(
      TableRow row, Entry.Fate fate, @Nullable WriteResult result, boolean stored) {
    progress.passedOver(row.position(), fate);
    restartDetector.passedOver();
  }

  @Override
  public void dropped(TableRow row, long hierarchy, boolean forGood) {
    if (forGood) {
      progress.leftOut(row.position(), hierarchy, Entry.Fate.WRITTEN);
    } else {
      progress.undone(row.position());
    }
  }

  @Override
  public void rolledBackTo(long from, long rows) {
    progress.undoneFrom(from);
    retriedRejects.undone(position -> position >= from);
    savedInVain |= saved;
    unseenCommits.rolledBackTo();
  }

  @Override
  public void settled() {
    progress.settled();
  }

  @Override
  public void cutAt(long hierarchy) {
    progress.cutAt(hierarchy);
    cut = true;
  }

  /** Whether a commit now would be refused, as its rows may be changed ones. */
  public boolean unconfirmed() throws DatabaseError {
    return pass != null && (pass.unconfirmed(progress) || restartDetector.startsOver());
  }

  /** Writes the progress into the transaction, which must commit next. */
  public void save() throws DatabaseError {

    context.outcomes().rejects().leaveTentative(progress.leftOver());
    long rows = progress.newlyDone();
    if (savedInVain) {
      requireUnsaved();
    }
    try {
      unseenCommits.progressSaved();
    } catch (DatabaseError failure) {
      throw failure.losingTransaction();
    }
    if (pass == null || saved || rows == 0) {
      return;
    }
    if (restartDetector.startsOver()) {
      throw checkpoint.refusal(
          "has had the first rows of its input again on the same connection, where they would load twice. To restart, open a new connection: a pool hands out the old one. If the rows are meant to come twice, give the second lot a checkpoint of its own.");
    }
    TableSink table = context.stores().table();
    if (table != null && !pass.unconfirmed(progress)) {
      table.deleteSuperseded();
    }
    pass.save(progress);
    saved = true;
    boolean sharesRows = context.sharedLimit().sharesRows();
    if (progress.anyRecorded() || !newTables.isEmpty() || sharesRows) {
      try {
        checkpoint.add(
            context.backend(),
            new Receipts.Receipt(
                commitId(),
                newTables,
                progress.leftOver(),
                context.sharedLimit().runId(),
                progress.errors(),
                sharesRows ? rows : 0));
      } catch (DatabaseError failure) {
        throw failure.losingTransaction();
      }
    }
  }

  /** What {@link #save} wrote has been rolled back, and the transaction goes on. */
  public void unsaved() {
    saved = false;
    if (pass != null) {
      pass.unsaved();
    }
  }

  public EntryPosition position() {
    return pass == null ? EntryPosition.START : pass.place();
  }

  /** The application has rolled back to a savepoint that it set at this position. */
  public void backTo(EntryPosition position) {
    if (pass != null) {
      pass.backTo(position);
    }
  }

  /** Comes before a statement that writes, and so may call a procedure that commits. */
  public void beforeWrite(String sql) throws DatabaseError {
    // PostgreSQL lets no procedure end its caller's transaction.
    if (progress.begun() && !context.dialect().has(Trait.ERROR_ABORTS_TRANSACTION)) {
      unseenCommits.beforeStatement(sql);
    }
  }

  /** Fails if the statement would remove rows that are then passed over, and so be lost. */
  public void checkRemoval(Supplier<List<String>> targets) throws DatabaseError {
    List<String> words = pass != null && pass.caughtUp() ? List.of() : targets.get();
    if (words.isEmpty()) {
      return;
    }
    for (Receipts.Receipt receipt : checkpoint.receipts(context.backend()).all()) {
      for (String table : receipt.tables()) {
        if (words.contains(table.toUpperCase(Locale.ROOT))) {
          throw DatabaseError.own(
              SqlStates.CHECKPOINT,
              "Checkpoint %s has loaded rows into %s, and will pass over them, so this statement, which may remove them, was not run. Skip it on a restart, or start anew with 'winnow runs reset'."
                  .formatted(checkpoint.name(), table));
        }
      }
    }
  }

  @Override
  public void transactionEnded(boolean committed, long rows) {
    if (pass != null && progress.begun()) {
      pass.transactionEnded(progress, committed);

      retriedRejects.undone(position -> !committed || !progress.isDone(position));
      retriedRejects.transactionEnded();
      restartDetector.transactionEnded(committed && progress.lastDone() > 0, !committed || cut);
    }
    unseenCommits.transactionEnded(committed);
    if (committed && saved) {
      namedTables.addAll(newTables);
    }
    passedRows = null;
    progress.close();
    progress = new TransactionProgress();
    cut = false;
    newTables.clear();
    commit = null;
    saved = false;
    savedInVain = false;
  }

  /** Ends the pass, outside any work of the load's. The next rows are the input's first again. */
  public void end() throws DatabaseError {
    if (pass != null && !pass.caughtUp()) {
      System.getLogger("dev.winnow")
          .log(
              System.Logger.Level.WARNING,
              "Checkpoint %s has rows that this connection did not send again."
                  .formatted(checkpoint.name()));
    }

    pass = null;
    unseenCommits = new UnseenCommits(checkpoint, context.backend());
    retriedRejects = new RetriedRejects(context);
    restartDetector = new RestartDetector(ownsConnection);
    checkpoint.release();
  }

  /** The same, as the connection goes back to a pool. The next borrowing is the next try. */
  public void returned() throws DatabaseError {
    if (pass != null && !restartDetector.afterFailure()) {
      synchronized (SUCCEEDED) {
        SUCCEEDED.add(checkpoint.id());
        if (SUCCEEDED.size() > MAX_REMEMBERED) {
          SUCCEEDED.remove(SUCCEEDED.iterator().next());
        }
      }
    }
    end();
  }

  private String commitId() {
    commit = commit == null ? UUID.randomUUID().toString() : commit;
    return commit;
  }

  private CheckpointPass begin() throws DatabaseError {
    synchronized (SUCCEEDED) {
      repeatChecks = new RepeatChecks(context, checkpoint, SUCCEEDED.contains(checkpoint.id()));
    }
    pass = new CheckpointPass(checkpoint, context.backend(), context.stores().sessions());
    context.sharedLimit().restart();
    TableSink table = context.stores().table();
    if (table != null) {
      table.supersede(checkpoint.id(), checkpoint::receipts);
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
        String table = layout.table().target().name();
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
    CheckpointPass current = Objects.requireNonNull(pass);
    List<TableRow> fresh = new ArrayList<>();
    PassedRows passed = passedRows == null ? new PassedRows(context, transaction) : passedRows;
    passedRows = passed;
    passed.beginCall();
    try {
      for (int i = 0; i < entries.length; i++) {
        Entry entry = current.match(fingerprints[i], rows.get(i).position());
        if (entry != null) {
          Objects.requireNonNull(repeatChecks).check(rows.get(i), entry, current);
        }
        entries[i] = entry;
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
