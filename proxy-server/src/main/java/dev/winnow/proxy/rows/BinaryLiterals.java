package dev.winnow.proxy.rows;

import dev.winnow.internal.sql.Cursor;
import dev.winnow.proxy.text.WireCharset;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads the strings in which MySQL's clients send raw bytes. */
final class BinaryLiterals {
  private static final String INTRODUCER = "_BINARY";

  private BinaryLiterals() {}

  /** The bytes of {@code _binary '…'}; null for any other expression. */
  static byte @Nullable [] bytes(String expression, TextRules textRules) {
    if (textRules.binaryStrings() != TextRules.BinaryStrings.RAW
        || !expression.regionMatches(true, 0, INTRODUCER, 0, INTRODUCER.length())) {
      return null;
    }
    Cursor cursor = new Cursor(expression, textRules.syntax());
    String text = cursor.take(INTRODUCER) ? cursor.takeString() : null;
    return text != null && cursor.done() ? textRules.charset().encode(text) : null;
  }

  /** The expression with such strings in hexadecimal, so that a reject can hold it as text. */
  static String asText(String expression, TextRules textRules) {
    if (textRules.binaryStrings() != TextRules.BinaryStrings.RAW
        || WireCharset.isText(expression)) {
      return expression;
    }
    Cursor cursor = new Cursor(expression, textRules.syntax());
    StringBuilder text = new StringBuilder();
    int copied = 0;
    while (!cursor.done()) {
      int from = cursor.offset();
      int place = cursor.index();
      String string = cursor.takeString();
      if (string == null) {
        cursor.takeToken();
      } else if (!WireCharset.isText(string)) {
        String digits = HexFormat.of().formatHex(textRules.charset().encode(string));
        text.append(expression, copied, from).append(" X'").append(digits).append("'");
        copied = from + cursor.textSince(place).length();
      }
    }
    return text.append(expression, copied, expression.length()).toString();
  }
}
