package dev.winnow.it.contract;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;

/** With SQLite's default, under which only Winnow enforces foreign keys. */
class SqliteContractTest extends Contract {
  @Override
  Setup setup() {
    return new Setup(Database.SQLITE);
  }
}
