package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.statement.DeferredCommands;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The vendor's statements through which Winnow writes and asks. The latest are kept for reuse. */
final class OwnStatements {
  private static final int MAX_KEPT = 96;
  // A client holds a hundred times a statement's text in memory, for its parameters.
  private static final int MAX_CHARACTERS_KEPT = 200_000;

  /** Work with one statement. */
  interface Use<S extends Statement, T> {
    T run(S statement) throws SQLException, DatabaseError;
  }

  private record Key(String sql, KeyRequest keys) {}

  private static final class Kept<S extends Statement> {
    final S statement;
    int timeout;

    Kept(S statement) {
      this.statement = statement;
    }
  }

  private final Connection connection;
  private final Dialect dialect;
  private final DeferredCommands deferred;
  private final Map<Key, Kept<PreparedStatement>> prepared = new LinkedHashMap<>(64, 0.75f, true);
  // By whether they process escapes, which an older sqlite-jdbc cannot turn on.
  private final Map<Boolean, Kept<Statement>> plain = new HashMap<>();

  /** Commands are deferred only for a client that takes several in one text. */
  OwnStatements(Connection connection, Dialect dialect, DeferredCommands deferred) {
    this.connection = connection;
    this.dialect = dialect;
    this.deferred = deferred;
  }

  /**
   * Works with a prepared statement.
   *
   * @param caller who may cancel or time it; null for work that must run to its end
   */
  <T> T prepared(
      String sql, KeyRequest keys, @Nullable CallingStatement caller, Use<PreparedStatement, T> use)
      throws DatabaseError {
    Key key = new Key(sql, keys);
    try {
      Kept<PreparedStatement> kept = prepared.get(key);
      if (kept == null) {
        makeRoom(sql.length());
        kept = new Kept<>(keys.prepare(connection, sql));
        prepared.put(key, kept);
      }
      return run(kept, caller, use);
    } catch (SQLException | DatabaseError | RuntimeException failure) {
      // It may hold part of a batch, and SQLite's client finalises a statement that fails.
      close(prepared.remove(key));
      throw error(failure);
    }
  }

  /** Works with a statement that takes its text as it runs. */
  <T> T plain(@Nullable CallingStatement caller, Use<Statement, T> use) throws DatabaseError {
    return plain(caller, caller != null && caller.escapeProcessing(), use);
  }

  /** The same, whatever the caller has said of JDBC's escapes. */
  <T> T plain(@Nullable CallingStatement caller, boolean escapes, Use<Statement, T> use)
      throws DatabaseError {
    try {
      Kept<Statement> kept = plain.get(escapes);
      if (kept == null) {
        kept = new Kept<>(connection.createStatement());
        plain.put(escapes, kept);
        if (!escapes) {
          kept.statement.setEscapeProcessing(false);
        }
      }
      return run(kept, caller, use);
    } catch (SQLException | DatabaseError | RuntimeException failure) {
      close(plain.remove(escapes));
      throw error(failure);
    }
  }

  /** Runs a text that has no parameters and no result. */
  void command(String sql) throws DatabaseError {
    plain(null, statement -> statement.execute(sql));
  }

  /** The statement with the deferred commands before it. They wait on until {@link #execute}. */
  String afterDeferred(String sql) {
    return deferred.any() ? deferred.script() + ";" + sql : sql;
  }

  /** Runs a statement prepared from {@link #afterDeferred}, and moves on to its own result. */
  void execute(PreparedStatement statement) throws SQLException {
    int before = deferred.take().size();
    statement.execute();
    passOver(statement, before);
  }

  /** The same for a text, with the deferred commands put before it. */
  void execute(Statement statement, String sql) throws SQLException {
    String script = afterDeferred(sql);
    int before = deferred.take().size();
    statement.execute(script);
    passOver(statement, before);
  }

  private static void passOver(Statement statement, int before) throws SQLException {
    for (int i = 0; i < before; i++) {
      statement.getMoreResults();
    }
  }

  /** Sends the deferred commands on their own, if one sets a savepoint. */
  void sendDeferred() throws DatabaseError {
    if (deferred.setsSavepoint()) {
      prepared(
          String.join(";", deferred.take()), KeyRequest.NONE, null, PreparedStatement::execute);
    }
  }

  /** Follows an insert that has succeeded, before another statement clears them. */
  void takeWarnings(CallingStatement caller, Statement statement) throws SQLException {
    caller.takeWarnings(statement, warningsAreFree());
  }

  /** PostgreSQL's notices come with the answer. Elsewhere warnings cost a query. */
  private boolean warningsAreFree() {
    return dialect.has(Trait.ERROR_ABORTS_TRANSACTION);
  }

  /** Closes all, as names may mean other tables from now on. */
  void closeAll() {
    prepared.values().forEach(OwnStatements::close);
    prepared.clear();
    plain.values().forEach(OwnStatements::close);
    plain.clear();
  }

  private void makeRoom(int characters) {
    long kept = characters + prepared.keySet().stream().mapToLong(key -> key.sql().length()).sum();
    while (!prepared.isEmpty() && (prepared.size() >= MAX_KEPT || kept > MAX_CHARACTERS_KEPT)) {
      Key eldest = prepared.keySet().iterator().next();
      kept -= eldest.sql().length();
      close(prepared.remove(eldest));
    }
  }

  private <S extends Statement, T> T run(
      Kept<S> kept, @Nullable CallingStatement caller, Use<S, T> use)
      throws SQLException, DatabaseError {
    int timeout = caller == null ? 0 : caller.secondsLeft();
    if (timeout != kept.timeout) {
      kept.statement.setQueryTimeout(timeout);
      kept.timeout = timeout;
    }
    if (caller == null) {
      return use.run(kept.statement);
    }

    caller.runs(kept.statement::cancel);
    try {
      return use.run(kept.statement);
    } catch (SQLException failure) {
      if (warningsAreFree() || dialect.rowError(error(failure)) == null) {
        caller.takeWarningsOfFailure(kept.statement);
      }
      throw failure;
    } finally {
      caller.runs(null);
    }
  }

  /**
   * A batch that goes on after an error reports one, and chains the rest. A fatal one comes first.
   */
  private DatabaseError error(Exception failure) {
    if (failure instanceof DatabaseError known) {
      return known;
    }
    DatabaseError first = JdbcErrors.of(failure);
    if (failure instanceof BatchUpdateException batch
        && !dialect.has(Trait.ERROR_ABORTS_TRANSACTION)
        && !dialect.endsTransaction(first)) {
      for (SQLException next = batch.getNextException();
          next != null;
          next = next.getNextException()) {
        DatabaseError later = JdbcErrors.of(next);
        if (dialect.endsTransaction(later)) {
          return later;
        }
        first = dialect.rowError(first) != null && dialect.rowError(later) == null ? later : first;
      }
    }
    return first;
  }

  private static void close(@Nullable Kept<?> kept) {
    try {
      if (kept != null) {
        kept.statement.close();
      }
    } catch (SQLException goneWithItsConnection) {
      // The next use of the connection reports that.
    }
  }
}
