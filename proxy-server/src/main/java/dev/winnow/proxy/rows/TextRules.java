package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.text.WireCharset;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The rules under which a statement was sent.
 *
 * @param prepared whether {@code ?} is a parameter
 * @param binaryStrings what a string means for a binary column
 */
public record TextRules(
    Syntax syntax, WireCharset charset, boolean prepared, BinaryStrings binaryStrings) {
  private static final String INTRODUCER = "_BINARY";

  /** What a string means for a binary column. */
  public enum BinaryStrings {
    /** Its own bytes, as on MySQL. */
    RAW,
    /** PostgreSQL's {@code \x} and hexadecimal digits, or its escapes. */
    BYTEA
  }

  /** A string's value for a column, in the forms that {@link Row#value} uses. */
  public Object typed(String text, @Nullable Column column) {
    if (column != null && column.type() == Column.Type.BINARY) {
      return binaryStrings == BinaryStrings.RAW ? charset.encode(text) : bytea(text);
    }
    if (!WireCharset.isText(text)) {
      return charset.encode(text);
    }
    return column == null ? text : ParameterTypes.of(text, column);
  }

  private Object bytea(String text) {
    if (text.indexOf('\\') < 0) {
      return text.chars().allMatch(unit -> unit < 0x80) ? charset.encode(text) : text;
    }
    try {
      return text.startsWith("\\x") ? HexFormat.of().parseHex(text, 2, text.length()) : text;
    } catch (IllegalArgumentException otherSpelling) {
      return text;
    }
  }

  /** The bytes of MySQL's {@code _binary '…'}; null for any other expression. */
  byte @Nullable [] binaryLiteral(String expression) {
    if (binaryStrings != BinaryStrings.RAW
        || !expression.regionMatches(true, 0, INTRODUCER, 0, INTRODUCER.length())) {
      return null;
    }
    Cursor cursor = new Cursor(expression, syntax);
    String text = cursor.take(INTRODUCER) ? cursor.takeString() : null;
    return text != null && cursor.done() ? charset.encode(text) : null;
  }

  /** The expression with such strings in hexadecimal, so that a reject can hold it as text. */
  String withHexLiterals(String expression) {
    if (binaryStrings != BinaryStrings.RAW || WireCharset.isText(expression)) {
      return expression;
    }
    Cursor cursor = new Cursor(expression, syntax);
    StringBuilder text = new StringBuilder();
    int copied = 0;
    while (!cursor.done()) {
      int from = cursor.offset();
      int place = cursor.index();
      String string = cursor.takeString();
      if (string == null) {
        cursor.takeToken();
      } else if (!WireCharset.isText(string)) {
        String digits = HexFormat.of().formatHex(charset.encode(string));
        text.append(expression, copied, from).append(" X'").append(digits).append("'");
        copied = from + cursor.textSince(place).length();
      }
    }
    return text.append(expression, copied, expression.length()).toString();
  }
}
