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
  class CommonFailures extends CommonFailureCases {
    CommonFailures() {
      super(setup());
    }
  }

  @Nested
  class FatalErrors extends FatalErrorCases {
    FatalErrors() {
      super(setup());
    }
  }

  @Nested
  class InsertForms extends InsertFormCases {
    InsertForms() {
      super(setup());
    }
  }

  @Nested
  class InsertSelects extends InsertSelectCases {
    InsertSelects() {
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
  class HandlingOptions extends HandlingOptionCases {
    HandlingOptions() {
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
  class GeneratedKeys extends GeneratedKeyCases {
    GeneratedKeys() {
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
  class Notifications extends NotificationCases {
    Notifications() {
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
  class ScreenFalsePositives extends ScreenFalsePositiveCases {
    ScreenFalsePositives() {
      super(setup());
    }
  }

  @Nested
  class MergedStatements extends MergedStatementCases {
    MergedStatements() {
      super(setup());
    }
  }

  @Nested
  class KeyChecks extends KeyCheckCases {
    KeyChecks() {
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

  @Nested
  class SkippedKeys extends SkippedKeyCases {
    SkippedKeys() {
      super(setup());
    }
  }

  @Nested
  class LateParents extends LateParentCases {
    LateParents() {
      super(setup());
    }
  }

  @Nested
  class KeyOrder extends KeyOrderCases {
    KeyOrder() {
      super(setup());
    }
  }

  @Nested
  class InvisibleWork extends InvisibleWorkCases {
    InvisibleWork() {
      super(setup());
    }
  }

  @Nested
  class RejectStates extends RejectStateCases {
    RejectStates() {
      super(setup());
    }
  }

  @Nested
  class Retries extends RetryCases {
    Retries() {
      super(setup());
    }
  }

  @Nested
  class OrdinaryWork extends OrdinaryWorkCases {
    OrdinaryWork() {
      super(setup());
    }
  }

  @Nested
  class WholeLoads extends WholeLoadCases {
    WholeLoads() {
      super(setup());
    }
  }

  @Nested
  class Scopes extends ScopeCases {
    Scopes() {
      super(setup());
    }
  }

  @Nested
  class IndirectTables extends IndirectTableCases {
    IndirectTables() {
      super(setup());
    }
  }

  @Nested
  class Windows extends WindowCases {
    Windows() {
      super(setup());
    }
  }

  @Nested
  class EarlyChildren extends EarlyChildCases {
    EarlyChildren() {
      super(setup());
    }
  }

  @Nested
  class IdenticalRows extends IdenticalRowCases {
    IdenticalRows() {
      super(setup());
    }
  }
}
