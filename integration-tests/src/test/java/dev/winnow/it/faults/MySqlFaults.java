package dev.winnow.it.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Relay;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;

/**
 * Fails one command on its way to a MySQL or MariaDB server. A procedure runs in its place, which
 * does to the session what the real fault would, and raises its error.
 */
final class MySqlFaults {
  private static final byte QUERY = 0x03;
  private static final byte PREPARE = 0x16;
  private static final byte EXECUTE = 0x17;
  private static final Set<Byte> CAN_FAIL = Set.of(QUERY, PREPARE, EXECUTE);

  private MySqlFaults() {}

  static void createProcedures(TestDatabase db) {
    db.execute(
        "CREATE PROCEDURE inject_deadlock() BEGIN ROLLBACK; SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213, MESSAGE_TEXT = 'injected'; END",
        "CREATE PROCEDURE inject_timeout() SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205, MESSAGE_TEXT = 'injected'");
  }

  static Relay relay(String target, FaultTrigger trigger) throws IOException {
    return new Relay(target, in -> request(in, trigger), Relay.UNCHANGED);
  }

  private static byte[] request(DataInputStream in, FaultTrigger trigger) throws IOException {
    int header = Integer.reverseBytes(in.readInt());
    int sequence = header >>> 24;
    byte[] payload = in.readNBytes(header & 0xFFFFFF);
    if (sequence > 0
        || !CAN_FAIL.contains(payload[0])
        || !trigger.fails(new String(payload, ISO_8859_1))) {
      return packet(sequence, payload);
    }
    return switch (trigger.fault()) {
      case LOST_CONNECTION -> null;
      case DEADLOCK -> query("CALL inject_deadlock()");
      case TIMEOUT -> query("CALL inject_timeout()");
    };
  }

  private static byte[] query(String sql) {
    return packet(0, ((char) QUERY + sql).getBytes(ISO_8859_1));
  }

  private static byte[] packet(int sequence, byte[] payload) {
    return ByteBuffer.allocate(Integer.BYTES + payload.length)
        .putInt(Integer.reverseBytes(sequence << 24 | payload.length))
        .put(payload)
        .array();
  }
}
