package dev.winnow.cli.loader;

import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.HexFormat;

/** Spells a key's value so that equal values are equal texts, whatever their classes. */
public final class KeyText {
  private KeyText() {}

  public static String of(Object value) {
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    }
    if (value instanceof OffsetDateTime moment) {
      return moment.toInstant().toString();
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
  }
}
