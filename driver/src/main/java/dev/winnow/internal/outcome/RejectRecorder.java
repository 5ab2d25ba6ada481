package dev.winnow.internal.outcome;

import dev.winnow.RejectKind;
import dev.winnow.WinnowListener;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.metrics.Counters;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.reject.RowValues;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Fault;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stores rejects, and tells the listeners and the log. */
public final class RejectRecorder implements OutcomeObserver {
  private static final System.Logger LOG = System.getLogger("dev.winnow");
  private static final int MAX_UNSTORED = 1_000;

  private final List<WinnowListener> listeners;
  private final ReportCounts counts;
  private final List<RejectRecord> unstored = new ArrayList<>();
  private final Queue<Consumer<WinnowListener>> news = new ArrayDeque<>();
  private final Map<RejectKind, Long> inTransaction = new EnumMap<>(RejectKind.class);
  private RejectSink sink;

  RejectRecorder(RejectSink sink, List<WinnowListener> listeners, ReportCounts counts) {
    this.sink = sink;
    this.listeners = listeners;
    this.counts = counts;
  }

  /** Sends rejects to this sink alone, from now on. */
  public void divert(RejectSink other) {
    sink = other;
  }

  public String place() {
    return sink.place();
  }

  /** Notes a reject. It is certain to be stored only after {@link #store}. */
  @Override
  public void rejected(Rejection rejection, RejectRecord.Origin origin) {
    inTransaction.merge(rejection.kind(), 1L, Long::sum);
    unstored.add(toRecord(rejection, origin));
    if (unstored.size() % MAX_UNSTORED == 0) {
      try {
        store();
      } catch (DatabaseError raisedAgainByTheNextStore) {
        // Failing here would leave rows written but unaccounted for.
      }
    }
  }

  public void store() throws DatabaseError {
    while (!unstored.isEmpty()) {
      List<RejectRecord> stored = unstored.subList(0, sink.append(unstored));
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
    sink.sync();
  }

  @Override
  public void transactionEnded(boolean committed, long rows) {
    if (committed && rows > 0) {
      Counters.ALL.committed(rows);
      news.add(listener -> listener.onCommit(rows));
    }
    String how = committed ? "committed" : "rolled back";
    if (inTransaction.isEmpty()) {
      return;
    }
    try {
      storeDurably();
      LOG.log(
          System.Logger.Level.WARNING,
          "A transaction that was %s had rejects %s; see %s"
              .formatted(how, inTransaction, sink.place()));
    } catch (DatabaseError failure) {
      unstored.forEach(counts::unrecorded);
      counts.callEnded();
      LOG.log(
          System.Logger.Level.ERROR,
          "A transaction that was %s had %s rejects that could not be stored in %s"
              .formatted(how, unstored.size(), sink.place()));
      unstored.clear();
    }
    inTransaction.clear();
  }

  void stopped() {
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

  private static RejectRecord toRecord(Rejection rejection, RejectRecord.Origin origin) {
    TableRow row = rejection.row();
    RowValues values = new RowValues();
    Map<String, @Nullable Object> generated = new LinkedHashMap<>();
    row.reportedKeys().forEach((column, value) -> generated.put(column.name(), value));
    row.learned().forEach((column, value) -> generated.put(column.name(), value));
    List<Column> columns = row.layout().columns();
    for (int i = 0; i < columns.size(); i++) {
      values.add(columns.get(i).name(), row.sent(), i);
    }
    DatabaseError error = rejection.why().error();
    List<Fault> faults = rejection.why().faults();
    return new RejectRecord(
        rejection.kind(),
        rejection.counted(),
        row.table().id().name(),
        row.table().id().schema(),
        row.position(),
        rejection.label().text(),
        values,
        generated,
        faults.stream().map(Fault::description).toList(),
        faults.stream().map(fault -> String.join(",", fault.columns())).toList(),
        faults.stream().map(fault -> fault.code().name()).toList(),
        error == null || error.state().isEmpty() ? null : error.state(),
        error == null ? 0 : error.code(),
        faults.stream()
            .map(Fault::constraint)
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse(null),
        Instant.now(),
        origin,
        row.sent().source());
  }
}
