package dev.winnow.proxy.postgres;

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
final class PostgresWire implements WireBackend {
  private static final int MAX_NOTICES = 1_000;

  final OwnStatements statements;
  private final Link link;
  private final Dialect dialect;
  private final AtomicBoolean cancelled;
  private final Map<WireInsert, Shape> shapes = new HashMap<>();
  private final List<byte[]> notices = new ArrayList<>();
  private Formats resultFormats = Formats.TEXT;
  private boolean own;
  private int generation;

  private int reportsSeen;
  private boolean tablesInDoubt;

  PostgresWire(Link link, Dialect dialect, OwnStatements.Guard guard, AtomicBoolean cancelled) {
    this.statements = new OwnStatements(link, guard);
    this.link = link;
    this.dialect = dialect;
    this.cancelled = cancelled;
  }

  Flavour flavour() {
    return link.flavour;
  }

  WireCharset charset() {
    return link.reported.charset();
  }

  /** Whether the proxy holds a transaction open for a client that is in none. */
  boolean ownTransaction() {
    return own;
  }

  /** A number that changes whenever names may have come to mean something else. */
  int generation() {
    return generation;
  }

  void checkCancelled() throws DatabaseError {
    if (cancelled.getAndSet(false)) {
      throw DatabaseError.own(Cancels.STATE, "canceling statement due to user request");
    }
  }

  /** Says how the client wants what the next inserts return, and which columns it expects. */
  void returnIn(Formats formats, Map<WireInsert, Shape> columns) {
    resultFormats = formats;
    shapes.clear();
    shapes.putAll(columns);
  }

  Formats resultFormats(WireInsert insert, int readBack) {
    Shape shape = shapes.get(insert);
    return shape == null ? Formats.TEXT : resultFormats.thenText(shape.width(), readBack);
  }

  /** Fails, while the rows can still be undone, if the client was told of other columns. */
  void checkReturned(WireInsert insert, Shape returned) throws DatabaseError {
    Shape described = shapes.get(insert);
    if (described != null) {
      described.checkSameTypes(returned);
    }
  }

  /** Tables may be altered unseen from now on: their locks are gone, or a routine runs. */
  void doubtTables() {
    tablesInDoubt = true;
  }

  /**
   * A client's Parse takes the types of the tables as they are now, and reads constants by the
   * present settings, which any function may change. So must the proxy's.
   */
  void parseAfresh() {
    int reports = link.reported.reports();
    if (tablesInDoubt || reports != reportsSeen) {
      reportsSeen = reports;
      tablesInDoubt = false;
      invalidateCaches();
    }
  }

  /** Keeps for the client what triggers said of its rows. */
  void keepNotices(Exchange exchange) {
    if (notices.size() < MAX_NOTICES) {
      notices.addAll(exchange.notices);
    }
  }

  List<byte[]> takeNotices() {
    List<byte[]> taken = List.copyOf(notices);
    notices.clear();
    return taken;
  }

  @Override
  public PreparedWrite prepare(RowBatch rows, WriteOptions writeOptions) {
    return Deliveries.of(
        rows.rows(Row.class),
        writeOptions,
        part ->
            new InsertDelivery(this, RowBatch.of(part).rows(WireRow.class), writeOptions, dialect));
  }

  @Override
  public List<WriteResult.Cell> returned(Row row, WriteResult result) {
    if (!(result.returned() instanceof Returned returned)) {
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
      Shape shape = Objects.requireNonNull(answer.shape);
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
        statements.run(Request.query(sql, parameters.length > 0, arguments)).rows) {
      List<@Nullable String> row = new ArrayList<>(sent.size());
      sent.forEach(value -> row.add(value == null ? null : charset.decode(value)));
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void savepoint(String name) {
    statements.riders.savepoint(name);
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    if (!statements.riders.rollBackTo(name)) {
      statements.run(Request.command("ROLLBACK TO SAVEPOINT " + name));
    }
  }

  @Override
  public void release(String name) {
    statements.riders.release(name);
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
    if (link.status() != 'I' || link.unsyncedWork() || statements.riders.any()) {
      end("ROLLBACK");
    }
  }

  @Override
  public String defaultSchema() throws DatabaseError {
    return Objects.requireNonNullElse(query("SELECT current_schema()").get(0).get(0), "");
  }

  @Override
  public RowCodec newCodec() {
    return new MixedCodec();
  }

  @Override
  public @Nullable TableFacts standardMetadata(List<Identifier> name) {
    return null;
  }

  @Override
  public boolean inTransaction() {
    return own || link.status() != 'I';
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
    if (link.status() != 'I') {
      statements.riders.dropSavepoints();
      statements.run(Request.command("ROLLBACK"));
    }
  }

  @Override
  public void beginOwn() {
    own = true;
    statements.riders.begin();
  }

  @Override
  public void endOwn(boolean failed) {
    own = false;
  }

  @Override
  public void invalidateCaches() {
    statements.forget();
    generation++;
  }

  private String end(String verb) throws DatabaseError {

    doubtTables();
    statements.riders.dropSavepoints();
    boolean chains = !own && link.flavour == Flavour.POSTGRESQL;
    Exchange exchange =
        statements.run(List.of(Request.command(chains ? verb + " AND CHAIN" : verb)));
    if (!own && !chains) {
      statements.run(Request.command("BEGIN"));
    }
    keepNotices(exchange);
    return exchange.complete.get(0).tag;
  }

  private @Nullable Object decode(int type, boolean binary, byte @Nullable [] value) {
    return value == null ? null : Values.decode(type, binary, value, charset());
  }

  private Request request(Sql sql) {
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
    return Request.query(text.toString(), true, arguments);
  }
}
