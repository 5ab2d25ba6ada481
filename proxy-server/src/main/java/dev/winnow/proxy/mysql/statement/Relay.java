package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.proxy.mysql.backend.RowResponse;
import dev.winnow.proxy.mysql.backend.ServerConnection;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends a client's command on, streams the answer back, and keeps the load informed. The packet
 * that ends an answer is returned unsent, as the proxy may have to add to it.
 */
public final class Relay {
  /** The first byte of the server's request for a client's file. */
  static final int LOCAL_FILE = 0xFB;

  /** Makes a command at the moment when it is sure to be sent. */
  public interface Pending {
    byte[] packet() throws DatabaseError;
  }

  private final PacketStream client;
  private final ServerConnection connection;
  private final PacketStream target;
  private final ServerSession server;
  private final LoadSession session;
  private final Responses responses;

  public Relay(
      PacketStream client,
      ServerConnection connection,
      ServerSession server,
      LoadSession session,
      Responses responses) {
    this.client = client;
    this.connection = connection;
    this.target = connection.packets();
    this.server = server;
    this.session = session;
    this.responses = responses;
  }

  /** For a command that the load must allow first. */
  public EndPacket run(Command command, Pending pending) throws IOException, DatabaseError {
    Ticket ticket = session.before(command);
    if (!ticket.forwards()) {
      return EndPacket.Ok.of(0, 0, server.statusFlags(), "");
    }
    boolean own = session.ownsTransaction();
    EndPacket end;
    boolean warned;
    try {
      end = results(pending.packet());
      warned = own && keepWarnings(end);
    } catch (DatabaseError failure) {
      session.rollBackOwn();
      throw failure;
    }
    session.after(ticket, connection.errorIn(end));
    // After an error the proxy asks for the server's status, which overwrites the count too.
    if (warned || end instanceof EndPacket.Err) {
      session.lastCountWas(end instanceof EndPacket.Ok ok && !ok.eof() ? ok.rows() : -1);
    }
    // The client must not see the transaction in which the load has run its statement.
    return own && end instanceof EndPacket.Ok ok
        ? ok.withStatus((ok.status() & ~EndPacket.OF_SESSION) | server.statusFlags())
        : end;
  }

  void beforeRead(Command query) throws DatabaseError {
    session.beforeRead(query);
  }

  /** Whether a plain read must be {@link #run} after all. */
  boolean watches(Command query) throws DatabaseError {
    return session.watches(query);
  }

  /** Whether the load must hear of a plain read before it is forwarded. */
  boolean followsReads() throws DatabaseError {
    return session.followsReads();
  }

  /** For a command of which the load need only hear if it fails. */
  public EndPacket forward(byte[] command) throws IOException, DatabaseError {
    return reportFailure(results(command));
  }

  /** For a command that gives packets up to an EOF. */
  public EndPacket list(byte[] command) throws IOException, DatabaseError {
    send(command);
    return reportFailure(rows());
  }

  /** For a command that gives one packet of any kind. */
  public void single(byte[] command) throws IOException, DatabaseError {
    connection.send(command);
    target.pass(target.header(), client);
  }

  /** For a command that has no answer. */
  void unanswered(byte[] command) throws DatabaseError {
    connection.sendUnanswered(command);
  }

  /** Relays the whole answer to PREPARE, and gives its first packet; null if that is an error. */
  byte @Nullable [] prepare(byte[] command) throws IOException, DatabaseError {
    send(command);
    byte[] first = connection.read();
    client.write(first);
    if (new PayloadReader(first).number(1) != EndPacket.OK) {
      reportFailure(connection.track(first));
      return null;
    }
    for (int left = ServerConnection.definitionsAfter(first); left > 0; left--) {
      target.pass(target.header(), client);
    }
    return first;
  }

  /** The end of Winnow's own transaction would clear them. False if there are none. */
  private boolean keepWarnings(EndPacket end) throws DatabaseError {
    int count = end instanceof EndPacket.Ok ok ? ok.warnings() : 1;
    if (count == 0 || connection.loss() != null) {
      return false;
    }
    List<RowResponse.Warning> listed = server.warnings();
    responses.addWarnings(listed, Math.max(count, listed.size()));
    return true;
  }

  private void send(byte[] command) throws IOException, DatabaseError {
    server.undoOverrides();
    connection.send(command);
  }

  private EndPacket reportFailure(EndPacket end) throws IOException, DatabaseError {
    DatabaseError error = connection.errorIn(end);
    if (error != null) {
      session.failed(error);
      session.lastCountWas(-1);
    }
    return end;
  }

  private EndPacket results(byte[] command) throws IOException, DatabaseError {
    send(command);
    while (true) {
      EndPacket end = result();
      if (!(end instanceof EndPacket.Ok ok && ok.has(EndPacket.MORE_RESULTS))) {
        return end;
      }
      client.send(end.payload());
    }
  }

  private EndPacket result() throws IOException {
    int length = target.header();
    int first = target.first(length);
    if (first == EndPacket.OK || EndPacket.endsRows(first, length)) {
      return connection.readEnd(length);
    }
    target.pass(length, client);
    if (first == LOCAL_FILE) {
      passFile();
      return result();
    }
    EndPacket afterColumns = rows();
    if (!(afterColumns instanceof EndPacket.Ok ok) || ok.has(EndPacket.CURSOR_EXISTS)) {
      return afterColumns;
    }
    client.write(afterColumns.payload());
    return rows();
  }

  private EndPacket rows() throws IOException {
    while (true) {
      int length = target.header();
      if (EndPacket.endsRows(target.first(length), length)) {
        return connection.readEnd(length);
      }
      target.pass(length, client);
    }
  }

  private void passFile() throws IOException {
    client.flush();
    int length;
    do {
      length = client.header();
      client.pass(length, target);
    } while (length > 0);
    target.flush();
  }
}
