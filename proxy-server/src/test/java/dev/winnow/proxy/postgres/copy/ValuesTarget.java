package dev.winnow.proxy.postgres.copy;

import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.postgres.values.TextEncoder;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.text.WireCharset;
import java.time.OffsetDateTime;
import java.util.Arrays;

/** Decodes any bytes as any type, and checks that what can be encoded is decoded alike. */
public final class ValuesTarget {
  static final int[] TYPES = {
    16, 17, 20, 21, 23, 25, 26, 600, 700, 701, 829, 869, 1007, 1009, 1082, 1083, 1114, 1184, 1186,
    1231, 1266, 1562, 1700, 2950, 3802, 3910, 99_999
  };

  private ValuesTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length == 0) {
      return;
    }
    int type = TYPES[(input[0] & 0x7F) % TYPES.length];
    byte[] bytes = Arrays.copyOfRange(input, 1, input.length);
    Object value = Values.decode(type, input[0] < 0, bytes, WireCharset.UTF8);
    byte[] encoded = Values.encode(type, true, value, WireCharset.UTF8);
    // Bytes of another type than bytea are a malformed value.
    if (encoded != null && (type == Oids.BYTEA || !(value instanceof byte[]))) {
      Object again = Values.decode(type, true, encoded, WireCharset.UTF8);
      // The server keeps no offset, and at UTC the year may be one that is spelled as text.
      boolean same =
          value instanceof OffsetDateTime moment
              ? TextEncoder.text(moment.toInstant()).equals(TextEncoder.text(again))
              : TextEncoder.text(value).equals(TextEncoder.text(again));
      if (!same) {
        throw new AssertionError(value + " of type " + type + " came back as " + again);
      }
    }
  }
}
