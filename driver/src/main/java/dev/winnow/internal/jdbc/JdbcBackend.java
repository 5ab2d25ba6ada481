package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.backend.OverridingBackend;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.SettingOverride;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.statement.DeferredCommands;
import dev.winnow.internal.statement.Overrides;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A vendor's connection, as the engine sees it. */
public final class JdbcBackend extends JdbcCatalog implements OverridingBackend {
  private enum SavepointStyle {
    /** In front of Winnow's next statement, for a client that takes several in one text. */
    DEFERRED,
    /** As text, which works in a transaction that the client does not know to be open. */
    IN_SQL,
    /** Through the client, for databases whose spelling is not known. */
    IN_JDBC
  }

  private final Dialect dialect;
  private final OwnStatements statements;
  private final Binder binder;
  private final ResultAlignment alignment;
  private final InsertSender sender;
  private final @Nullable PostgresSender postgresSender;
  private final Overrides overrides;
  private final SavepointStyle savepointStyle;
  private final DeferredCommands deferred = new DeferredCommands();
  private final Map<String, Savepoint> clientSavepoints = new HashMap<>();
  private final TransactionControl control;
  private final SelectLimit selectLimit;
  private @Nullable CallingStatement caller;

  public JdbcBackend(Connection connection, Dialect dialect) {
    super(connection);
    this.dialect = dialect;
    this.statements = new OwnStatements(connection, dialect, deferred);
    this.binder = new Binder(dialect.traits());
    this.alignment = new ResultAlignment(dialect, this);

    PostgresClient postgres =
        dialect.has(Trait.COPY) ? PostgresClient.of(client(connection)) : null;
    ClientBatching batching = ClientBatching.of(dialect.traits(), () -> client(connection));
    this.overrides = new Overrides(statements::command);
    this.postgresSender = postgres == null ? null : new PostgresSender(postgres, statements);
    this.sender =
        new InsertSender(
            batching,
            statements,
            dialect,
            alignment,
            overrides,
            postgresSender,
            dialect.has(Trait.MYSQL_LITERALS) ? MySqlLiterals.of(connection) : null);
    this.control = new TransactionControl(connection, statements, dialect);
    this.selectLimit = new SelectLimit(dialect.has(Trait.SELECT_LIMIT), super::query);
    this.savepointStyle =
        postgres != null
            ? SavepointStyle.DEFERRED
            : dialect.has(Trait.SAVEPOINTS_IN_SQL) ? SavepointStyle.IN_SQL : SavepointStyle.IN_JDBC;
  }

  /** The vendor's own connection, which a pool's proxy may hide. */
  static Connection client(Connection connection) {
    try {
      return connection.unwrap(Connection.class);
    } catch (SQLException hidden) {
      return connection;
    }
  }

  /** Older clients ask the server for the user's name. */
  public LoginSource login() {
    JdbcLogin login = new JdbcLogin(connection);
    return new LoginSource() {
      @Override
      public String key() throws DatabaseError {
        return selectLimit.lifted(login::key);
      }

      @Override
      public String url() throws DatabaseError {
        return login.url();
      }
    };
  }

  public TransactionControl control() {
    return control;
  }

  /** Says on whose behalf the next statements run; null for nobody's. */
  public void actFor(@Nullable CallingStatement statement) {
    caller = statement;
  }

  /** Sets every savepoint and undoes every override, before the application goes on. */
  public void handBack() throws DatabaseError {
    overrides.undo();
    statements.sendDeferred();
  }

  public void transactionEnded() {
    deferred.dropSavepoints();
  }

  /** Drops all that depends on the session's settings and schema. */
  public void sessionChanged() {
    statements.closeAll();
    alignment.settingsChanged();
    selectLimit.note(null);
  }

  @Override
  public void noteSelectLimit(String value) {
    selectLimit.note(value);
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    return selectLimit.lifted(sql, text -> super.query(text, parameters));
  }

  /** The columns that a query would give. */
  public ResultShape shapeOf(String query) throws DatabaseError {
    return statements.plain(
        null,
        statement -> {
          try (ResultSet result = statement.executeQuery(query)) {
            return ResultShape.of(
                result.getMetaData(), result.getMetaData().getColumnCount(), false);
          }
        });
  }

  @Override
  public PreparedWrite prepare(RowBatch rows, WriteOptions writeOptions) {
    // A replay that was cut short would lose the transaction, so nobody may cancel one.
    CallingStatement writer =
        caller == null || !writeOptions.answered() ? new CallingStatement(0, true) : caller;
    return sender.prepare(rows.rows(JdbcRow.class), writeOptions, writer);
  }

  @Override
  public List<WriteResult> write(
      PreparedWrite write, List<SettingOverride> settings, @Nullable Inspection inspection)
      throws DatabaseError {
    return overrides.write(write, settings, inspection);
  }

  @Override
  public void executeAsClient(String sql) throws DatabaseError {
    overrides.undo();
    statements.command(sql);
  }

  @Override
  public List<WriteResult.Cell> returned(Row row, WriteResult result) {
    return ReturnedRows.cells(((JdbcRow) row).insert(), result);
  }

  @Override
  public @Nullable Sql asQuery(RowBatch rows, List<String> types) {
    return postgresSender == null ? null : postgresSender.asQuery(rows.rows(JdbcRow.class), types);
  }

  @Override
  public List<List<@Nullable Object>> selectForClient(Sql sql) throws DatabaseError {
    return select(sql, caller);
  }

  @Override
  public List<List<@Nullable Object>> select(Sql sql) throws DatabaseError {
    return select(sql, null);
  }

  private List<List<@Nullable Object>> select(Sql sql, @Nullable CallingStatement onBehalfOf)
      throws DatabaseError {
    return selectLimit.lifted(text(sql), whole -> select(whole, sql, onBehalfOf));
  }

  private List<List<@Nullable Object>> select(
      String text, Sql sql, @Nullable CallingStatement onBehalfOf) throws DatabaseError {
    return statements.prepared(
        statements.afterDeferred(text),
        KeyRequest.NONE,
        onBehalfOf,
        statement -> {
          bind(sql, statement);
          statements.execute(statement);
          ResultSet result = statement.getResultSet();
          return result == null ? List.of() : ResultValues.rows(result, ResultValues::plain);
        });
  }

  @Override
  public int[] updateAll(List<Sql> updates) throws DatabaseError {
    overrides.beforeInsert();
    statements.sendDeferred();
    return statements.prepared(
        text(updates.get(0)),
        KeyRequest.NONE,
        caller,
        statement -> {
          for (Sql update : updates) {
            bind(update, statement);
            statement.addBatch();
          }
          return statement.executeBatch();
        });
  }

  private static String text(Sql sql) {
    StringBuilder text = new StringBuilder();
    for (Sql.Part part : sql.parts()) {
      if (part instanceof Sql.Text own) {
        text.append(own.sql());
      } else if (part instanceof Sql.Cell cell && cell.row() instanceof JdbcRow row) {
        text.append(row.insert().text().textForPreparing(row.valueText(cell.position())));
      } else {
        text.append('?');
      }
    }
    return text.toString();
  }

  private void bind(Sql sql, PreparedStatement statement) throws DatabaseError {
    int index = 1;
    for (Sql.Part part : sql.parts()) {
      if (part instanceof Sql.Parameter parameter) {
        binder.bindOwn(parameter.value(), statement, index++);
      } else if (part instanceof Sql.Cell cell) {
        index = binder.bindValue((JdbcRow) cell.row(), cell.position(), statement, index);
      }
    }
  }

  @Override
  public @Nullable Boolean aborted() {
    return postgresSender == null ? null : postgresSender.client().aborted();
  }

  @Override
  public void savepoint(String name) throws DatabaseError {
    if (savepointStyle == SavepointStyle.DEFERRED) {
      deferred.savepoint(name);
    } else if (savepointStyle == SavepointStyle.IN_SQL) {
      statements.command("SAVEPOINT " + name);
    } else {
      try {
        clientSavepoints.put(name, connection.setSavepoint(name));
      } catch (SQLException failure) {
        throw JdbcErrors.of(failure);
      }
    }
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    if (savepointStyle == SavepointStyle.IN_JDBC) {
      try {
        connection.rollback(clientSavepoints.get(name));
      } catch (SQLException failure) {
        throw JdbcErrors.of(failure);
      }
      // Some clients forget a savepoint once it is rolled back to, so it is set again.
      release(name);
      savepoint(name);
    } else if (!deferred.rollBackTo(name)) {
      statements.command("ROLLBACK TO SAVEPOINT " + name);
    }
  }

  @Override
  public void release(String name) throws DatabaseError {
    if (savepointStyle == SavepointStyle.DEFERRED) {
      deferred.release(name);
    } else if (savepointStyle == SavepointStyle.IN_JDBC) {
      try {
        connection.releaseSavepoint(clientSavepoints.remove(name));
      } catch (SQLException failure) {
        // Oracle and SQL Server have no such command. There the savepoint is just forgotten.
        DatabaseError error = JdbcErrors.of(failure);
        if (dialect.endsTransaction(error)) {
          throw error;
        }
      }
    } else if (dialect.has(Trait.SAVEPOINT_NAMES_NEST)) {
      // Where a name cannot be in use twice, its next use releases it for free.
      statements.command("RELEASE SAVEPOINT " + name);
    }
  }

  @Override
  public void commit() throws DatabaseError {
    transactionEnded();
    control.endAndGoOn(true);
  }

  @Override
  public void rollBack() throws DatabaseError {
    transactionEnded();
    control.endAndGoOn(false);
  }

  @Override
  public RowCodec newCodec() {
    return new JdbcRow.Codec();
  }
}
