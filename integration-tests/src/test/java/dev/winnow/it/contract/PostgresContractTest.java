package dev.winnow.it.contract;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;

class PostgresContractTest extends Contract {
  @Override
  Setup setup() {
    return new Setup(Database.POSTGRESQL);
  }
}
