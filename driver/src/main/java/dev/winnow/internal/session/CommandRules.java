package dev.winnow.internal.session;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.checkpoint.CheckpointProgress;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.guard.SkippedKeyGuard;
import dev.winnow.internal.session.SessionControl.Status;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.StatementWork;
import java.util.List;

/**
 * What must happen before and after each {@link Command}, so that the engine keeps in step with all
 * that the client does to its transaction, by text or by a method call.
 */
final class CommandRules {

  private static final String SENTINEL = "winnow_before";

  private final SessionStates states;
  private final SessionControl control;
  private final Backend backend;
  private final Dialect dialect;
  private final TableLocks tableLocks = new TableLocks();

  CommandRules(SessionStates states, SessionControl control) {
    this.states = states;
    this.control = control;
    this.backend = states.load().context().backend();
    this.dialect = states.load().context().dialect();
  }

  Ticket before(Command command) throws DatabaseError {
    states.tolerance().before(command);
    states.load().transaction().directRows().statementBegins();
    Recognised.Control transactionControl = command.control();
    if (transactionControl == null) {
      states.load().sessionReader().mayChange();
      boolean alone =
          states.load().guards().skippedKeys().needsTransaction(command)
              && !states.ownsTransaction()
              && !control.inTransaction();
      return alone ? undoable(command) : statement(command);
    }
    Identifier savepoint = transactionControl.savepoint();
    if (savepoint != null) {
      return savepoint(transactionControl.action(), savepoint) ? Ticket.DONE : forward();
    }
    return switch (transactionControl.action()) {
      case BEGIN -> {
        tableLocks.released();
        boolean commits = control.inTransaction() && dialect.commitsImplicitly(List.of("BEGIN"));
        yield onSuccess(commits ? commit(false) : forward(), states::clientBegan);
      }
      case COMMIT, COMMIT_AND_CHAIN -> {
        states.commitOwn();
        yield commit(true);
      }
      case ROLLBACK, ROLLBACK_AND_CHAIN -> rollBack();
      case AUTO_COMMIT_OFF -> onSuccess(forward(), states::clientBegan);
      case AUTO_COMMIT_ON -> autoCommitOn();
      case TWO_PHASE ->
          throw DatabaseError.refused(
              "Winnow cannot take part in an XA or two-phase transaction: it must be free to roll back and commit. Connect to the database without Winnow for it.");
      default -> untraceable(command);
    };
  }

  /** Does now what {@link #before} might roll back or begin a transaction for. */
  void prepareFor(Command command) throws DatabaseError {
    completeFor(command);
    SkippedKeyGuard guard = states.load().guards().skippedKeys();
    if (guard.needsTransaction(command)) {
      if (!control.inTransaction()) {
        states.beginOwn();
      }
      states.guard(() -> guard.beforeCommand(command));
    }
  }

  /**
   * Under auto-commit, a write that may have to be undone runs in a transaction of Winnow's own.
   */
  private Ticket undoable(Command command) throws DatabaseError {
    states.beginOwn();
    Ticket ticket;
    try {
      ticket = statement(command);
    } catch (DatabaseError refused) {
      states.rollBackOwn();
      throw refused;
    }
    return Ticket.then(
        failure -> {
          try {
            ticket.followUp(failure);
          } catch (DatabaseError refused) {
            states.rollBackOwn();
            throw refused;
          }
          // What a batch did before its failure stays, as it would have.
          if (failure != null
              && (dialect.has(Trait.ERROR_ABORTS_TRANSACTION)
                  || dialect.endsTransaction(failure))) {
            states.rollBackOwn();
          } else {
            states.commitOwn();
          }
        });
  }

  private void completeFor(Command command) throws DatabaseError {
    // Completed at commit instead, hierarchies would find the command in the way of their rollback.
    if ((command.has(SideEffect.CHECKS_CONSTRAINTS) || command.has(SideEffect.ENDS_CHUNK))
        && states.active()) {
      states.completeHierarchiesEarly(command);
    }
  }

  void beforeRead(Command query) throws DatabaseError {
    states.load().sessionReader().mayChange(query.sql());
    states.load().transaction().directRows().statementBegins();
    states.load().guards().beforeRead(query);
    if (!query.work().equals(StatementWork.NONE) && control.inTransaction()) {
      states.otherWork(query);
    }
  }

  private Ticket statement(Command command) throws DatabaseError {
    CheckpointProgress checkpoint = states.load().checkpoint();
    if (checkpoint != null && command.has(SideEffect.REMOVES_ROWS)) {
      checkpoint.checkRemoval(command::removalTargets);
    }
    if (tableLocks.unlocksNothing(command)) {
      return forward();
    }
    completeFor(command);
    if (command.plainRead()) {
      states.guard(() -> states.load().guards().skippedKeys().beforeCommand(command));
      beforeRead(command);
      return forward();
    }
    states.guard(() -> states.load().guards().beforeCommand(command));
    boolean inTransaction = control.inTransaction();
    if (inTransaction && command.has(SideEffect.CHANGES_SETTING)) {
      states.load().context().writer().invalidateTables();
    }
    if (command.has(SideEffect.CHANGES_SCHEMA)) {
      states.schemaChanged();
    }
    states.load().context().outcomes().recordStrictInserts(command.strictInserts());
    if (inTransaction && command.has(SideEffect.COMMITS)) {
      Ticket commit = commitImplicitly();
      // What follows the commit in the same text may have begun the next transaction.
      return command.has(SideEffect.SEVERAL) ? onSuccess(commit, this::noteWriteIfOpen) : commit;
    }
    if (inTransaction && checkpoint != null && command.has(SideEffect.WRITES)) {
      checkpoint.beforeWrite(command.sql());
    }
    if (inTransaction) {
      states.otherWork(command);
    }
    return forward();
  }

  private void noteWriteIfOpen() throws DatabaseError {
    if (control.status() != Status.IDLE && control.inTransaction()) {
      states.otherWork(Command.WRITE);
    }
  }

  /** False if the text means no savepoint that can be, so that the database should refuse it. */
  private boolean savepoint(Recognised.Action action, Identifier name) throws DatabaseError {
    if (action == Recognised.Action.SAVEPOINT) {
      boolean possible = control.inTransaction();
      if (possible) {
        states.localScopes().savepointSet(states.load().setSavepoint(name));
      }
      return possible;
    }
    Savepoints savepoints = states.load().transaction().savepoints();
    Savepoints.Mark mark = savepoints.named(name);
    if (mark != null && action == Recognised.Action.ROLLBACK_TO_SAVEPOINT) {
      rollBackTo(mark);
    } else if (mark != null) {
      savepoints.releaseForApplication(mark);
    }
    return mark != null;
  }

  void rollBackTo(Savepoints.Mark mark) throws DatabaseError {
    states.load().rollBackTo(mark);
    states.localScopes().rolledBackTo(mark);
    states.schemaChangesMayBeUndone(false);
  }

  /** A procedure may end the transaction, and only the server's status shows it. */
  private Ticket forward() throws DatabaseError {
    boolean wasOpen = control.status() == Status.OPEN;
    return Ticket.then(
        failure -> {
          if (failure != null && dialect.endsTransaction(failure)) {
            states.failed(failure);
          } else if (wasOpen && control.status() == Status.IDLE) {
            try {
              states.load().guards().skippedKeys().afterUnseenCommit();
            } finally {
              states.clientEnded(failure == null);
            }
          } else if (failure != null) {
            states.failed(failure);
          }
        });
  }

  private Ticket commit(boolean explicit) throws DatabaseError {
    boolean stores = states.prepareCommit(explicit);
    return Ticket.then(
        failure -> {
          if (failure == null) {
            states.clientEnded(stores);
          } else {
            states.commitFailed(failure);
          }
        });
  }

  private Ticket rollBack() throws DatabaseError {
    states.beforeRollback();
    return Ticket.then(
        failure -> {
          if (failure == null) {
            states.clientEnded(false);
          } else {
            states.failed(failure);
          }
        });
  }

  private Ticket autoCommitOn() throws DatabaseError {
    if (control.autoCommit()) {
      return forward();
    }
    states.beforeAutoCommit();
    return commit(false);
  }

  /**
   * For a statement before which the database commits. One that fails has committed or not, by how
   * far it came. The server's status tells, or else whether a savepoint is still set.
   */
  private Ticket commitImplicitly() throws DatabaseError {
    boolean stores = states.completeHierarchies();
    CheckpointProgress checkpoint = states.load().checkpoint();
    boolean toldByStatus = control.status() != Status.UNKNOWN;
    // The savepoint also takes back the checkpoint's progress, if no commit comes.
    boolean sentinel = states.active() && (!toldByStatus || (stores && checkpoint != null));
    if (sentinel) {
      backend.savepoint(SENTINEL);
    }
    if (stores) {
      states.beforeCommit();
    }
    boolean wasOpen = control.status() == Status.OPEN;
    return Ticket.then(
        failure -> {
          if (failure != null && dialect.endsTransaction(failure)) {
            states.clientEnded(false);
          } else if (failure == null
              || (wasOpen && control.status() == Status.IDLE)
              || (sentinel && !rollBackToSentinel())) {
            states.clientEnded(stores);
          } else if (checkpoint != null) {
            checkpoint.unsaved();
          }
        });
  }

  private boolean rollBackToSentinel() {
    try {
      backend.rollBackTo(SENTINEL);
      backend.release(SENTINEL);
      return true;
    } catch (DatabaseError gone) {
      return false;
    }
  }

  /** For transaction control that cannot be followed, such as a COMMIT among other statements. */
  private Ticket untraceable(Command command) throws DatabaseError {
    if (states.active()) {
      throw DatabaseError.refused(
          "This text may commit or roll back in a way that Winnow cannot follow, while the transaction holds rows of a load. Send transaction control as a statement of its own, or commit first.");
    }
    states.guard(() -> states.load().guards().skippedKeys().beforeUntraceable(command));
    states.schemaChanged();
    Ticket ticket = forward();
    return Ticket.then(
        failure -> {
          ticket.followUp(failure);
          if (control.status() != Status.IDLE) {
            states.otherWork(Command.WRITE);
          }
        });
  }

  private static Ticket onSuccess(Ticket ticket, SessionStates.Step step) {
    return Ticket.then(
        failure -> {
          ticket.followUp(failure);
          if (failure == null) {
            step.run();
          }
        });
  }
}
