package dev.winnow.cli.plan;

import dev.winnow.cli.plan.journal.StepState;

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
  synchronized boolean add(StepResult child) {
    stopped |= child.state() == StepState.STOPPED;
    if (child.state() == StepState.FAILED) {
      failed++;
      allByLimit &= child.byLimit();
    }
    return failed <= tolerated;
  }

  synchronized StepResult ending() {
    if (failed > tolerated) {
      return new StepResult(StepState.FAILED, 0, 0, allByLimit, null);
    }
    return stopped ? StepResult.STOPPED : StepResult.DONE;
  }
}
