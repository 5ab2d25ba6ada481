package dev.winnow.it.contract;

import dev.winnow.it.support.Setup;
import org.junit.jupiter.api.Nested;

/** What Winnow promises on every database. A subclass names the database. */
abstract class Contract {
  abstract Setup setup();

  @Nested
  class WorkedExample extends WorkedExampleCases {
    WorkedExample() {
      super(setup());
    }
  }

  @Nested
  class Field extends FieldCases {
    Field() {
      super(setup());
    }
  }

  @Nested
  class Outages extends OutageCases {
    Outages() {
      super(setup());
    }
  }

  @Nested
  class Forms extends FormCases {
    Forms() {
      super(setup());
    }
  }

  @Nested
  class Values extends ValueCases {
    Values() {
      super(setup());
    }
  }

  @Nested
  class Rejects extends RejectCases {
    Rejects() {
      super(setup());
    }
  }

  @Nested
  class Stops extends StopCases {
    Stops() {
      super(setup());
    }
  }

  @Nested
  class Handling extends HandlingCases {
    Handling() {
      super(setup());
    }
  }

  @Nested
  class Links extends LinkCases {
    Links() {
      super(setup());
    }
  }

  @Nested
  class Keys extends KeyCases {
    Keys() {
      super(setup());
    }
  }

  @Nested
  class ComputedKeys extends ComputedKeyCases {
    ComputedKeys() {
      super(setup());
    }
  }

  @Nested
  class StrictTables extends StrictTableCases {
    StrictTables() {
      super(setup());
    }
  }

  @Nested
  class Signals extends SignalCases {
    Signals() {
      super(setup());
    }
  }

  @Nested
  class FastPaths extends FastPathCases {
    FastPaths() {
      super(setup());
    }
  }

  @Nested
  class ScreenDoubts extends ScreenDoubtCases {
    ScreenDoubts() {
      super(setup());
    }
  }

  @Nested
  class SharedStatements extends SharedStatementCases {
    SharedStatements() {
      super(setup());
    }
  }

  @Nested
  class Deferred extends DeferredCases {
    Deferred() {
      super(setup());
    }
  }

  @Nested
  class Checkpoints extends CheckpointCases {
    Checkpoints() {
      super(setup());
    }
  }

  @Nested
  class CheckpointKeys extends CheckpointKeyCases {
    CheckpointKeys() {
      super(setup());
    }
  }

  @Nested
  class CheckpointGuards extends CheckpointGuardCases {
    CheckpointGuards() {
      super(setup());
    }
  }

  @Nested
  class Runs extends RunCases {
    Runs() {
      super(setup());
    }
  }

  @Nested
  class RejectTables extends RejectTableCases {
    RejectTables() {
      super(setup());
    }
  }

  @Nested
  class Transactions extends TransactionCases {
    Transactions() {
      super(setup());
    }
  }
}
