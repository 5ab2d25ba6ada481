package dev.winnow.proxy.postgres.demo;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Listens on loopback, and logs every visitor in to the one database as the one user. H2 would take
 * the name that a client gives as a URL, with any settings in it.
 */
final class DemoListener extends ServerSocket {
  static final String USER = "demo";

  private static final int CANCEL_REQUEST = 80_877_102;
  private static final Set<Integer> ENCRYPTION_REQUESTS = Set.of(80_877_103, 80_877_104);
  private static final int PROTOCOL = 3 << 16;
  private static final int LONGEST_START = 10_000;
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
      DataInputStream in = new DataInputStream(super.getInputStream());
      while (true) {
        int length = in.readInt();
        if (length < 8 || length > LONGEST_START) {
          throw new IOException("not a start-up message");
        }
        ByteBuffer message = ByteBuffer.allocate(length).putInt(length);
        in.readFully(message.array(), 4, length - 4);
        int code = message.getInt();
        if (!ENCRYPTION_REQUESTS.contains(code)) {
          byte[] first = code == CANCEL_REQUEST ? message.array() : login(message);
          return new SequenceInputStream(new ByteArrayInputStream(first), in);
        }
        super.getOutputStream().write('N');
      }
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
      return new H2ResponseFilter(super.getOutputStream());
    }
  }

  private byte[] login(ByteBuffer start) {
    String[] given = StandardCharsets.ISO_8859_1.decode(start).toString().split("\0", -1);
    List<String> words = new ArrayList<>(List.of("user", USER, "database", database));
    for (int i = 0; i + 1 < given.length; i += 2) {
      if (SETTINGS.contains(given[i])) {
        words.addAll(List.of(given[i], given[i + 1]));
      }
    }
    byte[] body = (String.join("\0", words) + "\0\0").getBytes(StandardCharsets.ISO_8859_1);
    return ByteBuffer.allocate(8 + body.length + EMPTY_PASSWORD.length)
        .putInt(8 + body.length)
        .putInt(PROTOCOL)
        .put(body)
        .put(EMPTY_PASSWORD)
        .array();
  }
}
