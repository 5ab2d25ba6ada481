package dev.winnow.internal.ledger;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Entries as bytes, in the format that docs/restarts.md describes. */
@SuppressWarnings("EnumOrdinal")
final class EntryBlock {
  private static final int FULL_BYTES = 1 << 17;
  private static final int HAS_KEYS = 16;
  private static final Entry.Gap[] GAPS = Entry.Gap.values();
  private static final Entry.Fate[] FATES = Entry.Fate.values();

  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private int count;

  void add(long fingerprint, Entry.Gap gap, Entry.Fate fate, Map<String, Object> keys) {
    int flags = gap.ordinal() | fate.ordinal() << 2 | (keys.isEmpty() ? 0 : HAS_KEYS);
    room(1 + Long.BYTES + 1).put((byte) flags).putLong(fingerprint);
    if (!keys.isEmpty()) {
      buffer.put((byte) keys.size());
      keys.forEach(this::addKey);
    }
    count++;
  }

  int count() {
    return count;
  }

  boolean full() {
    return buffer.position() >= FULL_BYTES;
  }

  /** Gives the bytes, and starts again. */
  byte[] take() {
    byte[] bytes = Arrays.copyOf(buffer.array(), buffer.position());
    buffer.clear();
    count = 0;
    return bytes;
  }

  List<Entry> entries() {
    return read(ByteBuffer.wrap(buffer.array(), 0, buffer.position()));
  }

  /** Fails unchecked on bytes that are no entries. */
  static List<Entry> read(ByteBuffer in) {
    List<Entry> entries = new ArrayList<>(in.remaining() / (1 + Long.BYTES));
    while (in.hasRemaining()) {
      int flags = in.get();
      long fingerprint = in.getLong();
      Map<String, Object> keys = (flags & HAS_KEYS) == 0 ? Map.of() : readKeys(in);
      entries.add(new Entry(fingerprint, GAPS[flags & 3], FATES[flags >> 2 & 3], keys));
    }
    return entries;
  }

  private void addKey(String column, Object key) {
    byte[] name = column.getBytes(StandardCharsets.UTF_8);
    byte[] value =
        key instanceof byte[] bytes ? bytes : key.toString().getBytes(StandardCharsets.UTF_8);
    ByteBuffer out = room(Short.BYTES + name.length + 1 + Integer.BYTES + value.length);
    out.putShort((short) name.length).put(name).put((byte) tag(key));
    out.putInt(value.length).put(value);
  }

  private static char tag(Object key) {
    if (key instanceof Long || key instanceof Integer || key instanceof Short) {
      return 'L';
    }
    if (key instanceof BigDecimal || key instanceof BigInteger) {
      return 'N';
    }
    if (key instanceof LocalDate || key instanceof LocalDateTime) {
      return key instanceof LocalDate ? 'D' : 'T';
    }
    if (key instanceof OffsetDateTime) {
      return 'Z';
    }
    return key instanceof UUID ? 'U' : key instanceof byte[] ? 'B' : 'S';
  }

  private static Map<String, Object> readKeys(ByteBuffer in) {
    Map<String, Object> keys = new LinkedHashMap<>(2);
    for (int left = Byte.toUnsignedInt(in.get()); left > 0; left--) {
      String column = new String(bytes(in, in.getShort()), StandardCharsets.UTF_8);
      byte tag = in.get();
      byte[] value = bytes(in, in.getInt());
      String text = new String(value, StandardCharsets.UTF_8);
      keys.put(
          column,
          switch (tag) {
            case 'L' -> Long.valueOf(text);
            case 'N' -> new BigDecimal(text);
            case 'D' -> LocalDate.parse(text);
            case 'T' -> LocalDateTime.parse(text);
            case 'Z' -> OffsetDateTime.parse(text);
            case 'U' -> UUID.fromString(text);
            case 'B' -> value;
            default -> text;
          });
    }
    return keys;
  }

  private static byte[] bytes(ByteBuffer in, int length) {
    byte[] bytes = new byte[Objects.checkIndex(length, in.remaining() + 1)];
    in.get(bytes);
    return bytes;
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * (buffer.position() + bytes)).put(buffer.flip());
    }
    return buffer;
  }
}
