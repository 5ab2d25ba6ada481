package dev.winnow.proxy.load;

import dev.winnow.internal.answer.Frameworks;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.engine.Load;
import dev.winnow.internal.engine.SavepointMark;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.SideEffect;
import java.io.IOException;
import java.util.List;

/** Lets a client's other statements through, and keeps the engine in step with what they do. */
final class Passage {
  private static final String SENTINEL = "winnow_before";

  private final Conversation conversation;

  Passage(Conversation conversation) {
    this.conversation = conversation;
  }

  /** False if Winnow carried the statement out itself. */
  boolean pass(String sql, Recognised meaning, Forwarding statement)
      throws DatabaseError, IOException {
    if (meaning instanceof Recognised.Control command) {
      return control(command, statement);
    }
    if (meaning instanceof Recognised.PassThrough other) {
      passThrough(sql, other, statement);
    } else {
      write(1, statement);
    }
    return true;
  }

  /** Does now what {@link #pass} might roll back for. */
  void anticipate(String sql, Recognised meaning) throws DatabaseError {
    boolean checks =
        meaning instanceof Recognised.PassThrough other
            && other.effect() == Recognised.Effect.SETTING
            && SideEffect.CHECKS_CONSTRAINTS.possibleIn(sql);
    if (load().active() && (checks || Frameworks.endsChunk(sql))) {
      load().completeHierarchies();
    }
  }

  void write(int strictInserts, Forwarding statement) throws DatabaseError, IOException {
    load().other().strictInserts(strictInserts);
    if (wire().inTransaction()) {
      conversation.otherWrite();
    }
    send(statement);
  }

  private void passThrough(String sql, Recognised.PassThrough other, Forwarding statement)
      throws DatabaseError, IOException {
    Recognised.Effect effect = other.effect();
    boolean reads = effect == Recognised.Effect.READ;
    if (reads
        ? SideEffect.setsInQuery(sql)
        : effect == Recognised.Effect.SETTING || other.openings().size() > 1) {
      setting(sql);
    }
    if (other.mayRemoveRows()) {
      load().upkeep().checkRemoval(sql);
    }
    boolean commits = other.openings().stream().anyMatch(conversation.dialect::commitsImplicitly);
    if (effect == Recognised.Effect.DEFINITION
        || (commits && SideEffect.LOCKS_TABLES.possibleIn(sql))) {
      conversation.schemaChanged();
    }
    if (Frameworks.endsChunk(sql) && load().active()) {
      load().completeHierarchies();
    }
    if (commits && wire().inTransaction()) {
      commitImplicitly(statement);
      if (other.openings().size() > 1 && wire().transactionOpen()) {
        load().other().write();
      }
    } else if (reads || effect == Recognised.Effect.SETTING) {
      send(statement);
    } else {
      write(other.strictInserts(), statement);
    }
  }

  private void setting(String sql) throws DatabaseError {
    if (wire().inTransaction()) {
      load().other().setting(sql);
    }
    if (SideEffect.CHANGES_NAMES_OR_KEYS.possibleIn(sql)) {
      conversation.schemaChanged();
    }
  }

  private boolean control(Recognised.Control command, Forwarding statement)
      throws DatabaseError, IOException {
    Identifier savepoint = command.savepoint();
    if (savepoint != null) {
      if (savepoint(command.action(), savepoint)) {
        return false;
      }
      send(statement);
      return true;
    }
    switch (command.action()) {
      case BEGIN -> begin(statement);
      case COMMIT, COMMIT_AND_CHAIN -> commit(statement);
      case ROLLBACK, ROLLBACK_AND_CHAIN -> rollBack(statement);
      case AUTO_COMMIT_ON -> autoCommitOn(statement);
      case AUTO_COMMIT_OFF -> send(statement);
      case TWO_PHASE ->
          throw DatabaseError.own(
              SqlStates.REFUSED,
              "Winnow cannot take part in an XA or two-phase transaction: it must be free to roll back and commit. Connect to the database directly.");
      default -> untraceable(statement);
    }
    return true;
  }

  /** False if the text means no savepoint that can be, so that the server should refuse it. */
  private boolean savepoint(Recognised.Action action, Identifier name) throws DatabaseError {
    if (action == Recognised.Action.SAVEPOINT) {
      if (wire().inTransaction()) {
        load().savepoints().set(name);
      }
      return wire().inTransaction();
    }
    SavepointMark mark = load().savepoints().named(name);
    if (mark != null && action == Recognised.Action.ROLLBACK_TO_SAVEPOINT) {
      load().savepoints().rollBackTo(mark);
      conversation.changesMayBeUndone(false);
    } else if (mark != null) {
      load().savepoints().release(mark);
    }
    return mark != null;
  }

  private void begin(Forwarding statement) throws DatabaseError, IOException {
    if (wire().inTransaction() && conversation.dialect.commitsImplicitly(List.of("BEGIN"))) {
      commit(statement);
    } else {
      send(statement);
    }
  }

  private void commit(Forwarding statement) throws DatabaseError, IOException {
    boolean stores = load().beforeCommit();
    DatabaseError error = statement.send();
    if (error == null) {
      conversation.ended(stores);
    } else if (conversation.dialect.endsTransaction(error) || !wire().transactionOpen()) {
      conversation.ended(false);
    }
  }

  private void rollBack(Forwarding statement) throws DatabaseError, IOException {
    DatabaseError error = statement.send();
    if (error == null) {
      conversation.liftStop();
      conversation.ended(false);
    } else {
      load().failed(error);
    }
  }

  /** Pools turn auto-commit on to clean up, so that must not commit what a stop has left. */
  private void autoCommitOn(Forwarding statement) throws DatabaseError, IOException {
    if (!wire().commitsOnAutoCommit()) {
      send(statement);
      return;
    }
    if (load().stopped()) {
      wire().rollBack();
      conversation.ended(false);
    }
    commit(statement);
  }

  private void commitImplicitly(Forwarding statement) throws DatabaseError, IOException {
    boolean stores = load().completeHierarchies();
    boolean saves = stores && load().active() && conversation.options().checkpoint() != null;
    if (saves) {
      wire().savepoint(SENTINEL);
    }
    if (stores) {
      load().saveBeforeCommit();
    }
    boolean wasOpen = wire().transactionOpen();
    DatabaseError error = statement.send();
    if (error != null && conversation.dialect.endsTransaction(error)) {
      conversation.ended(false);
    } else if (error == null || (wasOpen && !wire().transactionOpen())) {
      conversation.ended(stores);
    } else if (saves) {
      wire().rollBackTo(SENTINEL);
      wire().release(SENTINEL);
      load().upkeep().commitMissed();
    }
  }

  private void untraceable(Forwarding statement) throws DatabaseError, IOException {
    load().other().untraceableControl();
    conversation.schemaChanged();
    send(statement);
    if (wire().transactionOpen()) {
      load().other().write();
    }
  }

  /** A procedure may end the transaction, and only the server's status shows it. */
  private void send(Forwarding statement) throws DatabaseError, IOException {
    boolean wasOpen = wire().transactionOpen();
    DatabaseError error = statement.send();
    if (error != null && conversation.dialect.endsTransaction(error)) {
      load().failed(error);
    } else if (wasOpen && !wire().transactionOpen()) {
      conversation.ended(error == null);
    }
  }

  private Load load() {
    return conversation.load();
  }

  private Wire wire() {
    return conversation.wire;
  }
}
