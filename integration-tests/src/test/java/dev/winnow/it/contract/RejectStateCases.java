package dev.winnow.it.contract;

import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;

/** A reject tells how its row was sent, and how its transaction ended. */
abstract class RejectStateCases extends Cases {
  RejectStateCases(Setup setup) {
    super(setup);
  }
}
