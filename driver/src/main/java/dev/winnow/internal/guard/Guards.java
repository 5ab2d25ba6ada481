package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.engine.StopDue;
import dev.winnow.internal.outcome.OutcomeObserver;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.util.List;

/** All of a connection's guards. They are asked in order, and the first refusal holds. */
public final class Guards implements OutcomeObserver {
  private final SkippedKeyGuard skippedKeys;
  private final UncheckedChildrenGuard uncheckedChildren;
  private final List<Guard> all;

  public Guards(Guard.Subject load) {
    this.skippedKeys = new SkippedKeyGuard(load);
    this.uncheckedChildren = new UncheckedChildrenGuard(load);
    this.all =
        List.of(
            new SnapshotGuard(load),
            new SettingsGuard(load),
            new SwappedDateGuard(load),
            new UnseenLinksGuard(load),
            new LastKeyGuard(load),
            new ShiftedKeysGuard(load),
            uncheckedChildren,
            new WholeLoadGuard(load),
            new ErrorStreakGuard(load),
            new IdempotencyKeyGuard(load),
            new MigrationGuard(load),
            new OtherWorkGuard(load),
            skippedKeys);
  }

  public SkippedKeyGuard skippedKeys() {
    return skippedKeys;
  }

  public void beforeTables() throws DatabaseError {
    for (Guard guard : all) {
      guard.beforeTables();
    }
  }

  public boolean followsReads() {
    return all.stream().anyMatch(Guard::followsReads);
  }

  public void orphansSwept() {
    uncheckedChildren.orphansSwept();
  }

  public void beforeRows(TableRows rows) throws DatabaseError {
    for (Guard guard : all) {
      guard.beforeRows(rows);
    }
  }

  public void beforeDirect(RowBatch rows) throws DatabaseError {
    for (Guard guard : all) {
      guard.beforeDirect(rows);
    }
  }

  public void afterRows(TableRows rows) throws DatabaseError, StopDue {
    for (Guard guard : all) {
      guard.afterRows(rows);
    }
  }

  public void beforeCommand(Command command) throws DatabaseError {
    for (Guard guard : all) {
      guard.beforeCommand(command);
    }
  }

  public void beforeRead(Command query) throws DatabaseError {
    for (Guard guard : all) {
      guard.beforeRead(query);
    }
  }

  public void beforeCommit() throws DatabaseError {
    for (Guard guard : all) {
      guard.beforeCommit();
    }
  }

  public void savepointSet(Savepoints.Mark mark) {
    all.forEach(guard -> guard.savepointSet(mark));
  }

  public void borrowingEnded() {
    all.forEach(Guard::borrowingEnded);
  }

  @Override
  public void held(TableRow row) {
    all.forEach(guard -> guard.held(row));
  }

  @Override
  public void rejected(Rejection rejection, RejectRecord.Origin origin) {
    for (Guard guard : all) {
      guard.rejected(rejection);
    }
  }

  @Override
  public void identical(Rejection unrecorded) {
    all.forEach(guard -> guard.rejected(unrecorded));
  }

  @Override
  public void rolledBackTo(long position, long rows) {
    all.forEach(guard -> guard.rolledBackTo(position));
  }

  @Override
  public void transactionEnded(boolean committed, long rows) {
    all.forEach(guard -> guard.transactionEnded(committed));
  }
}
