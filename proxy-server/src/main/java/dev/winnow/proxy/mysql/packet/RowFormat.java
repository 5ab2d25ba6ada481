package dev.winnow.proxy.mysql.packet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a result's rows are sent: as text, or in the binary form of prepared statements. */
public enum RowFormat {
  TEXT,
  BINARY;

  private static final int NULL = 0xFB;
  // The bitmap of a binary row leaves its first two bits unused.
  private static final int UNUSED_BITS = 2;

  /** The bytes of each value. */
  public List<byte @Nullable []> read(byte[] payload, List<ColumnDefinition> columns)
      throws MalformedPacketException {
    PayloadReader fields = new PayloadReader(payload);
    BitSet nulls =
        this == TEXT ? null : BitSet.valueOf(fields.skip(1).bytes(bitmapLength(columns)));
    List<byte @Nullable []> values = new ArrayList<>(columns.size());
    for (ColumnDefinition column : columns) {
      if (nulls == null) {
        values.add(fields.lengthEncodedBytesOrNull());
      } else {
        values.add(
            nulls.get(values.size() + UNUSED_BITS) ? null : FieldTypes.read(column.type(), fields));
      }
    }
    return values;
  }

  /** The packet for the first values, as many as there are columns. */
  public byte[] write(List<byte @Nullable []> values, List<ColumnDefinition> columns) {
    PayloadBuilder payload = new PayloadBuilder();
    if (this == BINARY) {
      BitSet nulls = new BitSet();
      for (int i = 0; i < columns.size(); i++) {
        nulls.set(i + UNUSED_BITS, values.get(i) == null);
      }
      payload.number(0, 1).bytes(Arrays.copyOf(nulls.toByteArray(), bitmapLength(columns)));
    }
    for (int i = 0; i < columns.size(); i++) {
      byte[] value = values.get(i);
      if (value != null) {
        FieldTypes.write(
            this == TEXT ? FieldTypes.VAR_STRING : columns.get(i).type(), value, payload);
      } else if (this == TEXT) {
        payload.number(NULL, 1);
      }
    }
    return payload.build();
  }

  private static int bitmapLength(List<ColumnDefinition> columns) {
    return (columns.size() + UNUSED_BITS + 7) / 8;
  }
}
