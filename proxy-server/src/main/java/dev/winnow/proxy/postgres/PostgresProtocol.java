package dev.winnow.proxy.postgres;

import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.StartupPacket;
import dev.winnow.proxy.postgres.startup.CancelKeys;
import dev.winnow.proxy.postgres.startup.StartupHandler;
import dev.winnow.proxy.server.Client;
import dev.winnow.proxy.server.Protocol;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;

/** PostgreSQL's protocol, versions 3.0 and 3.2. */
public final class PostgresProtocol implements Protocol {
  private final CancelKeys cancelKeys = new CancelKeys();

  @Override
  public void serve(Client client) throws IOException {
    new StartupHandler(client, cancelKeys).serve();
  }

  /** Clients show an error only in answer to their StartupMessage. A cancel needs no room. */
  @Override
  public void refuse(Socket client, String reason) throws IOException {
    OutputStream stream = client.getOutputStream();
    StartupPacket packet = StartupPacket.read(client.getInputStream());
    for (int asked = 0; asked < 2 && StartupPacket.asksForEncryption(packet.code()); asked++) {
      stream.write('N');
      packet = StartupPacket.read(client.getInputStream());
    }
    if (packet.code() == StartupPacket.CANCEL) {
      cancelKeys.cancel(packet);
      return;
    }
    MessageWriter out = new MessageWriter(stream);
    out.message('E', Diagnostic.fatal("53300", reason).body());
    out.flush();
  }
}
