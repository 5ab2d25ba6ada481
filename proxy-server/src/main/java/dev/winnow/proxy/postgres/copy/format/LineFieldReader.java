package dev.winnow.proxy.postgres.copy.format;

import dev.winnow.internal.backend.Row;
import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.text.WireCharset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the fields of the text and CSV formats have in common. */
abstract class LineFieldReader implements FieldReader {
  final DataEncoding encoding;
  final byte delimiter;
  private final String nullText;
  private final byte @Nullable [] nullBytes;
  private final byte @Nullable [] defaultBytes;
  private final byte mark;
  private final boolean[] notNull;
  private final boolean[] toNull;

  /** The mark is the byte without which a field is its own text. */
  LineFieldReader(CopyOptions options, List<String> columns, DataEncoding encoding, char mark) {
    this.encoding = encoding;
    this.delimiter = (byte) options.delimiter();
    this.mark = (byte) mark;
    this.nullText = options.nullText();
    this.nullBytes = spelled(nullText, encoding.data());
    this.defaultBytes = spelled(options.defaultText(), encoding.data());
    this.notNull = new boolean[columns.size()];
    this.toNull = new boolean[columns.size()];
    for (int i = 0; i < columns.size(); i++) {
      notNull[i] = options.notNull().covers(columns.get(i));
      toNull[i] = options.toNull().covers(columns.get(i));
    }
  }

  /** Null if the data cannot hold the text. */
  private static byte @Nullable [] spelled(@Nullable String text, WireCharset charset) {
    return text == null || !charset.decode(charset.encode(text)).equals(text)
        ? null
        : charset.encode(text);
  }

  /** Where the field that starts here ends. */
  abstract int end(byte[] record, int from);

  /** The text of a field that has the mark in it. */
  abstract String unmarked(byte[] record, int from, int to);

  /** How many bytes to step over, so that the second of a pair is not taken for ASCII. */
  final int step(byte[] record, int at, int to) {
    return record[at] < 0
            && at + 1 < to
            && encoding.pairing().joins(record[at], record[at + 1] & 0xFF)
        ? 2
        : 1;
  }

  @Override
  public final int[] ends(byte[] record, int width) {
    int[] ends = new int[width];
    int count = 0;
    for (int from = 0; from <= record.length && count < width; from = ends[count++] + 1) {
      ends[count] = end(record, from);
    }
    return count == width ? ends : Arrays.copyOf(ends, count);
  }

  @Override
  public final @Nullable Object value(byte[] record, int[] ends, int position, int type) {
    int from = position == 0 ? 0 : ends[position - 1] + 1;
    int to = ends[position];
    if (is(nullBytes, record, from, to) && !notNull[position]) {
      return null;
    }
    if (is(defaultBytes, record, from, to)) {
      return Row.Keyword.DEFAULT;
    }
    if (!marked(record, from, to)) {
      return Values.decode(type, false, record, from, to, encoding.data());
    }
    String text = unmarked(record, from, to);
    return toNull[position] && text.equals(nullText) ? null : Values.typed(type, text);
  }

  @Override
  public final byte @Nullable [] argument(byte[] record, int[] ends, int position) {
    if (!(value(record, ends, position, Oids.TEXT) instanceof String text)) {
      return null;
    }
    byte[] bytes = spelled(text, encoding.client());
    // The server refuses a NUL, where it would store the question mark for a character that is
    // lost.
    return bytes == null ? new byte[] {0} : bytes;
  }

  private boolean marked(byte[] record, int from, int to) {
    for (int at = from; at < to; at++) {
      if (record[at] == mark) {
        return true;
      }
    }
    return false;
  }

  private static boolean is(byte @Nullable [] text, byte[] record, int from, int to) {
    return text != null
        && text.length == to - from
        && Arrays.equals(text, 0, text.length, record, from, to);
  }
}
