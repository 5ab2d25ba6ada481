package dev.winnow.it.proxy.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Login;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.StringJoiner;

/** A client that sends exactly the bytes that it is given: each character of a text is one. */
final class RawClient implements AutoCloseable {
  // Database, local files, protocol 4.1, transactions, secure login, multi-statements, plugins.
  private static final int FLAGS = 0x1 | 0x8 | 0x80 | 0x200 | 0x2000 | 0x8000 | 0x70000 | 0x80000;

  final Socket socket;
  final PacketStream packets;
  private final Login login;
  private byte[] nonce;
  private String plugin;

  /** The last OK or EOF. */
  EndPacket.Ok ok;

  RawClient(Login login) throws Exception {
    this.login = login;
    socket = new Socket(InetAddress.getLoopbackAddress(), login.port());
    socket.setSoTimeout(120_000);
    socket.setTcpNoDelay(true);
    packets = new PacketStream(socket.getInputStream(), socket.getOutputStream());
    packets.readAhead();
    PayloadReader greeting = new PayloadReader(read()).skip(1);
    greeting.nullTerminated();
    byte[] first = greeting.skip(4).bytes(8);
    nonce = new PayloadBuilder().bytes(first).bytes(greeting.skip(19).nullTerminated()).build();
    plugin = new String(greeting.nullTerminated(), ISO_8859_1);
    PayloadBuilder response =
        new PayloadBuilder().number(FLAGS, 4).number(1 << 30, 4).number(45, 1);
    packets.send(credentials(response.bytes(new byte[23])).ascii(plugin + "\0").build());
    assertThat(authenticate()).isEqualTo("ok 0");
  }

  String changeUser() throws Exception {
    send(
        credentials(new PayloadBuilder().number(0x11, 1))
            .number(45, 2)
            .ascii(plugin + "\0")
            .build());
    return authenticate();
  }

  /** Runs each text, and gives the answers of the last, joined by semicolons. */
  String run(String... texts) throws IOException {
    String answer = "";
    for (String sql : texts) {
      assertThat(answer).doesNotContain("error");
      send(PayloadBuilder.of(0x03, sql.getBytes(ISO_8859_1)));
      answer = answer();
    }
    return answer;
  }

  /** Runs a LOAD DATA LOCAL whose file has this content, sent in packets of seven bytes or more. */
  String load(String sql, String file) throws IOException {
    send(PayloadBuilder.of(0x03, sql.getBytes(ISO_8859_1)));
    byte[] first = read();
    if (first[0] != (byte) 0xFB) {
      return ending(first);
    }
    sendFile(file);
    packets.send(new byte[0]);
    return answer();
  }

  void sendFile(String file) throws IOException {
    int step = Math.max(7, file.length() / 100);
    for (int at = 0; at < file.length(); at += step) {
      packets.send(file.substring(at, Math.min(file.length(), at + step)).getBytes(ISO_8859_1));
    }
  }

  /** Gives the statement's id. */
  int prepare(String sql) throws IOException {
    send(PayloadBuilder.of(0x16, sql.getBytes(ISO_8859_1)));
    PayloadReader fields = new PayloadReader(read());
    assertThat(fields.number(1)).isZero();
    int id = fields.number(4);
    for (int count : new int[] {fields.number(2), fields.number(2)}) {
      for (int left = count + Integer.signum(count); left > 0; left--) {
        read();
      }
    }
    return id;
  }

  void send(byte[] command) throws IOException {
    packets.sequence(0);
    packets.send(command);
  }

  byte[] read() throws IOException {
    int expected = packets.sequence() & 0xFF;
    int length = packets.header();
    assertThat(packets.lastSequence()).as("sequence").isEqualTo(expected);
    return packets.rest(length, 1 << 30);
  }

  String answer() throws IOException {
    StringJoiner answers = new StringJoiner("; ");
    do {
      ok = null;
      byte[] first = read();
      answers.add(first[0] == 0 || first[0] == -1 ? ending(first) : rows(first[0]));
    } while (ok != null && ok.has(EndPacket.MORE_RESULTS));
    return answers.toString();
  }

  boolean inTransaction() {
    return ok.has(EndPacket.IN_TRANSACTION);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String rows(int width) throws IOException {
    for (int i = 0; i <= width; i++) {
      read();
    }
    StringJoiner rows = new StringJoiner(" / ");
    byte[] row = read();
    for (; !EndPacket.endsRows(row[0] & 0xFF, row.length); row = read()) {
      PayloadReader fields = new PayloadReader(row);
      StringJoiner values = new StringJoiner("|");
      for (int i = 0; i < width; i++) {
        byte[] value = fields.lengthEncodedBytesOrNull();
        values.add(value == null ? "NULL" : new String(value, ISO_8859_1));
      }
      rows.add(values.toString());
    }
    String ending = ending(row);
    return ok == null ? ending : rows.toString();
  }

  private String ending(byte[] packet) throws IOException {
    if (EndPacket.of(packet) instanceof EndPacket.Ok good) {
      ok = good;
      return "ok " + good.rows();
    }
    PayloadReader fields = new PayloadReader(packet).skip(1);
    return "error " + fields.number(2) + " " + new String(fields.rest(), ISO_8859_1);
  }

  private PayloadBuilder credentials(PayloadBuilder payload) throws Exception {
    return payload
        .ascii(login.user() + "\0")
        .lengthEncodedBytes(proof())
        .ascii(login.database() + "\0");
  }

  /** The account's password is cached already, as the test's database was made with it. */
  private String authenticate() throws Exception {
    byte[] packet = read();
    for (; packet[0] != 0 && packet[0] != -1; packet = read()) {
      if (packet[0] == (byte) 0xFE) {
        PayloadReader fields = new PayloadReader(packet).skip(1);
        plugin = new String(fields.nullTerminated(), ISO_8859_1);
        nonce = fields.bytes(20);
        packets.send(proof());
      }
    }
    return ending(packet);
  }

  private byte[] proof() throws Exception {
    boolean sha2 = plugin.startsWith("caching");
    MessageDigest digest = MessageDigest.getInstance(sha2 ? "SHA-256" : "SHA-1");
    byte[] once = digest.digest(login.password().getBytes(ISO_8859_1));
    byte[] twice = digest.digest(once);
    digest.update(sha2 ? twice : nonce);
    byte[] mask = digest.digest(sha2 ? nonce : twice);
    for (int i = 0; i < once.length; i++) {
      once[i] ^= mask[i];
    }
    return once;
  }
}
