package dev.winnow.it.contract;

import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;

/** Winnow's own work does not show in the session. */
abstract class InvisibleWorkCases extends Cases {
  InvisibleWorkCases(Setup setup) {
    super(setup);
  }
}
