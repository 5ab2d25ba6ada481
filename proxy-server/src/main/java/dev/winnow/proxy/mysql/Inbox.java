package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.login.Login;
import dev.winnow.proxy.mysql.login.TargetStreams;
import dev.winnow.proxy.mysql.packet.Errors;
import dev.winnow.proxy.mysql.packet.Malformed;
import dev.winnow.proxy.mysql.packet.Packets;
import dev.winnow.proxy.server.Client;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads a client's packets, within the limits on their size and on memory. */
final class Inbox {
  // A client that stops within a packet, a file or long data holds memory that others may need.
  static final int MILLIS_TO_GO_ON = 30_000;
  private static final int MILLIS_BETWEEN_LOOKS = 500;
  private static final int MILLIS_TO_DRAIN = 1_000;
  private static final int MAX_FRAMES_TO_DRAIN = 64;

  private final Login.Legs legs;
  private final Packets packets;
  private final Socket socket;
  private final Client client;

  Inbox(Login.Legs legs, Client client) {
    this.legs = legs;
    this.packets = legs.client();
    this.socket = legs.clientSocket();
    this.client = client;
  }

  /**
   * The next command; null if either side has left.
   *
   * @param due whether long data waits for its statement
   * @throws DatabaseError if it cannot be taken, after which the connection must end
   */
  byte @Nullable [] command(boolean due) throws IOException, DatabaseError {
    if (!commandComes(due)) {
      return null;
    }
    socket.setSoTimeout(MILLIS_TO_GO_ON);
    return read();
  }

  private boolean commandComes(boolean due) throws IOException {
    socket.setSoTimeout(MILLIS_BETWEEN_LOOKS);
    for (long waited = 0; !due || waited < MILLIS_TO_GO_ON; waited += MILLIS_BETWEEN_LOOKS) {
      try {
        return packets.comes();
      } catch (SocketTimeoutException idle) {
        if (targetLeft()) {
          return false;
        }
      }
    }
    throw new Malformed("Long data was sent, but its statement was not executed in time.");
  }

  /** Pools must see the server close an idle connection. It speaks unasked only to say why. */
  private boolean targetLeft() throws IOException {
    Packets server = legs.server();
    legs.targetSocket().setSoTimeout(1);
    try {
      int length = server.header();
      packets.sequence(server.lastSequence());
      server.pass(length, packets);
      packets.flush();
      return true;
    } catch (SocketTimeoutException stillThere) {
      legs.targetSocket().setSoTimeout(0);
      return false;
    } catch (TargetStreams.Lost withoutAWord) {
      return true;
    }
  }

  private byte[] read() throws IOException, DatabaseError {
    int length = packets.header();
    if (packets.lastSequence() != 0 || length == 0) {
      throw new Malformed("A command is empty, or its packet is out of order.");
    }
    return packets.holds(length) && length <= client.maxPacketBytes()
        ? packets.append(new byte[0], length)
        : longCommand(length);
  }

  private byte[] longCommand(int length) throws IOException, DatabaseError {
    byte[] payload = new byte[0];
    for (int frame = length; ; frame = packets.header()) {
      try {
        if (frame > client.maxPacketBytes() - payload.length) {
          throw Errors.fatal(
              Errors.PACKET_TOO_LARGE,
              "A packet is larger than the "
                  + client.maxPacketBytes()
                  + " bytes of --max-packet. Send fewer rows at once, or raise that.");
        }
        client.memory().reserve(frame);
      } catch (DatabaseError refusal) {
        drain(frame);
        throw refusal;
      }
      payload = packets.append(payload, frame);
      if (frame < Packets.FULL_FRAME) {
        return payload;
      }
    }
  }

  /** Most clients read no answer until they have sent all. */
  private void drain(int length) throws IOException {
    socket.setSoTimeout(MILLIS_TO_DRAIN);
    try {
      int frame = length;
      packets.skip(frame);
      for (int i = 0; frame == Packets.FULL_FRAME && i < MAX_FRAMES_TO_DRAIN; i++) {
        frame = packets.header();
        packets.skip(frame);
      }
    } catch (SocketTimeoutException sendsNoMore) {
      // It can hear the refusal now.
    }
  }
}
