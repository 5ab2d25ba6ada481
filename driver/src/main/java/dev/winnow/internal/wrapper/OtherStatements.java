package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.answer.Frameworks;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.engine.Load;
import dev.winnow.internal.jdbc.TransactionControl;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.SideEffect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets every statement but an intercepted insert through, and tells the engine what it does. */
final class OtherStatements {
  private final ConnectionContext context;
  private final Load load;
  private final TransactionControl control;
  private final Transactions transactions;
  private boolean syntaxStale;

  OtherStatements(ConnectionContext context) {
    this.context = context;
    this.load = context.load;
    this.control = context.control;
    this.transactions = context.transactions;
  }

  /**
   * Runs a statement.
   *
   * @param times how often a batch runs it
   * @return the vendor's result; null if Winnow carried the statement out itself
   */
  <T> @Nullable T run(StatementText text, int times, SqlWork<T> vendors)
      throws SQLException, DatabaseError {
    try {
      return text.meaning() instanceof Recognised.PassThrough other
          ? passThrough(text.sql(), other, times, vendors)
          : control(text.sql(), (Recognised.Control) text.meaning(), vendors);
    } catch (SQLException failure) {
      transactions.failed(failure);
      throw failure;
    }
  }

  /** Runs a plain read or write, with as little in its way as can be. */
  <T> T runPlain(StatementText text, int times, SqlWork<T> vendors) throws SQLException {
    try {
      if (text.course() == StatementText.Course.WRITE) {
        context.lock.lock();
        try {
          writes(((Recognised.PassThrough) text.meaning()).strictInserts() * times);
        } finally {
          context.lock.unlock();
        }
      }
      return vendors.run();
    } catch (SQLException failure) {
      context.run(() -> transactions.failed(failure));
      throw failure;
    } catch (DatabaseError error) {
      throw Failures.of(error);
    }
  }

  /** Notes a change of rows that the engine does not see. */
  void writes(int strictInserts) throws SQLException {
    load.other().strictInserts(strictInserts);
    if (control.inTransaction()) {
      load.other().write();
    }
  }

  void doubtSyntax() {
    syntaxStale = true;
  }

  /** Catches up with a change of lexical rules. Not at once: its results may still be unread. */
  void beforeRecognising() {
    try {
      if (syntaxStale) {
        context.texts.readSyntax();
        syntaxStale = false;
      }
    } catch (DatabaseError notNow) {
      // An aborted transaction answers nothing, and its ROLLBACK must still get through.
    }
  }

  private <T> T passThrough(String sql, Recognised.PassThrough other, int times, SqlWork<T> vendors)
      throws SQLException, DatabaseError {
    Recognised.Effect effect = other.effect();
    if (effect == Recognised.Effect.READ) {
      setting(sql);
      return vendors.run();
    }
    if (effect == Recognised.Effect.SETTING || other.openings().size() > 1) {
      setting(sql);
    }
    if (effect == Recognised.Effect.DEFINITION
        || (commits(other) && SideEffect.LOCKS_TABLES.possibleIn(sql))) {
      context.schemaChanged();
    }
    // Completed at commit instead, hierarchies would find this write in the way of their rollback.
    if (Frameworks.endsChunk(sql) && load.active()) {
      load.completeHierarchies();
    }
    boolean commits = commits(other) && control.inTransaction();
    if (!commits && effect != Recognised.Effect.SETTING) {
      writes(other.strictInserts() * times);
      return vendors.run();
    }
    T result = commits ? transactions.commitImplicitly(vendors) : vendors.run();
    if (commits && other.openings().size() > 1) {
      writes(other.strictInserts() * times);
    }
    return result;
  }

  private boolean commits(Recognised.PassThrough other) {
    for (List<String> words : other.openings()) {
      if (context.dialect.commitsImplicitly(words)) {
        return true;
      }
    }
    return false;
  }

  private void setting(String sql) throws SQLException, DatabaseError {
    if (control.inTransaction()) {
      load.other().setting(sql);
    }
    if (SideEffect.CHANGES_NAMES_OR_KEYS.possibleIn(sql)) {
      context.schemaChanged();
    }
    syntaxStale |= SideEffect.CHANGES_SYNTAX.possibleIn(sql);
  }

  private <T> @Nullable T control(String sql, Recognised.Control command, SqlWork<T> vendors)
      throws SQLException, DatabaseError {
    Recognised.Action action = command.action();
    Identifier savepoint = command.savepoint();
    if (savepoint != null) {
      return context.savepoints.byText(action, savepoint) ? null : vendors.run();
    }
    List<T> result = new ArrayList<>(1);
    SqlWork.Step send = () -> result.add(vendors.run());
    switch (action) {
      case BEGIN -> begin(sql, send);
      case COMMIT, COMMIT_AND_CHAIN -> transactions.commit(send);
      case ROLLBACK, ROLLBACK_AND_CHAIN -> transactions.rollBack(send);
      case AUTO_COMMIT_ON, AUTO_COMMIT_OFF -> {
        transactions.setAutoCommit(action == Recognised.Action.AUTO_COMMIT_ON, send);
        control.autoCommitSetByText(action == Recognised.Action.AUTO_COMMIT_ON);
      }
      case TWO_PHASE ->
          throw new SQLException(
              "Winnow cannot take part in an XA or two-phase transaction: it must be free to roll back and commit. Use the plain URL for this connection.",
              SqlStates.REFUSED);
      default -> untraceable(send);
    }
    if ((action == Recognised.Action.COMMIT_AND_CHAIN
            || action == Recognised.Action.ROLLBACK_AND_CHAIN)
        && control.autoCommit()) {
      control.begunBy("BEGIN");
    }
    return result.get(0);
  }

  private void begin(String sql, SqlWork.Step send) throws SQLException, DatabaseError {
    boolean auto = control.autoCommit();
    if (control.inTransaction() && context.dialect.commitsImplicitly(List.of("BEGIN"))) {
      transactions.commit(send);
    } else {
      send.run();
    }
    context.inserts.liftStop();
    if (auto) {
      control.begunBy(sql);
    }
  }

  private void untraceable(SqlWork.Step send) throws SQLException, DatabaseError {
    load.other().untraceableControl();
    control.loseTrack();
    context.schemaChanged();
    syntaxStale = true;
    send.run();
    load.other().write();
  }
}
