package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.States;
import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.ledger.Fingerprint;
import dev.winnow.internal.ledger.Pass;
import dev.winnow.internal.ledger.Place;
import dev.winnow.internal.ledger.Receipts;
import dev.winnow.internal.ledger.Trail;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes over the rows that a checkpoint has, and commits new progress with the rows. */
final class Restart {
  private static final Pattern REMOVAL =
      Pattern.compile("(?is)\\b(?:delete|truncate|drop\\s+table)\\b(.*?)(?:\\bwhere\\b|;|$)");

  /** A transaction that was rolled back, and that the next one may repeat. */
  private record Abandoned(long firstFingerprint, String commit, Limits.Tally counted) {}

  private final Session session;
  private final Checkpoint checkpoint;
  private final Set<String> namedTables = new HashSet<>();
  private final Set<String> newTables = new HashSet<>();
  private @Nullable Pass pass;
  private @Nullable Abandoned abandoned;
  private @Nullable String commit;
  private long firstFingerprint;
  private Limits.Tally tallyAtStart = Limits.Tally.ZERO;
  private boolean saved;
  private boolean savedInVain;

  Restart(Session session, Checkpoint checkpoint) {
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
    Pass way = pass == null ? begin() : pass;
    long[] fingerprints = fingerprints(rows);
    Trail trail = transaction.trail;
    if (!trail.begun()) {
      transactionBegins(fingerprints[0]);
    }
    trail.expect(rows.get(0).position(), rows.get(0).position() + rows.size());
    session.sharedLimit.beforeRows(transaction, rows.size(), first);
    @Nullable Entry[] entries = new Entry[rows.size()];
    try {
      List<TableRow> fresh =
          way.caughtUp() ? rows : passOver(transaction, rows, fingerprints, entries);
      new Intake(session, transaction).take(fresh, true);
      if (fresh.size() < rows.size()) {
        PassedRows.restoreLastKey(session, rows, entries);
      }
    } finally {
      for (int i = 0; i < fingerprints.length; i++) {
        TableRow row = rows.get(i);
        trail.identify(row.position(), fingerprints[i], PassedRows.keys(row, rows));
      }
    }
  }

  /** Whether a commit now would be refused, as its rows may be changed ones. */
  boolean unconfirmed(Transaction transaction) throws DatabaseError {
    return pass != null && pass.unconfirmed(transaction.trail);
  }

  /** Writes the progress into the transaction, which must commit next. */
  void save(Transaction transaction) throws DatabaseError {
    Trail trail = transaction.trail;
    long rows = trail.progress();
    if (savedInVain) {
      requireUnsaved();
    }
    if (pass == null || saved || rows == 0) {
      return;
    }
    if (session.stores.table != null && !pass.unconfirmed(trail)) {
      session.stores.table.deleteSuperseded();
    }
    pass.save(trail);
    saved = true;
    boolean sharesRows = session.sharedLimit.sharesRows();
    if (trail.anyRecorded() || !newTables.isEmpty() || sharesRows) {
      try {
        checkpoint.add(
            session.backend,
            new Receipts.Receipt(
                commit(),
                newTables,
                trail.leftOver(),
                session.sharedLimit.runId(),
                trail.errors(),
                sharesRows ? rows : 0));
      } catch (DatabaseError failure) {
        throw failure.losingTransaction();
      }
    }
  }

  Place place() {
    return pass == null ? Place.START : pass.place();
  }

  /** The application rolls back to a savepoint that it set at this place. */
  void backTo(Place place) {
    savedInVain |= saved;
    if (pass != null) {
      pass.backTo(place);
    }
  }

  /** Fails if the statement would remove rows that are then passed over, and so be lost. */
  void checkRemoval(String sql) throws DatabaseError {
    List<String> words =
        REMOVAL
            .matcher(sql)
            .results()
            .flatMap(removal -> Arrays.stream(removal.group(1).split("[\\s,.\"`\\[\\]()]+")))
            .toList();
    if (words.isEmpty() || (pass != null && pass.caughtUp())) {
      return;
    }
    for (Receipts.Receipt receipt : checkpoint.receipts(session.backend).all()) {
      for (String table : receipt.tables()) {
        if (words.stream().anyMatch(table::equalsIgnoreCase)) {
          throw DatabaseError.own(
              States.CHECKPOINT,
              "Checkpoint %s has loaded rows into %s, and will pass over them, so this statement, which may remove them, was not run. Skip it on a restart, or start anew with 'winnow runs reset'."
                  .formatted(checkpoint.name(), table));
        }
      }
    }
  }

  void transactionEnded(Transaction transaction, boolean committed) {
    if (pass != null && transaction.trail.begun()) {
      pass.transactionEnded(transaction.trail, committed);
      abandoned =
          committed
              ? null
              : new Abandoned(
                  firstFingerprint, commit(), session.limits.tally().minus(tallyAtStart));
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
      Recorder.LOG.log(
          System.Logger.Level.WARNING,
          "Checkpoint " + checkpoint.name() + " has rows that this connection did not send again.");
    }
    pass = null;
    abandoned = null;
    checkpoint.release();
  }

  private Pass begin() throws DatabaseError {
    pass = checkpoint.begin(session.backend, session.stores.sessions);
    session.sharedLimit.restart();
    if (session.stores.table != null) {
      session.stores.table.supersede(checkpoint.id(), checkpoint::receipts);
    }
    return pass;
  }

  /** A transaction that starts as the last one did is a retry, whose errors replace that one's. */
  private void transactionBegins(long fingerprint) {
    if (abandoned != null && abandoned.firstFingerprint() == fingerprint) {
      session.sharedLimit.withdraw(abandoned.counted());
      if (session.stores.table != null) {
        session.stores.table.supersede(checkpoint.id(), abandoned.commit());
      }
    }
    abandoned = null;
    firstFingerprint = fingerprint;
    tallyAtStart = session.limits.tally();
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
    Pass way = Objects.requireNonNull(pass);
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
