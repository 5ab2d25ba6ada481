package dev.winnow.internal.ledger;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Entries as bytes: the stored format of {@code winnow_progress.entries}. Numbers are big-endian.
 * An entry has, in this order:
 *
 * <ol>
 *   <li>One byte. Bit 0: a gap lies before the row. Bit 1: openers follow. Bits 2 and 3: its {@link
 *       Entry.Fate}. Bit 4: an answer follows.
 *   <li>Its {@link Fingerprint}, in 8 bytes.
 *   <li>The openers: a count in 2 bytes, and for each transaction that ended in the gap, the
 *       fingerprint of its first row there.
 *   <li>The answer: a count in 2 bytes, and items. An item is a name in UTF-8 after a 2-byte
 *       length, a letter for the type, and the value after a 4-byte length. A name is a key's
 *       column, or a NUL and then {@code count} (if not 1), {@code skipped}, {@code none} (no row
 *       was returned) or {@code #} with a returned value's place.
 * </ol>
 */
@SuppressWarnings("EnumOrdinal")
final class EntryBlock {
  private static final int FULL_BYTES = 1 << 17;
  private static final int AFTER_GAP = 1;
  private static final int HAS_OPENERS = 2;
  private static final int HAS_ANSWER = 16;
  private static final Entry.Fate[] FATES = Entry.Fate.values();

  // A value is stored as a letter for its type, and its content.
  private static final Map<Class<?>, Character> TAGS =
      Map.ofEntries(
          Map.entry(Long.class, 'L'),
          Map.entry(Integer.class, 'I'),
          Map.entry(Short.class, 'I'),
          Map.entry(BigDecimal.class, 'N'),
          Map.entry(BigInteger.class, 'N'),
          Map.entry(Double.class, 'F'),
          Map.entry(Boolean.class, 'Y'),
          Map.entry(LocalDate.class, 'D'),
          Map.entry(LocalTime.class, 'H'),
          Map.entry(LocalDateTime.class, 'T'),
          Map.entry(OffsetDateTime.class, 'Z'),
          Map.entry(UUID.class, 'U'),
          Map.entry(byte[].class, 'B'));

  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private int count;

  void add(long fingerprint, Entry.Gap gap, Entry.Fate fate, Map<String, @Nullable Object> answer) {
    int flags =
        (gap.present() ? AFTER_GAP : 0)
            | (gap.openers().isEmpty() ? 0 : HAS_OPENERS)
            | fate.ordinal() << 2
            | (answer.isEmpty() ? 0 : HAS_ANSWER);
    room(1 + Long.BYTES).put((byte) flags).putLong(fingerprint);
    if (!gap.openers().isEmpty()) {
      room(Short.BYTES + Long.BYTES * gap.openers().size()).putShort((short) gap.openers().size());
      gap.openers().forEach(buffer::putLong);
    }
    if (!answer.isEmpty()) {
      room(Short.BYTES).putShort((short) answer.size());
      answer.forEach(this::addValue);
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
      Entry.Gap gap =
          (flags & HAS_OPENERS) != 0
              ? new Entry.Gap(true, Stream.generate(in::getLong).limit(in.getShort()).toList())
              : (flags & AFTER_GAP) != 0 ? Entry.Gap.WITHIN_TRANSACTION : Entry.Gap.NONE;
      Map<String, @Nullable Object> answer = (flags & HAS_ANSWER) == 0 ? Map.of() : readAnswer(in);
      entries.add(new Entry(fingerprint, gap, FATES[flags >> 2 & 3], answer));
    }
    return entries;
  }

  private void addValue(String label, @Nullable Object value) {
    byte[] name = label.getBytes(StandardCharsets.UTF_8);
    byte[] content = content(value);
    ByteBuffer out = room(Short.BYTES + name.length + 1 + Integer.BYTES + content.length);
    out.putShort((short) name.length).put(name).put((byte) tag(value));
    out.putInt(content.length).put(content);
  }

  private static Map<String, @Nullable Object> readAnswer(ByteBuffer in) {
    Map<String, @Nullable Object> answer = new LinkedHashMap<>(2);
    for (int left = in.getShort(); left > 0; left--) {
      String label = new String(bytes(in, in.getShort()), StandardCharsets.UTF_8);
      char tag = (char) in.get();
      answer.put(label, value(tag, bytes(in, in.getInt())));
    }
    return answer;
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

  private static char tag(@Nullable Object value) {
    return value == null ? '0' : TAGS.getOrDefault(value.getClass(), 'S');
  }

  private static byte[] content(@Nullable Object value) {
    return value instanceof byte[] bytes
        ? bytes
        : Objects.toString(value, "").getBytes(StandardCharsets.UTF_8);
  }

  private static @Nullable Object value(char tag, byte[] content) {
    String text = new String(content, StandardCharsets.UTF_8);
    return switch (tag) {
      case '0' -> null;
      case 'L' -> Long.valueOf(text);
      case 'I' -> Integer.valueOf(text);
      case 'N' -> new BigDecimal(text);
      case 'F' -> Double.valueOf(text);
      case 'Y' -> Boolean.valueOf(text);
      case 'D' -> LocalDate.parse(text);
      case 'H' -> LocalTime.parse(text);
      case 'T' -> LocalDateTime.parse(text);
      case 'Z' -> OffsetDateTime.parse(text);
      case 'U' -> UUID.fromString(text);
      case 'B' -> content;
      default -> text;
    };
  }
}
