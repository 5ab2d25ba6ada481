package dev.winnow.internal.session;

import dev.winnow.Report;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.outcome.ReportCounts;

/**
 * One piece of work under options of its own. Its report is final once its transaction has ended.
 */
public final class Scope {
  private final LoadContext outer;
  private final ReportCounts counts;

  Scope(LoadContext outer, ReportCounts counts) {
    this.outer = outer;
    this.counts = counts;
  }

  public Report report() {
    return counts.snapshot();
  }

  /** What was in force before it, and is again after it. */
  LoadContext outer() {
    return outer;
  }

  ReportCounts counts() {
    return counts;
  }
}
