package dev.winnow.internal.metrics;

import java.util.Map;

/**
 * The attributes of the MBean {@code dev.winnow:type=Counters}. Their names are public, and fixed.
 */
public interface CountersMXBean {
  /** Intercepted rows that were committed. */
  long getRowsWritten();

  /** Rows that were recorded, counted against a limit or not. */
  long getRejects();

  Map<String, Long> getRejectsByKind();

  Map<String, Long> getRejectsByTable();

  long getStops();
}
