package dev.winnow.it.rejects;

import dev.winnow.it.support.Setup;
import org.junit.jupiter.api.Nested;

/** What a replay promises, on one database. */
abstract class ReplayContract {
  abstract Setup setup();

  @Nested
  class Replays extends ReplayCases {
    Replays() {
      super(setup());
    }
  }

  @Nested
  class Kinship extends KinshipCases {
    Kinship() {
      super(setup());
    }
  }

  @Nested
  class Types extends TypeCases {
    Types() {
      super(setup());
    }
  }

  @Nested
  class SameInsert extends SameInsertCases {
    SameInsert() {
      super(setup());
    }
  }
}
