package dev.winnow.it.contract;

import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;

/** The keys that a client works out past a skipped row are true. */
abstract class KeyOrderCases extends Cases {
  KeyOrderCases(Setup setup) {
    super(setup);
  }
}
