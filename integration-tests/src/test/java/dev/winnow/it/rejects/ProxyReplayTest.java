package dev.winnow.it.rejects;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import org.junit.jupiter.api.Nested;

/** The command line replays what a proxy has recorded, straight to its database. */
class ProxyReplayTest {
  @Nested
  class OnPostgres extends SameInsertCases {
    OnPostgres() {
      super(Setup.proxied(Database.POSTGRESQL, ""));
    }
  }

  @Nested
  class OnMariaDb extends SameInsertCases {
    OnMariaDb() {
      super(Setup.proxied(Database.MARIADB, "useServerPrepStmts=true"));
    }
  }
}
