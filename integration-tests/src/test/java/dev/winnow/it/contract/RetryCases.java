package dev.winnow.it.contract;

import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;

/** Work that is sent again stores no row twice, and loses none. */
abstract class RetryCases extends Cases {
  RetryCases(Setup setup) {
    super(setup);
  }
}
