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
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Serves the commands of a client that has logged in, one after the other. It owns what outlives a
 * reset, and ends the connection with a last error when it cannot go on.
 */
final class CommandLoop {
  private final Client client;
  private final Handshake.Established established;
  private final PacketStream packets;
  private final CommandReader reader;
  private @Nullable ClientSession session;
  private boolean multiStatements;

  CommandLoop(Client client, Handshake.Established established) {
    this.client = client;
    this.established = established;
    this.packets = established.client();
    this.reader = new CommandReader(established, client);
    this.multiStatements = established.capabilities().multiStatements();
  }

  /** Returns when the connection must end. The server then rolls back what is open. */
  void serve() throws IOException {
    packets.readAhead();
    established.server().readAhead();
    try {
      ClientSession current = newSession(established.welcome());
      packets.send(established.welcome().payload());
      for (byte[] command = reader.command(false);
          command != null && command[0] != CommandCode.QUIT;
          command = reader.command(current.holdsLongData())) {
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
      sendLastError(
          ErrorPackets.fatal(ErrorPackets.MALFORMED_PACKET, String.valueOf(failure.getMessage())));
    } catch (SocketTimeoutException stalled) {
      sendLastError(
          ErrorPackets.fatal(
              ErrorPackets.MALFORMED_PACKET, "The rest of a packet or file did not come."));
    } catch (TargetStreams.LostException failure) {
      sendLastError(
          ErrorPackets.fatal(ErrorPackets.CONNECTION_KILLED, String.valueOf(failure.getMessage())));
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
        next = newSession(ok);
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

  private ClientSession newSession(EndPacket.Ok welcome) throws DatabaseError {
    closeSession();
    session = new ClientSession(client, established, welcome.status());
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
}
