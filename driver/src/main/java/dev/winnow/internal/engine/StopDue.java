package dev.winnow.internal.engine;

import org.jspecify.annotations.Nullable;

/** Unwinds the work on a call's rows, once the stop can be raised. */
public final class StopDue extends Exception {
  private static final long serialVersionUID = 1L;

  private final transient @Nullable RollbackResult overreach;

  /** For a limit that is passed. */
  StopDue() {
    this(null);
  }

  /** For a rollback that lost more than the rows that it was meant to drop. */
  StopDue(@Nullable RollbackResult overreach) {
    super(null, null, false, false);
    this.overreach = overreach;
  }

  @Nullable RollbackResult overreach() {
    return overreach;
  }
}
