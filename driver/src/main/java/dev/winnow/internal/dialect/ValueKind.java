package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Column;
import java.util.UUID;

/** What a column's values mean, for whoever has to make them from text. */
public enum ValueKind {
  TEXT,
  INTEGER,
  /** A small integer, which also stands for a truth value. */
  FLAG,
  DECIMAL,
  /** A decimal that the database keeps as a double. */
  INEXACT_DECIMAL,
  FLOAT,
  BOOLEAN,
  BINARY,
  UUID,
  DATE,
  TIME,
  TIMESTAMP,
  ZONED_TIMESTAMP,
  JSON,
  /** The database reads the text. */
  OTHER;

  /** The kind on a database that has no rule of its own for this type. */
  public static ValueKind of(Column column, String typeName) {
    boolean zoned = typeName.endsWith("tz") || typeName.contains("with time zone");
    Column.Range range = column.range();
    return switch (column.type()) {
      case TEXT, PADDED_TEXT -> TEXT;
      case INTEGER -> range != null && range.max().bitLength() <= Byte.SIZE ? FLAG : INTEGER;
      case DECIMAL -> DECIMAL;
      case FLOAT -> FLOAT;
      case BOOLEAN -> BOOLEAN;
      case BINARY -> BINARY;
      case UUID -> UUID;
      case DATE -> DATE;
      case TIME -> zoned ? OTHER : TIME;
      case TIMESTAMP -> zoned ? ZONED_TIMESTAMP : TIMESTAMP;
      case OTHER -> {
        if (zoned && typeName.startsWith("timestamp")) {
          yield ZONED_TIMESTAMP;
        }
        yield typeName.startsWith("json") ? JSON : OTHER;
      }
    };
  }
}
