package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.login.Handshake;
import dev.winnow.proxy.mysql.login.TargetStreams;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.server.Client;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads a client's packets, within the limits on their size and on memory. */
final class CommandReader {
  // A client that stops within a packet, a file or long data holds memory that others may need.
  static final int MAX_PAUSE_MILLIS = 30_000;
  private static final int POLL_MILLIS = 500;
  private static final int DRAIN_MILLIS = 1_000;
  private static final int MAX_FRAMES_TO_DRAIN = 64;

  private final Handshake.Established established;
  private final PacketStream packets;
  private final Socket socket;
  private final Client client;

  CommandReader(Handshake.Established established, Client client) {
    this.established = established;
    this.packets = established.client();
    this.socket = established.clientSocket();
    this.client = client;
  }

  /**
   * The next command; null if either side has left.
   *
   * @param due whether long data waits for its statement
   * @throws DatabaseError if it cannot be taken, after which the connection must end
   */
  byte @Nullable [] command(boolean due) throws IOException, DatabaseError {
    if (!awaitCommand(due)) {
      return null;
    }
    socket.setSoTimeout(MAX_PAUSE_MILLIS);
    return read();
  }

  private boolean awaitCommand(boolean due) throws IOException {
    socket.setSoTimeout(POLL_MILLIS);
    for (long waited = 0; !due || waited < MAX_PAUSE_MILLIS; waited += POLL_MILLIS) {
      try {
        return packets.awaitPacket();
      } catch (SocketTimeoutException idle) {
        if (targetClosed()) {
          return false;
        }
      }
    }
    throw new MalformedPacketException(
        "Long data was sent, but its statement was not executed in time.");
  }

  /** Pools must see the server close an idle connection. It speaks unasked only to say why. */
  private boolean targetClosed() throws IOException {
    PacketStream server = established.server();
    established.targetSocket().setSoTimeout(1);
    try {
      int length = server.header();
      packets.sequence(server.lastSequence());
      server.pass(length, packets);
      packets.flush();
      return true;
    } catch (SocketTimeoutException stillThere) {
      established.targetSocket().setSoTimeout(0);
      return false;
    } catch (TargetStreams.LostException withoutAWord) {
      return true;
    }
  }

  private byte[] read() throws IOException, DatabaseError {
    int length = packets.header();
    if (packets.lastSequence() != 0 || length == 0) {
      throw new MalformedPacketException("A command is empty, or its packet is out of order.");
    }
    return packets.hasBuffered(length) && length <= client.maxPacketBytes()
        ? packets.append(new byte[0], length)
        : longCommand(length);
  }

  private byte[] longCommand(int length) throws IOException, DatabaseError {
    byte[] payload = new byte[0];
    for (int frame = length; ; frame = packets.header()) {
      try {
        if (frame > client.maxPacketBytes() - payload.length) {
          throw ErrorPackets.fatal(
              ErrorPackets.PACKET_TOO_LARGE,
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
      if (frame < PacketStream.FULL_FRAME) {
        return payload;
      }
    }
  }

  /** Most clients read no answer until they have sent all. */
  private void drain(int length) throws IOException {
    socket.setSoTimeout(DRAIN_MILLIS);
    try {
      int frame = length;
      packets.skip(frame);
      for (int i = 0; frame == PacketStream.FULL_FRAME && i < MAX_FRAMES_TO_DRAIN; i++) {
        frame = packets.header();
        packets.skip(frame);
      }
    } catch (SocketTimeoutException sendsNoMore) {
      // It can hear the refusal now.
    }
  }
}
