package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.Product;
import dev.winnow.internal.vendor.Dialects;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.Link;
import dev.winnow.proxy.mysql.backend.MySqlWire;
import dev.winnow.proxy.mysql.login.Capabilities;
import dev.winnow.proxy.mysql.login.Login;
import dev.winnow.proxy.mysql.packet.Ending;
import dev.winnow.proxy.mysql.packet.Packets;
import dev.winnow.proxy.mysql.restore.OrphanSweep;
import dev.winnow.proxy.server.Client;
import java.io.IOException;

/** The parts behind one login. They are made anew when the client resets its connection. */
final class Session {
  final Client client;
  final Packets packets;
  final Capabilities capabilities;
  final boolean jdbcClient;
  final Link link;
  final MySqlWire wire;
  final Relay relay;
  final ClientLoad clientLoad;
  final Diagnostics diagnostics = new Diagnostics(this);
  final Inserts inserts = new Inserts(this);
  final Statements statements = new Statements(this);
  final PreparedStatements prepared = new PreparedStatements(this);
  final OrphanSweep sweep;

  Session(Client client, Login.Legs legs, int status) throws DatabaseError {
    Dialect dialect = Dialects.of(new Product("MySQL", legs.version(), "`", true));
    this.client = client;
    this.packets = legs.client();
    this.capabilities = legs.capabilities();
    this.jdbcClient = legs.jdbcClient();
    this.link = new Link(legs.server(), status);
    this.wire = new MySqlWire(link, dialect);
    this.relay = new Relay(link, packets);
    this.clientLoad = new ClientLoad(wire, dialect, client);
    this.sweep = new OrphanSweep(clientLoad, wire);
  }

  /** Relays a command of which the engine need only hear if it fails. */
  Ending forward(byte[] command) throws IOException, DatabaseError {
    wire.handBack();
    Ending ending = relay.results(command);
    if (ending instanceof Ending.Refusal refusal) {
      clientLoad.session().failed(link.error(refusal));
    }
    return ending;
  }

  Ending.Done ok(long rows, long insertId, String info) throws DatabaseError {
    return Ending.Done.ok(rows, insertId, wire.statusFlags(), info);
  }

  /** The ending with the count of the warnings that the proxy holds for it, rejects among them. */
  Ending warned(Ending ending) {
    diagnostics.add(clientLoad.takeWarnings());
    return diagnostics.any() && ending instanceof Ending.Done done
        ? done.withWarnings(diagnostics.count())
        : ending;
  }
}
