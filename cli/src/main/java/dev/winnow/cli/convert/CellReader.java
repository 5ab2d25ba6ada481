package dev.winnow.cli.convert;

/** Gives the values of a file's cells. */
public interface CellReader {
  /**
   * Converts a text that does not stand for NULL.
   *
   * @param literal whether it is a number of JSON's, which has one spelling everywhere
   */
  Object value(Field field, String text, boolean literal) throws UnconvertibleValue, AmbiguousValue;
}
