package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.schema.Overview;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.sql.SideEffect;

/** Tells the {@link Overview} from when on a look at the catalog could not be taken back. */
final class SnapshotGuard implements Guard {
  private final Subject load;

  SnapshotGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void beforeRows(TableRows rows) throws DatabaseError {
    freeze();
  }

  @Override
  public void beforeCommand(Command command) throws DatabaseError {
    Overview overview = load.context().schema().overview();
    if (overview != null && command.has(SideEffect.CHANGES_SCHEMA)) {
      overview.outdate();
    }
    if (!command.has(SideEffect.COMMITS)
        && (command.has(SideEffect.WRITES) || command.work().locks())) {
      freeze();
    }
  }

  @Override
  public void beforeRead(Command query) throws DatabaseError {
    if (query.work().locks()) {
      freeze();
    }
  }

  @Override
  public void transactionEnded(boolean committed) {
    Overview overview = load.context().schema().overview();
    if (overview != null) {
      overview.transactionEnded();
    }
  }

  private void freeze() throws DatabaseError {
    Overview overview = load.context().schema().overview();
    if (overview != null && load.inTransaction()) {
      overview.freeze();
    }
  }
}
