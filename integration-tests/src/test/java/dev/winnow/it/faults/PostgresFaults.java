package dev.winnow.it.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.it.support.Relay;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Fails one message on its way to a PostgreSQL server. One that the server refuses goes in its
 * place, so that the transaction is really aborted, and the error gets the fault's SQLState.
 */
final class PostgresFaults {
  private static final String MARK = "injected";

  /** Query, Parse, Bind, Describe and Execute. */
  private static final String CAN_FAIL = "QPBDE";

  private final FaultTrigger trigger;
  private boolean started;

  private PostgresFaults(FaultTrigger trigger) {
    this.trigger = trigger;
  }

  static Relay relay(String target, FaultTrigger trigger) throws IOException {
    PostgresFaults faults = new PostgresFaults(trigger);
    return new Relay(target, faults::request, faults::answer);
  }

  private byte[] request(DataInputStream in) throws IOException {
    if (!started) {
      started = true;
      // The start-up message alone has no type.
      return message("", body(in));
    }
    String type = type(in);
    String body = body(in);
    if (!CAN_FAIL.contains(type) || !trigger.fails(type + " " + body)) {
      return message(type, body);
    }
    if (trigger.fault() == Fault.LOST_CONNECTION) {
      return null;
    }
    // A syntax error, or an Execute of a portal that does not exist.
    return type.equals("Q") ? message("Q", MARK + "\0") : message("E", MARK + "\0".repeat(5));
  }

  private byte[] answer(DataInputStream in) throws IOException {
    String type = type(in);
    String body = body(in);
    if (type.equals("E") && body.contains(MARK)) {
      String state = trigger.fault() == Fault.DEADLOCK ? "40P01" : "57014";
      return message("E", String.join("\0", "SERROR", "VERROR", "C" + state, "M" + MARK, "\0"));
    }
    return message(type, body);
  }

  private static String type(DataInputStream in) throws IOException {
    return Character.toString(in.readUnsignedByte());
  }

  private static String body(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt() - Integer.BYTES), ISO_8859_1);
  }

  private static byte[] message(String type, String body) {
    return ByteBuffer.allocate(type.length() + Integer.BYTES + body.length())
        .put(type.getBytes(ISO_8859_1))
        .putInt(Integer.BYTES + body.length())
        .put(body.getBytes(ISO_8859_1))
        .array();
  }
}
