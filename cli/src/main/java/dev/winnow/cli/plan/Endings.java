package dev.winnow.cli.plan;

/** Adds up how a step's children ended. */
final class Endings {
  private final int tolerated;
  private int failed;
  private boolean stopped;
  private boolean allByLimit = true;

  Endings(int tolerated) {
    this.tolerated = tolerated;
  }

  /** Takes one child's ending, and says whether the step can still succeed. */
  synchronized boolean add(Ending child) {
    stopped |= child.state() == State.STOPPED;
    if (child.state() == State.FAILED) {
      failed++;
      allByLimit &= child.byLimit();
    }
    return failed <= tolerated;
  }

  synchronized Ending ending() {
    if (failed > tolerated) {
      return new Ending(State.FAILED, 0, 0, allByLimit, null);
    }
    return stopped ? Ending.STOPPED : Ending.DONE;
  }
}
