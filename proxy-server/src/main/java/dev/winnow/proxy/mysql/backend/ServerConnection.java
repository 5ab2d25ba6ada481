package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The connection to the target: commands out, answers in, and the status that they show. */
public final class ServerConnection {
  // The protocol's own limit.
  private static final int MAX_PACKET_BYTES = 1 << 30;

  // Shutdown, an oversized packet, KILL and the idle limit: the server then closes the connection.
  private static final Set<Integer> CLOSING_ERRORS = Set.of(1053, 1153, 1927, 4031);

  private final PacketStream server;
  private int status;
  private boolean statusKnown = true;
  private @Nullable DatabaseError loss;
  private WireCharset messages = WireCharset.UTF8;

  public ServerConnection(PacketStream server, int status) {
    this.server = server;
    this.status = status;
  }

  public PacketStream packets() {
    return server;
  }

  /** Why nothing more can be sent; null while the connection lives. */
  public @Nullable DatabaseError loss() {
    return loss;
  }

  /** Gives the connection up, so that the server rolls back. */
  public DatabaseError abandon(String reason) {
    if (loss == null) {
      loss = ErrorPackets.fatal(ErrorPackets.CONNECTION_KILLED, reason);
    }
    return loss;
  }

  void messagesIn(WireCharset charset) {
    messages = charset;
  }

  /** An error does not carry the status, so after one the server is asked. */
  int status() throws DatabaseError {
    if (!statusKnown) {
      request(new byte[] {CommandCode.PING}, RowFormat.TEXT);
    }
    return status;
  }

  boolean statusKnown() {
    return statusKnown;
  }

  /** Sends a command, and leaves its answer to be read. */
  public void send(byte[] command) throws IOException, DatabaseError {
    if (loss != null) {
      throw loss;
    }
    server.sequence(0);
    server.send(command);
  }

  public byte[] read() throws IOException {
    return server.read(MAX_PACKET_BYTES);
  }

  /** Reads the OK, EOF or error whose header gave this length. */
  public EndPacket readEnd(int length) throws IOException {
    return track(server.rest(length, MAX_PACKET_BYTES));
  }

  /** Null for a success. */
  public @Nullable DatabaseError errorIn(EndPacket end) throws MalformedPacketException {
    return end instanceof EndPacket.Err err ? ErrorPackets.of(err, messages) : null;
  }

  /** Sends a command that has no answer. */
  public void sendUnanswered(byte[] command) throws DatabaseError {
    try {
      send(command);
    } catch (IOException failure) {
      throw abandon(String.valueOf(failure.getMessage()));
    }
  }

  /** Sends a command, and reads its whole answer. */
  QueryResult request(byte[] command, RowFormat format) throws DatabaseError {
    sendUnanswered(command);
    try {
      QueryResult result = result(format);
      readComments(result.ok());
      return result;
    } catch (IOException failure) {
      throw abandon(String.valueOf(failure.getMessage()));
    }
  }

  /** Prepares a statement, and gives its id. */
  int prepare(byte[] sql) throws DatabaseError {
    sendUnanswered(PayloadBuilder.of(CommandCode.PREPARE, sql));
    try {
      byte[] first = read();
      PayloadReader fields = new PayloadReader(first);
      if (fields.number(1) == EndPacket.ERROR) {
        requireOk(first);
      }
      int id = fields.number(4);
      for (int left = definitionsAfter(first); left > 0; left--) {
        read();
      }
      return id;
    } catch (IOException failure) {
      throw abandon(String.valueOf(failure.getMessage()));
    }
  }

  /** How many packets follow the first of a good answer to PREPARE. */
  public static int definitionsAfter(byte[] first) throws MalformedPacketException {
    PayloadReader fields = new PayloadReader(first).skip(5);
    int columns = fields.number(2);
    int parameters = fields.number(2);
    return columns + parameters + Integer.signum(columns) + Integer.signum(parameters);
  }

  /** A comment after a statement's semicolon gets an OK of its own. Nothing else may follow. */
  private void readComments(EndPacket.Ok first) throws IOException {
    for (EndPacket.Ok last = first; last.has(EndPacket.MORE_RESULTS); ) {
      byte[] next = read();
      if (new PayloadReader(next).number(1) != EndPacket.OK
          || !(track(next) instanceof EndPacket.Ok ok)
          || ok.rows() != 0) {
        throw new MalformedPacketException(
            "The database ran more statements than the proxy saw in the text.");
      }
      last = ok;
    }
  }

  private QueryResult result(RowFormat format) throws IOException, DatabaseError {
    byte[] first = read();
    int kind = new PayloadReader(first).number(1);
    if (kind == EndPacket.OK || kind == EndPacket.ERROR) {
      return new QueryResult(requireOk(first), format, List.of(), List.of());
    }
    List<ColumnDefinition> columns = new ArrayList<>();
    for (long left = new PayloadReader(first).lengthEncoded(); left > 0; left--) {
      columns.add(ColumnDefinition.of(read()));
    }
    requireOk(read());
    List<List<byte @Nullable []>> rows = new ArrayList<>();
    byte[] row = read();
    for (; !EndPacket.endsRows(new PayloadReader(row).number(1), row.length); row = read()) {
      rows.add(format.read(row, columns));
    }
    return new QueryResult(requireOk(row), format, columns, rows);
  }

  private EndPacket.Ok requireOk(byte[] payload) throws MalformedPacketException, DatabaseError {
    EndPacket end = track(payload);
    if (end instanceof EndPacket.Err err) {
      throw ErrorPackets.of(err, messages);
    }
    return (EndPacket.Ok) end;
  }

  /** Reads an OK, EOF or error, and notes what it shows of the session. */
  public EndPacket track(byte[] payload) throws MalformedPacketException {
    EndPacket end = EndPacket.of(payload);
    statusKnown = end instanceof EndPacket.Ok;
    if (end instanceof EndPacket.Ok ok) {
      status = ok.status();
    } else if (end instanceof EndPacket.Err err && CLOSING_ERRORS.contains(err.code())) {
      abandon("The database closed the connection.");
    }
    return end;
  }
}
