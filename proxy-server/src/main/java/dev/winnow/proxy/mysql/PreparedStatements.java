package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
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
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The client's prepared statements. The server prepares each; the engine runs the inserts. */
final class PreparedStatements {
  // MariaDB's id for the statement that was prepared last.
  private static final int LAST = -1;
  private static final int MAX_KEPT_TEXT = 16 << 20;
  private static final int BYTES_FOR_EACH_BYTE = 4;

  private final ClientSession session;
  private final Map<Integer, Prepared> statements = new HashMap<>();
  private final Set<ParameterBindings> withLongData = new HashSet<>();
  private int lastId;
  private long keptText;
  private long keptParsed;

  PreparedStatements(ClientSession session) {
    this.session = session;
  }

  boolean holdsLongData() {
    return !withLongData.isEmpty();
  }

  void prepare(byte[] command) throws IOException, DatabaseError {
    lastId = 0;
    if (keptText > MAX_KEPT_TEXT) {
      throw DatabaseError.own(
          SqlStates.TOO_LARGE,
          "This connection's prepared statements have more than 16 MB of text. Close some, or make the client's cache of them smaller.");
    }
    long weight = TextQueries.weight(command);
    session.client.memory().reserve(weight);
    SessionVariables facts = session.wire.factsToRead(command);
    String sql = facts.charset().decode(command, 1, command.length);
    Recognised meaning = Recogniser.recognise(sql, facts.syntax(), true);
    facts = meaning instanceof InsertText ? session.wire.likelyFacts() : facts;
    session.wire.handBack();
    byte[] first = session.relay.prepare(command);
    PayloadReader answer = new PayloadReader(first);
    if (answer.number(1) != EndPacket.OK) {
      session.clientLoad.session().failed(session.connection.error(new EndPacket.Err(first)));
      session.diagnostics.prepareFailed();
      return;
    }
    lastId = answer.number(4);
    boolean staysParsed = keptParsed + weight <= session.client.heap().journalBytes();
    Prepared prepared =
        new Prepared(sql, meaning, facts, answer.skip(2).number(2), weight, staysParsed);
    statements.put(lastId, prepared);
    keptText += sql.length();
    keptParsed += prepared.keptWeight();
  }

  EndPacket execute(byte[] command) throws IOException, DatabaseError {
    int id = idIn(command);
    Prepared prepared = find(id);
    if (!prepared.inserts()) {
      return executeOther(id, prepared, command);
    }
    session.diagnostics.clear();
    withLongData.remove(prepared.bindings);
    // Read before anything can fail, since the client will not send these types again.
    List<Parameter> parameters =
        prepared.bindings.read(command, session.wire.likelyFacts().charset());
    session.client.memory().reserve((long) BYTES_FOR_EACH_BYTE * command.length + prepared.weight);
    WireInsert insert = prepared.insert();
    if (!session.clientLoad.session().tolerates(insert.table())) {
      return session.statements.passStrict(
          insert.rows(parameters), () -> session.wire.bind(id, parameters));
    }
    checkStillMeansTheSame(prepared, insert);
    session.wire.running(insert, id);
    try {
      return session.inserts.take(insert.rows(parameters), RowFormat.BINARY);
    } finally {
      session.wire.running(null, 0);
    }
  }

  private EndPacket executeOther(int id, Prepared prepared, byte[] command)
      throws IOException, DatabaseError {
    try {
      return session.statements.runOther(prepared.sql, prepared.meaning, command, RowFormat.BINARY);
    } catch (DatabaseError refused) {
      // The server has missed this execution's types, and would add its long data to the next.
      if (prepared.parameterCount > 0 && !refused.state().equals(SqlStates.CONFIGURATION)) {
        takeUnanswered(new PayloadBuilder().number(CommandCode.CLOSE, 1).number(id, 4).build());
      }
      throw refused;
    }
  }

  /** Drops the statement's long data, and gives the command to send on. */
  byte[] reset(byte[] command) throws MalformedPacketException, DatabaseError {
    dropLongData(find(idIn(command)));
    return command;
  }

  /** For CLOSE and LONG_DATA. They have no answer, so a failure must end the connection. */
  void takeUnanswered(byte[] command) throws IOException, DatabaseError {
    int id = idIn(command);
    Prepared prepared = statements.get(id);
    if (prepared == null) {
      return;
    }
    if (command[0] == CommandCode.CLOSE) {
      dropLongData(prepared);
      statements.remove(id);
      keptText -= prepared.sql.length();
      keptParsed -= prepared.keptWeight();
    } else if (prepared.inserts()) {
      PayloadReader fields = new PayloadReader(command).skip(5);
      keepLongData(prepared.bindings, fields.number(2), fields.rest());
      return;
    }
    session.connection.sendUnanswered(command);
  }

  private void keepLongData(ParameterBindings bindings, int parameter, byte[] bytes)
      throws MalformedPacketException, DatabaseError {
    withLongData.add(bindings);
    long held = withLongData.stream().mapToLong(ParameterBindings::longDataBytes).sum();
    if (held + bytes.length > session.client.maxPacketBytes()) {
      throw ErrorPackets.fatal(
          ErrorPackets.PACKET_TOO_LARGE,
          "A statement's long data is larger than the "
              + session.client.maxPacketBytes()
              + " bytes of --max-packet.");
    }
    session.client.memory().reserve((long) BYTES_FOR_EACH_BYTE * bytes.length);
    bindings.addLongData(parameter, bytes);
  }

  /** The server remembers how it read the text. A slice of it would be read as things are now. */
  private void checkStillMeansTheSame(Prepared prepared, WireInsert insert) throws DatabaseError {
    SessionVariables now = session.wire.facts();
    if (!now.readsLike(prepared.facts)
        || (insert.table().size() == 1 && !now.database().equals(prepared.facts.database()))) {
      throw DatabaseError.own(
          SqlStates.REFUSED,
          "The database, character set or quoting rules have changed since this insert was prepared. Prepare it again.");
    }
  }

  private void dropLongData(Prepared prepared) {
    prepared.bindings.dropLongData();
    withLongData.remove(prepared.bindings);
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
