package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Row;
import org.jspecify.annotations.Nullable;

/**
 * One bound value.
 *
 * @param type the protocol's own code for its type, or {@link #OWN}
 * @param binary whether the bytes are in the protocol's binary form for that type
 * @param bytes as the client sent them; null for NULL, and for a value of Winnow's own
 * @param value in one of the forms that {@link Row#value} uses
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
public record Parameter(int type, boolean binary, byte @Nullable [] bytes, @Nullable Object value) {
  /** The type of a value that Winnow supplies, which the protocol must spell itself. */
  public static final int OWN = -1;

  private static final int OVERHEAD = 64;

  public static Parameter own(@Nullable Object value) {
    return new Parameter(OWN, false, null, value);
  }

  /** About how many bytes of memory it holds. */
  public int weight() {
    return OVERHEAD
        + (bytes == null ? 0 : (int) Math.min(Integer.MAX_VALUE / 4, 3L * bytes.length));
  }
}
