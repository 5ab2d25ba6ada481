package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.proxy.load.WireBackend;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.message.Field;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.startup.CancelKeys;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.text.WireCharset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A client's session on PostgreSQL, as the engine sees it. */
public final class PostgresBackend implements WireBackend {
  private static final int MAX_NOTICES = 1_000;

  public final OwnStatements statements;
  private final ServerConnection server;
  private final Dialect dialect;
  private final AtomicBoolean cancelled;
  private final Map<WireInsert, RowDescription> shapes = new HashMap<>();
  private final List<byte[]> notices = new ArrayList<>();
  private Formats resultFormats = Formats.TEXT;
  private boolean own;
  private int generation;

  private int reportsSeen;
  private boolean tablesMayHaveChanged;

  public PostgresBackend(
      ServerConnection server,
      Dialect dialect,
      OwnStatements.Guard guard,
      AtomicBoolean cancelled) {
    this.statements = new OwnStatements(server, guard);
    this.server = server;
    this.dialect = dialect;
    this.cancelled = cancelled;
  }

  ServerFlavor flavour() {
    return server.flavor;
  }

  public WireCharset charset() {
    return server.parameters.charset();
  }

  /** Whether the proxy holds a transaction open for a client that is in none. */
  public boolean ownTransaction() {
    return own;
  }

  /** A number that changes whenever names may have come to mean something else. */
  public int generation() {
    return generation;
  }

  public void checkCancelled() throws DatabaseError {
    if (cancelled.getAndSet(false)) {
      throw DatabaseError.own(CancelKeys.STATE, "canceling statement due to user request");
    }
  }

  /** Says how the client wants what the next inserts return, and which columns it expects. */
  public void returnIn(Formats formats, Map<WireInsert, RowDescription> columns) {
    resultFormats = formats;
    shapes.clear();
    shapes.putAll(columns);
  }

  Formats resultFormats(WireInsert insert, int readBack) {
    RowDescription shape = shapes.get(insert);
    return shape == null ? Formats.TEXT : resultFormats.thenText(shape.width(), readBack);
  }

  /** Fails, while the rows can still be undone, if the client was told of other columns. */
  void checkReturned(WireInsert insert, RowDescription returned) throws DatabaseError {
    RowDescription described = shapes.get(insert);
    if (described != null) {
      described.checkSameTypes(returned);
    }
  }

  /** Tables may be altered unseen from now on: their locks are gone, or a routine runs. */
  public void tablesMayChange() {
    tablesMayHaveChanged = true;
  }

  /**
   * A client's Parse takes the types of the tables as they are now, and reads constants by the
   * present settings, which any function may change. So must the proxy's.
   */
  public void invalidateIfStale() {
    int reports = server.parameters.reports();
    if (tablesMayHaveChanged || reports != reportsSeen) {
      reportsSeen = reports;
      tablesMayHaveChanged = false;
      invalidateCaches();
    }
  }

  /** Keeps for the client what triggers said of its rows. */
  public void keepNotices(Exchange exchange) {
    if (notices.size() < MAX_NOTICES) {
      notices.addAll(exchange.notices);
    }
  }

  public List<byte[]> takeNotices() {
    List<byte[]> taken = List.copyOf(notices);
    notices.clear();
    return taken;
  }

  @Override
  public PreparedWrite prepare(RowBatch rows, WriteOptions writeOptions) {
    return MixedWrite.of(
        rows.rows(Row.class),
        writeOptions,
        part ->
            new InsertWrite(this, RowBatch.of(part).rows(WireRow.class), writeOptions, dialect));
  }

  @Override
  public List<WriteResult.Cell> returned(Row row, WriteResult result) {
    if (!(result.returned() instanceof ReturnedRows returned)) {
      return List.of();
    }
    List<WriteResult.Cell> cells = new ArrayList<>();
    for (Field field : returned.shape().fields(charset())) {
      int i = cells.size();
      Object value =
          decode(field.type(), returned.formats().binary(i), returned.rows().get(0).get(i));
      cells.add(new WriteResult.Cell(field.column() > 0 ? field.name() : "", value));
    }
    return cells;
  }

  @Override
  public List<List<@Nullable Object>> select(Sql query) throws DatabaseError {
    Exchange.Answer answer = statements.run(request(query));
    List<List<@Nullable Object>> rows = new ArrayList<>(answer.rows.size());
    for (List<byte @Nullable []> sent : answer.rows) {
      RowDescription shape = Objects.requireNonNull(answer.shape);
      List<@Nullable Object> row = new ArrayList<>(sent.size());
      for (byte[] value : sent) {
        row.add(decode(shape.type(row.size()), false, value));
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void execute(Sql statement) throws DatabaseError {
    statements.run(request(statement));
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    WireCharset charset = charset();
    List<Argument> arguments = new ArrayList<>();
    for (String parameter : parameters) {
      arguments.add(new Argument(Arguments.VARCHAR, false, charset.encode(parameter)));
    }
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (List<byte @Nullable []> sent :
        statements.run(OwnStatement.query(sql, parameters.length > 0, arguments)).rows) {
      List<@Nullable String> row = new ArrayList<>(sent.size());
      sent.forEach(value -> row.add(value == null ? null : charset.decode(value)));
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void savepoint(String name) {
    statements.deferred.savepoint(name);
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    if (!statements.deferred.rollBackTo(name)) {
      statements.run(OwnStatement.command("ROLLBACK TO SAVEPOINT " + name));
    }
  }

  @Override
  public void release(String name) {
    statements.deferred.release(name);
  }

  @Override
  public void commit() throws DatabaseError {
    if (end("COMMIT").equals("ROLLBACK")) {
      throw DatabaseError.own(
          SqlStates.ABANDONED,
          "The database rolled this transaction back after an earlier failure.");
    }
  }

  @Override
  public void rollBack() throws DatabaseError {
    // A commit that failed has ended the transaction.
    if (server.status() != 'I' || server.unsyncedWork() || statements.deferred.any()) {
      end("ROLLBACK");
    }
  }

  @Override
  public String defaultSchema() throws DatabaseError {
    return Objects.requireNonNullElse(query("SELECT current_schema()").get(0).get(0), "");
  }

  @Override
  public RowCodec newCodec() {
    return new MixedRowCodec();
  }

  @Override
  public @Nullable TableFacts standardMetadata(List<Identifier> name) {
    return null;
  }

  @Override
  public boolean inTransaction() {
    return own || server.status() != 'I';
  }

  @Override
  public Status status() {
    return inTransaction() ? Status.OPEN : Status.IDLE;
  }

  @Override
  public boolean autoCommit() {
    return true;
  }

  @Override
  public void rollBackForClient() throws DatabaseError {
    if (server.status() != 'I') {
      statements.deferred.dropSavepoints();
      statements.run(OwnStatement.command("ROLLBACK"));
    }
  }

  @Override
  public void beginOwn() {
    own = true;
    statements.deferred.begin();
  }

  @Override
  public void endOwn(boolean failed) {
    own = false;
  }

  @Override
  public void invalidateCaches() {
    statements.invalidate();
    generation++;
  }

  private String end(String verb) throws DatabaseError {

    tablesMayChange();
    statements.deferred.dropSavepoints();
    boolean chains = !own && server.flavor == ServerFlavor.POSTGRESQL;
    Exchange exchange =
        statements.run(List.of(OwnStatement.command(chains ? verb + " AND CHAIN" : verb)));
    if (!own && !chains) {
      statements.run(OwnStatement.command("BEGIN"));
    }
    keepNotices(exchange);
    return exchange.complete.get(0).tag;
  }

  private @Nullable Object decode(int type, boolean binary, byte @Nullable [] value) {
    return value == null ? null : Values.decode(type, binary, value, charset());
  }

  private OwnStatement request(Sql sql) {
    StringBuilder text = new StringBuilder();
    List<Argument> arguments = new ArrayList<>();
    for (Sql.Part part : sql.parts()) {
      if (part instanceof Sql.Text words) {
        text.append(words.sql());
      } else if (part instanceof Sql.Parameter parameter) {
        text.append('?');
        arguments.add(Arguments.own(parameter.value(), charset()));
      } else if (part instanceof Sql.Cell cell && cell.row() instanceof SelfSentRow row) {
        text.append('?');
        arguments.add(row.argument(cell.position()));
      } else if (part instanceof Sql.Cell cell && cell.row() instanceof WireRow row) {
        text.append(
            row.insert().text().textForPreparing(row.tuple().values().get(cell.position())));
        row.parameters(cell.position())
            .forEach(each -> arguments.add(Arguments.of(each, charset())));
      }
    }
    return OwnStatement.query(text.toString(), true, arguments);
  }
}
