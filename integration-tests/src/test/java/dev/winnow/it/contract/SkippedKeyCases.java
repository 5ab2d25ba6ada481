package dev.winnow.it.contract;

import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;

/** A skipped key reaches no stored row. */
abstract class SkippedKeyCases extends Cases {
  SkippedKeyCases(Setup setup) {
    super(setup);
  }
}
