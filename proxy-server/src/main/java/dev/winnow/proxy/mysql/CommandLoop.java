package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.login.Handshake;
import dev.winnow.proxy.mysql.login.TargetStreams;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import dev.winnow.proxy.server.Client;
import dev.winnow.proxy.server.Inbox;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads and serves the commands of a client that has logged in, one after the other, within the
 * limits on their size and on memory. It owns what outlives a reset, and ends the connection with a
 * last error when it cannot go on.
 */
final class CommandLoop {
  private static final int POLL_MILLIS = 500;
  private static final int DRAIN_MILLIS = 1_000;
  private static final int MAX_FRAMES_TO_DRAIN = 64;

  private final Client client;
  private final Handshake.Established established;
  private final PacketStream packets;
  private final Socket socket;
  private @Nullable ClientSession session;
  private boolean multiStatements;

  CommandLoop(Client client, Handshake.Established established) {
    this.client = client;
    this.established = established;
    this.packets = established.client();
    this.socket = client.socket();
    this.multiStatements = established.capabilities().multiStatements();
  }

  /** Returns when the connection must end. The server then rolls back what is open. */
  void serve() throws IOException {
    packets.readAhead();
    established.server().readAhead();
    try {
      ClientSession current = newSession(established.welcome(), true);
      packets.send(established.welcome().payload());
      for (byte[] command = nextCommand(false);
          command != null && command[0] != CommandCode.QUIT;
          command = nextCommand(current.holdsLongData())) {
        current = serve(current, command);
        if (current == null) {
          return;
        }
      }
      established.server().sequence(0);
      established.server().send(new byte[] {CommandCode.QUIT});
    } catch (DatabaseError failure) {
      sendLastError(failure);
    } catch (MalformedPacketException failure) {
      sendLastError(ErrorPackets.fatal(ErrorPackets.MALFORMED_PACKET, failure.getMessage()));
    } catch (SocketTimeoutException stalled) {
      sendLastError(
          ErrorPackets.fatal(
              ErrorPackets.MALFORMED_PACKET,
              "The rest of a packet or file did not come within --stall-timeout."));
    } catch (TargetStreams.LostException failure) {
      sendLastError(ErrorPackets.fatal(ErrorPackets.CONNECTION_KILLED, failure.getMessage()));
    } catch (RuntimeException | OutOfMemoryError unforeseen) {
      sendLastError(
          ErrorPackets.fatal(
              ErrorPackets.CONNECTION_KILLED,
              unforeseen.getClass().getName() + " ended this connection."));
      throw unforeseen;
    } finally {
      closeSession();
    }
  }

  /** Gives the session for the next command; null if the connection must end. */
  private @Nullable ClientSession serve(ClientSession current, byte[] command)
      throws IOException, DatabaseError {
    int code = command[0];
    EndPacket end =
        code == CommandCode.CHANGE_USER
            ? established.authentication().changeUser(command)
            : current.run(command, multiStatements);
    ClientSession next = current;
    if (end instanceof EndPacket.Ok ok) {
      if (code == CommandCode.CHANGE_USER || code == CommandCode.RESET_CONNECTION) {
        next = newSession(ok, code == CommandCode.CHANGE_USER);
      } else if (code == CommandCode.SET_OPTION) {
        multiStatements = new PayloadReader(command).skip(1).number(2) == 0;
      }
    } else if (code == CommandCode.CHANGE_USER) {
      // The client has been told, and the old session is gone all the same.
      return null;
    }
    if (!next.holdsLongData()) {
      client.memory().releaseAll();
    }
    if (end != null) {
      packets.write(end.payload());
    }
    packets.flush();
    return next.alive() ? next : null;
  }

  private ClientSession newSession(EndPacket.Ok welcome, boolean newLogin) throws DatabaseError {
    closeSession();
    session = new ClientSession(client, established, welcome.status());
    if (newLogin) {
      session.checkAccount(client);
    }
    session.start();
    return session;
  }

  private void closeSession() {
    if (session != null) {
      session.close();
      session = null;
    }
  }

  private void sendLastError(DatabaseError error) throws IOException {
    if (!packets.inPacket()) {
      packets.send(ErrorPackets.payload(error, WireCharset.UTF8));
    }
  }

  /**
   * The next command; null if either side has left.
   *
   * @param due whether long data waits for its statement
   * @throws DatabaseError if it cannot be taken, after which the connection must end
   */
  private byte @Nullable [] nextCommand(boolean due) throws IOException, DatabaseError {
    if (!awaitCommand(due)) {
      return null;
    }
    socket.setSoTimeout(client.stallMillis());
    int length = packets.header();
    if (packets.lastSequence() != 0 || length == 0) {
      throw new MalformedPacketException("A command is empty, or its packet is out of order.");
    }
    return packets.hasBuffered(length) && length <= client.maxPacketBytes()
        ? packets.append(new byte[0], length)
        : longCommand(length);
  }

  private boolean awaitCommand(boolean due) throws IOException {
    socket.setSoTimeout(POLL_MILLIS);
    for (long waited = 0; !due || waited < client.stallMillis(); waited += POLL_MILLIS) {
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

  private byte[] longCommand(int length) throws IOException, DatabaseError {
    try (Inbox inbox =
        new Inbox(count -> packets.append(new byte[0], count), client.memory()::reserve)) {
      for (int frame = length; ; frame = packets.header()) {
        try {
          if (frame > client.maxPacketBytes() - inbox.size()) {
            throw ErrorPackets.fatal(
                ErrorPackets.PACKET_TOO_LARGE,
                "A packet is larger than the %s bytes of --max-packet. Send fewer rows at once, or raise that."
                    .formatted(client.maxPacketBytes()));
          }
          inbox.receive(frame);
        } catch (DatabaseError refusal) {
          drain(frame);
          throw refusal;
        }
        if (frame < PacketStream.FULL_FRAME) {
          return inbox.message();
        }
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
