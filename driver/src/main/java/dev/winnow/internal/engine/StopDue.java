package dev.winnow.internal.engine;

/** Unwinds the work on a call's rows, once the stop can be raised. */
final class StopDue extends Exception {
  private static final long serialVersionUID = 1L;

  StopDue() {
    super(null, null, false, false);
  }
}
