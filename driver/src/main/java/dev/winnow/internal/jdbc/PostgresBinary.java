package dev.winnow.internal.jdbc;

import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.binding.PlainValues;
import dev.winnow.internal.binding.SetterCall;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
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

  private byte[] out;
  private int size;

  private PostgresBinary(int capacity) {
    this.out = new byte[capacity];
  }

  /** The columns' types; null unless the form has bare parameters, for types that it knows. */
  static Type @Nullable [] types(InsertForm form, List<String> names) {
    Type[] types = names.stream().map(Type::of).filter(Objects::nonNull).toArray(Type[]::new);
    return types.length == names.size() && form.onlyParameters() ? types : null;
  }

  /**
   * The data of a COPY. It is spelled as it is read, so that the server works on its start
   * meanwhile. It ends before the first row of which the server might read a value differently.
   */
  static final class CopyData extends InputStream {
    private static final int PIECE = 1 << 15;

    private final PostgresBinary data = new PostgresBinary(2 * PIECE);
    private final JdbcRow[] rows;
    private final Type[] types;
    private int spelled;
    private int read;
    private boolean ended;

    CopyData(JdbcRow[] rows, Type[] types) {
      this.rows = rows;
      this.types = types;
      System.arraycopy(COPY_SIGNATURE, 0, data.out, 0, COPY_SIGNATURE.length);
      // No flags, and no extension.
      data.size = COPY_SIGNATURE.length + 2 * Integer.BYTES;
      spellPiece();
    }

    /** How many rows it has had so far. */
    int rows() {
      return spelled;
    }

    /** Whether it is known by now to lack some of the rows. */
    boolean cutShort() {
      return ended && spelled < rows.length;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      if (read == data.size) {
        if (ended) {
          return -1;
        }
        read = 0;
        data.size = 0;
        spellPiece();
      }
      int count = Math.min(length, data.size - read);
      System.arraycopy(data.out, read, into, offset, count);
      read += count;
      return count;
    }

    private void spellPiece() {
      while (!ended && data.size < PIECE) {
        int start = data.size;
        if (spelled < rows.length && data.append(rows[spelled], types)) {
          spelled++;
        } else {
          ended = true;
          data.size = start;
          data.room(Short.BYTES);
          data.put(-1, Short.BYTES);
        }
      }
    }
  }

  /** An array for each column; null if the server might read a value differently. */
  static byte @Nullable [][] arrays(JdbcRow[] rows, Type[] types) {
    PostgresBinary data = new PostgresBinary(32 + 16 * rows.length);
    byte[][] arrays = new byte[types.length][];
    long bytes = 0;
    for (int i = 0; i < types.length; i++) {
      data.size = 0;
      // One dimension, which may hold NULLs and counts from 1.
      for (int field : new int[] {1, 1, types[i].oid, rows.length, 1}) {
        data.putInt(field);
      }
      for (JdbcRow row : rows) {
        if (!data.append(row.parameter(i), types[i])) {
          return null;
        }
      }
      arrays[i] = Arrays.copyOf(data.out, data.size);
      bytes += data.size;
      if (bytes > MAX_BYTES) {
        return null;
      }
    }
    return arrays;
  }

  private boolean append(JdbcRow row, Type[] types) {
    room(Short.BYTES);
    put(types.length, Short.BYTES);
    for (int i = 0; i < types.length; i++) {
      if (!append(row.parameter(i), types[i])) {
        return false;
      }
    }
    return true;
  }

  private boolean append(Object bound, Type type) {
    // Enough for any value of a fixed size.
    room(Integer.BYTES + 2 * Long.BYTES);
    Object value = bound;
    if (bound instanceof SetterCall setterCall) {
      value = setterCall.value();
      if (value == null) {
        putInt(-1);
        return takesNull(setterCall, type);
      }
      if (!BoundValues.verbatim(bound)) {
        return false;
      }
    }
    if (size >= MAX_BYTES) {
      return false;
    }
    if (value instanceof Integer number) {
      return whole(number, type);
    }
    if (value instanceof String text) {
      return type == Type.TEXT && text(text);
    }
    if (value instanceof Long || value instanceof Short) {
      return whole(((Number) value).longValue(), type);
    }
    return switch (type) {
      case INT2, INT4, INT8, TEXT -> false;
      case NUMERIC -> value instanceof BigDecimal number && numeric(number);
      case FLOAT8 ->
          value instanceof Double number && integer(Double.doubleToLongBits(number), Long.BYTES);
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

  private boolean whole(long number, Type type) {
    return switch (type) {
      case INT2 -> integer(number, Short.BYTES);
      case INT4 -> integer(number, Integer.BYTES);
      case INT8 -> integer(number, Long.BYTES);
      case NUMERIC -> numeric(BigDecimal.valueOf(number));
      default -> false;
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
    putInt(bytes);
    if (bytes == Integer.BYTES) {
      putInt((int) number);
    } else {
      put(number, bytes);
    }
    int spare = Long.SIZE - Byte.SIZE * bytes;
    return number << spare >> spare == number;
  }

  private boolean uuid(UUID uuid) {
    putInt(2 * Long.BYTES);
    put(uuid.getMostSignificantBits(), Long.BYTES);
    put(uuid.getLeastSignificantBits(), Long.BYTES);
    return true;
  }

  private boolean bytes(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      return false;
    }
    room(Integer.BYTES + bytes.length);
    putInt(bytes.length);
    System.arraycopy(bytes, 0, out, size, bytes.length);
    size += bytes.length;
    return true;
  }

  private boolean text(String text) {
    int length = text.length();
    if (length > MAX_BYTES) {
      return false;
    }
    // The search for what UTF-8 cannot carry spells ASCII on its way.
    room(Integer.BYTES + length);
    byte[] into = out;
    int start = size + Integer.BYTES;
    int all = 0;
    for (int i = 0; i < length; i++) {
      char unit = text.charAt(i);
      if (unit == 0
          || (Character.isSurrogate(unit)
              && (++i == length || !Character.isSurrogatePair(unit, text.charAt(i))))) {
        return false;
      }
      into[start + i] = (byte) unit;
      all |= unit;
    }
    if (all > Byte.MAX_VALUE) {
      return bytes(text.getBytes(StandardCharsets.UTF_8));
    }
    putInt(length);
    size += length;
    return true;
  }

  /** A number is digits to the base 10,000, of which the first is worth the base to its weight. */
  private boolean numeric(BigDecimal number) {
    int scale = number.scale();
    int precision = number.precision();
    if (scale <= -MAX_DIGITS || scale >= MAX_DIGITS || precision >= MAX_DIGITS) {
      return false;
    }
    int padding = -scale & 3;
    int digits = (precision + padding + 3) / 4;
    room(12 + 2 * digits);
    putInt(8 + 2 * digits);
    putInt(digits << Short.SIZE | (char) (digits - 1 - (scale + padding) / 4));
    putInt((number.signum() < 0 ? NEGATIVE << Short.SIZE : 0) | Math.max(0, scale));
    int end = size + 2 * digits;
    if (precision <= DIGITS_IN_LONG) {
      long rest = Math.abs(number.scaleByPowerOfTen(scale).longValue()) * POWERS_OF_TEN[padding];
      for (int i = 1; i <= digits; i++, rest /= NUMERIC_BASE) {
        size = end - 2 * i;
        put(rest % NUMERIC_BASE, Short.BYTES);
      }
    } else {
      BigInteger rest =
          number.unscaledValue().abs().multiply(BigInteger.valueOf(POWERS_OF_TEN[padding]));
      for (int i = 1; i <= digits; i++) {
        BigInteger[] parts = rest.divideAndRemainder(BigInteger.valueOf(NUMERIC_BASE));
        size = end - 2 * i;
        put(parts[1].shortValue(), Short.BYTES);
        rest = parts[0];
      }
    }
    size = end;
    return true;
  }

  // A ByteBuffer takes several times as long, until the optimising compiler has come to it.
  private void put(long number, int bytes) {
    for (int i = 0; i < bytes; i++) {
      out[size + i] = (byte) (number >> (Byte.SIZE * (bytes - 1 - i)));
    }
    size += bytes;
  }

  private void putInt(int number) {
    byte[] into = out;
    int at = size;
    into[at] = (byte) (number >> 24);
    into[at + 1] = (byte) (number >> 16);
    into[at + 2] = (byte) (number >> 8);
    into[at + 3] = (byte) number;
    size = at + Integer.BYTES;
  }

  private void room(int bytes) {
    if (out.length - size < bytes) {
      out = Arrays.copyOf(out, 2 * size + bytes);
    }
  }
}
