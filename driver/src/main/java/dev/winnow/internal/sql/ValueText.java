package dev.winnow.internal.sql;

import org.jspecify.annotations.Nullable;

/**
 * One value of a tuple.
 *
 * @param text the value as the application spelled it
 * @param firstParameter the statement's first {@code ?} in this value, from 0
 * @param parameterCount how many {@code ?} it holds
 * @param literal a {@link Form#LITERAL}'s value: null, or a String, BigDecimal, Boolean or byte[]
 * @param limit for an expression that is a parameter but for a length or a scale, the type with
 *     that
 */
public record ValueText(
    String text,
    Form form,
    int firstParameter,
    int parameterCount,
    @Nullable Object literal,
    @Nullable CastType limit) {

  ValueText(
      String text, Form form, int firstParameter, int parameterCount, @Nullable Object literal) {
    this(text, form, firstParameter, parameterCount, literal, null);
  }

  /** How much the text tells about the value. */
  public enum Form {
    /** One {@code ?}, bare or under a cast that does not change the value. */
    PARAMETER,
    /** A constant whose value is certain. */
    LITERAL,
    /** The keyword DEFAULT. */
    DEFAULT,
    /** Anything else: only the database knows its value. */
    EXPRESSION
  }
}
