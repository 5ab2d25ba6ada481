package dev.winnow.internal.dialect;

import org.jspecify.annotations.Nullable;

/**
 * How Winnow keeps tables of its own in a database.
 *
 * @param text the type for text of any length, as {@code bytes}, {@code time}, {@code number} and
 *     {@code flag} are for theirs
 * @param tableOptions what follows the columns in CREATE TABLE
 * @param lock null if the database has none that ends with its session
 */
public record OwnTableSyntax(
    String text,
    String bytes,
    String time,
    String number,
    String flag,
    String tableOptions,
    SecondWriter secondWriter,
    @Nullable SessionLock lock) {

  /** What another session can do while the load's transaction is open. */
  public enum SecondWriter {
    NONE,
    /** It can write rows. Its DDL may wait for the transaction, and its INSERT may take one row. */
    PLAIN,
    FREE
  }

  public static final OwnTableSyntax STANDARD =
      new OwnTableSyntax(
          "CLOB", "BLOB", "TIMESTAMP", "BIGINT", "BOOLEAN", "", SecondWriter.PLAIN, null);
}
