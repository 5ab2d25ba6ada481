package dev.winnow.internal.dialect;

/** A way in which a column stores another value than it was given, without an error. */
public sealed interface Coercion {
  /** A floating-point number is rounded to so many digits after the point. */
  record RoundsFloat(int scale) implements Coercion {}

  /** Each number in an array is rounded to so many digits after the point. */
  record RoundsElements(int scale) implements Coercion {}

  /** An amount loses its separators of thousands wherever they are, and is then rounded. */
  record RoundsMoney(char decimalSign, int scale) implements Coercion {}

  /**
   * A number that is none of the members is taken as a position among them.
   *
   * @param members as in {@code 'a','b'}
   */
  record NumberIsPosition(String members) implements Coercion {}

  /** A year of fewer than four digits is given a century. */
  record GuessesCentury() implements Coercion {}

  /** Zero is replaced by a generated key. */
  record ZeroGeneratesKey() implements Coercion {}
}
