package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.sql.SideEffect;

/**
 * What the application is about to do past the engine, which a rollback or a commit must respect.
 */
public final class OtherWork {
  private final Load load;
  private final Session session;

  OtherWork(Load load, Session session) {
    this.load = load;
    this.session = session;
  }

  /** It changes rows, or the schema. */
  public void write() {
    load.transaction().otherWrites++;
    load.transaction().obstacles++;
  }

  /**
   * The front end's own transaction holds a write that the application sent as one with its rows.
   */
  public void inseparableWrite() {
    load.transaction().inseparable = true;
  }

  /** It changes a setting, which a rollback might undo. */
  public void setting() {
    session.writer.invalidateTables();
    load.transaction().obstacles++;
  }

  /** The same by this text, which may also check or defer constraints. */
  public void setting(String sql) throws DatabaseError {
    // The database is about to check what it deferred, as it would at commit.
    if (SideEffect.CHECKS_CONSTRAINTS.possibleIn(sql)) {
      load.completeHierarchies();
    }
    setting();
    load.transaction().defersAll |= SideEffect.DEFERS_CONSTRAINTS.possibleIn(sql);
  }

  /** Tables, or what their names mean, may have changed. */
  public void schemaChanged() {
    session.forgetSchema();
  }

  public void strictInserts(int statements) {
    session.counts().strictInserts(statements);
  }

  /** Fails if transaction control that cannot be followed would put rows at risk. */
  public void untraceableControl() throws DatabaseError {
    if (load.active()) {
      throw DatabaseError.own(
          SqlStates.REFUSED,
          "This text may commit or roll back in a way that Winnow cannot follow, while the transaction holds intercepted rows. Send transaction control as a statement of its own, or commit first.");
    }
  }
}
