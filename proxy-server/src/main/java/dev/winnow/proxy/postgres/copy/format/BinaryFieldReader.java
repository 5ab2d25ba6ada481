package dev.winnow.proxy.postgres.copy.format;

import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.text.WireCharset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The fields of the binary format: each a length, or -1 for NULL, and that many bytes. */
public final class BinaryFieldReader implements FieldReader {
  private final WireCharset charset;

  public BinaryFieldReader(WireCharset charset) {
    this.charset = charset;
  }

  static int integer(byte[] bytes, int at) {
    return bytes[at] << 24
        | (bytes[at + 1] & 0xFF) << 16
        | (bytes[at + 2] & 0xFF) << 8
        | (bytes[at + 3] & 0xFF);
  }

  @Override
  public int[] ends(byte[] record, int width) {
    int[] ends = new int[Math.min(width, record[0] << 8 | (record[1] & 0xFF))];
    for (int i = 0; i < ends.length; i++) {
      ends[i] = start(ends, i) + Math.max(0, integer(record, start(ends, i) - 4));
    }
    return ends;
  }

  @Override
  public @Nullable Object value(byte[] record, int[] ends, int position, int type) {
    int from = start(ends, position);
    return integer(record, from - 4) < 0
        ? null
        : Values.decode(type, true, record, from, ends[position], charset);
  }

  @Override
  public byte @Nullable [] argument(byte[] record, int[] ends, int position) {
    int from = start(ends, position);
    return integer(record, from - 4) < 0 ? null : Arrays.copyOfRange(record, from, ends[position]);
  }

  private static int start(int[] ends, int position) {
    return (position == 0 ? 2 : ends[position - 1]) + 4;
  }
}
