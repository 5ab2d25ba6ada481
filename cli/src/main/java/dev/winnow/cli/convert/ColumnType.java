package dev.winnow.cli.convert;

import dev.winnow.internal.dialect.ValueKind;

/**
 * A column's type, in no database's spelling.
 *
 * @param size the most characters or bytes, or the digits of a number; 0 for as many as can be
 * @param scale the digits after the point, or of a second
 */
public record ColumnType(ValueKind kind, long size, int scale) {
  public static ColumnType of(ValueKind kind) {
    return new ColumnType(kind, 0, kind == ValueKind.DECIMAL ? 0 : 6);
  }
}
