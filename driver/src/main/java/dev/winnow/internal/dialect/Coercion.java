package dev.winnow.internal.dialect;

import java.time.temporal.ChronoUnit;
import java.util.Map;

/** A way in which a column stores another value than it was given, without an error. */
public sealed interface Coercion {
  /** A floating-point number is rounded to so many digits after the point. */
  record RoundsFloat(int scale) implements Coercion {}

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

  /** A number is rounded to so many digits after the point; to tens or more if that is negative. */
  record RoundsNumber(int scale) implements Coercion {}

  /** A number is rounded to so many significant digits. */
  record RoundsDigits(int precision) implements Coercion {}

  /** A date or time keeps only what its kind holds, and so many digits of a second. */
  record CutsTime(ValueKind kind, int digits) implements Coercion {}

  /** An interval keeps nothing below its last field, and so many digits of a second. */
  record CutsInterval(ChronoUnit lastField, int digits) implements Coercion {}

  /** Text is cut to so many bytes. */
  record CutsText(int bytes) implements Coercion {}

  /** Spaces at the end are cut off to make text fit so many characters, or else bytes. */
  record CutsSpaces(int length, boolean inBytes) implements Coercion {}

  /** Each element of an array, as in {@code {a,b}}, is changed so. */
  record InElements(Coercion each) implements Coercion {}

  /** Each bound of a range, as in {@code [a,b)}, or of a list of ranges, is changed so. */
  record InBounds(Coercion each) implements Coercion {}

  /** Some fields of a composite value, as in {@code (a,b)}, are changed, by position from 0. */
  record InFields(Map<Integer, Coercion> byPosition) implements Coercion {}
}
