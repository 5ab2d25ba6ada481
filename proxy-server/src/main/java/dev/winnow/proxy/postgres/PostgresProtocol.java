package dev.winnow.proxy.postgres;

import dev.winnow.proxy.postgres.backend.ServerFlavor;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.StartupPacket;
import dev.winnow.proxy.postgres.startup.CancelKeys;
import dev.winnow.proxy.postgres.startup.StartupHandler;
import dev.winnow.proxy.server.Client;
import dev.winnow.proxy.server.Protocol;
import java.io.IOException;
import java.net.Socket;

/** PostgreSQL's protocol, versions 3.0 and 3.2. */
public final class PostgresProtocol implements Protocol {
  private final ServerFlavor flavor;
  private final CancelKeys cancelKeys = new CancelKeys();

  public PostgresProtocol() {
    this(ServerFlavor.POSTGRES);
  }

  public PostgresProtocol(ServerFlavor flavor) {
    this.flavor = flavor;
  }

  @Override
  public void serve(Client client) throws IOException {
    new StartupHandler(client, cancelKeys, flavor, ClientSession::run).serve();
  }

  /** Clients show an error only in answer to their StartupMessage. A cancel needs no room. */
  @Override
  public void refuse(Socket client, String reason) throws IOException {
    StartupPacket packet =
        StartupPacket.readUnencrypted(client.getInputStream(), client.getOutputStream());
    if (packet.code() == StartupPacket.CANCEL) {
      cancelKeys.cancel(packet);
    } else {
      new MessageWriter(client.getOutputStream()).fatal("53300", reason);
    }
  }
}
