package dev.winnow.it.rejects;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;

class H2ReplayTest extends ReplayContract {
  @Override
  Setup setup() {
    return new Setup(Database.H2);
  }
}
