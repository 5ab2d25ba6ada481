package dev.winnow.internal.wrapper;

import dev.winnow.Reject;
import dev.winnow.WinnowConnection;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.internal.metrics.JmxRegistration;
import dev.winnow.internal.options.Option;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.session.FrontTraits;
import dev.winnow.internal.sql.ConflictRule;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A tolerant connection for a program of Winnow's own, which knows where its rows come from and
 * chooses their order. With {@link DirectConnection} it is the inner API on which the command line
 * stands. It is no promise to applications.
 *
 * <p>Rows go in through {@link #prepare}. Transactions, savepoints and other statements go through
 * {@link #jdbc}, which is the same session, under the same rules as any application's. One thread
 * at a time uses it.
 */
public final class LoadConnection implements AutoCloseable {
  /** Takes rejects in place of a file or table. */
  public interface RejectHandler {
    void take(Reject reject) throws IOException;
  }

  private final DirectConnection direct;
  private final ConnectionWrapper wrapper;
  private final ConnectionContext context;
  private @Nullable Syntax syntax;

  private LoadConnection(DirectConnection direct, ConnectionWrapper wrapper) throws SQLException {
    this.direct = direct;
    this.wrapper = wrapper;
    this.context = wrapper.context;
    context.throwAs(ExplainedException::of);
    CommandKeys keys = direct.commandKeys();
    if (keys != null) {
      context.run(() -> keys.giveTo(context.session()));
    }
  }

  /** Takes over a connection. It is closed with this one, or at once if this fails. */
  public static LoadConnection over(DirectConnection direct, Options options) throws SQLException {
    Options declared = options.with(Map.of(Option.TOLERATE.spelling(), "all"));
    return new LoadConnection(
        direct,
        ConnectionWrapper.around(
            direct.jdbc(), direct.more(), declared, FrontTraits.COMMAND_LINE, false));
  }

  /** The same for a user's script, which is not told what became of each row. */
  public static LoadConnection forScript(DirectConnection direct, Options options)
      throws SQLException {
    return new LoadConnection(
        direct,
        ConnectionWrapper.around(direct.jdbc(), direct.more(), options, FrontTraits.JDBC, false));
  }

  /**
   * Begins, on another thread, what slows a process's first connection and needs no database:
   * loading the vendors' drivers, and starting JMX.
   */
  public static void warmUp() {
    Thread thread =
        new Thread(
            () -> {
              DriverManager.getDrivers();
              JmxRegistration.begin();
            },
            "winnow-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  /** The source that a rejected row was sent with. */
  public static RowSource sourceOf(Reject reject) {
    return Objects.requireNonNull(((RejectRecord) reject).source());
  }

  /** Whether a failure is the stop at the error limit. */
  public static boolean isStop(Exception failure) {
    return failure instanceof SQLException error && SqlStates.STOPPED.equals(error.getSQLState());
  }

  public WinnowConnection jdbc() {
    return wrapper;
  }

  /**
   * The same session without tolerance, for the catalog and for what must come before the first
   * row.
   */
  public DirectConnection direct() {
    return direct;
  }

  /** The tables and links as the engine sees them. */
  public Schema schema() {
    return context.session().schema();
  }

  /**
   * Prepares an INSERT of one row into a tolerant table.
   *
   * @param keys the columns whose generated values are wanted
   */
  public PreparedInsert prepare(String sql, Table table, List<String> keys) throws SQLException {
    DatabaseTraits traits = direct.dialect().traits();
    // Some clients tell only the identity column, and their databases have RETURNING for the
    // others.
    boolean returning =
        traits.keyDelivery() != DatabaseTraits.KeyDelivery.ANY_COLUMN
            && traits.has(Trait.RETURNING)
            && table.facts().columns().stream()
                .anyMatch(column -> keys.contains(column.name()) && !column.identity());
    String clause =
        keys.stream()
            .map(direct.dialect()::quote)
            .collect(Collectors.joining(", ", " RETURNING ", ""));
    PreparedStatement statement =
        returning || keys.isEmpty()
            ? wrapper.prepareStatement(returning ? sql + clause : sql)
            : wrapper.prepareStatement(sql, keys.toArray(String[]::new));
    if (statement instanceof InsertWrapper insert
        && context.call(() -> context.session().tolerates(insert.table()))) {
      return new PreparedInsert(insert, keys);
    }
    statement.close();
    throw new SQLException(
        table.has(TableTrait.INDIRECT)
            ? Schema.hiddenLinks(table.target())
            : "Winnow would not leave bad rows out of " + table.id().name() + ", so it sent none.",
        SqlStates.REFUSED);
  }

  /**
   * Whether {@link #prepare} can ask for any column's generated value, and not just an identity's.
   */
  public boolean tellsAnyKey() {
    DatabaseTraits traits = direct.dialect().traits();
    return traits.keyDelivery() == DatabaseTraits.KeyDelivery.ANY_COLUMN
        || traits.has(Trait.RETURNING);
  }

  /**
   * Whether a text is an INSERT of one row that returns nothing, with so many values and
   * parameters.
   */
  public boolean isOneRow(String sql, int values, int parameters) throws SQLException {
    return Recogniser.recognise(sql, syntax(), true) instanceof InsertText text
        && text.selection() == null
        && text.tuples().size() == 1
        && text.tuples().get(0).values().size() == values
        && text.returning() == null
        && text.parameterCount() == parameters;
  }

  /** Whether an upsert clause has no query, and calls only common functions. */
  public boolean isPlainClause(String clause) throws SQLException {
    return ConflictRule.plain(clause, syntax());
  }

  /**
   * Whether an expression reads what only its own session knows, such as the last generated key.
   */
  public boolean readsSessionState(String expression) throws SQLException {
    return Mentions.outsideStrings(expression, syntax()).readsSessionState();
  }

  /** Sends rejects to this handler alone, from now on. */
  public void redirectRejects(RejectHandler handler) {
    context
        .session()
        .divertRejects(
            new RejectSink() {
              @Override
              public int append(List<RejectRecord> rejects) throws DatabaseError {
                try {
                  for (Reject reject : rejects) {
                    handler.take(reject);
                  }
                  return rejects.size();
                } catch (IOException failure) {
                  throw DatabaseError.own(SqlStates.STORAGE, String.valueOf(failure.getMessage()));
                }
              }

              @Override
              public void sync() {
                // The handler sees to that itself, before it commits.
              }

              @Override
              public String place() {
                return "no file";
              }
            });
  }

  /** Lets the next rows point to a stored row, even if a rejected one had the same key. */
  public void forgetRejectedParents() {
    context.session().skippedKeys().ignoreAll();
  }

  /** Settles every row sent so far, as a commit would. That may raise the stop. */
  public void completeHierarchies() throws SQLException {
    context.run(context.session()::completeHierarchies);
  }

  /** The same, and frees what was kept for them: later rows are placed as in a new transaction. */
  public void endRound() throws SQLException {
    context.run(context.session()::endGroup);
  }

  /** Fails as a commit would, but commits nothing. */
  public void checkCommit() throws SQLException {
    context.run(context.session()::checkCommit);
  }

  /** Whether all rows that the checkpoint has committed have come again; true without one. */
  public boolean caughtUp() throws SQLException {
    return context.call(context.session()::caughtUp);
  }

  /**
   * Whether a failure lies in the statement or its values, so that other statements may still run.
   */
  public boolean isStatementFault(SQLException failure) {
    DatabaseError error = JdbcErrors.of(failure);
    return (direct.dialect().badStatement(error) || error.state().equals(SqlStates.REFUSED))
        && !direct.dialect().deniesAccess(error);
  }

  /**
   * Takes back a failed batch, and releases the savepoint before it. The rows that it rejected stay
   * counted, and are all recorded when this returns.
   */
  public void undo(Savepoint before) throws SQLException {
    wrapper.rollback(before);
    wrapper.releaseSavepoint(before);
    context.run(context.session()::storeRejects);
  }

  /** Rolls back the transaction. If that fails too, the first failure says more. */
  public void rollBackAfter(Exception failure) {
    try {
      wrapper.rollback();
    } catch (SQLException endsWithTheConnection) {
      failure.addSuppressed(endsWithTheConnection);
    }
  }

  @Override
  public void close() throws SQLException {
    CommandKeys keys = direct.commandKeys();
    try (direct;
        wrapper) {
      if (keys != null) {
        context.run(() -> keys.takeFrom(context.session()));
      }
    }
  }

  private Syntax syntax() throws SQLException {
    syntax = syntax == null ? direct.syntax() : syntax;
    return syntax;
  }
}
