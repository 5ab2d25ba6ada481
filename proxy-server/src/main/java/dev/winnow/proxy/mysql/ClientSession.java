package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.vendor.Dialects;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.MySqlBackend;
import dev.winnow.proxy.mysql.backend.ServerConnection;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.login.AccountCheck;
import dev.winnow.proxy.mysql.login.Handshake;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.restore.OrphanSweep;
import dev.winnow.proxy.mysql.statement.InsertRunner;
import dev.winnow.proxy.mysql.statement.LoadDataRunner;
import dev.winnow.proxy.mysql.statement.OptionVariables;
import dev.winnow.proxy.mysql.statement.PreparedStatements;
import dev.winnow.proxy.mysql.statement.Relay;
import dev.winnow.proxy.mysql.statement.Responses;
import dev.winnow.proxy.mysql.statement.StatementRunner;
import dev.winnow.proxy.server.Client;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The parts behind one login, put together, and which of them takes each command. A reset or a
 * change of user makes a new one, as it does on the server.
 */
final class ClientSession implements AutoCloseable, ServerSession.Owner {
  private final ServerConnection connection;
  private final ServerSession server;
  private final MySqlBackend backend;
  private final ClientLoad load;
  private final Relay relay;
  private final Responses responses;
  private final OrphanSweep sweep;
  private final StatementRunner statements;
  private final PreparedStatements prepared;

  /** Sends nothing to the server. */
  ClientSession(Client client, Handshake.Established established, int status) throws DatabaseError {
    Dialect dialect = Dialects.mySql(established.version());
    PacketStream packets = established.client();
    connection = new ServerConnection(established.server(), status);
    server = new ServerSession(connection, dialect, this);
    backend = new MySqlBackend(server);
    load =
        new ClientLoad(
            backend,
            server,
            dialect,
            client,
            () -> backend.query("SELECT CURRENT_USER()").toString(),
            established.jdbcClient());

    responses = new Responses(packets, server, load, established.capabilities().extendedMetadata());
    relay = new Relay(packets, connection, server, load.session(), responses);
    sweep = new OrphanSweep(load.session(), server, backend);
    InsertRunner inserts = new InsertRunner(load, server, relay, responses, sweep);
    LoadDataRunner loadData =
        new LoadDataRunner(client, established, load, server, backend, responses, inserts);
    OptionVariables options = new OptionVariables(load, backend, server);
    statements =
        new StatementRunner(
            client.memory(),
            packets,
            server,
            relay,
            responses,
            inserts,
            loadData,
            options,
            load.migrations(),
            sweep);
    prepared = new PreparedStatements(client, server, relay, responses, inserts, statements);
  }

  /** Fails unless this client may use the account that it has logged in to. */
  void checkAccount(Client client) throws DatabaseError {
    AccountCheck.require(client, backend);
  }

  void start() throws DatabaseError {
    load.start();
  }

  @Override
  public boolean inMigration() throws DatabaseError {
    return load.inMigration();
  }

  /** Whether long data waits for its statement. */
  boolean holdsLongData() {
    return prepared.holdsLongData();
  }

  /** Whether the connection to the server can still be used. */
  boolean alive() {
    return connection.loss() == null;
  }

  /**
   * Gives the packet that ends the answer; null if nothing is left to send.
   *
   * @throws DatabaseError if a command fails that has no answer, so that the connection must end
   */
  @Nullable EndPacket run(byte[] command, boolean multiStatements)
      throws IOException, DatabaseError {
    if (command[0] == CommandCode.LONG_DATA || command[0] == CommandCode.CLOSE) {
      prepared.runUnanswered(command);
      return null;
    }
    try {
      return withOpenTransaction(answer(command, multiStatements));
    } catch (DatabaseError failure) {
      return responses.error(failure);
    }
  }

  /**
   * Some clients send no COMMIT or ROLLBACK unless the server has begun a transaction, and it
   * begins none for a scope, or for rows that never reached it.
   */
  private @Nullable EndPacket withOpenTransaction(@Nullable EndPacket end) {
    return end instanceof EndPacket.Ok ok
            && !ok.has(EndPacket.IN_TRANSACTION)
            && !ok.has(EndPacket.AUTO_COMMIT)
            && (load.inScope() || load.session().active())
        ? ok.withStatus(ok.status() | EndPacket.IN_TRANSACTION)
        : end;
  }

  private @Nullable EndPacket answer(byte[] command, boolean multiStatements)
      throws IOException, DatabaseError {
    int code = command[0] & 0xFF;
    return switch (code) {
      case CommandCode.QUERY -> statements.runQuery(command, multiStatements);
      case CommandCode.EXECUTE -> prepared.execute(command);
      case CommandCode.PREPARE -> {
        prepared.prepare(command);
        yield null;
      }
      case CommandCode.RESET -> relay.forward(prepared.reset(command));
      case CommandCode.FETCH, CommandCode.FIELD_LIST -> relay.list(command);
      case CommandCode.STATISTICS -> {
        relay.single(command);
        yield null;
      }
      case CommandCode.INIT_DB -> {
        server.invalidateVariables();
        yield relay.run(Command.CHANGE_SCHEMA, () -> command);
      }
      case CommandCode.REFRESH -> statements.runAs("FLUSH", command);
      case CommandCode.SET_OPTION,
          CommandCode.RESET_CONNECTION,
          CommandCode.PING,
          CommandCode.KILL,
          CommandCode.DEBUG,
          CommandCode.PROCESS_INFO,
          CommandCode.SHUTDOWN ->
          relay.forward(command);
      default ->
          throw ErrorPackets.fatal(
              ErrorPackets.UNKNOWN_COMMAND,
              "Command " + code + " is not relayed. Connect to the database directly.");
    };
  }

  @Override
  public void close() {
    load.close();
    sweep.sessionEnded();
  }
}
