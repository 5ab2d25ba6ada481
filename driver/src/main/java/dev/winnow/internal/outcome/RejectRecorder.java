package dev.winnow.internal.outcome;

import dev.winnow.RejectKind;
import dev.winnow.WinnowListener;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Upsert;
import dev.winnow.internal.metrics.Counters;
import dev.winnow.internal.reject.JsonValues;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.reject.RowValues;
import dev.winnow.internal.reject.SessionReader;
import dev.winnow.internal.reject.SessionReader.Session;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Fault;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stores rejects, and tells the listeners and the log. It asks the session what a replay must know
 * only when there are rejects to store.
 */
public final class RejectRecorder implements OutcomeObserver {
  private static final System.Logger LOG = System.getLogger("dev.winnow");
  private static final int MAX_UNSTORED = 1_000;

  private final List<WinnowListener> listeners;
  private final ReportCounts counts;
  // Each waits for its session to be read.
  private final List<Function<Session, RejectRecord>> drafts = new ArrayList<>();
  private final List<RejectRecord> unstored = new ArrayList<>();
  private final Queue<Consumer<WinnowListener>> news = new ArrayDeque<>();
  private final Map<RejectKind, Long> inTransaction = new EnumMap<>(RejectKind.class);
  // The sinks that the transaction has used. The current one is among them.
  private final List<StoredRejects> stores = new ArrayList<>();
  // The positions of rows that the transaction took back: from each key up to its value.
  private final NavigableMap<Long, Long> undone = new TreeMap<>();
  private StoredRejects current;
  private @Nullable SessionReader sessionReader;
  private Session lastSession = Session.UNKNOWN;
  private @Nullable DatabaseError sessionFailure;
  private Instant draftedAt = Instant.EPOCH;
  private boolean anyMoment;
  private boolean stream;
  private long lastPosition;

  RejectRecorder(RejectSink sink, List<WinnowListener> listeners, ReportCounts counts) {
    this.current = new StoredRejects(sink);
    stores.add(current);
    this.listeners = listeners;
    this.counts = counts;
  }

  public void readSessionWith(SessionReader reader) {
    sessionReader = reader;
  }

  /** Says whether the load goes on after a stop, so that nobody will run all of it again. */
  public void ofStream(boolean endless) {
    stream = endless;
  }

  /** Sends rejects to this sink alone, from now on. */
  public void divert(RejectSink other) {
    current =
        stores.stream()
            .filter(store -> store.sink().equals(other))
            .findFirst()
            .orElseGet(() -> new StoredRejects(other));
    if (!stores.contains(current)) {
      stores.add(current);
    }
  }

  /** The commit that comes next does not settle these rows, as a restart will send them again. */
  public void leaveTentative(Set<Long> positions) {
    positions.stream()
        .filter(position -> !isUndone(position))
        .forEach(position -> undone.put(position, position));
  }

  @Override
  public void received(long firstPosition, int rows) {
    // Positions start anew with each borrowing.
    if (firstPosition == 1) {
      current.loadEnded();
    }
  }

  @Override
  public void rolledBackTo(long position, long rows) {
    if (position <= lastPosition) {
      undone.tailMap(position).clear();
      undone.put(position, lastPosition);
    }
  }

  @Override
  public void cutAt(long hierarchy) {
    if (!stream) {
      current.cut();
    }
  }

  public String place() {
    return current.sink().place();
  }

  /** Notes a reject. It is certain to be stored only after {@link #store}. */
  @Override
  public void rejected(Rejection rejection, RejectRecord.Origin origin) {
    inTransaction.merge(rejection.kind(), 1L, Long::sum);
    lastPosition = Math.max(lastPosition, rejection.row().position());
    drafts.add(draft(rejection, origin));
    if (drafts.size() % MAX_UNSTORED == 0 && sessionFailure == null) {
      // Failing here would leave rows written but unaccounted for.
      try {
        readSession();
      } catch (DatabaseError failure) {
        sessionFailure = failure;
        return;
      }
      try {
        append();
      } catch (DatabaseError raisedAgainByTheNextStore) {
        // The records wait for it.
      }
    }
  }

  /** The load's session must be fit for a query. */
  public void store() throws DatabaseError {
    DatabaseError failure = sessionFailure;
    sessionFailure = null;
    if (failure != null) {
      throw failure;
    }
    if (!drafts.isEmpty()) {
      readSession();
    }
    append();
  }

  private void readSession() throws DatabaseError {
    lastSession = sessionReader == null ? lastSession : sessionReader.read(anyMoment);
  }

  private void append() throws DatabaseError {
    drafts.forEach(draft -> unstored.add(draft.apply(lastSession)));
    drafts.clear();
    while (!unstored.isEmpty()) {
      List<RejectRecord> stored = unstored.subList(0, current.sink().append(unstored));
      stored.forEach(current::add);
      stored.forEach(reject -> Counters.ALL.recorded(reject.kind(), reject.table()));
      if (!listeners.isEmpty()) {
        stored.forEach(reject -> news.add(listener -> listener.onReject(reject)));
      }
      stored.clear();
    }
  }

  /** Must come before any commit. */
  public void storeDurably() throws DatabaseError {
    store();
    sync();
  }

  private void sync() throws DatabaseError {
    for (StoredRejects store : stores) {
      store.sink().sync();
    }
  }

  @Override
  public void transactionEnded(boolean committed, long rows) {
    if (committed && rows > 0) {
      Counters.ALL.committed(rows);
      news.add(listener -> listener.onCommit(rows));
    }
    if (!inTransaction.isEmpty()) {
      storeLast(committed ? "committed" : "rolled back");
    }
    for (StoredRejects store : stores) {
      store.transactionEnded(committed, undone.isEmpty() ? null : this::isUndone);
    }
    stores.retainAll(List.of(current));
    if (stream) {
      current.loadEnded();
    }
    undone.clear();
    lastPosition = 0;
    sessionFailure = null;
  }

  private boolean isUndone(long position) {
    Map.Entry<Long, Long> range = undone.floorEntry(position);
    return range != null && position <= range.getValue();
  }

  /** Stores what a failure has left. The session may be lost, and a query would begin new work. */
  private void storeLast(String how) {
    try {
      append();
      sync();
      LOG.log(
          System.Logger.Level.WARNING,
          "A transaction that was %s had rejects %s; see %s"
              .formatted(how, inTransaction, place()));
    } catch (DatabaseError failure) {
      unstored.forEach(counts::unrecorded);
      counts.callEnded();
      LOG.log(
          System.Logger.Level.ERROR,
          "A transaction that was %s had %s rejects that could not be stored in %s"
              .formatted(how, unstored.isEmpty() ? "some" : unstored.size(), place()));
      unstored.clear();
    }
    inTransaction.clear();
  }

  void stopped() {
    current.stopped();
    Counters.ALL.stopped();
    news.add(listener -> listener.onStop(counts.snapshot()));
  }

  /** Tells the listeners, once the engine is at rest, so that they may use the connection. */
  void notifyListeners() {
    for (Consumer<WinnowListener> item = news.poll(); item != null; item = news.poll()) {
      for (WinnowListener listener : listeners) {
        try {
          item.accept(listener);
        } catch (RuntimeException failure) {
          // Only the class: the message may quote the row.
          LOG.log(
              System.Logger.Level.WARNING,
              "Listener "
                  + listener.getClass().getName()
                  + " threw "
                  + failure.getClass().getName());
        }
      }
    }
  }

  private Function<Session, RejectRecord> draft(Rejection rejection, RejectRecord.Origin origin) {
    TableRow row = rejection.row();
    RowValues values = new RowValues();
    Map<String, @Nullable Object> generated = new LinkedHashMap<>();
    row.reportedKeys().forEach((column, value) -> generated.put(column.name(), value));
    row.learned().forEach((column, value) -> generated.put(column.name(), value));
    List<Column> columns = row.layout().columns();
    for (int i = 0; i < columns.size(); i++) {
      // A replay would store what the statement told the database to pass over.
      if (!(columns.get(i).identity() && row.sent().insert().ignoresIdentityValues())) {
        values.add(columns.get(i).name(), row.sent(), i);
      }
    }
    DatabaseError error = rejection.why().error();
    List<Fault> faults = rejection.why().faults();
    String[] descriptions = new String[faults.size()];
    String[] fields = new String[faults.size()];
    String[] codes = new String[faults.size()];
    String named = "";
    for (int i = 0; i < faults.size(); i++) {
      Fault fault = faults.get(i);
      descriptions[i] = fault.description();
      fields[i] =
          fault.columns().size() == 1 ? fault.columns().get(0) : String.join(",", fault.columns());
      codes[i] = fault.code().name();
      named = named.isEmpty() ? fault.constraint() : named;
    }
    String constraint = named.isEmpty() ? null : named;
    String hierarchy = rejection.label().text();
    // Those that are stored together share their time, which is slow to spell.
    Instant time = drafts.isEmpty() ? Instant.now() : draftedAt;
    draftedAt = time;
    Upsert upsert = row.sent().upsertRule();
    boolean moment = values.anyMoment() || (upsert != null && JsonValues.isMoment(upsert.clause()));
    anyMoment |= moment;
    return session ->
        new RejectRecord(
            rejection.kind(),
            rejection.counted(),
            row.table().target().name(),
            row.table().target().schema(),
            row.position(),
            hierarchy,
            rejection.stray(),
            values,
            generated,
            List.of(descriptions),
            List.of(fields),
            List.of(codes),
            error == null || error.state().isEmpty() ? null : error.state(),
            error == null ? 0 : error.code(),
            constraint,
            time,
            origin,
            row.sent().source(),
            upsert,
            moment ? session : session.withoutClientTimes());
  }
}
