package dev.winnow.it.contract;

import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;

/** A mistake in the whole load fails it. */
abstract class WholeLoadCases extends Cases {
  WholeLoadCases(Setup setup) {
    super(setup);
  }
}
