package dev.winnow.proxy.mysql.statement;

import dev.winnow.proxy.mysql.packet.FieldTypes;
import dev.winnow.proxy.mysql.packet.FieldValues;
import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.text.WireCharset;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a client has bound to one prepared statement. */
final class ParameterBindings {
  // The command's byte, the statement's id, the cursor flags and the iteration count.
  private static final int EXECUTE_HEADER = 10;

  private final int count;
  private final Map<Integer, ByteArrayOutputStream> longData = new HashMap<>();
  // Clients send the types with the first execution only.
  private int @Nullable [] types;

  ParameterBindings(int count) {
    this.count = count;
  }

  int count() {
    return count;
  }

  long longDataBytes() {
    return longData.values().stream().mapToLong(ByteArrayOutputStream::size).sum();
  }

  void addLongData(int parameter, byte[] bytes) throws MalformedPacketException {
    if (parameter >= count) {
      throw new MalformedPacketException(
          "Long data came for a parameter that the statement does not have.");
    }
    longData.computeIfAbsent(parameter, first -> new ByteArrayOutputStream()).writeBytes(bytes);
  }

  void dropLongData() {
    longData.clear();
  }

  /** The parameters of one execution, which uses the long data up. */
  List<Parameter> read(byte[] command, WireCharset charset) throws MalformedPacketException {
    PayloadReader fields = new PayloadReader(command).skip(EXECUTE_HEADER);
    List<Parameter> parameters = new ArrayList<>(count);
    if (count == 0) {
      return parameters;
    }
    BitSet nulls = BitSet.valueOf(fields.bytes((count + 7) / 8));
    int[] known = fields.number(1) == 0 ? types : readTypes(fields);
    if (known == null) {
      throw new MalformedPacketException(
          "A statement was executed without the types of its parameters.");
    }
    types = known;
    for (int i = 0; i < count; i++) {
      ByteArrayOutputStream ahead = longData.remove(i);
      int type =
          ahead != null && FieldTypes.code(known[i]) < FieldTypes.JSON ? FieldTypes.BLOB : known[i];
      byte[] bytes =
          ahead != null ? ahead.toByteArray() : nulls.get(i) ? null : FieldTypes.read(type, fields);
      Object value = bytes == null ? null : FieldValues.ofParameter(type, bytes, charset);
      parameters.add(new Parameter(type, true, bytes, value));
    }
    return parameters;
  }

  /** Notes that the server has a parameter's value already, so that the execution will lack it. */
  void longDataForwarded(int parameter) {
    longData.put(parameter, new ByteArrayOutputStream(0));
  }

  /** The same for an execution that goes to the server, which will say what is wrong with it. */
  List<Parameter> readForwarded(byte[] command, WireCharset charset) {
    try {
      return read(command, charset);
    } catch (MalformedPacketException serversBusiness) {
      return List.of();
    }
  }

  private int[] readTypes(PayloadReader fields) throws MalformedPacketException {
    int[] read = new int[count];
    for (int i = 0; i < count; i++) {
      read[i] = fields.number(2);
    }
    return read;
  }
}
