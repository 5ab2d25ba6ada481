package dev.winnow.internal.metrics;

import dev.winnow.RejectKind;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts for every connection of this copy of Winnow. */
public final class Counters implements CountersMXBean {
  public static final Counters ALL = new Counters();
  // Some programs make a staging table for each load.
  private static final int MAX_TABLES = 1_000;
  private static final String OTHER_TABLES = "(other)";

  private final LongAdder written = new LongAdder();
  private final LongAdder stops = new LongAdder();
  private final Map<String, LongAdder> byKind = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> byTable = new ConcurrentHashMap<>();

  Counters() {
    for (RejectKind kind : RejectKind.values()) {
      byKind.put(kind.name(), new LongAdder());
    }
  }

  public void committed(long rows) {
    written.add(rows);
  }

  public void recorded(RejectKind kind, String table) {
    increment(byKind, kind.name());
    increment(
        byTable, byTable.size() < MAX_TABLES || byTable.containsKey(table) ? table : OTHER_TABLES);
  }

  public void stopped() {
    stops.increment();
  }

  @Override
  public long getRowsWritten() {
    return written.sum();
  }

  @Override
  public long getRejects() {
    return byKind.values().stream().mapToLong(LongAdder::sum).sum();
  }

  @Override
  public Map<String, Long> getRejectsByKind() {
    return sums(byKind);
  }

  @Override
  public Map<String, Long> getRejectsByTable() {
    return sums(byTable);
  }

  @Override
  public long getStops() {
    return stops.sum();
  }

  private static void increment(Map<String, LongAdder> counts, String name) {
    counts.computeIfAbsent(name, same -> new LongAdder()).increment();
  }

  private static Map<String, Long> sums(Map<String, LongAdder> counts) {
    Map<String, Long> sums = new TreeMap<>();
    counts.forEach((name, count) -> sums.put(name, count.sum()));
    return sums;
  }
}
