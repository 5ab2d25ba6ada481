package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Recognised;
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
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Serves the commands of a client that has logged in, one after the other. */
final class CommandLoop {
  private static final Recognised FLUSH =
      new Recognised.PassThrough(Recognised.Effect.WRITE, 0, List.of(List.of("FLUSH")));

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
      packets.send(begin(established.welcome()).payload());
      for (byte[] command = next(); command != null; command = next()) {
        if (!serve(Objects.requireNonNull(session), command)) {
          return;
        }
      }
      established.server().sequence(0);
      established.server().send(new byte[] {CommandCode.QUIT});
    } catch (DatabaseError failure) {
      sayLast(failure);
    } catch (MalformedPacketException failure) {
      sayLast(
          ErrorPackets.fatal(ErrorPackets.MALFORMED_PACKET, String.valueOf(failure.getMessage())));
    } catch (SocketTimeoutException stalled) {
      sayLast(
          ErrorPackets.fatal(
              ErrorPackets.MALFORMED_PACKET, "The rest of a packet or file did not come."));
    } catch (TargetStreams.LostException failure) {
      sayLast(
          ErrorPackets.fatal(ErrorPackets.CONNECTION_KILLED, String.valueOf(failure.getMessage())));
    } catch (RuntimeException | OutOfMemoryError unforeseen) {
      sayLast(
          ErrorPackets.fatal(
              ErrorPackets.CONNECTION_KILLED,
              unforeseen.getClass().getName() + " ended this connection."));
      throw unforeseen;
    } finally {
      end();
    }
  }

  private byte @Nullable [] next() throws IOException, DatabaseError {
    return reader.command(session != null && session.prepared.holdsLongData());
  }

  /** False if the connection must end. */
  private boolean serve(ClientSession current, byte[] command) throws IOException, DatabaseError {
    int kind = command[0] & 0xFF;
    if (kind == CommandCode.QUIT) {
      current.connection.sendUnanswered(command);
      return false;
    }
    EndPacket end;
    if (kind == CommandCode.CHANGE_USER) {
      end = changeUser(command);
      if (end == null) {
        return false;
      }
    } else if (kind == CommandCode.LONG_DATA || kind == CommandCode.CLOSE) {
      current.prepared.takeUnanswered(command);
      end = null;
    } else {
      end = answer(current, command);
    }
    if (!current.prepared.holdsLongData()) {
      client.memory().releaseAll();
    }
    if (end != null) {
      packets.write(end.payload());
    }
    packets.flush();
    return current.connection.loss() == null;
  }

  private @Nullable EndPacket answer(ClientSession current, byte[] command) throws IOException {
    try {
      return run(current, command);
    } catch (DatabaseError failure) {
      current.diagnostics.add(current.clientLoad.takeWarnings());
      current.diagnostics.add(failure);
      return new EndPacket.Err(ErrorPackets.payload(failure, current.connection.messages()));
    }
  }

  /** The packet that ends the answer; null if all has been sent. */
  private @Nullable EndPacket run(ClientSession current, byte[] command)
      throws IOException, DatabaseError {
    switch (command[0] & 0xFF) {
      case CommandCode.QUERY -> {
        return TextQueries.run(current, command, multiStatements);
      }
      case CommandCode.EXECUTE -> {
        return current.prepared.execute(command);
      }
      case CommandCode.PREPARE -> {
        current.prepared.prepare(command);
        return null;
      }
      case CommandCode.RESET -> {
        return current.forward(current.prepared.reset(command));
      }
      case CommandCode.FETCH, CommandCode.FIELD_LIST -> {
        current.wire.handBack();
        return current.relay.list(command);
      }
      case CommandCode.STATISTICS -> {
        current.relay.single(command);
        return null;
      }
      case CommandCode.INIT_DB -> {
        current.wire.doubtFacts();
        return current.statements.relay(
            dev.winnow.internal.session.Command.CHANGE_SCHEMA, () -> command);
      }
      case CommandCode.REFRESH -> {
        return current.statements.pass("FLUSH", FLUSH, command);
      }
      case CommandCode.SET_OPTION -> {
        boolean on = new PayloadReader(command).skip(1).number(2) == 0;
        EndPacket end = current.forward(command);
        multiStatements = end instanceof EndPacket.Ok ? on : multiStatements;
        return end;
      }
      case CommandCode.RESET_CONNECTION -> {
        EndPacket end = current.forward(command);
        return end instanceof EndPacket.Ok ok ? begin(ok) : end;
      }
      case CommandCode.PING,
          CommandCode.KILL,
          CommandCode.DEBUG,
          CommandCode.PROCESS_INFO,
          CommandCode.SHUTDOWN -> {
        return current.forward(command);
      }
      default ->
          throw ErrorPackets.fatal(
              ErrorPackets.UNKNOWN_COMMAND,
              "Command "
                  + (command[0] & 0xFF)
                  + " is not relayed. Connect to the database directly.");
    }
  }

  /** Null if it failed. The old session is gone all the same. */
  private @Nullable EndPacket changeUser(byte[] command) throws IOException, DatabaseError {
    EndPacket.Ok welcome = established.authentication().changeUser(command);
    return welcome == null ? null : begin(welcome);
  }

  private EndPacket begin(EndPacket.Ok welcome) throws DatabaseError {
    end();
    ClientSession fresh = new ClientSession(client, established, welcome.status());
    session = fresh;
    fresh.clientLoad.start();
    return welcome;
  }

  private void end() {
    if (session != null) {
      session.clientLoad.close();
      session.sweep.sessionEnded();
      session = null;
    }
  }

  private void sayLast(DatabaseError error) throws IOException {
    if (!packets.inPacket()) {
      packets.send(ErrorPackets.payload(error, WireCharset.UTF8));
    }
  }
}
