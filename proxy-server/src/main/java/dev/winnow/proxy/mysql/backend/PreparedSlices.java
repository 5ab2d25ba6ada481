package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.FieldTypes;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.text.WireCharset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs slices of prepared inserts, with the client's parameter bytes. */
final class PreparedSlices {
  // The server has one limit on prepared statements for all its sessions.
  private static final int MAX_KEPT = 4;
  // Longer values go ahead of the statement, as several together might not fit one packet.
  private static final int MAX_INLINE_BYTES = 512 << 10;

  private final ServerConnection connection;
  private final Map<String, Integer> ids = new LinkedHashMap<>(8, 0.75f, true);
  private boolean stale;

  PreparedSlices(ServerConnection connection) {
    this.connection = connection;
  }

  /** Notes that the kept texts may mean something else now. */
  void invalidate() {
    stale = true;
  }

  int idOf(String sql, WireCharset charset) throws DatabaseError {
    while (!ids.isEmpty() && (stale || (ids.size() == MAX_KEPT && !ids.containsKey(sql)))) {
      int id = Objects.requireNonNull(ids.remove(ids.keySet().iterator().next()));
      connection.sendUnanswered(
          new PayloadBuilder().number(CommandCode.CLOSE, 1).number(id, 4).build());
    }
    stale = false;
    Integer id = ids.get(sql);
    if (id == null) {
      id = connection.prepare(charset.encode(sql));
      ids.put(sql, id);
    }
    return id;
  }

  /** Sends the long values, and gives the EXECUTE that must follow. */
  byte[] bind(int id, List<Parameter> parameters) throws DatabaseError {
    PayloadBuilder command =
        new PayloadBuilder().number(CommandCode.EXECUTE, 1).number(id, 4).number(0, 1).number(1, 4);
    if (!parameters.isEmpty()) {
      BitSet nulls = new BitSet();
      for (int i = 0; i < parameters.size(); i++) {
        nulls.set(i, parameters.get(i).bytes() == null);
      }
      command.bytes(Arrays.copyOf(nulls.toByteArray(), (parameters.size() + 7) / 8)).number(1, 1);
      parameters.forEach(parameter -> command.number(parameter.type(), 2));
    }
    for (int i = 0; i < parameters.size(); i++) {
      byte[] bytes = parameters.get(i).bytes();
      int type = parameters.get(i).type();
      if (bytes != null
          && bytes.length > MAX_INLINE_BYTES
          && FieldTypes.code(type) >= FieldTypes.TINY_BLOB) {
        sendAhead(id, i, bytes);
      } else if (bytes != null) {
        FieldTypes.write(type, bytes, command);
      }
    }
    return command.build();
  }

  private void sendAhead(int id, int parameter, byte[] bytes) throws DatabaseError {
    for (int from = 0; from < bytes.length; from += MAX_INLINE_BYTES) {
      connection.sendUnanswered(
          new PayloadBuilder()
              .number(CommandCode.LONG_DATA, 1)
              .number(id, 4)
              .number(parameter, 2)
              .bytes(
                  Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + MAX_INLINE_BYTES)))
              .build());
    }
  }
}
