package dev.winnow.cli.file;

import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/** One reading of a {@link Grid}. It stands on one record at a time, and passes over blank ones. */
public interface Records extends Closeable {
  /** What a cell is. */
  enum Form {
    /** Text that is NULL if it is empty, unless other texts stand for NULL. */
    BARE,
    /** Text that is NULL only if the user says that it stands for NULL. */
    STRING,
    /** Text that is never NULL. */
    QUOTED,
    /** A number, a truth value, a date or a time, as JSON and ISO 8601 spell them. */
    LITERAL,
    /** In hexadecimal, after a backslash and an x. */
    BYTES,
    /** A list or an object. */
    JSON,
    /** A spreadsheet's number that is too long to have kept its last digits. */
    ROUNDED,
    /** A spreadsheet's error, such as that of a division by zero. */
    ERROR,
    NULL
  }

  /** Moves to the next record; false after the last. */
  boolean next();

  int size();

  /** Empty for NULL. */
  String text(int cell);

  Form form(int cell);

  /** The line or row on which the record starts, from 1. */
  long line();

  /** What is wrong with the record as a whole; null if nothing is. */
  default @Nullable String problem() {
    return null;
  }

  /** The record as one text, for the reject of a malformed one. */
  String raw();

  /**
   * The text from which {@link Grid#cells} gives its cells again; null if their values say it all.
   */
  default @Nullable String spelled() {
    return null;
  }

  /** About how many characters it holds. */
  int weight();
}
