package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.session.SessionControl;
import dev.winnow.internal.statement.DeferredCommands;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.text.WireCharset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A client's session on PostgreSQL, as the engine sees it. BEGIN and savepoints cost no round trip:
 * they wait, and go in front of the next statement.
 */
public final class PostgresBackend implements Backend, SessionControl {
  private static final String DESCRIBE_SAVEPOINT = "winnow_describe";
  private static final int MAX_DESCRIPTIONS = 64;
  private static final int MAX_DESCRIBED_LENGTH = 8_000;

  /** What the backend must ask of the session above it. */
  public interface Owner extends OwnStatements.Guard {
    /** Whether Winnow holds a transaction for a client that is in none, though BEGIN may wait. */
    boolean ownsTransaction();

    boolean inMigration() throws DatabaseError;
  }

  private final ServerConnection server;
  private final Owner owner;
  private final DeferredCommands deferred = new DeferredCommands();
  private final OwnStatements statements;
  private final Map<StatementCache.Key, Exchange.Answer> descriptions = new HashMap<>();
  private ExpectedResults expected = ExpectedResults.NONE;
  private long describedSince = System.nanoTime();
  private int reportsSeen;
  private boolean tablesMayHaveChanged;

  public PostgresBackend(ServerConnection server, Owner owner) {
    this.server = server;
    this.owner = owner;
    this.statements = new OwnStatements(server, deferred, owner);
  }

  public ServerConnection server() {
    return server;
  }

  public OwnStatements statements() {
    return statements;
  }

  public Notices notices() {
    return server.notices();
  }

  /** Holds for the inserts that are written from now on. */
  public void expect(ExpectedResults results) {
    expected = results;
  }

  /** A statement's parameters and result. A failure does not harm the transaction. */
  public Exchange.Answer describe(String sql, List<Integer> declared) throws DatabaseError {
    if (descriptions.size() == MAX_DESCRIPTIONS
        || System.nanoTime() - describedSince > StatementCache.LIFE_NANOS) {
      invalidateDescriptions();
    }
    StatementCache.Key key = new StatementCache.Key(sql, declared);
    Exchange.Answer answer = descriptions.get(key);
    if (answer == null) {
      answer = askForDescription(sql, declared);
      if (sql.length() <= MAX_DESCRIBED_LENGTH) {
        descriptions.put(key, answer);
      }
    }
    return answer;
  }

  /** Has the server read a text, and run none of it. A failure does not harm the transaction. */
  public void parse(String sql) throws DatabaseError {
    if (server.status() == 'E') {
      statements.describe(sql, List.of());
    } else {
      askForDescription(sql, List.of());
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
    int reports = server.parameters().reports();
    if (tablesMayHaveChanged || reports != reportsSeen) {
      reportsSeen = reports;
      tablesMayHaveChanged = false;
      invalidateCaches();
    }
  }

  /** Runs an insert that is no load, though the proxy has taken its Parse and Bind. */
  public WriteResult runDirect(List<WireRow> rows) throws DatabaseError {
    return new InsertWrite(
            server, statements, expected, rows, new WriteOptions(List.of(), true, null))
        .writeWhole();
  }

  /** Rows are divided where their sender changes, as between an INSERT and a COPY in a replay. */
  @Override
  public PreparedWrite prepare(RowBatch batch, WriteOptions writeOptions) {
    List<Row> rows = batch.rows(Row.class);
    List<PreparedWrite> parts = new ArrayList<>(1);
    for (int from = 0; from < rows.size(); ) {
      SelfSentRow.Sender sender = SelfSentRow.senderOf(rows.get(from));
      int to = from + 1;
      while (to < rows.size() && Objects.equals(SelfSentRow.senderOf(rows.get(to)), sender)) {
        to++;
      }
      parts.add(
          sender == null
              ? new InsertWrite(
                  server,
                  statements,
                  expected,
                  batch.rows(WireRow.class).subList(from, to),
                  writeOptions)
              : sender.prepare(rows.subList(from, to), writeOptions));
      from = to;
    }
    return parts.size() == 1 ? parts.get(0) : () -> writeAll(parts);
  }

  @Override
  public List<WriteResult.Cell> returned(Row row, WriteResult result) {
    if (!(result.returned() instanceof ReturnedRows returned)) {
      return List.of();
    }
    List<WriteResult.Cell> cells = new ArrayList<>();
    for (String name : returned.shape().names(server.charset())) {
      int i = cells.size();
      RowDescription.Entry entry = returned.shape().entries().get(i);
      Object value =
          decode(entry.type(), returned.formats().binary(i), returned.rows().get(0).get(i));
      cells.add(new WriteResult.Cell(entry.column() > 0 ? name : "", value));
    }
    return cells;
  }

  @Override
  public List<List<@Nullable Object>> select(Sql query) throws DatabaseError {
    return decode(run(request(query)));
  }

  /** Only a Sync's answer shows the status, and a rollback that waits would change it. */
  @Override
  public @Nullable Boolean aborted() {
    if (server.unsynced()) {
      return null;
    }
    try {
      server.await();
    } catch (DatabaseError lost) {
      return null;
    }
    return server.status() == 'E' ? null : false;
  }

  @Override
  public @Nullable Sql asQuery(RowBatch rows, List<String> types) {
    return ColumnArrays.asQuery(rows, types);
  }

  @Override
  public List<List<@Nullable Object>> selectForClient(Sql query) throws DatabaseError {
    Notices.Work<Exchange.Answer> write =
        () -> {
          try {
            return statements.runForClient(request(query), () -> {});
          } catch (DatabaseError error) {
            throw ServerError.blameParameter(error, server.dialect());
          }
        };
    return decode(notices().keepUnlessRetried(true, write));
  }

  private List<List<@Nullable Object>> decode(Exchange.Answer answer) {
    List<List<@Nullable Object>> rows = new ArrayList<>(answer.rows().size());
    for (List<byte @Nullable []> sent : answer.rows()) {
      RowDescription shape = Objects.requireNonNull(answer.shape());
      List<@Nullable Object> row = new ArrayList<>(sent.size());
      for (byte[] value : sent) {
        row.add(decode(shape.type(row.size()), false, value));
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    WireCharset charset = server.charset();
    List<Argument> arguments = new ArrayList<>();
    for (String parameter : parameters) {
      arguments.add(new Argument(Oids.VARCHAR, false, charset.encode(parameter)));
    }
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (List<byte @Nullable []> sent :
        run(OwnStatement.query(sql, parameters.length > 0, arguments)).rows()) {
      List<@Nullable String> row = new ArrayList<>(sent.size());
      sent.forEach(value -> row.add(value == null ? null : charset.decode(value)));
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void savepoint(String name) {
    deferred.savepoint(name);
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    if (!deferred.rollBackTo(name)) {
      statements.run("ROLLBACK TO SAVEPOINT " + name);
    }
  }

  @Override
  public void release(String name) {
    deferred.release(name);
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
    if (server.status() != 'I' || server.unsyncedWork() || deferred.any()) {
      end("ROLLBACK");
    }
  }

  @Override
  public @Nullable String user() {
    String user = server.parameters().value("session_authorization", "");
    return user.isEmpty() ? null : user;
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
  public boolean inTransaction() {
    return owner.ownsTransaction() || server.status() != 'I';
  }

  @Override
  public Status status() {
    return inTransaction() ? Status.OPEN : Status.IDLE;
  }

  @Override
  public boolean inMigration() throws DatabaseError {
    return owner.inMigration();
  }

  @Override
  public boolean autoCommit() {
    return true;
  }

  @Override
  public void rollBackForClient() throws DatabaseError {
    if (server.status() != 'I') {
      deferred.dropSavepoints();
      statements.run("ROLLBACK");
    }
  }

  @Override
  public void beginOwn() {
    deferred.begin();
  }

  @Override
  public void endOwn(boolean failed) {}

  @Override
  public void invalidateCaches() {
    statements.invalidate();
    invalidateDescriptions();
  }

  private static List<WriteResult> writeAll(List<PreparedWrite> parts) throws DatabaseError {
    List<WriteResult> results = new ArrayList<>();
    for (PreparedWrite part : parts) {
      try {
        results.addAll(part.write());
      } catch (DatabaseError error) {
        throw error.rowIndex() < 0 ? error : error.atRow(results.size() + error.rowIndex());
      }
    }
    return results;
  }

  private void invalidateDescriptions() {
    descriptions.clear();
    describedSince = System.nanoTime();
  }

  private Exchange.Answer askForDescription(String sql, List<Integer> declared)
      throws DatabaseError {
    owner.beforeOwnStatement();
    boolean guarded = inTransaction();
    if (guarded) {
      savepoint(DESCRIBE_SAVEPOINT);
    }
    Exchange.Answer answer;
    try {
      answer = statements.describe(sql, declared);
    } catch (DatabaseError error) {
      Dialect dialect = server.dialect();
      if (guarded && !dialect.transactionAborted(error) && !dialect.endsTransaction(error)) {
        rollBackTo(DESCRIBE_SAVEPOINT);
        release(DESCRIBE_SAVEPOINT);
      }
      throw error;
    }
    if (guarded) {
      release(DESCRIBE_SAVEPOINT);
    }
    return answer;
  }

  /** Ends the transaction, and gives the tag. The client's own goes on in a new one. */
  private String end(String verb) throws DatabaseError {
    tablesMayChange();
    deferred.dropSavepoints();
    boolean goesOn = !owner.ownsTransaction();
    boolean chains = goesOn && server.flavor().has(ServerFlavor.Feature.COMMIT_AND_CHAIN);
    Exchange exchange = notices().keep(() -> statements.run(chains ? verb + " AND CHAIN" : verb));
    if (goesOn && !chains) {
      statements.run("BEGIN");
    }

    return exchange.answers().get(0).tag();
  }

  private Exchange.Answer run(OwnStatement statement) throws DatabaseError {
    return statements.run(List.of(statement)).answers().get(0);
  }

  private @Nullable Object decode(int type, boolean binary, byte @Nullable [] value) {
    return value == null ? null : Values.decode(type, binary, value, server.charset());
  }

  private OwnStatement request(Sql sql) {
    StringBuilder text = new StringBuilder();
    List<Argument> arguments = new ArrayList<>();
    for (Sql.Part part : sql.parts()) {
      if (part instanceof Sql.Text words) {
        text.append(words.sql());
      } else if (part instanceof Sql.Parameter parameter) {
        text.append('?');
        arguments.add(
            parameter.value() instanceof Argument ready
                ? ready
                : Argument.own(parameter.value(), server.charset()));
      } else if (part instanceof Sql.Cell cell && cell.row() instanceof SelfSentRow row) {
        text.append('?');
        arguments.add(row.argument(cell.position()));
      } else if (part instanceof Sql.Cell cell && cell.row() instanceof WireRow row) {
        text.append(row.insert().text().textForPreparing(row.valueText(cell.position())));
        row.parameters(cell.position())
            .forEach(each -> arguments.add(Argument.of(each, server.charset())));
      }
    }
    return OwnStatement.query(text.toString(), true, arguments);
  }
}
