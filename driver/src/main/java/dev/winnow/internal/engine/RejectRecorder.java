package dev.winnow.internal.engine;

import dev.winnow.RejectKind;
import dev.winnow.WinnowListener;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.HierarchyLabel;
import dev.winnow.internal.metrics.Counters;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.reject.RowValues;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Fault;
import dev.winnow.internal.write.Outcome;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stores rejects, keeps the counts, and tells the listeners and the log. */
final class RejectRecorder {
  static final System.Logger LOG = System.getLogger("dev.winnow");
  private static final int MAX_UNSTORED = 1_000;

  private final List<WinnowListener> listeners = new CopyOnWriteArrayList<>();
  private final List<RejectRecord> unstored = new ArrayList<>();
  private final Queue<Consumer<WinnowListener>> news = new ArrayDeque<>();
  private final Map<RejectKind, Long> inTransaction = new EnumMap<>(RejectKind.class);
  private RejectSink sink;
  private Counts counts = new Counts();

  RejectRecorder(RejectSink sink) {
    this.sink = sink;
  }

  void divert(RejectSink other) {
    sink = other;
  }

  Counts counts() {
    return counts;
  }

  void restartCounts() {
    counts = new Counts();
  }

  List<WinnowListener> listeners() {
    return listeners;
  }

  String place() {
    return sink.place();
  }

  /** Notes a reject. It is certain to be stored only after {@link #store}. */
  void record(
      TableRow row,
      RejectKind kind,
      boolean counted,
      HierarchyLabel hierarchy,
      Outcome.Refused why,
      RejectRecord.Origin origin) {
    RejectRecord reject = toRecord(row, kind, counted, hierarchy, why, origin);
    counts.recorded(reject);
    inTransaction.merge(kind, 1L, Long::sum);
    unstored.add(reject);
    if (unstored.size() % MAX_UNSTORED == 0) {
      try {
        store();
      } catch (DatabaseError raisedAgainByTheNextStore) {
        // Failing here would leave rows written but unaccounted for.
      }
    }
  }

  void store() throws DatabaseError {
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
  void storeDurably() throws DatabaseError {
    store();
    sink.sync();
  }

  void transactionEnded(String how) {
    if (inTransaction.isEmpty()) {
      return;
    }
    try {
      storeDurably();
      LOG.log(
          System.Logger.Level.WARNING,
          "A transaction that was "
              + how
              + " had rejects "
              + inTransaction
              + "; see "
              + sink.place());
    } catch (DatabaseError failure) {
      unstored.forEach(counts::unrecorded);
      counts.callEnded();
      LOG.log(
          System.Logger.Level.ERROR,
          "A transaction that was "
              + how
              + " had "
              + unstored.size()
              + " rejects that could not be stored in "
              + sink.place());
      unstored.clear();
    }
    inTransaction.clear();
  }

  void committed(long rows) {
    if (rows > 0) {
      Counters.ALL.committed(rows);
      news.add(listener -> listener.onCommit(rows));
    }
  }

  void stopped() {
    counts.stopped();
    Counters.ALL.stopped();
    news.add(listener -> listener.onStop(counts.snapshot()));
  }

  /** Tells the listeners, once the engine is at rest, so that they may use the connection. */
  void deliver() {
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

  private static RejectRecord toRecord(
      TableRow row,
      RejectKind kind,
      boolean counted,
      HierarchyLabel hierarchy,
      Outcome.Refused why,
      RejectRecord.Origin origin) {
    RowValues values = new RowValues();
    Map<String, @Nullable Object> generated = new LinkedHashMap<>();
    row.reportedKeys().forEach((column, value) -> generated.put(column.name(), value));
    row.learned().forEach((column, value) -> generated.put(column.name(), value));
    List<Column> columns = row.layout().columns();
    for (int i = 0; i < columns.size(); i++) {
      values.add(columns.get(i).name(), row.sent(), i);
    }
    DatabaseError error = why.error();
    List<Fault> faults = why.faults();
    return new RejectRecord(
        kind,
        counted,
        row.table().id().name(),
        row.table().id().schema(),
        row.position(),
        hierarchy.text(),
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
