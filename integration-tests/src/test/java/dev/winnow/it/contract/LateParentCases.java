package dev.winnow.it.contract;

import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;

/** No child lands on the wrong parent, whichever comes first. */
abstract class LateParentCases extends Cases {
  LateParentCases(Setup setup) {
    super(setup);
  }
}
