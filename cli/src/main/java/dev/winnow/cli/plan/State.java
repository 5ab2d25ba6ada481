package dev.winnow.cli.plan;

/** How far a step has come. The journal stores the names. */
enum State {
  WAITING,
  RUNNING,
  DONE,
  /** It failed, and its {@code onError} lets the plan go on. */
  IGNORED,
  FAILED,
  /** It was ended from above: by a timeout, a sibling's failure or a signal. */
  STOPPED;

  boolean finished() {
    return this == DONE || this == IGNORED;
  }
}
