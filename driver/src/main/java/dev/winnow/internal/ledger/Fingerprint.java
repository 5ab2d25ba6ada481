package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LargeValue;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TemporaryFile;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Boils a row down to 64 bits. It is part of the stored format, so it can never change. It guards
 * against mistakes, not forgery: a cryptographic hash would cost more than a checkpoint may.
 */
public final class Fingerprint {
  private static final long ODD = 0x9E3779B97F4A7C15L;
  private static final int PIECE = 1 << 13;

  private Fingerprint() {}

  /** The seed for the rows of one table that give these columns. */
  public static long seed(String table, List<Column> columns) {
    long hash = text(0, table);
    for (Column column : columns) {
      hash = text(hash, column.name());
    }
    return hash;
  }

  public static long of(long seed, Row row) throws DatabaseError {
    long hash = seed;
    for (int i = 0, width = row.width(); i < width; i++) {
      hash = cell(hash, row, i);
    }
    return hash;
  }

  /** The same without the values at some positions. */
  public static long of(long seed, Row row, BitSet ignored) throws DatabaseError {
    long hash = seed;
    for (int i = ignored.nextClearBit(0); i < row.width(); i = ignored.nextClearBit(i + 1)) {
      hash = cell(hash, row, i);
    }
    return hash;
  }

  /** The text of an object such as a document may tell only where in memory it is. */
  private static long cell(long hash, Row row, int position) throws DatabaseError {
    Object value = row.value(position);
    // Classes first: asking for an interface is slow.
    boolean known =
        value == null
            || value instanceof Number
            || value instanceof String
            || value instanceof LocalDate
            || value instanceof LocalDateTime
            || value instanceof byte[]
            || value instanceof Comparable
            || value instanceof LargeValue;
    return value(hash, known ? value : row.recorded(position));
  }

  /** Adds one value to a fingerprint. */
  public static long value(long hash, @Nullable Object value) throws DatabaseError {
    if (value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte) {
      return mix(hash + 1, ((Number) value).longValue());
    }
    if (value instanceof String text) {
      return text(hash + 2, text);
    }
    if (value instanceof BigDecimal number) {
      return decimal(hash, number.unscaledValue(), number.scale());
    }
    if (value instanceof LocalDate date) {
      return mix(hash + 3, date.toEpochDay());
    }
    if (value instanceof LocalDateTime time) {
      return mix(mix(hash + 4, time.toLocalDate().toEpochDay()), time.toLocalTime().toNanoOfDay());
    }
    return value == null ? mix(hash + 5, 0) : rarer(hash, value);
  }

  private static long rarer(long hash, Object value) throws DatabaseError {
    if (value instanceof Double || value instanceof Float) {
      // Their text differs between Java's versions.
      return mix(hash + 6, Double.doubleToLongBits(((Number) value).doubleValue()));
    }
    if (value instanceof BigInteger number) {
      return decimal(hash, number, 0);
    }
    if (value instanceof byte[] bytes) {
      return bytes(hash + 7, bytes);
    }
    if (value instanceof LargeValue large) {
      return large(hash, large);
    }
    if (value instanceof Row.Typed typed) {
      return value(hash, typed.value());
    }
    if (value instanceof Row.Expression expression) {
      return value(text(hash + 8, expression.sql()), expression.parameters().toArray());
    }
    if (!value.getClass().isArray()) {
      return text(hash + 9, value.toString());
    }
    long all = mix(hash + 10, Array.getLength(value));
    for (int i = 0; i < Array.getLength(value); i++) {
      all = value(all, Array.get(value, i));
    }
    return all;
  }

  /** A whole number is the same in every class, as a key may come back in another. */
  private static long decimal(long hash, BigInteger digits, int scale) {
    long start = scale == 0 ? hash + 1 : mix(hash + 11, scale);
    return digits.bitLength() < Long.SIZE
        ? mix(start, digits.longValue())
        : bytes(start, digits.toByteArray());
  }

  /** The same as for text or bytes in memory, so that the size at which they spill may change. */
  private static long large(long seed, LargeValue large) throws DatabaseError {
    long hash = mix(seed + (large.text() ? 2 : 7), large.length());
    long word = 0;
    try (InputStream in = large.bytes()) {
      for (byte[] piece = in.readNBytes(PIECE); piece.length > 0; piece = in.readNBytes(PIECE)) {
        for (int i = 0; i < piece.length; i++) {
          word = word << Byte.SIZE | Byte.toUnsignedLong(piece[i]);
          hash = i % 8 == 7 ? mix(hash, word) : hash;
        }
      }
    } catch (IOException failure) {
      throw TemporaryFile.failure(failure);
    }
    return mix(hash, word);
  }

  private static long text(long seed, String text) {
    long hash = mix(seed, text.length());
    long word = 0;
    for (int i = 0; i < text.length(); i++) {
      word = word << Character.SIZE | text.charAt(i);
      hash = i % 4 == 3 ? mix(hash, word) : hash;
    }
    return mix(hash, word);
  }

  private static long bytes(long seed, byte[] bytes) {
    long hash = mix(seed, bytes.length);
    long word = 0;
    for (int i = 0; i < bytes.length; i++) {
      word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
      hash = i % 8 == 7 ? mix(hash, word) : hash;
    }
    return mix(hash, word);
  }

  private static long mix(long hash, long word) {
    long mixed = ((hash * ODD) ^ word) * ODD;
    mixed = (mixed ^ (mixed >>> 32)) * ODD;
    return mixed ^ (mixed >>> 29);
  }
}
