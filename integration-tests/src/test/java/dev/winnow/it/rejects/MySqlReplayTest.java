package dev.winnow.it.rejects;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import org.junit.jupiter.api.Nested;

class MySqlReplayTest extends ReplayContract {
  @Override
  Setup setup() {
    return new Setup(Database.MYSQL);
  }

  /** With this common setting the client converts some classes of time, and not others. */
  @Nested
  class TypesWithAConnectionZone extends TypeCases {
    TypesWithAConnectionZone() {
      super(new Setup(Database.MYSQL, "connectionTimeZone=UTC"));
    }
  }
}
