package dev.winnow.internal.jdbc;

import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.binding.PlainValues;
import dev.winnow.internal.binding.SetterCall;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Spells rows in PostgreSQL's binary format, for COPY or as arrays, where each value is sure to be
 * stored as an INSERT would store it.
 */
final class PostgresBinary {
  private static final int MAX_BYTES = 16 << 20;
  private static final byte[] COPY_SIGNATURE =
      "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final int MAX_DIGITS = 1_000;
  private static final int DIGITS_IN_LONG = 15;
  private static final int NUMERIC_BASE = 10_000;
  private static final int[] POWERS_OF_TEN = {1, 10, 100, 1_000};
  private static final int NEGATIVE = 0x4000;

  // How a NULL was bound: by a setter's name, or with a type.
  private static final List<Object> UNTYPED = List.of("setObject", Types.NULL, Types.OTHER);
  private static final List<Object> NUMBERS =
      List.of(
          "setBigDecimal",
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.NUMERIC,
          Types.DECIMAL,
          Types.FLOAT,
          Types.DOUBLE);
  private static final List<Object> TEXTS = List.of("setString", Types.VARCHAR, Types.CHAR);
  private static final List<Object> MOMENTS =
      List.of(
          "setDate", "setTimestamp", Types.DATE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE);

  /** Each has the name that SQL knows it by. */
  enum Type {
    INT2(21, 1005),
    INT4(23, 1007),
    INT8(20, 1016),
    NUMERIC(1700, 1231),
    FLOAT8(701, 1022),
    TEXT(25, 1009),
    BOOL(16, 1000),
    UUID(2950, 2951),
    BYTEA(17, 1001),
    DATE(1082, 1182),
    TIMESTAMP(1114, 1115),
    TIMESTAMPTZ(1184, 1185);

    final int oid;
    final int arrayOid;

    Type(int oid, int arrayOid) {
      this.oid = oid;
      this.arrayOid = arrayOid;
    }

    /** Lists the types of the columns that read its bytes. */
    String columnOids() {
      return this == TEXT ? "25, 1042, 1043" : String.valueOf(oid);
    }

    /** All text goes as {@code text}, since a cast to a shorter type would cut it silently. */
    static @Nullable Type of(String name) {
      return switch (name) {
        case "smallint" -> INT2;
        case "integer" -> INT4;
        case "bigint" -> INT8;
        case "numeric" -> NUMERIC;
        case "double precision" -> FLOAT8;
        case "text", "character varying", "bpchar" -> TEXT;
        case "boolean" -> BOOL;
        case "uuid" -> UUID;
        case "bytea" -> BYTEA;
        case "date" -> DATE;
        case "timestamp without time zone" -> TIMESTAMP;
        case "timestamp with time zone" -> TIMESTAMPTZ;
        default -> null;
      };
    }
  }

  private ByteBuffer out;

  private PostgresBinary(int capacity) {
    this.out = ByteBuffer.allocate(capacity);
  }

  /** The columns' types; null unless these are rows of bare parameters, of types that it knows. */
  static Type @Nullable [] types(List<JdbcRow> rows, List<String> names) {
    InsertForm form = rows.get(0).insert();
    Type[] types = names.stream().map(Type::of).filter(Objects::nonNull).toArray(Type[]::new);
    if (types.length < names.size() || !form.onlyParameters()) {
      return null;
    }
    for (JdbcRow row : rows) {
      if (!row.insert().equals(form) || row.pins() != null) {
        return null;
      }
    }
    return types;
  }

  /** The data of a COPY; null if the server might read a value differently. */
  static byte @Nullable [] copy(List<JdbcRow> rows, Type[] types) {
    PostgresBinary data = new PostgresBinary(32 + 16 * rows.size() * Math.min(types.length, 16));
    data.out.put(COPY_SIGNATURE).putLong(0);
    for (JdbcRow row : rows) {
      data.room(2).putShort((short) types.length);
      for (int i = 0; i < types.length; i++) {
        if (!data.append(row.parameter(i), types[i])) {
          return null;
        }
      }
    }
    data.room(2).putShort((short) -1);
    return data.written();
  }

  /** An array for each column; null in the same cases. */
  static byte @Nullable [][] arrays(List<JdbcRow> rows, Type[] types) {
    PostgresBinary data = new PostgresBinary(32 + 16 * rows.size());
    byte[][] arrays = new byte[types.length][];
    long bytes = 0;
    for (int i = 0; i < types.length; i++) {
      // One dimension, which may hold NULLs and counts from 1.
      data.out.clear().putInt(1).putInt(1).putInt(types[i].oid).putInt(rows.size()).putInt(1);
      for (JdbcRow row : rows) {
        if (!data.append(row.parameter(i), types[i])) {
          return null;
        }
      }
      arrays[i] = data.written();
      bytes += arrays[i].length;
      if (bytes > MAX_BYTES) {
        return null;
      }
    }
    return arrays;
  }

  private byte[] written() {
    byte[] bytes = new byte[out.position()];
    out.get(0, bytes);
    return bytes;
  }

  private boolean append(Object bound, Type type) {
    Object value = bound;
    if (bound instanceof SetterCall setterCall) {
      value = setterCall.value();
      if (value == null) {
        room(4).putInt(-1);
        return takesNull(setterCall, type);
      }
      if (!BoundValues.verbatim(bound)) {
        return false;
      }
    }
    boolean whole = value instanceof Integer || value instanceof Long || value instanceof Short;
    return out.position() < MAX_BYTES
        && switch (type) {
          case INT2 -> whole && integer(((Number) value).longValue(), Short.BYTES);
          case INT4 -> whole && integer(((Number) value).longValue(), Integer.BYTES);
          case INT8 -> whole && integer(((Number) value).longValue(), Long.BYTES);
          case NUMERIC ->
              whole
                  ? numeric(BigDecimal.valueOf(((Number) value).longValue()))
                  : value instanceof BigDecimal number && numeric(number);
          case FLOAT8 ->
              value instanceof Double number
                  && integer(Double.doubleToLongBits(number), Long.BYTES);
          case TEXT -> value instanceof String text && text(text);
          case BOOL -> value instanceof Boolean truth && integer(truth ? 1 : 0, 1);
          case UUID -> value instanceof UUID uuid && uuid(uuid);
          case BYTEA -> value instanceof byte[] bytes && bytes(bytes);
          case DATE ->
              PlainValues.of(value, null) instanceof LocalDate date
                  && ordinary(date.getYear())
                  && integer(date.toEpochDay() - EPOCH_DAY, Integer.BYTES);
          case TIMESTAMP ->
              PlainValues.of(value, null) instanceof LocalDateTime time
                  && timestamp(time.atOffset(ZoneOffset.UTC));
          case TIMESTAMPTZ ->
              value instanceof Timestamp stamp
                  ? timestamp(stamp.toInstant().atOffset(ZoneOffset.UTC))
                  : value instanceof OffsetDateTime time && timestamp(time);
        };
  }

  /** An INSERT refuses a NULL of a type that cannot be assigned to its column. */
  private static boolean takesNull(SetterCall setterCall, Type type) {
    String setter = setterCall.setter().getName();
    Object bound = setterCall.extras().isEmpty() ? setter : setterCall.extras().get(0);
    List<Object> assignable =
        switch (type) {
          case INT2, INT4, INT8, NUMERIC, FLOAT8 -> NUMBERS;
          case TEXT -> TEXTS;
          case BOOL -> List.of(Types.BOOLEAN, Types.BIT);
          case BYTEA -> List.of("setBytes", Types.BINARY, Types.VARBINARY);
          case DATE, TIMESTAMP, TIMESTAMPTZ -> MOMENTS;
          case UUID -> List.of();
        };
    return bound != null && (UNTYPED.contains(bound) || assignable.contains(bound));
  }

  /** Not one of the years in which calendars and zones disagree. */
  private static boolean ordinary(int year) {
    return year >= 1925 && year < 9999;
  }

  private boolean timestamp(OffsetDateTime time) {
    long seconds = time.toEpochSecond() - EPOCH_DAY * 86_400;
    return ordinary(time.getYear())
        && time.getNano() % 1_000 == 0
        && integer(seconds * 1_000_000 + time.getNano() / 1_000, Long.BYTES);
  }

  private boolean integer(long number, int bytes) {
    int spare = Long.SIZE - Byte.SIZE * bytes;
    ByteBuffer buffer = room(4 + Long.BYTES).putInt(bytes).putLong(number << spare);
    buffer.position(buffer.position() - Long.BYTES + bytes);
    return number << spare >> spare == number;
  }

  private boolean uuid(UUID uuid) {
    room(20)
        .putInt(16)
        .putLong(uuid.getMostSignificantBits())
        .putLong(uuid.getLeastSignificantBits());
    return true;
  }

  private boolean bytes(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      return false;
    }
    room(4 + bytes.length).putInt(bytes.length).put(bytes);
    return true;
  }

  private boolean text(String text) {
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit == 0
          || (Character.isSurrogate(unit)
              && (++i == text.length() || !Character.isSurrogatePair(unit, text.charAt(i))))) {
        return false;
      }
    }
    return text.length() <= MAX_BYTES && bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  /** A number is digits to the base 10,000, of which the first is worth the base to its weight. */
  private boolean numeric(BigDecimal number) {
    int scale = number.scale();
    if (scale <= -MAX_DIGITS || scale >= MAX_DIGITS || number.precision() >= MAX_DIGITS) {
      return false;
    }
    int padding = Math.floorMod(-scale, 4);
    int digits = (number.precision() + padding + 3) / 4;
    ByteBuffer buffer = room(12 + 2 * digits).putInt(8 + 2 * digits);
    buffer.putShort((short) digits).putShort((short) (digits - 1 - (scale + padding) / 4));
    buffer
        .putShort((short) (number.signum() < 0 ? NEGATIVE : 0))
        .putShort((short) Math.max(0, scale));
    int end = buffer.position() + 2 * digits;
    if (number.precision() <= DIGITS_IN_LONG) {
      long rest = Math.abs(number.scaleByPowerOfTen(scale).longValue()) * POWERS_OF_TEN[padding];
      for (int i = 1; i <= digits; i++, rest /= NUMERIC_BASE) {
        buffer.putShort(end - 2 * i, (short) (rest % NUMERIC_BASE));
      }
    } else {
      BigInteger rest =
          number.unscaledValue().abs().multiply(BigInteger.valueOf(POWERS_OF_TEN[padding]));
      for (int i = 1; i <= digits; i++) {
        BigInteger[] parts = rest.divideAndRemainder(BigInteger.valueOf(NUMERIC_BASE));
        buffer.putShort(end - 2 * i, parts[1].shortValue());
        rest = parts[0];
      }
    }
    buffer.position(end);
    return true;
  }

  private ByteBuffer room(int bytes) {
    if (out.remaining() < bytes) {
      out =
          ByteBuffer.allocate(Math.max(2 * out.capacity(), out.position() + bytes)).put(out.flip());
    }
    return out;
  }
}
