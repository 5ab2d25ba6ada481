package dev.winnow.it.frameworks;

import dev.winnow.Reject;
import dev.winnow.Report;
import dev.winnow.WinnowListener;
import io.micrometer.core.instrument.MeterRegistry;

/** Winnow's events as Micrometer counters. */
record LoadMetrics(MeterRegistry registry) implements WinnowListener {
  @Override
  public void onReject(Reject reject) {
    registry
        .counter("winnow.rejects", "kind", reject.kind().name(), "table", reject.table())
        .increment();
  }

  @Override
  public void onCommit(long rowsWritten) {
    registry.counter("winnow.rows.written").increment((double) rowsWritten);
  }

  @Override
  public void onStop(Report report) {
    registry.counter("winnow.stops").increment();
  }
}
