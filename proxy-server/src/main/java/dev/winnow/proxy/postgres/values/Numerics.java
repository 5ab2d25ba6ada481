package dev.winnow.proxy.postgres.values;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The binary form of numeric: digits to the base of 10,000, after their count, weight and sign. */
final class Numerics {
  private static final int POSITIVE = 0;
  private static final int NEGATIVE = 0x4000;
  private static final Map<Integer, String> SPECIAL =
      Map.of(0xC000, "NaN", 0xD000, "Infinity", 0xF000, "-Infinity");
  private static final int MAX_SCALE = 0x3FFF;
  private static final int MAX_ZEROS_TO_SPELL = 1_000;
  // As many as a number may have that is read from text.
  private static final int MAX_ZEROS_OF_A_NUMBER = 2_000;
  private static final int BASE = 10_000;

  private Numerics() {}

  /** A number, or text for a vast one and for what is none; null if it is malformed. */
  static @Nullable Object read(ByteBuffer in) {
    int count = in.getChar();
    int weight = in.getShort();
    int sign = in.getChar();
    int scale = in.getChar();
    if (sign != POSITIVE && sign != NEGATIVE) {
      return SPECIAL.get(sign);
    }
    if (scale > MAX_SCALE || in.remaining() != 2 * count) {
      return null;
    }
    StringBuilder digits = new StringBuilder(sign == NEGATIVE ? "-0" : "0");
    for (int i = 0; i < count; i++) {
      int digit = in.getChar();
      if (digit >= BASE) {
        return null;
      }
      digits.append(Integer.toString(BASE + digit), 1, 5);
    }
    BigDecimal number =
        new BigDecimal(digits.toString()).scaleByPowerOfTen(4 * (weight + 1 - count));
    // Spelled out, ten bytes may be a hundred thousand zeros.
    if (number.signum() != 0 && scale - number.scale() > MAX_ZEROS_OF_A_NUMBER) {
      return String.format(Locale.ROOT, "%dE%+05d", number.unscaledValue(), -number.scale());
    }
    if (number.scale() < -MAX_ZEROS_TO_SPELL && scale == 0) {
      return number;
    }
    // The server cuts off the digits that the scale hides.
    return number.precision() - number.scale() <= -scale
        ? BigDecimal.valueOf(0, scale)
        : number.setScale(scale, RoundingMode.DOWN);
  }

  /** Null if the number is too long for the type. */
  static byte @Nullable [] write(BigDecimal number) {
    if (number.precision() + Math.abs((long) number.scale()) > MAX_SCALE) {
      return null;
    }
    int scale = Math.max(0, number.scale());
    int fractions = (scale + 3) / 4;
    String digits = number.abs().movePointRight(4 * fractions).toBigInteger().toString();
    int count = number.signum() == 0 ? 0 : (digits.length() + 3) / 4;
    ByteBuffer out =
        ByteBuffer.allocate(8 + 2 * count)
            .putShort((short) count)
            .putShort((short) (count == 0 ? 0 : count - fractions - 1))
            .putShort((short) (number.signum() < 0 ? NEGATIVE : POSITIVE))
            .putShort((short) scale);
    for (int end = digits.length() - 4 * (count - 1); out.hasRemaining(); end += 4) {
      out.putShort(Short.parseShort(digits.substring(Math.max(0, end - 4), end)));
    }
    return out.array();
  }
}
