package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.proxy.load.WireBackend;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.mysql.packet.ValueCodec;
import dev.winnow.proxy.rows.OutgoingInsert;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.rows.WireRowCodec;
import dev.winnow.proxy.text.WireCharset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A client's session on MySQL or MariaDB, as the engine sees it. */
public final class MySqlBackend implements WireBackend {
  private static final String CHARSET_OF_COLLATION =
      "SELECT CAST(character_set_name AS BINARY) FROM information_schema.collations WHERE id = ";

  private final ServerConnection connection;
  private final Dialect dialect;
  private final Overrides overrides;
  private final PreparedSlices prepared;
  private final Map<Integer, WireCharset> collations = new HashMap<>();
  private SessionVariables facts = SessionVariables.DEFAULTS;
  private boolean factsKnown;
  private boolean inOwnTransaction;
  private @Nullable WireInsert running;
  private int runningId;

  public MySqlBackend(ServerConnection connection, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
    this.overrides = new Overrides(connection);
    this.prepared = new PreparedSlices(connection);
  }

  public Dialect dialect() {
    return dialect;
  }

  public SessionVariables facts() throws DatabaseError {
    if (!factsKnown) {
      overrides.restoreAll();
      byte[] answer = ask(WireCharset.UTF8.encode(SessionVariables.QUERY)).rows().get(0).get(0);
      SessionVariables read =
          SessionVariables.of(WireCharset.UTF8.decode(Objects.requireNonNull(answer)));
      if (!read.equals(facts)) {
        prepared.invalidate();
      }
      facts = read;
      factsKnown = true;
      connection.messagesIn(facts.messages());
    }
    return facts;
  }

  /** A session whose password has expired answers no query, and must still take the new one. */
  public SessionVariables likelyFacts() {
    try {
      return facts();
    } catch (DatabaseError notNow) {
      return facts;
    }
  }

  /**
   * Facts that are good enough to read this text. Asking the server would change {@code
   * FOUND_ROWS()} and {@code ROW_COUNT()}, so it is not asked if all settings read the text alike.
   */
  public SessionVariables factsToRead(byte[] text) {
    return factsKnown || SessionVariables.allReadAlike(text) ? facts : likelyFacts();
  }

  /** As they were when last read. */
  public SessionVariables lastFacts() {
    return facts;
  }

  /** The client may have changed a setting. */
  public void doubtFacts() {
    factsKnown = false;
  }

  /** Leaves the session as the client has set it. */
  public void handBack() throws DatabaseError {
    overrides.restoreAll();
  }

  /** The status flags that the client is to see. */
  public int statusFlags() throws DatabaseError {
    int status = connection.status() & EndPacket.OF_SESSION;
    return overrides.autoCommitOff() ? status | EndPacket.AUTO_COMMIT : status;
  }

  /** Names the server's prepared statement for this insert, which serves while it is uncut. */
  public void running(@Nullable WireInsert insert, int statementId) {
    running = insert;
    runningId = statementId;
  }

  /** Sends a prepared statement's long values, and gives the EXECUTE that must follow. */
  public byte[] bind(int statementId, List<Parameter> parameters) throws DatabaseError {
    return prepared.bind(statementId, parameters);
  }

  /** Runs a statement of the proxy's own. */
  public QueryResult run(String sql) throws DatabaseError {
    ready();
    return ask(facts.charset().encode(sql));
  }

  @Override
  public boolean inTransaction() throws DatabaseError {
    return !overrides.autoCommitOff() && (transactionOpen() || !autoCommit());
  }

  @Override
  public Status status() throws DatabaseError {
    return transactionOpen() ? Status.OPEN : Status.IDLE;
  }

  public boolean transactionOpen() throws DatabaseError {
    return (connection.status() & EndPacket.IN_TRANSACTION) != 0;
  }

  @Override
  public boolean autoCommit() throws DatabaseError {
    return (statusFlags() & EndPacket.AUTO_COMMIT) != 0;
  }

  @Override
  public void rollBackForClient() throws DatabaseError {
    if (transactionOpen()) {
      run("ROLLBACK AND NO CHAIN NO RELEASE");
    }
  }

  @Override
  public void beginOwn() throws DatabaseError {
    facts();
    overrides.turnAutoCommitOff();
    inOwnTransaction = true;
  }

  /** Turning auto-commit on again would commit whatever a failed rollback has left. */
  @Override
  public void endOwn(boolean failed) {
    try {
      if (transactionOpen()) {
        rollBack();
      }
    } catch (DatabaseError failure) {
      connection.abandon("A transaction could not be rolled back, so its connection was closed.");
    }
    inOwnTransaction = false;
  }

  @Override
  public void invalidateCaches() {
    prepared.invalidate();
  }

  @Override
  public PreparedWrite prepare(RowBatch rows, WriteOptions writeOptions) {
    return new InsertWrite(this, dialect, rows.rows(WireRow.class), writeOptions);
  }

  @Override
  public List<WriteResult.Cell> returned(Row row, WriteResult result) {
    RowResponse reply = RowResponse.of(result);
    List<WriteResult.Cell> cells = new ArrayList<>();
    try {
      for (int i = 0; reply != null && i < Math.min(reply.shown(), reply.values().size()); i++) {
        cells.add(new WriteResult.Cell("", plain(reply.result(), i, reply.values().get(i))));
      }
    } catch (DatabaseError lost) {
      // The commit that would store these cells fails too.
    }
    return cells;
  }

  @Override
  public List<List<@Nullable Object>> select(Sql query) throws DatabaseError {
    QueryResult result = run(text(query));
    List<List<@Nullable Object>> rows = new ArrayList<>(result.rows().size());
    for (List<byte @Nullable []> values : result.rows()) {
      List<@Nullable Object> row = new ArrayList<>(values.size());
      for (byte[] value : values) {
        Object plain = plain(result, row.size(), value);
        row.add(plain instanceof String text && !WireCharset.isText(text) ? value : plain);
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    List<Parameter> values = Arrays.stream(parameters).map(Parameter::own).toList();
    QueryResult result = run(Literals.filled(sql, facts().syntax(), values));
    List<List<@Nullable String>> rows = new ArrayList<>(result.rows().size());
    for (List<byte @Nullable []> sent : result.rows()) {
      List<@Nullable String> row = new ArrayList<>(sent.size());
      for (byte[] value : sent) {
        WireCharset charset = charsetOf(result.columns().get(row.size()));
        row.add(
            value == null ? null : (charset == null ? WireCharset.UTF8 : charset).decode(value));
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void execute(Sql statement) throws DatabaseError {
    run(text(statement));
  }

  @Override
  public void savepoint(String name) throws DatabaseError {
    run("SAVEPOINT " + name);
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    run("ROLLBACK TO SAVEPOINT " + name);
  }

  @Override
  public void release(String name) throws DatabaseError {
    run("RELEASE SAVEPOINT " + name);
  }

  @Override
  public void commit() throws DatabaseError {
    end("COMMIT");
  }

  @Override
  public void rollBack() throws DatabaseError {
    end("ROLLBACK");
  }

  @Override
  public String defaultSchema() throws DatabaseError {
    return facts().database();
  }

  @Override
  public RowCodec newCodec() {
    return new WireRowCodec();
  }

  @Override
  public @Nullable TableFacts standardMetadata(List<Identifier> name) {
    return null;
  }

  /**
   * Sends a piece as text, or prepared if it has parameters of the client's.
   *
   * @param unchanged whether a whole piece has the very text that the client prepared
   */
  QueryResult send(OutgoingInsert outgoingInsert, boolean unchanged) throws DatabaseError {
    ready();
    List<Parameter> bound =
        outgoingInsert.parameters().stream().filter(value -> value.type() >= 0).toList();
    boolean own = outgoingInsert.insert().equals(running);
    if (bound.isEmpty() && !own) {
      return run(
          Literals.filled(outgoingInsert.sql(), facts.syntax(), outgoingInsert.parameters()));
    }
    String sql =
        bound.size() == outgoingInsert.parameters().size()
            ? outgoingInsert.sql()
            : ParameterMarks.filled(
                outgoingInsert.sql(),
                facts.syntax(),
                at -> markOrLiteral(outgoingInsert.parameters().get(at)));
    int id =
        own && outgoingInsert.whole() && unchanged
            ? runningId
            : prepared.idOf(sql, facts.charset());
    return connection.request(prepared.bind(id, bound), RowFormat.BINARY);
  }

  /** The last statement's, before the next one clears them. */
  List<RowResponse.Warning> warnings() throws DatabaseError {
    List<RowResponse.Warning> warnings = new ArrayList<>();
    for (List<@Nullable String> row : query("SHOW WARNINGS")) {
      warnings.add(
          new RowResponse.Warning(
              String.valueOf(row.get(0)),
              Long.parseLong(String.valueOf(row.get(1))),
              String.valueOf(row.get(2))));
    }
    return warnings;
  }

  @Nullable Object plain(QueryResult result, int index, byte @Nullable [] value)
      throws DatabaseError {
    ColumnDefinition column = result.columns().get(index);
    try {
      return value == null
          ? null
          : ValueCodec.ofResult(result.format(), column.type(), value, charsetOf(column));
    } catch (MalformedPacketException failure) {
      throw connection.abandon(String.valueOf(failure.getMessage()));
    }
  }

  private static String markOrLiteral(Parameter parameter) {
    return parameter.type() >= 0 ? "?" : " " + Literals.of(parameter) + " ";
  }

  /** Null for a column of bytes. */
  private @Nullable WireCharset charsetOf(ColumnDefinition column) throws DatabaseError {
    if (column.collation() == ColumnDefinition.BINARY_COLLATION) {
      return null;
    }
    WireCharset known =
        facts.results() != null ? facts.results() : collations.get(column.collation());
    if (known == null) {
      List<List<byte @Nullable []>> rows = run(CHARSET_OF_COLLATION + column.collation()).rows();
      byte[] name = rows.isEmpty() ? null : rows.get(0).get(0);
      // MariaDB lists its newer Unicode collations elsewhere.
      known = name == null ? WireCharset.UTF8 : Charsets.named(WireCharset.UTF8.decode(name));
      collations.put(column.collation(), known);
    }
    return known;
  }

  private String text(Sql sql) throws DatabaseError {
    StringBuilder text = new StringBuilder();
    for (Sql.Part part : sql.parts()) {
      if (part instanceof Sql.Text own) {
        text.append(own.sql());
      } else if (part instanceof Sql.Parameter parameter) {
        text.append(Literals.of(parameter.value()));
      } else if (part instanceof Sql.Cell cell && cell.row() instanceof WireRow row) {
        String value = row.tuple().values().get(cell.position()).text();
        text.append(Literals.filled(value, facts().syntax(), row.parameters(cell.position())));
      }
    }
    return text.toString();
  }

  /** What the client began with BEGIN must go on as a transaction. */
  private void end(String verb) throws DatabaseError {
    boolean chains = !inOwnTransaction && autoCommit();
    run(verb + (chains ? " AND CHAIN" : " AND NO CHAIN") + " NO RELEASE");
  }

  private void ready() throws DatabaseError {
    overrides.impose(facts());
    if (!inOwnTransaction) {
      overrides.restoreAutoCommit();
    }
  }

  private QueryResult ask(byte[] sql) throws DatabaseError {
    return connection.request(PayloadBuilder.of(CommandCode.QUERY, sql), RowFormat.TEXT);
  }
}
