package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Savepoint commands that wait, and ride in front of Winnow's next statement. Where they cannot,
 * the queue just stays empty.
 */
final class DeferredSavepoints implements SavepointCommands {
  private static final String SET = "SAVEPOINT ";
  private static final String RELEASE = "RELEASE SAVEPOINT ";

  private final OwnStatements statements;
  private final List<String> waiting = new ArrayList<>();

  DeferredSavepoints(OwnStatements statements) {
    this.statements = statements;
  }

  @Override
  public void set(String name) {
    waiting.add(SET + name);
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    int unsent = waiting.lastIndexOf(SET + name);
    waiting.subList(unsent + 1, waiting.size()).clear();
    if (unsent < 0) {
      statements.command("ROLLBACK TO SAVEPOINT " + name);
    }
  }

  @Override
  public void release(String name) {
    int unsent = waiting.lastIndexOf(SET + name);
    // Releasing a savepoint releases the later ones with it.
    waiting.subList(Math.max(0, unsent), waiting.size()).clear();
    if (unsent < 0) {
      waiting.add(RELEASE + name);
    }
  }

  /** The statement with the waiting commands before it. They wait on until {@link #sent}. */
  String before(String sql) {
    return waiting.isEmpty() ? sql : String.join(";", waiting) + ";" + sql;
  }

  /** Notes that the commands are on their way, or moot, and says how many they were. */
  int sent() {
    int count = waiting.size();
    waiting.clear();
    return count;
  }

  /** Sends the commands on their own, if one sets a savepoint. A release can always wait. */
  void flush() throws DatabaseError {
    if (!waiting.isEmpty() && waiting.get(waiting.size() - 1).startsWith(SET)) {
      String commands = String.join(";", waiting);
      waiting.clear();
      statements.prepared(commands, KeyRequest.NONE, null, PreparedStatement::execute);
    }
  }

  /** Runs a statement that was prepared from {@link #before}, and moves on to its own result. */
  void execute(PreparedStatement statement) throws SQLException {
    int commands = sent();
    statement.execute();
    for (int i = 0; i < commands; i++) {
      statement.getMoreResults();
    }
  }
}
