package dev.winnow.proxy.mysql;

import dev.winnow.proxy.mysql.login.Handshake;
import dev.winnow.proxy.mysql.login.RsaPasswords;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.server.Client;
import dev.winnow.proxy.server.Protocol;
import java.io.IOException;
import java.net.Socket;

/** The protocol of MySQL and MariaDB. */
public final class MySqlProtocol implements Protocol {
  private final RsaPasswords bridge = new RsaPasswords();

  @Override
  public void serve(Client client) throws IOException {
    Handshake.Established established = new Handshake(client, bridge).run();
    if (established != null) {
      client.loggedIn();
      new CommandLoop(client, established).serve();
    }
  }

  @Override
  public void refuse(Socket client, String reason) throws IOException {
    PacketStream.of(client).send(ErrorPackets.greeting(ErrorPackets.TOO_MANY_CONNECTIONS, reason));
  }
}
