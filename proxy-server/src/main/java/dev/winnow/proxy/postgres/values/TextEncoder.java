package dev.winnow.proxy.postgres.values;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Spells plain values as the server reads them. */
public final class TextEncoder {
  private TextEncoder() {}

  /** It means the same under every DateStyle. */
  public static String text(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? "t" : "f";
    }
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return text(bytes);
    }
    if (value instanceof BigDecimal number) {
      // The server takes no more digits, and spelling out 1e999999999 would exhaust the heap.
      return Math.abs((long) number.scale()) < 200_000 ? number.toPlainString() : number.toString();
    }
    if (value instanceof Object[] elements) {
      return array(elements);
    }
    return value instanceof Temporal moment ? DateTimes.text(moment) : value.toString();
  }

  private static String array(@Nullable Object[] elements) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    for (Object element : elements) {
      text.add(
          element == null ? "NULL" : element instanceof Object[] row ? array(row) : item(element));
    }
    return text.toString();
  }

  /** An array's element or a range's bound. */
  static String item(Object value) {
    String text = text(value);
    return value instanceof Number || value instanceof Boolean
        ? text
        : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
