package dev.winnow.cli.convert;

/** Gives the values of a file's cells. */
public interface CellReader {
  /**
   * Converts a text that does not stand for NULL.
   *
   * @param literal whether it spells a typed value, such as a number of JSON's, whatever the file's
   *     formats are
   */
  Object value(Field field, String text, boolean literal) throws UnconvertibleValue, AmbiguousValue;
}
