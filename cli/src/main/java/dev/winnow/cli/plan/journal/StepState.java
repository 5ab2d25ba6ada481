package dev.winnow.cli.plan.journal;

/** How far a step has come. The journal stores the names. */
public enum StepState {
  WAITING,
  RUNNING,
  DONE,
  /** It failed, and its {@code onError} lets the plan go on. */
  IGNORED,
  /** It is switched off, or its case has chosen another. */
  SKIPPED,
  FAILED,
  /** It was ended from above: by a timeout, a sibling's failure or a signal. */
  STOPPED;

  public boolean finished() {
    return this == DONE || this == IGNORED || this == SKIPPED;
  }
}
