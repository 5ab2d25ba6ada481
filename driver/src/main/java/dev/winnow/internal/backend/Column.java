package dev.winnow.internal.backend;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A column, as the catalog describes it.
 *
 * @param size the most characters or bytes, or a decimal's precision; 0 if the database enforces
 *     none
 * @param scale the digits kept after the point, or of a second; -1 if values are not rounded
 * @param range the values that an integer column can hold; null if it enforces none
 * @param positional whether an INSERT without a column list gives it a value
 */
public record Column(
    String name,
    Type type,
    long size,
    int scale,
    @Nullable Range range,
    boolean nullable,
    Filling filling,
    boolean positional) {

  /** The families of types that differ in how values are compared or checked. */
  public enum Type {
    INTEGER,
    DECIMAL,
    FLOAT,
    BOOLEAN,
    TEXT,
    /** Text whose trailing spaces do not count, as in CHAR. */
    PADDED_TEXT,
    BINARY,
    UUID,
    DATE,
    TIME,
    TIMESTAMP,
    OTHER
  }

  /** What the column holds when an INSERT gives it no value. */
  public enum Filling {
    /** NULL. */
    NONE,
    /** A default value or expression. */
    DEFAULT,
    /** The next number: identity, serial, auto-increment, or SQLite's rowid. */
    IDENTITY,
    /** The next number, and an explicit one needs {@code OVERRIDING SYSTEM VALUE}. */
    IDENTITY_ALWAYS,
    /** The next number, and no clause of an INSERT lets it state one. */
    IDENTITY_ONLY,
    /** A value computed from other columns. It cannot be given. */
    COMPUTED
  }

  /** Inclusive bounds. */
  public record Range(BigInteger min, BigInteger max) {
    public static Range signed(int bits) {
      BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
      return new Range(half.negate(), half.subtract(BigInteger.ONE));
    }

    public boolean holds(long value) {
      return value >= min.longValue() && (max.bitLength() >= Long.SIZE || value <= max.longValue());
    }

    public static Range unsigned(int bits) {
      return new Range(BigInteger.ZERO, BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
    }
  }

  public boolean identity() {
    return filling == Filling.IDENTITY
        || filling == Filling.IDENTITY_ALWAYS
        || filling == Filling.IDENTITY_ONLY;
  }
}
