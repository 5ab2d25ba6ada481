package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.statement.DeferredCommands;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/**
 * Savepoints whose commands go in front of Winnow's next statement, for a client that takes several
 * in one text. With any other client the queue just stays empty.
 */
final class DeferredSavepoints implements SavepointCommands {
  private final OwnStatements statements;
  private final DeferredCommands commands = new DeferredCommands();

  DeferredSavepoints(OwnStatements statements) {
    this.statements = statements;
  }

  @Override
  public void set(String name) {
    commands.savepoint(name);
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    if (!commands.rollBackTo(name)) {
      statements.command("ROLLBACK TO SAVEPOINT " + name);
    }
  }

  @Override
  public void release(String name) {
    commands.release(name);
  }

  void transactionEnded() {
    commands.dropSavepoints();
  }

  /** The statement with the waiting commands before it. They wait on until {@link #execute}. */
  String before(String sql) {
    return commands.any() ? commands.script() + ";" + sql : sql;
  }

  /** Sends the commands on their own, if one sets a savepoint. */
  void flush() throws DatabaseError {
    if (commands.setsSavepoint()) {
      statements.prepared(
          String.join(";", commands.take()), KeyRequest.NONE, null, PreparedStatement::execute);
    }
  }

  /** Runs a statement that was prepared from {@link #before}, and moves on to its own result. */
  void execute(PreparedStatement statement) throws SQLException {
    int before = commands.take().size();
    statement.execute();
    for (int i = 0; i < before; i++) {
      statement.getMoreResults();
    }
  }
}
