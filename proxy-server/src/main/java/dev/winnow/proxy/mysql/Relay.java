package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.backend.Link;
import dev.winnow.proxy.mysql.packet.Ending;
import dev.winnow.proxy.mysql.packet.Fields;
import dev.winnow.proxy.mysql.packet.Packets;
import java.io.IOException;

/**
 * Sends a client's command on, and streams the answer back. The packet that ends it is returned
 * unsent, as the proxy may have to add to it.
 */
final class Relay {
  private static final int LOCAL_FILE = 0xFB;

  private final Link link;
  private final Packets server;
  private final Packets client;

  Relay(Link link, Packets client) {
    this.link = link;
    this.server = link.packets();
    this.client = client;
  }

  /** For a command that gives any number of results. */
  Ending results(byte[] command) throws IOException, DatabaseError {
    link.send(command);
    while (true) {
      Ending ending = result();
      if (!(ending instanceof Ending.Done done && done.has(Ending.MORE_RESULTS))) {
        return ending;
      }
      client.send(ending.payload());
    }
  }

  /** For a command that gives packets up to an EOF. */
  Ending list(byte[] command) throws IOException, DatabaseError {
    link.send(command);
    return rows();
  }

  /** For a command that gives one packet of any kind. */
  void single(byte[] command) throws IOException, DatabaseError {
    link.send(command);
    server.pass(server.header(), client);
  }

  /** Relays the whole answer to PREPARE, and gives its first packet. */
  byte[] prepare(byte[] command) throws IOException, DatabaseError {
    link.send(command);
    byte[] first = link.read();
    client.write(first);
    if (new Fields(first).number(1) == Ending.OK) {
      for (int left = Link.definitionsAfter(first); left > 0; left--) {
        server.pass(server.header(), client);
      }
    } else {
      link.noted(Ending.of(first));
    }
    return first;
  }

  private Ending result() throws IOException {
    int length = server.header();
    int first = server.first(length);
    if (first == Ending.OK || Ending.endsRows(first, length)) {
      return link.ending(length);
    }
    server.pass(length, client);
    if (first == LOCAL_FILE) {
      passFile();
      return result();
    }
    Ending afterColumns = rows();
    if (!(afterColumns instanceof Ending.Done done) || done.has(Ending.CURSOR_EXISTS)) {
      return afterColumns;
    }
    client.write(afterColumns.payload());
    return rows();
  }

  private Ending rows() throws IOException {
    while (true) {
      int length = server.header();
      if (Ending.endsRows(server.first(length), length)) {
        return link.ending(length);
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
