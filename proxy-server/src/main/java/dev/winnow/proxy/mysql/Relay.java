package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.backend.ServerConnection;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import java.io.IOException;

/**
 * Sends a client's command on, and streams the answer back. The packet that ends it is returned
 * unsent, as the proxy may have to add to it.
 */
final class Relay {
  private static final int LOCAL_FILE = 0xFB;

  private final ServerConnection connection;
  private final PacketStream server;
  private final PacketStream client;

  Relay(ServerConnection connection, PacketStream client) {
    this.connection = connection;
    this.server = connection.packets();
    this.client = client;
  }

  /** For a command that gives any number of results. */
  EndPacket results(byte[] command) throws IOException, DatabaseError {
    connection.send(command);
    while (true) {
      EndPacket end = result();
      if (!(end instanceof EndPacket.Ok ok && ok.has(EndPacket.MORE_RESULTS))) {
        return end;
      }
      client.send(end.payload());
    }
  }

  /** For a command that gives packets up to an EOF. */
  EndPacket list(byte[] command) throws IOException, DatabaseError {
    connection.send(command);
    return rows();
  }

  /** For a command that gives one packet of any kind. */
  void single(byte[] command) throws IOException, DatabaseError {
    connection.send(command);
    server.pass(server.header(), client);
  }

  /** Relays the whole answer to PREPARE, and gives its first packet. */
  byte[] prepare(byte[] command) throws IOException, DatabaseError {
    connection.send(command);
    byte[] first = connection.read();
    client.write(first);
    if (new PayloadReader(first).number(1) == EndPacket.OK) {
      for (int left = ServerConnection.definitionsAfter(first); left > 0; left--) {
        server.pass(server.header(), client);
      }
    } else {
      connection.track(EndPacket.of(first));
    }
    return first;
  }

  private EndPacket result() throws IOException {
    int length = server.header();
    int first = server.first(length);
    if (first == EndPacket.OK || EndPacket.endsRows(first, length)) {
      return connection.readEnd(length);
    }
    server.pass(length, client);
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
      int length = server.header();
      if (EndPacket.endsRows(server.first(length), length)) {
        return connection.readEnd(length);
      }
      server.pass(length, client);
    }
  }

  private void passFile() throws IOException {
    client.flush();
    int length;
    do {
      length = client.header();
      client.pass(length, server);
    } while (length > 0);
    server.flush();
  }
}
