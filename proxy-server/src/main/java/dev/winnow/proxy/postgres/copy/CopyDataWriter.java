package dev.winnow.proxy.postgres.copy;

import dev.winnow.proxy.postgres.copy.format.BinarySplitter;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins records into the data of one COPY. */
final class CopyDataWriter {
  private static final int MAX_NUMBER_BYTES = 24;

  private final CopyOptions options;
  private final boolean binary;

  CopyDataWriter(CopyOptions options) {
    this.options = options;
    this.binary = options.format() == CopyOptions.Format.BINARY;
  }

  /** Whether a number in front of a record is sure to be read as one. */
  boolean takesNumbers() {
    String marks = "" + options.delimiter() + options.quote();
    return marks.chars().noneMatch(mark -> mark == '-' || Character.isDigit(mark))
        && Stream.of(options.nullText(), Objects.toString(options.defaultText(), ""))
            .noneMatch(text -> text.matches("-?\\d+"));
  }

  /** The records, each after its number if there are any. */
  ByteBuffer of(List<CopyRow> rows, SequenceKeys.@Nullable Numbers numbers) {
    byte[] header = binary ? BinarySplitter.header() : new byte[0];
    int size = header.length + 2;
    for (CopyRow row : rows) {
      size += row.bytes().length + 1 + (numbers == null ? 0 : MAX_NUMBER_BYTES);
    }
    ByteBuffer data = ByteBuffer.allocate(size).put(header);
    for (int i = 0; i < rows.size(); i++) {
      byte[] record = rows.get(i).bytes();
      int from = numbers == null ? 0 : putNumber(numbers, i, rows.get(i).width(), data);
      data.put(record, from, record.length - from);
      if (!binary && !(i == rows.size() - 1 && looksLikeEnd(record))) {
        data.put((byte) '\n');
      }
    }
    return (binary ? data.putShort((short) -1) : data).flip();
  }

  /** Gives how many of the record's first bytes it has replaced. */
  private int putNumber(SequenceKeys.Numbers numbers, int index, int width, ByteBuffer data) {
    long number = numbers.values().get(index);
    if (!binary) {
      data.put(Long.toString(number).getBytes(StandardCharsets.US_ASCII));
      data.put((byte) options.delimiter());
      return 0;
    }
    data.putShort((short) (width + 1)).putInt(numbers.bytes());
    for (int shift = 8 * (numbers.bytes() - 1); shift >= 0; shift -= 8) {
      data.put((byte) (number >> shift));
    }
    return 2;
  }

  /** In CSV such a last record is data only as long as no line end follows. */
  private static boolean looksLikeEnd(byte[] record) {
    return record.length == 2 && record[0] == '\\' && record[1] == '.';
  }
}
