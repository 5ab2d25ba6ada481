package dev.winnow.internal.wrapper;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.WinnowListener;
import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.JdbcSessions;
import dev.winnow.internal.jdbc.KeyRequest;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.session.Command;
import dev.winnow.internal.sql.Recognised;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A connection through Winnow. */
public abstract class ConnectionWrapper extends AbstractWrapper
    implements WinnowConnection, Replaying, Loading {
  final Connection vendor;
  final ConnectionContext context;
  private final SavepointCalls savepoints;

  ConnectionWrapper(Connection vendor, ConnectionContext context) {
    super(vendor);
    this.vendor = vendor;
    this.context = context;
    this.savepoints = new SavepointCalls(context, vendor);
  }

  /** Opens a vendor's connection and wraps it. Winnow may open more for its own tables. */
  public static WinnowConnection around(JdbcSessions.Source source, Options options)
      throws SQLException {
    return around(source, options, null);
  }

  private static WinnowConnection around(
      JdbcSessions.Source source, Options options, @Nullable Set<String> ofLender)
      throws SQLException {
    Connection vendor = source.connect();
    try {
      if (ofLender != null && vendor.isWrapperFor(WinnowConnection.class)) {
        throw new SQLException(
            "This data source already gives Winnow connections. Give it the vendor's URL, or use it without WinnowDataSource.",
            SqlStates.CONFIGURATION);
      }
      return Forwarders.connection(
          vendor, new ConnectionContext(vendor, source, options, ofLender));
    } catch (DatabaseError | SQLException failure) {
      try (vendor) {
        throw failure instanceof DatabaseError error ? Failures.of(error) : (SQLException) failure;
      }
    }
  }

  /** The same for a connection from a data source. */
  public static WinnowConnection aroundLent(
      JdbcSessions.Source source, Options options, Set<String> finishedCheckpoints)
      throws SQLException {
    return around(source, options, finishedCheckpoints);
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    return context.warnings().before(vendor.getWarnings());
  }

  @Override
  public void clearWarnings() throws SQLException {
    vendor.clearWarnings();
    context.warnings().clear();
  }

  @Override
  public Report report() {
    return context.report();
  }

  @Override
  public void addListener(WinnowListener listener) {
    context.session().listeners().add(Objects.requireNonNull(listener));
  }

  @Override
  public void removeListener(WinnowListener listener) {
    context.session().listeners().remove(listener);
  }

  @Override
  public void divertRejects(RejectSink sink) {
    context.session().divertRejects(sink);
  }

  @Override
  public void forgetRejectedParents() throws SQLException {
    context.run(context.session()::forgetRejectedParents);
  }

  @Override
  public void completeHierarchies() throws SQLException {
    context.run(context.session()::completeHierarchies);
  }

  @Override
  public Dialect dialect() {
    return context.dialect();
  }

  @Override
  public Schema schema() {
    return context.session().schema();
  }

  @Override
  public Connection vendor() {
    return vendor;
  }

  @Override
  public void endRound() throws SQLException {
    context.run(context.session()::endGroup);
  }

  @Override
  public boolean caughtUp() throws SQLException {
    boolean[] caughtUp = {false};
    context.run(() -> caughtUp[0] = context.session().caughtUp());
    return caughtUp[0];
  }

  @Override
  public Statement createStatement() throws SQLException {
    return Forwarders.statement(vendor.createStatement(), this);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    return Forwarders.statement(vendor.createStatement(type, concurrency), this);
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return Forwarders.statement(vendor.createStatement(type, concurrency, holdability), this);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return prepared(vendor.prepareStatement(sql), sql, KeyRequest.NONE);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    return prepared(vendor.prepareStatement(sql, type, concurrency), sql, KeyRequest.NONE);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepared(
        vendor.prepareStatement(sql, type, concurrency, holdability), sql, KeyRequest.NONE);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int autoGeneratedKeys) throws SQLException {
    return prepared(
        vendor.prepareStatement(sql, autoGeneratedKeys), sql, KeyRequest.of(autoGeneratedKeys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyIndexes) throws SQLException {
    return prepared(vendor.prepareStatement(sql, keyIndexes), sql, KeyRequest.of(keyIndexes));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyNames) throws SQLException {
    return prepared(vendor.prepareStatement(sql, keyNames), sql, KeyRequest.of(keyNames));
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    return callable(vendor.prepareCall(sql), sql);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    return callable(vendor.prepareCall(sql, type, concurrency), sql);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return callable(vendor.prepareCall(sql, type, concurrency, holdability), sql);
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    return Forwarders.metaData(vendor.getMetaData(), this);
  }

  @Override
  public void commit() throws SQLException {
    context.execute(Recognised.Action.COMMIT, vendor::commit);
  }

  @Override
  public void rollback() throws SQLException {
    context.execute(Recognised.Action.ROLLBACK, vendor::rollback);
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    context.run(() -> savepoints.rollBackTo(savepoint));
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    return context.call(() -> savepoints.set(null, vendor::setSavepoint));
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return context.call(() -> savepoints.set(name, () -> vendor.setSavepoint(name)));
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    context.run(() -> savepoints.release(savepoint));
  }

  @Override
  public void setAutoCommit(boolean on) throws SQLException {
    context.execute(
        on ? Recognised.Action.AUTO_COMMIT_ON : Recognised.Action.AUTO_COMMIT_OFF,
        () -> vendor.setAutoCommit(on));
  }

  /** H2 commits when this is called. */
  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    boolean commits = context.dialect().commitsImplicitly(List.of("SET", "TRANSACTION"));
    context.execute(
        commits ? Command.IMPLICIT_COMMIT : Command.READ,
        SqlWork.of(() -> vendor.setTransactionIsolation(level)));
  }

  @Override
  public void setCatalog(String catalog) throws SQLException {
    context.execute(Command.CHANGE_SCHEMA, SqlWork.of(() -> vendor.setCatalog(catalog)));
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    context.execute(Command.CHANGE_SCHEMA, SqlWork.of(() -> vendor.setSchema(schema)));
  }

  @Override
  public void beginRequest() throws SQLException {
    vendor.beginRequest();
    context.run(context.session()::reset);
  }

  /** Some clients close all statements at this point. */
  @Override
  public void endRequest() throws SQLException {
    context.run(context.session()::returned);
    context.run(context.backend()::sessionChanged);
    vendor.endRequest();
  }

  @Override
  public void close() throws SQLException {
    context.close();
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    vendor.abort(executor);
    context.closedUnderCall();
  }

  @Override
  final @Nullable ResultSet wrapResult(@Nullable ResultSet result) throws SQLException {
    Statement statement = result == null ? null : result.getStatement();
    return result == null
        ? null
        : Forwarders.resultSet(
            result, this, statement == null ? null : Forwarders.statement(statement, this));
  }

  private PreparedStatement prepared(PreparedStatement statement, String sql, KeyRequest keys)
      throws SQLException {
    return wrap(statement, sql, keys, false);
  }

  private CallableStatement callable(CallableStatement statement, String sql) throws SQLException {
    return (CallableStatement) wrap(statement, sql, KeyRequest.NONE, true);
  }

  private PreparedStatement wrap(
      PreparedStatement statement, String sql, KeyRequest keys, boolean callable)
      throws SQLException {
    try {
      return Forwarders.prepared(statement, this, context.recognise(sql, keys, true), callable);
    } catch (SQLException failure) {
      try (statement) {
        throw failure;
      }
    }
  }
}
