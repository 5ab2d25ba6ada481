package dev.winnow.proxy.postgres.values;

import dev.winnow.proxy.text.WireCharset;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads values in the server's binary format. */
final class BinaryDecoder {
  private static final int MAX_DIMENSIONS = 6;
  private static final int EMPTY = 1;
  private static final int LOWER_INCLUDED = 2;
  private static final int UPPER_INCLUDED = 4;
  private static final int NO_LOWER = 8;
  private static final int NO_UPPER = 16;

  private BinaryDecoder() {}

  /** Null unless the type is known and all the bytes are one value of it. */
  static @Nullable Object read(int type, ByteBuffer in, WireCharset charset) {
    try {
      Object value = value(type, in, charset);
      return in.hasRemaining() ? null : value;
    } catch (BufferUnderflowException | IllegalArgumentException malformed) {
      return null;
    }
  }

  private static @Nullable Object value(int type, ByteBuffer in, WireCharset charset) {
    if (Oids.textual(type)) {
      return text(in, charset);
    }
    return switch (type) {
      case Oids.BOOL -> in.get() != 0;
      case Oids.INT2 -> (int) in.getShort();
      case Oids.INT4 -> in.getInt();
      case Oids.INT8 -> in.getLong();
      case Oids.OID -> Integer.toUnsignedLong(in.getInt());
      case Oids.FLOAT4 -> in.getFloat();
      case Oids.FLOAT8 -> in.getDouble();
      case Oids.NUMERIC -> Numerics.read(in);
      case Oids.BYTEA -> bytes(in, in.remaining());
      case Oids.JSONB -> in.get() == 1 ? text(in, charset) : null;
      case Oids.UUID -> new UUID(in.getLong(), in.getLong());
      case Oids.DATE -> DateTimes.date(in.getInt());
      case Oids.TIME -> DateTimes.time(in.getLong());
      case Oids.TIMETZ -> DateTimes.time(in.getLong(), in.getInt());
      case Oids.TIMESTAMP -> DateTimes.timestamp(in.getLong(), false);
      case Oids.TIMESTAMPTZ -> DateTimes.timestamp(in.getLong(), true);
      case Oids.INTERVAL -> DateTimes.interval(in.getLong(), in.getInt(), in.getInt());
      case Oids.INET, Oids.CIDR -> address(in);
      case Oids.MACADDR -> HexFormat.ofDelimiter(":").formatHex(bytes(in, 6));
      case Oids.MACADDR8 -> HexFormat.ofDelimiter(":").formatHex(bytes(in, 8));
      case Oids.POINT -> "(" + in.getDouble() + "," + in.getDouble() + ")";
      case Oids.BIT, Oids.VARBIT -> bits(in);
      default ->
          Oids.elementOf(type) != 0
              ? array(Oids.elementOf(type), in, charset)
              : Oids.boundOf(type) != 0 ? range(Oids.boundOf(type), in, charset) : null;
    };
  }

  private static String text(ByteBuffer in, WireCharset charset) {
    return charset.decode(bytes(in, in.remaining()));
  }

  private static byte[] bytes(ByteBuffer in, int count) {
    require(count >= 0 && count <= in.remaining());
    byte[] bytes = new byte[count];
    in.get(bytes);
    return bytes;
  }

  private static String address(ByteBuffer in) {
    int family = in.get();
    int prefix = in.get() & 0xFF;
    in.get();
    int length = in.get();
    require((family == 2 && length == 4) || (family == 3 && length == 16));
    StringJoiner text = new StringJoiner(length == 4 ? "." : ":", "", "/" + prefix);
    for (int i = 0; i < (length == 4 ? 4 : 8); i++) {
      text.add(length == 4 ? Integer.toString(in.get() & 0xFF) : Integer.toHexString(in.getChar()));
    }
    return text.toString();
  }

  private static String bits(ByteBuffer in) {
    int count = in.getInt();
    require(count >= 0);
    byte[] bytes = bytes(in, (count + 7) >>> 3);
    StringBuilder text = new StringBuilder(count);
    for (int i = 0; i < count; i++) {
      text.append((bytes[i / 8] >> (7 - i % 8)) & 1);
    }
    return text.toString();
  }

  /** As text, which keeps lower bounds and needs no class for the elements. */
  private static String array(int element, ByteBuffer in, WireCharset charset) {
    int dimensions = in.getInt();
    int flags = in.getInt();
    int named = in.getInt();
    require(dimensions >= 0 && dimensions <= MAX_DIMENSIONS && (flags == 0 || flags == 1));
    require(named == element || !Oids.builtIn(named));
    int[] lengths = new int[dimensions];
    StringBuilder bounds = new StringBuilder();
    boolean shifted = false;
    for (int i = 0; i < dimensions; i++) {
      lengths[i] = in.getInt();
      long lower = in.getInt();
      require(lengths[i] >= 0);
      shifted |= lower != 1;
      bounds.append('[').append(lower).append(':').append(lower + lengths[i] - 1).append(']');
    }
    if (dimensions == 0 || Arrays.stream(lengths).anyMatch(length -> length == 0)) {
      return "{}";
    }
    StringBuilder text = shifted ? bounds.append('=') : new StringBuilder();
    elements(element, lengths, 0, in, charset, text);
    return text.toString();
  }

  private static void elements(
      int type, int[] lengths, int depth, ByteBuffer in, WireCharset charset, StringBuilder text) {
    for (int i = 0; i < lengths[depth]; i++) {
      text.append(i == 0 ? '{' : ',');
      if (depth + 1 < lengths.length) {
        elements(type, lengths, depth + 1, in, charset, text);
      } else {
        int length = in.getInt();
        text.append(length == -1 ? "NULL" : item(type, length, in, charset));
      }
    }
    text.append('}');
  }

  private static String range(int type, ByteBuffer in, WireCharset charset) {
    int flags = in.get();
    if ((flags & EMPTY) != 0) {
      return "empty";
    }
    return ((flags & LOWER_INCLUDED) != 0 ? "[" : "(")
        + ((flags & NO_LOWER) != 0 ? "" : item(type, in.getInt(), in, charset))
        + ","
        + ((flags & NO_UPPER) != 0 ? "" : item(type, in.getInt(), in, charset))
        + ((flags & UPPER_INCLUDED) != 0 ? "]" : ")");
  }

  private static String item(int type, int length, ByteBuffer in, WireCharset charset) {
    Object value = read(type, ByteBuffer.wrap(bytes(in, length)), charset);
    if (value == null) {
      throw new IllegalArgumentException("malformed element");
    }
    // Spelled out, a few bytes of a numeric may be a hundred thousand zeros.
    return value instanceof BigDecimal ? value.toString() : TextEncoder.item(value);
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException("malformed value");
    }
  }
}
