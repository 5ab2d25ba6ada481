package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.proxy.mysql.login.Login;
import dev.winnow.proxy.mysql.login.TargetStreams;
import dev.winnow.proxy.mysql.packet.Command;
import dev.winnow.proxy.mysql.packet.Ending;
import dev.winnow.proxy.mysql.packet.Errors;
import dev.winnow.proxy.mysql.packet.Fields;
import dev.winnow.proxy.mysql.packet.Malformed;
import dev.winnow.proxy.mysql.packet.Packets;
import dev.winnow.proxy.server.Client;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Serves the commands of a client that has logged in, one after the other. */
final class Commands {
  private static final Recognised FLUSH =
      new Recognised.PassThrough(Recognised.Effect.WRITE, 0, List.of(List.of("FLUSH")));

  private final Client client;
  private final Login.Legs legs;
  private final Packets packets;
  private final Inbox inbox;
  private @Nullable Session session;
  private boolean multiStatements;

  Commands(Client client, Login.Legs legs) {
    this.client = client;
    this.legs = legs;
    this.packets = legs.client();
    this.inbox = new Inbox(legs, client);
    this.multiStatements = legs.capabilities().multiStatements();
  }

  /** Returns when the connection must end. The server then rolls back what is open. */
  void serve() throws IOException {
    packets.readAhead();
    legs.server().readAhead();
    try {
      packets.send(begin(legs.welcome()).payload());
      for (byte[] command = next(); command != null; command = next()) {
        if (!serve(Objects.requireNonNull(session), command)) {
          return;
        }
      }
      legs.server().sequence(0);
      legs.server().send(new byte[] {Command.QUIT});
    } catch (DatabaseError failure) {
      sayLast(failure);
    } catch (Malformed failure) {
      sayLast(Errors.fatal(Errors.MALFORMED_PACKET, String.valueOf(failure.getMessage())));
    } catch (SocketTimeoutException stalled) {
      sayLast(Errors.fatal(Errors.MALFORMED_PACKET, "The rest of a packet or file did not come."));
    } catch (TargetStreams.Lost failure) {
      sayLast(Errors.fatal(Errors.CONNECTION_KILLED, String.valueOf(failure.getMessage())));
    } catch (RuntimeException | OutOfMemoryError unforeseen) {
      sayLast(
          Errors.fatal(
              Errors.CONNECTION_KILLED,
              unforeseen.getClass().getName() + " ended this connection."));
      throw unforeseen;
    } finally {
      end();
    }
  }

  private byte @Nullable [] next() throws IOException, DatabaseError {
    return inbox.command(session != null && session.prepared.holdsLongData());
  }

  /** False if the connection must end. */
  private boolean serve(Session current, byte[] command) throws IOException, DatabaseError {
    int kind = command[0] & 0xFF;
    if (kind == Command.QUIT) {
      current.link.tell(command);
      return false;
    }
    Ending ending;
    if (kind == Command.CHANGE_USER) {
      ending = changeUser(command);
      if (ending == null) {
        return false;
      }
    } else if (kind == Command.LONG_DATA || kind == Command.CLOSE) {
      current.prepared.takeUnanswered(command);
      ending = null;
    } else {
      ending = answer(current, command);
    }
    if (!current.prepared.holdsLongData()) {
      client.memory().releaseAll();
    }
    if (ending != null) {
      packets.write(ending.payload());
    }
    packets.flush();
    return current.link.loss() == null;
  }

  private @Nullable Ending answer(Session current, byte[] command) throws IOException {
    try {
      return run(current, command);
    } catch (DatabaseError failure) {
      current.diagnostics.add(current.clientLoad.takeWarnings());
      current.diagnostics.add(failure);
      return new Ending.Refusal(Errors.payload(failure, current.link.messages()));
    }
  }

  /** The packet that ends the answer; null if all has been sent. */
  private @Nullable Ending run(Session current, byte[] command) throws IOException, DatabaseError {
    switch (command[0] & 0xFF) {
      case Command.QUERY -> {
        return Script.run(current, command, multiStatements);
      }
      case Command.EXECUTE -> {
        return current.prepared.execute(command);
      }
      case Command.PREPARE -> {
        current.prepared.prepare(command);
        return null;
      }
      case Command.RESET -> {
        return current.forward(current.prepared.reset(command));
      }
      case Command.FETCH, Command.FIELD_LIST -> {
        current.wire.handBack();
        return current.relay.list(command);
      }
      case Command.STATISTICS -> {
        current.relay.single(command);
        return null;
      }
      case Command.INIT_DB -> {
        current.wire.doubtFacts();
        return current.statements.relay(
            dev.winnow.internal.session.Command.CHANGE_SCHEMA, () -> command);
      }
      case Command.REFRESH -> {
        return current.statements.pass("FLUSH", FLUSH, command);
      }
      case Command.SET_OPTION -> {
        boolean on = new Fields(command).skip(1).number(2) == 0;
        Ending ending = current.forward(command);
        multiStatements = ending instanceof Ending.Done ? on : multiStatements;
        return ending;
      }
      case Command.RESET_CONNECTION -> {
        Ending ending = current.forward(command);
        return ending instanceof Ending.Done done ? begin(done) : ending;
      }
      case Command.PING, Command.KILL, Command.DEBUG, Command.PROCESS_INFO, Command.SHUTDOWN -> {
        return current.forward(command);
      }
      default ->
          throw Errors.fatal(
              Errors.UNKNOWN_COMMAND,
              "Command "
                  + (command[0] & 0xFF)
                  + " is not relayed. Connect to the database directly.");
    }
  }

  /** Null if it failed. The old session is gone all the same. */
  private @Nullable Ending changeUser(byte[] command) throws IOException, DatabaseError {
    Ending.Done welcome = legs.authentication().changeUser(command);
    return welcome == null ? null : begin(welcome);
  }

  private Ending begin(Ending.Done welcome) throws DatabaseError {
    end();
    Session fresh = new Session(client, legs, welcome.status());
    session = fresh;
    fresh.clientLoad.start();
    return welcome;
  }

  private void end() {
    if (session != null) {
      session.clientLoad.close();
      session.sweep.forgo();
      session = null;
    }
  }

  private void sayLast(DatabaseError error) throws IOException {
    if (!packets.inPacket()) {
      packets.send(Errors.payload(error, WireCharset.UTF8));
    }
  }
}
