package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.Product;
import dev.winnow.internal.vendor.Dialects;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.MySqlBackend;
import dev.winnow.proxy.mysql.backend.ServerConnection;
import dev.winnow.proxy.mysql.login.Capabilities;
import dev.winnow.proxy.mysql.login.Handshake;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.restore.OrphanSweep;
import dev.winnow.proxy.server.Client;
import java.io.IOException;

/** The parts behind one login. They are made anew when the client resets its connection. */
final class ClientSession {
  final Client client;
  final PacketStream packets;
  final Capabilities capabilities;
  final boolean jdbcClient;
  final ServerConnection connection;
  final MySqlBackend wire;
  final Relay relay;
  final ClientLoad clientLoad;
  final Diagnostics diagnostics = new Diagnostics(this);
  final InsertRunner inserts = new InsertRunner(this);
  final StatementRunner statements = new StatementRunner(this);
  final PreparedStatements prepared = new PreparedStatements(this);
  final OrphanSweep sweep;

  ClientSession(Client client, Handshake.Established established, int status) throws DatabaseError {
    Dialect dialect = Dialects.of(new Product("MySQL", established.version(), "`", true));
    this.client = client;
    this.packets = established.client();
    this.capabilities = established.capabilities();
    this.jdbcClient = established.jdbcClient();
    this.connection = new ServerConnection(established.server(), status);
    this.wire = new MySqlBackend(connection, dialect);
    this.relay = new Relay(connection, packets);
    this.clientLoad = new ClientLoad(wire, dialect, client);
    this.sweep = new OrphanSweep(clientLoad, wire);
  }

  /** Relays a command of which the engine need only hear if it fails. */
  EndPacket forward(byte[] command) throws IOException, DatabaseError {
    wire.handBack();
    EndPacket end = relay.results(command);
    if (end instanceof EndPacket.Err err) {
      clientLoad.session().failed(connection.error(err));
    }
    return end;
  }

  EndPacket.Ok ok(long rows, long insertId, String info) throws DatabaseError {
    return EndPacket.Ok.ok(rows, insertId, wire.statusFlags(), info);
  }

  /** The ending with the count of the warnings that the proxy holds for it, rejects among them. */
  EndPacket warned(EndPacket end) {
    diagnostics.add(clientLoad.takeWarnings());
    return diagnostics.any() && end instanceof EndPacket.Ok ok
        ? ok.withWarnings(diagnostics.count())
        : end;
  }
}
