package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.skipped.EntityUpdate;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.server.Client;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The client's prepared statements. The server prepares each; the engine runs the inserts. */
public final class PreparedStatements {
  // MariaDB's id for the statement that was prepared last.
  private static final int LAST = -1;
  private static final int MAX_KEPT_TEXT = 16 << 20;
  private static final int BYTES_FOR_EACH_BYTE = 4;

  /**
   * One prepared statement.
   *
   * @param variables those under which the server has read its text
   * @param weight about how much memory it takes while it is parsed
   * @param inserts whether it is an insert that is understood
   * @param parsed that insert, unless it is too large to keep, and is read again when it runs
   */
  private record Prepared(
      StatementRunner.Statement statement,
      SessionVariables variables,
      ParameterBindings bindings,
      long weight,
      boolean inserts,
      @Nullable WireInsert parsed) {

    long keptWeight() {
      return parsed == null ? 0 : weight;
    }

    WireInsert insert() {
      return parsed != null
          ? parsed
          : new WireInsert(
              (InsertText) Recogniser.recognise(statement.sql(), variables.syntax(), true),
              variables.textRules(true));
    }
  }

  private final Client client;
  private final ServerSession server;
  private final Relay relay;
  private final Responses responses;
  private final InsertRunner inserts;
  private final StatementRunner runner;
  private final Map<Integer, Prepared> statements = new HashMap<>();
  private final Set<ParameterBindings> withLongData = new HashSet<>();
  private int lastId;
  private long keptText;
  private long keptParsed;

  public PreparedStatements(
      Client client,
      ServerSession server,
      Relay relay,
      Responses responses,
      InsertRunner inserts,
      StatementRunner runner) {
    this.client = client;
    this.server = server;
    this.relay = relay;
    this.responses = responses;
    this.inserts = inserts;
    this.runner = runner;
  }

  public boolean holdsLongData() {
    return !withLongData.isEmpty();
  }

  public void prepare(byte[] command) throws IOException, DatabaseError {
    lastId = 0;
    if (keptText > MAX_KEPT_TEXT) {
      throw DatabaseError.tooLarge(
          "This connection's prepared statements have more than 16 MB of text. Close some, or make the client's cache of them smaller.");
    }
    StatementRunner.Text read = runner.read(command);
    long weight = read.weight();
    SessionVariables variables = read.variables();
    String sql = read.sql();
    Recognised meaning = Recogniser.recognise(sql, variables.syntax(), true);
    variables = meaning instanceof InsertText ? server.likelyVariables() : variables;
    StatementRunner.Statement statement = runner.describe(sql, meaning);
    ShowStatement shows = statement.shows();
    byte[] answer =
        relay.prepare(
            shows == null
                ? command
                : PayloadBuilder.of(
                    CommandCode.PREPARE, variables.charset().encode(shows.standIn())));
    if (answer == null) {
      responses.prepareFailed();
      return;
    }
    PayloadReader fields = new PayloadReader(answer).skip(1);
    lastId = fields.number(4);
    int parameters = fields.skip(2).number(2);
    InsertText insert =
        meaning instanceof InsertText text && text.parameterCount() == parameters ? text : null;
    Prepared prepared =
        new Prepared(
            statement,
            variables,
            new ParameterBindings(parameters),
            weight,
            insert != null,
            insert != null && keptParsed + weight <= client.heap().journalBytes()
                ? new WireInsert(insert, variables.textRules(true))
                : null);
    statements.put(lastId, prepared);
    keptText += sql.length();
    keptParsed += prepared.keptWeight();
  }

  public EndPacket execute(byte[] command) throws IOException, DatabaseError {
    int id = idIn(command);
    Prepared prepared = find(id);
    if (!prepared.inserts()) {
      return EntityUpdate.mayBe(prepared.statement().sql())
          ? executeUpdate(id, prepared, command)
          : executeOther(id, prepared, command);
    }
    responses.clearWarnings();
    withLongData.remove(prepared.bindings());
    // Read before anything can fail, since the client will not send these types again.
    List<Parameter> parameters =
        prepared.bindings().read(command, server.likelyVariables().charset());
    client.memory().reserve((long) BYTES_FOR_EACH_BYTE * command.length + prepared.weight());
    return inserts.execute(id, prepared.insert(), prepared.variables(), parameters);
  }

  /** The load judges it once it has run, since a refusal before that would close the statement. */
  private EndPacket executeUpdate(int id, Prepared prepared, byte[] command)
      throws IOException, DatabaseError {
    List<Parameter> parameters =
        prepared.bindings().readForwarded(command, prepared.variables().charset());
    EndPacket end = executeOther(id, prepared, command);
    if (end instanceof EndPacket.Ok ok && ok.rows() == 0) {
      inserts
          .load()
          .session()
          .checkUpdate(
              prepared.statement().command(),
              at -> at < parameters.size() ? keyOf(parameters.get(at)) : null);
    }
    return end;
  }

  /** Clients send bytes as a string too, and only the column tells which it is. */
  private static @Nullable Object keyOf(Parameter parameter) {
    return parameter.value() instanceof String ? parameter.bytes() : parameter.value();
  }

  private EndPacket executeOther(int id, Prepared prepared, byte[] command)
      throws IOException, DatabaseError {
    try {
      return runner.run(prepared.statement(), command, RowFormat.BINARY);
    } catch (DatabaseError refused) {
      // The server has missed this execution's types, and would add its long data to the next.
      if (prepared.bindings().count() > 0 && !refused.state().equals(SqlStates.CONFIGURATION)) {
        runUnanswered(new PayloadBuilder().number(CommandCode.CLOSE, 1).number(id, 4).build());
      }
      throw refused;
    }
  }

  /** Drops the statement's long data, and gives the command to send on. */
  public byte[] reset(byte[] command) throws MalformedPacketException, DatabaseError {
    dropLongData(find(idIn(command)));
    return command;
  }

  /** For CLOSE and LONG_DATA. They have no answer, so a failure must end the connection. */
  public void runUnanswered(byte[] command) throws IOException, DatabaseError {
    int id = idIn(command);
    Prepared prepared = statements.get(id);
    if (prepared == null) {
      return;
    }
    if (command[0] == CommandCode.CLOSE) {
      dropLongData(prepared);
      statements.remove(id);
      keptText -= prepared.statement().sql().length();
      keptParsed -= prepared.keptWeight();
    } else if (prepared.inserts()) {
      PayloadReader fields = new PayloadReader(command).skip(5);
      keepLongData(prepared.bindings(), fields.number(2), fields.rest());
      return;
    } else if (EntityUpdate.mayBe(prepared.statement().sql())) {
      prepared.bindings().longDataForwarded(new PayloadReader(command).skip(5).number(2));
    }
    relay.unanswered(command);
  }

  private void keepLongData(ParameterBindings bindings, int parameter, byte[] bytes)
      throws MalformedPacketException, DatabaseError {
    withLongData.add(bindings);
    long held = withLongData.stream().mapToLong(ParameterBindings::longDataBytes).sum();
    if (held + bytes.length > client.maxPacketBytes()) {
      throw ErrorPackets.fatal(
          ErrorPackets.PACKET_TOO_LARGE,
          "A statement's long data is larger than the %s bytes of --max-packet."
              .formatted(client.maxPacketBytes()));
    }
    client.memory().reserve((long) BYTES_FOR_EACH_BYTE * bytes.length);
    bindings.addLongData(parameter, bytes);
  }

  private void dropLongData(Prepared prepared) {
    prepared.bindings().dropLongData();
    withLongData.remove(prepared.bindings());
  }

  private Prepared find(int id) throws DatabaseError {
    Prepared prepared = statements.get(id);
    if (prepared == null) {
      throw ErrorPackets.own(
          ErrorPackets.UNKNOWN_STATEMENT, "HY000", "Unknown prepared statement handler");
    }
    return prepared;
  }

  /** The server's last statement may be one of the proxy's, so the command is given the true id. */
  private int idIn(byte[] command) throws MalformedPacketException {
    int id = new PayloadReader(command).skip(1).number(4);
    if (id == LAST) {
      ByteBuffer.wrap(command).order(java.nio.ByteOrder.LITTLE_ENDIAN).putInt(1, lastId);
      return lastId;
    }
    return id;
  }
}
