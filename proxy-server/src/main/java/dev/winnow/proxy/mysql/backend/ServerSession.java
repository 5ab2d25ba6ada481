package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.session.SessionControl;
import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.internal.statement.Overrides;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.rows.OutgoingInsert;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.text.WireCharset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A client's session on the server, which the proxy shares for statements of its own.
 *
 * <p>Those need other values of some variables, and under auto-commit a transaction. Such overrides
 * stay until something of the client's is relayed, so that a run of inserts pays for them once. The
 * invariant: the client never sees one, neither in a variable nor in the status flags.
 */
public final class ServerSession implements SessionControl {
  /** What the session must ask of the one above it. */
  public interface Owner {
    boolean inMigration() throws DatabaseError;
  }

  private final ServerConnection connection;
  private final Owner owner;
  private final Dialect dialect;
  private final PreparedSlices slices;
  private final Overrides writeOverrides = new Overrides(this::query);
  private SessionVariables variables = SessionVariables.DEFAULTS;
  private boolean variablesKnown;
  // The assignments that bring the client's values back; null while none is overridden.
  private @Nullable String undo;
  // Off on the server, though the client has it on.
  private boolean autoCommitOverridden;
  private boolean inOwnTransaction;
  private @Nullable WireInsert executing;
  private int executingId;

  public ServerSession(ServerConnection connection, Dialect dialect, Owner owner) {
    this.connection = connection;
    this.owner = owner;
    this.dialect = dialect;
    this.slices = new PreparedSlices(connection);
  }

  public Dialect dialect() {
    return dialect;
  }

  /** As the client has set them. The server is asked only if they may have changed. */
  public SessionVariables variables() throws DatabaseError {
    if (!variablesKnown) {
      undoOverrides();
      byte[] answer = query(SessionVariables.QUERY).rows().get(0).get(0);
      SessionVariables read =
          SessionVariables.of(WireCharset.UTF8.decode(Objects.requireNonNull(answer)));
      if (!read.equals(variables)) {
        slices.invalidate();
      }
      variables = read;
      variablesKnown = true;
      connection.messagesIn(variables.messages());
    }
    return variables;
  }

  /** A session whose password has expired answers no query, and must still take the new one. */
  public SessionVariables likelyVariables() {
    try {
      return variables();
    } catch (DatabaseError notNow) {
      return variables;
    }
  }

  /**
   * Values that are good enough to read this text. Asking the server would change {@code
   * FOUND_ROWS()} and {@code ROW_COUNT()}, so it is not asked if all settings read the text alike.
   */
  public SessionVariables variablesToRead(byte[] text) {
    return variablesKnown || SessionVariables.allReadAlike(text) ? variables : likelyVariables();
  }

  /** As they were when last read. */
  public SessionVariables lastVariables() {
    return variables;
  }

  /** The client may have changed one. */
  public void invalidateVariables() {
    variablesKnown = false;
  }

  /** Leaves the session as the client has set it, but for an open transaction of Winnow. */
  public void undoOverrides() throws DatabaseError {
    writeOverrides.undo();
    overrideAutoCommit(inOwnTransaction);
    if (undo != null) {
      set(undo);
      undo = null;
    }
  }

  /** The status flags that the client is to see. */
  public int statusFlags() throws DatabaseError {
    int status = connection.status() & EndPacket.OF_SESSION;
    return autoCommitOverridden ? status | EndPacket.AUTO_COMMIT : status;
  }

  /** Names the server's prepared statement for this insert, which serves while it is uncut. */
  public void executing(@Nullable WireInsert insert, int statementId) {
    executing = insert;
    executingId = statementId;
  }

  /** Sends a prepared statement's long values, and gives the EXECUTE that must follow. */
  public byte[] bind(int statementId, List<Parameter> parameters) throws DatabaseError {
    return slices.bind(statementId, parameters);
  }

  /** Runs a statement of the proxy's own. */
  public QueryResult run(String sql) throws DatabaseError {
    applyOverrides();
    return query(sql);
  }

  /** The last statement's, before the next one clears them. */
  public List<RowResponse.Warning> warnings() throws DatabaseError {
    List<RowResponse.Warning> warnings = new ArrayList<>();
    for (List<byte @Nullable []> row : query("SHOW WARNINGS").rows()) {
      List<String> fields =
          row.stream()
              .map(field -> variables.messages().decode(Objects.requireNonNull(field)))
              .toList();
      warnings.add(
          new RowResponse.Warning(fields.get(0), Long.parseLong(fields.get(1)), fields.get(2)));
    }
    return warnings;
  }

  /**
   * Sends a slice as text, or prepared if it has parameters of the client's.
   *
   * @param unchanged whether a whole slice has the very text that the client prepared
   */
  QueryResult send(OutgoingInsert slice, boolean unchanged) throws DatabaseError {
    applyOverrides();
    List<Parameter> bound = slice.parameters().stream().filter(value -> value.type() >= 0).toList();
    boolean own = slice.insert().equals(executing);
    if (bound.isEmpty() && !own) {
      return run(Literals.filled(slice.sql(), variables.syntax(), slice.parameters()));
    }
    String sql =
        bound.size() == slice.parameters().size()
            ? slice.sql()
            : ParameterMarks.filled(
                slice.sql(), variables.syntax(), at -> markOrLiteral(slice.parameters().get(at)));
    int id =
        own && slice.whole() && unchanged ? executingId : slices.idOf(sql, variables.charset());
    return connection.request(slices.bind(id, bound), RowFormat.BINARY);
  }

  @Override
  public boolean inTransaction() throws DatabaseError {
    return !autoCommitOverridden && (status() == Status.OPEN || !autoCommit());
  }

  @Override
  public boolean mayBeInTransaction() throws DatabaseError {
    return !connection.statusKnown() || inTransaction();
  }

  @Override
  public Status status() throws DatabaseError {
    return (connection.status() & EndPacket.IN_TRANSACTION) != 0 ? Status.OPEN : Status.IDLE;
  }

  @Override
  public boolean inMigration() throws DatabaseError {
    return owner.inMigration();
  }

  @Override
  public boolean autoCommit() throws DatabaseError {
    return (statusFlags() & EndPacket.AUTO_COMMIT) != 0;
  }

  @Override
  public void rollBackForClient() throws DatabaseError {
    if (status() == Status.OPEN) {
      run("ROLLBACK AND NO CHAIN NO RELEASE");
    }
  }

  /** Not by START TRANSACTION, which would release the table locks of a dump. */
  @Override
  public void beginOwn() throws DatabaseError {
    variables();
    overrideAutoCommit(true);
    inOwnTransaction = true;
  }

  /** Turning auto-commit on again would commit whatever a failed rollback has left. */
  @Override
  public void endOwn(boolean failed) {
    try {
      rollBackForClient();
    } catch (DatabaseError failure) {
      connection.abandon("A transaction could not be rolled back, so its connection was closed.");
    }
    inOwnTransaction = false;
  }

  @Override
  public void invalidateCaches() {
    slices.invalidate();
  }

  /** Commits or rolls back. What the client began with BEGIN must go on as a transaction. */
  void endTransaction(String verb) throws DatabaseError {
    boolean chains = !inOwnTransaction && autoCommit();
    run(verb + (chains ? " AND CHAIN" : " AND NO CHAIN") + " NO RELEASE");
  }

  /** Gives the connection up, so that the server rolls back. */
  DatabaseError abandon(MalformedPacketException cause) {
    return connection.abandon(String.valueOf(cause.getMessage()));
  }

  /** A limit on rows would cut the engine's queries short. */
  private void applyOverrides() throws DatabaseError {
    SessionVariables client = variables();
    if (undo == null) {
      boolean limited = !client.selectLimit().equals(SessionVariables.NO_LIMIT);
      set(limited ? "SESSION sql_select_limit = " + SessionVariables.NO_LIMIT : "");
      undo = limited ? "SESSION sql_select_limit = " + client.selectLimit() : "";
    }
    if (!inOwnTransaction) {
      overrideAutoCommit(false);
    }
  }

  private void overrideAutoCommit(boolean override) throws DatabaseError {
    if (override != autoCommitOverridden) {
      set("SESSION autocommit = " + (override ? 0 : 1));
      autoCommitOverridden = override;
    }
  }

  private void set(String assignments) throws DatabaseError {
    if (!assignments.isEmpty()) {
      query("SET " + assignments);
    }
  }

  private QueryResult query(String sql) throws DatabaseError {
    byte[] text = variables.charset().encode(sql);
    return connection.request(PayloadBuilder.of(CommandCode.QUERY, text), RowFormat.TEXT);
  }

  private static String markOrLiteral(Parameter parameter) {
    return parameter.type() >= 0 ? "?" : " " + Literals.of(parameter) + " ";
  }

  /** Runs a statement under the client's own settings. */
  void runAsClient(String sql) throws DatabaseError {
    variables();
    undoOverrides();
    query(sql);
  }

  /** Those that a write asks for, on top of the ones that hold for all of the proxy's work. */
  Overrides writeOverrides() throws DatabaseError {
    applyOverrides();
    return writeOverrides;
  }
}
