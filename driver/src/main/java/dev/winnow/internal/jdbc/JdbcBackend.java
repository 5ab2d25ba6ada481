package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Identifier;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A vendor's connection, as the engine sees it. */
public final class JdbcBackend implements Backend {
  private final JdbcCatalog catalog;
  private final OwnStatements statements;
  private final Binder binder;
  private final ResultAlignment alignment;
  private final InsertSender sender;
  private final DeferredSavepoints deferred;
  private final SavepointCommands savepoints;
  private final TransactionControl control;
  private @Nullable CallingStatement caller;

  public JdbcBackend(Connection connection, Dialect dialect) {
    this.catalog = new JdbcCatalog(connection);
    this.statements = new OwnStatements(connection, dialect);
    this.binder = new Binder(dialect.traits());
    this.alignment = new ResultAlignment(dialect, catalog);
    this.deferred = new DeferredSavepoints(statements);
    PostgresClient postgres =
        dialect.has(Trait.COPY) ? PostgresClient.of(client(connection)) : null;
    ClientBatching batching = ClientBatching.of(dialect.traits(), () -> client(connection));
    this.sender = new InsertSender(batching, statements, deferred, dialect, alignment, postgres);
    this.control = new TransactionControl(connection, statements, dialect);
    this.savepoints =
        postgres != null
            ? deferred
            : dialect.has(Trait.SAVEPOINTS_IN_SQL)
                ? new SavepointCommands.InSql(statements, dialect.has(Trait.SAVEPOINT_NAMES_NEST))
                : new SavepointCommands.InJdbc(connection, dialect, new HashMap<>());
  }

  /** The vendor's own connection, which a pool's proxy may hide. */
  static Connection client(Connection connection) {
    try {
      return connection.unwrap(Connection.class);
    } catch (SQLException hidden) {
      return connection;
    }
  }

  public TransactionControl control() {
    return control;
  }

  /** Says on whose behalf the next statements run; null for nobody's. */
  public void actFor(@Nullable CallingStatement statement) {
    caller = statement;
  }

  /** Makes sure that every savepoint is set, before the application can use the connection. */
  public void handBack() throws DatabaseError {
    deferred.flush();
  }

  public void transactionEnded() {
    deferred.transactionEnded();
  }

  /** Drops all that depends on the session's settings and schema. */
  public void sessionChanged() {
    statements.closeAll();
    alignment.settingsChanged();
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
  public List<WriteResult.Cell> returned(Row row, WriteResult result) {
    return ReturnedRows.cells(((JdbcRow) row).insert(), result);
  }

  @Override
  public List<List<@Nullable Object>> select(Sql query) throws DatabaseError {
    return run(query, statement -> ResultValues.all(statement.getResultSet()));
  }

  @Override
  public void execute(Sql statement) throws DatabaseError {
    run(statement, done -> true);
  }

  /** Runs a statement, and then reads its result. */
  private <T> T run(Sql sql, OwnStatements.Use<PreparedStatement, T> use) throws DatabaseError {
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
    return statements.prepared(
        deferred.before(text.toString()),
        KeyRequest.NONE,
        null,
        statement -> {
          int index = 1;
          for (Sql.Part part : sql.parts()) {
            if (part instanceof Sql.Parameter parameter) {
              binder.bindOwn(parameter.value(), statement, index++);
            } else if (part instanceof Sql.Cell cell) {
              index = binder.bindValue((JdbcRow) cell.row(), cell.position(), statement, index);
            }
          }
          deferred.execute(statement);
          return use.run(statement);
        });
  }

  @Override
  public void savepoint(String name) throws DatabaseError {
    savepoints.set(name);
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    savepoints.rollBackTo(name);
  }

  @Override
  public void release(String name) throws DatabaseError {
    savepoints.release(name);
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
  public String defaultSchema() throws DatabaseError {
    return catalog.defaultSchema();
  }

  @Override
  public RowCodec newCodec() {
    return new JdbcRowCodec();
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    return catalog.query(sql, parameters);
  }

  @Override
  public @Nullable TableFacts standardMetadata(List<Identifier> name) throws DatabaseError {
    return catalog.standardMetadata(name);
  }
}
