package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.mysql.packet.FieldValues;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.text.WireCharset;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells values so that they mean the same in every character set and escape mode. */
public final class Literals {
  /** The type of a parameter whose bytes are a literal that is ready to use. */
  public static final int SPELLED = -2;

  private Literals() {}

  public static String of(Parameter parameter) {
    byte[] bytes = parameter.bytes();
    if (parameter.type() == SPELLED && bytes != null) {
      return new String(bytes, StandardCharsets.US_ASCII);
    }
    Object value = parameter.value();
    return bytes != null && value instanceof String text && !WireCharset.isText(text)
        ? of(bytes)
        : of(value);
  }

  public static String of(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    if (value instanceof byte[] bytes) {
      return in("binary", bytes);
    }
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return of(bytes);
    }
    if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      String text = Double.toString(number);
      return !Double.isFinite(number) ? "NULL" : text.contains("E") ? text : text + "E0";
    }
    String text = FieldValues.text(value);
    return value instanceof Number || value instanceof Boolean
        ? text
        : string("utf8mb4", WireCharset.UTF8.encode(text));
  }

  /** A string whose bytes are in this character set. */
  public static String string(String charset, byte[] bytes) {
    for (byte unit : bytes) {
      if (unit < ' ' || unit > 'z' || unit == '\'' || unit == '\\') {
        return in(charset, bytes);
      }
    }
    return "'" + new String(bytes, StandardCharsets.US_ASCII) + "'";
  }

  private static String in(String charset, byte[] bytes) {
    return "_" + charset + " X'" + HexFormat.of().formatHex(bytes) + "'";
  }

  /** The text with a literal for each {@code ?}. */
  static String filled(String sql, Syntax syntax, List<Parameter> parameters) {
    return parameters.isEmpty()
        ? sql
        : ParameterMarks.filled(sql, syntax, number -> " " + of(parameters.get(number)) + " ");
  }
}
