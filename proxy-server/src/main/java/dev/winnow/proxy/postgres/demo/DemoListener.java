package dev.winnow.proxy.postgres.demo;

import dev.winnow.proxy.postgres.message.StartupPacket;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Listens on loopback, and logs every client in to the one database as the one user. H2 would take
 * the name that a client gives as a URL, with any settings in it.
 */
final class DemoListener extends ServerSocket {
  static final String USER = "demo";

  private static final Set<String> SETTINGS = Set.of("client_encoding", "DateStyle", "TimeZone");
  private static final byte[] EMPTY_PASSWORD = {'p', 0, 0, 0, 5, 0};

  private final String database;

  DemoListener(String database) throws IOException {
    super(0, 0, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    this.database = database;
  }

  @Override
  public Socket accept() throws IOException {
    Socket visitor = new AutoLoginSocket();
    implAccept(visitor);
    return visitor;
  }

  /** H2 asks for each stream once, on the connection's own thread. */
  private final class AutoLoginSocket extends Socket {
    @Override
    public InputStream getInputStream() throws IOException {
      setTcpNoDelay(true);
      InputStream in = super.getInputStream();
      StartupPacket packet = StartupPacket.readUnencrypted(in, super.getOutputStream());
      ByteArrayOutputStream first = new ByteArrayOutputStream();
      if (packet.code() == StartupPacket.CANCEL) {
        packet.writeTo(first);
      } else {
        login(packet.parameters()).writeTo(first);
        first.write(EMPTY_PASSWORD);
      }
      return new SequenceInputStream(new ByteArrayInputStream(first.toByteArray()), in);
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
      return new H2ResponseFilter(super.getOutputStream());
    }
  }

  private StartupPacket login(Map<String, String> given) {
    List<String> words = new ArrayList<>(List.of("user", USER, "database", database));
    given.forEach(
        (name, value) -> words.addAll(SETTINGS.contains(name) ? List.of(name, value) : List.of()));
    byte[] body = (String.join("\0", words) + "\0\0").getBytes(StandardCharsets.UTF_8);
    return new StartupPacket(StartupPacket.MAJOR_VERSION << 16, body);
  }
}
