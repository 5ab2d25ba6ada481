package dev.winnow.proxy.mysql.packet;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.text.WireCharset;
import org.jspecify.annotations.Nullable;

/** Turns the server's errors into the engine's, and any error into a packet. */
public final class ErrorPackets {
  public static final int TOO_MANY_CONNECTIONS = 1040;
  public static final int BAD_HANDSHAKE = 1043;
  public static final int UNKNOWN_COMMAND = 1047;
  public static final int SYNTAX = 1064;
  public static final int PACKET_TOO_LARGE = 1153;
  public static final int UNKNOWN_STATEMENT = 1243;
  public static final int MALFORMED_PACKET = 1835;

  /**
   * Pools take this for a lost connection, and clients do not take their own codes from a server.
   */
  public static final int CONNECTION_KILLED = 1927;

  // What SIGNAL gives, as Winnow's states are not the server's own.
  private static final int SIGNALLED = 1644;
  private static final int STATE_LENGTH = 5;

  /** Carries the server's own packet through the engine, so that the client gets it unchanged. */
  private static final class Original extends Exception {
    private static final long serialVersionUID = 1L;
    private final byte[] payload;

    Original(byte[] payload) {
      super(null, null, false, false);
      this.payload = payload;
    }
  }

  private ErrorPackets() {}

  public static DatabaseError of(EndPacket.Err err, WireCharset charset)
      throws MalformedPacketException {
    PayloadReader fields = new PayloadReader(err.payload()).skip(1);
    int code = fields.number(2);
    String text = new String(fields.rest(), charset.charset());
    boolean stated = text.startsWith("#") && text.length() > STATE_LENGTH;
    return DatabaseError.of(
        stated ? text.substring(1, STATE_LENGTH + 1) : "HY000",
        code,
        stated ? text.substring(STATE_LENGTH + 1) : text,
        new Original(err.payload()));
  }

  /** An error that the proxy raises with one of the server's codes. */
  public static DatabaseError own(int code, String state, String message) {
    return DatabaseError.of(state, code, message, null);
  }

  /** The same for a connection that cannot go on. */
  public static DatabaseError fatal(int code, @Nullable String message) {
    return own(code, "08S01", "Winnow proxy: " + message);
  }

  public static int code(DatabaseError error) {
    return error.code() > 0 ? error.code() : SIGNALLED;
  }

  /** Some clients do not show the SQLState, so Winnow's own messages begin with it. */
  public static String text(DatabaseError error) {
    return error.state().startsWith("WN")
        ? error.state() + ": " + error.message()
        : error.message();
  }

  public static byte[] payload(DatabaseError error, WireCharset charset) {
    if (error.getCause() instanceof Original original) {
      return original.payload;
    }
    return new PayloadBuilder()
        .number(EndPacket.ERROR, 1)
        .number(code(error), 2)
        .ascii("#" + (error.state().length() == STATE_LENGTH ? error.state() : "HY000"))
        .bytes(charset.encode(text(error)))
        .build();
  }

  /** In place of the greeting, where an error has no state. */
  public static byte[] greeting(int code, @Nullable String message) {
    return new PayloadBuilder()
        .number(EndPacket.ERROR, 1)
        .number(code, 2)
        .bytes(WireCharset.UTF8.encode("Winnow proxy: " + message))
        .build();
  }
}
