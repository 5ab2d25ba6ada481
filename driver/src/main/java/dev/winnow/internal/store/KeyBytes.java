package dev.winnow.internal.store;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Keys in normal form, as bytes for this process to read again. */
public final class KeyBytes {
  private static final List<Spelled> SPELLED =
      List.of(
          new Spelled(String.class, text -> text),
          new Spelled(BigDecimal.class, BigDecimal::new),
          new Spelled(BigInteger.class, BigInteger::new),
          new Spelled(Integer.class, Integer::valueOf),
          new Spelled(Double.class, Double::valueOf),
          new Spelled(Float.class, Float::valueOf),
          new Spelled(Boolean.class, Boolean::valueOf),
          new Spelled(UUID.class, UUID::fromString),
          new Spelled(LocalDate.class, LocalDate::parse),
          new Spelled(LocalTime.class, LocalTime::parse),
          new Spelled(LocalDateTime.class, LocalDateTime::parse),
          new Spelled(OffsetDateTime.class, OffsetDateTime::parse));
  private static final int NUMBER = -1;
  private static final int LIST = -2;
  private static final int BYTES = -3;
  private static final int BUFFER = -4;

  /** A class whose values are kept as their text. Any other is read back as a string. */
  private record Spelled(Class<?> type, Function<String, Object> parse) {}

  private KeyBytes() {}

  public static byte[] encode(Object key) {
    ByteSink bytes = new ByteSink(32);
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      write(key, out);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  public static Object decode(byte[] bytes) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      return read(in);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static void write(Object value, DataOutputStream out) throws IOException {
    if (value instanceof Long number) {
      out.writeByte(NUMBER);
      out.writeLong(number);
    } else if (value instanceof List<?> parts) {
      out.writeByte(LIST);
      out.writeInt(parts.size());
      for (Object part : parts) {
        write(part, out);
      }
    } else if (value instanceof byte[] || value instanceof ByteBuffer) {
      ByteBuffer content =
          value instanceof ByteBuffer buffer ? buffer.duplicate() : ByteBuffer.wrap((byte[]) value);
      out.writeByte(value instanceof ByteBuffer ? BUFFER : BYTES);
      out.writeInt(content.remaining());
      while (content.hasRemaining()) {
        out.writeByte(content.get());
      }
    } else {
      int type = SPELLED.size() - 1;
      while (type > 0 && !SPELLED.get(type).type().isInstance(value)) {
        type--;
      }
      String text = value.toString();
      out.writeByte(type);
      out.writeInt(text.length());
      out.writeChars(text);
    }
  }

  private static Object read(DataInputStream in) throws IOException {
    int type = in.readByte();
    if (type == NUMBER) {
      return in.readLong();
    }
    int length = in.readInt();
    if (type == LIST) {
      List<Object> parts = new ArrayList<>(length);
      while (parts.size() < length) {
        parts.add(read(in));
      }
      return parts;
    }
    if (type == BYTES || type == BUFFER) {
      byte[] bytes = in.readNBytes(length);
      return type == BYTES ? bytes : ByteBuffer.wrap(bytes);
    }
    String text = ByteBuffer.wrap(in.readNBytes(2 * length)).asCharBuffer().toString();
    return SPELLED.get(type).parse().apply(text);
  }
}
