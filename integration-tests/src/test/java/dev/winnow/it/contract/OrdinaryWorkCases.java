package dev.winnow.it.contract;

import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;

/** Work that is no load behaves as it does without Winnow. */
abstract class OrdinaryWorkCases extends Cases {
  OrdinaryWorkCases(Setup setup) {
    super(setup);
  }
}
