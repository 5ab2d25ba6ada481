package dev.winnow.it.faults;

/** Counts a load's requests to the database, and picks the one that is to fail. */
final class FaultTrigger {
  private final Fault fault;
  private final int failing;
  private boolean armed;
  private int requests;
  private String failed = "none";

  FaultTrigger(Fault fault, int failing) {
    this.fault = fault;
    this.failing = failing;
  }

  Fault fault() {
    return fault;
  }

  /** Requests before this call, such as the login, are not counted. */
  synchronized void arm() {
    armed = true;
  }

  /** Counts a request, and says whether it is to fail. */
  synchronized boolean fails(String request) {
    boolean due = armed && ++requests == failing;
    if (due) {
      failed = request.replaceAll("[^ -~]+", " ");
    }
    return due;
  }

  synchronized int requests() {
    return requests;
  }

  @Override
  public synchronized String toString() {
    return fault + " at request " + failing + " [" + failed + "]";
  }
}
