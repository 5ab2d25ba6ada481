package dev.winnow.it.contract;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;

/** The dialect for unknown databases, on HSQLDB. */
class GenericContractTest extends Contract {
  @Override
  Setup setup() {
    return new Setup(Database.HSQLDB);
  }
}
