package dev.winnow.proxy.postgres.message;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A packet that opens a connection. It has a length and a code, but no type.
 *
 * @param code a request's number, or the protocol's version
 * @param rest what follows the code
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
public record StartupPacket(int code, byte[] rest) {
  public static final int MAJOR_VERSION = 3;
  public static final int CANCEL = 80877102;
  public static final int TLS = 80877103;
  static final int GSS_ENCRYPTION = 80877104;

  // The server's own limit.
  private static final int MAX_BYTES = 10_000;
  private static final int HEADER_BYTES = 8;

  /** The first byte of a client that begins with TLS. */
  public static final int TLS_HANDSHAKE = 0x16;

  // Words end at white space. A backslash makes the next character a plain one.
  private static final Pattern WORD = Pattern.compile("(?s)(?:\\\\.?|\\P{javaWhitespace})++");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.?)");

  /** Reads not one byte more than the packet, so that none can pass for part of a TLS session. */
  public static StartupPacket read(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    int length = in.readInt();
    if (length >>> 24 == TLS_HANDSHAKE) {
      throw new MalformedMessage(
          "TLS came where the proxy offers none. Give it --tls-cert, or connect without");
    }
    if (length < HEADER_BYTES || length > MAX_BYTES) {
      throw new MalformedMessage("the start-up packet has the impossible length " + length);
    }
    int code = in.readInt();
    byte[] rest = new byte[length - HEADER_BYTES];
    in.readFully(rest);
    return new StartupPacket(code, rest);
  }

  /** Reads the first packet that asks for no encryption, having declined both kinds. */
  public static StartupPacket readUnencrypted(InputStream in, OutputStream out) throws IOException {
    StartupPacket packet = read(in);
    for (int asked = 0; asked < 2 && packet.asksForEncryption(); asked++) {
      out.write('N');
      packet = read(in);
    }
    return packet;
  }

  public boolean asksForEncryption() {
    return code == TLS || code == GSS_ENCRYPTION;
  }

  public void writeTo(OutputStream out) throws IOException {
    int length = HEADER_BYTES + rest.length;
    out.write(ByteBuffer.allocate(length).putInt(length).putInt(code).put(rest).array());
  }

  /** A StartupMessage's parameters. */
  public Map<String, String> parameters() throws MalformedMessage {
    Map<String, String> parameters = new LinkedHashMap<>();
    MessageBody body = new MessageBody(rest);
    for (String name = body.name(); !name.isEmpty(); name = body.name()) {
      parameters.put(name, new String(body.text(), StandardCharsets.UTF_8));
    }
    body.end();
    return parameters;
  }

  /** The same StartupMessage without the settings that begin so, which a pooler would refuse. */
  public StartupPacket without(String prefix) throws MalformedMessage {
    StringBuilder kept = new StringBuilder();
    MessageBody body = new MessageBody(rest);
    for (String name = body.name(); !name.isEmpty(); name = body.name()) {
      String value = body.name();
      boolean options = name.equals("options");
      value = options ? optionsWithout(value, prefix) : value;
      if (options ? !value.isBlank() : !name.regionMatches(true, 0, prefix, 0, prefix.length())) {
        kept.append(name).append('\0').append(value).append('\0');
      }
    }
    return new StartupPacket(
        code, kept.append('\0').toString().getBytes(StandardCharsets.ISO_8859_1));
  }

  /** The server settings that a StartupMessage asks for, those in {@code options} included. */
  public Map<String, String> settings() throws MalformedMessage {
    Map<String, String> parameters = parameters();
    Map<String, String> settings = new LinkedHashMap<>();
    for (Matcher words = WORD.matcher(parameters.getOrDefault("options", "")); words.find(); ) {
      String word = ESCAPE.matcher(words.group()).replaceAll("$1");
      String setting = word.startsWith("-c") || word.startsWith("--") ? word.substring(2) : word;
      int equals = setting.indexOf('=');
      if (equals > 0) {
        settings.put(setting.substring(0, equals), setting.substring(equals + 1));
      }
    }
    settings.putAll(parameters);
    return settings;
  }

  private static String optionsWithout(String options, String prefix) {
    List<String> kept = new ArrayList<>();
    for (Matcher words = WORD.matcher(options); words.find(); ) {
      String word = words.group();
      boolean joined = word.startsWith("-c") || word.startsWith("--");
      if (!word.regionMatches(true, joined ? 2 : 0, prefix, 0, prefix.length())) {
        kept.add(word);
      } else if (!joined && !kept.isEmpty() && kept.get(kept.size() - 1).equals("-c")) {
        kept.remove(kept.size() - 1);
      }
    }
    return String.join(" ", kept);
  }
}
