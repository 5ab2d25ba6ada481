package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.LargeValue;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the faults in a row's values that the columns' definitions alone show. */
public final class ValueChecks {
  /**
   * What a column holds, in a form that tells most good values at a glance.
   *
   * @param digits how many a number may have before the point, with one to spare for rounding
   */
  private record Bounds(Column column, long min, long max, long digits, long length) {
    static Bounds of(Column column) {
      Column.Range range = column.range();
      boolean number = column.type() == Column.Type.INTEGER || column.type() == Column.Type.DECIMAL;
      boolean sized = range == null && column.size() > 0 && column.scale() >= 0;
      return new Bounds(
          column,
          range == null ? 1 : range.min().longValue(),
          range == null ? 0 : range.max().min(BigInteger.valueOf(Long.MAX_VALUE)).longValue(),
          sized ? column.size() - column.scale() - 1 : Long.MIN_VALUE,
          number ? -1 : column.size() == 0 ? Long.MAX_VALUE : column.size());
    }

    boolean hold(@Nullable Object value) {
      boolean plainly =
          value instanceof Integer small
              ? small >= min && small <= max
              : value instanceof String text
                  ? text.length() <= length
                  : value instanceof Long large
                      ? large >= min && large <= max
                      : value instanceof BigDecimal number
                          && (long) number.precision() - number.scale() <= digits;
      return plainly || fault(column, value) == null;
    }
  }

  private ValueChecks() {}

  /** The faults of a row that its reader could not make sense of; null if it may be tried. */
  public static @Nullable List<Fault> ofSource(TableRow row) {
    return row.flawed() ? flaws(row, Objects.requireNonNull(row.sent().source())) : null;
  }

  private static List<Fault> flaws(TableRow row, RowSource source) {
    List<Fault> faults = new ArrayList<>();
    for (RowSource.Flaw flaw : source.flaws()) {
      List<String> columns =
          flaw.position() < 0
              ? List.of()
              : List.of(row.layout().columns().get(flaw.position()).name());
      faults.add(new Fault(ErrorCode.valueOf(flaw.code()), columns, flaw.description(), "", null));
    }
    // A malformed record's values may lie in the wrong columns, so they are not judged.
    if (source.raw() != null) {
      faults.removeIf(fault -> fault.code() != ErrorCode.MALFORMED_RECORD);
      return faults;
    }
    for (Fault other : faults(row)) {
      if (faults.stream().noneMatch(fault -> fault.columns().equals(other.columns()))) {
        faults.add(other);
      }
    }
    return faults;
  }

  static List<Fault> faults(TableRow row) {
    List<Fault> faults = new ArrayList<>();
    for (Column column : row.table().facts().columns()) {
      Object value = row.value(column);
      boolean filled = value instanceof Row.Keyword && row.table().has(TableTrait.LAX);
      Fault fault = filled ? null : fault(column, value);
      if (fault != null) {
        faults.add(fault);
      }
    }
    return faults;
  }

  static boolean any(TableRow row) {
    return !faults(row).isEmpty();
  }

  /** Those of some rows of one layout that have {@link #any}. */
  static BitSet faultyRows(TableRows rows) {
    Layout layout = rows.first().layout();
    Bounds[] bounds = layout.columns().stream().map(Bounds::of).toArray(Bounds[]::new);
    BitSet faulty = new BitSet(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      TableRow row = rows.get(i);
      boolean good = !layout.omitsRequired() || !any(row);
      for (int at = 0; good && !layout.omitsRequired() && at < bounds.length; at++) {
        good = bounds[at].hold(row.valueAt(at));
      }
      if (!good) {
        faulty.set(i);
      }
    }
    return faulty;
  }

  private static @Nullable Fault fault(Column column, @Nullable Object value) {
    if (value == null || value instanceof Row.Keyword) {
      boolean filled = value == null ? column.identity() : column.filling() != Column.Filling.NONE;
      return column.nullable() || filled
          ? null
          : Fault.of(ErrorCode.NULL_VALUE, column, column.name() + " must not be NULL");
    }
    return switch (column.type()) {
      case TEXT, PADDED_TEXT, BINARY -> length(column, value);
      case INTEGER, DECIMAL -> TableRow.known(value) ? number(column, value) : null;
      default -> null;
    };
  }

  private static @Nullable Fault length(Column column, Object value) {
    long size = column.size();
    boolean binary = column.type() == Column.Type.BINARY;
    long length = 0;
    if (value instanceof String text) {
      if (binary || size == 0 || text.length() <= size) {
        return null;
      }
      // SQL drops excess trailing spaces without complaint.
      length = text.codePointCount(0, KeyValues.unpadded(text).length());
    } else if (value instanceof byte[] bytes && binary) {
      length = bytes.length;
    } else if (value instanceof LargeValue large && large.text() != binary) {
      length = large.length();
    }
    if (size == 0 || length <= size) {
      return null;
    }
    String unit = binary ? " bytes" : " characters";
    return Fault.of(
        ErrorCode.TOO_LONG,
        column,
        column.name() + " has " + length + unit + ", and holds at most " + size);
  }

  private static @Nullable Fault number(Column column, Object value) {
    Column.Range range = column.range();
    if (range == null && (column.size() == 0 || column.scale() < 0)) {
      return null;
    }
    if (range != null
        && (value instanceof Integer || value instanceof Long)
        && range.holds(((Number) value).longValue())) {
      return null;
    }
    BigDecimal number = KeyValues.decimal(value);
    if (range == null
        && number != null
        && number.precision() - number.scale() < column.size() - column.scale()) {
      // A digit to spare, so not even rounding can overflow it.
      return null;
    }
    if (number == null) {
      return value instanceof String
          ? Fault.of(ErrorCode.BAD_VALUE, column, column.name() + " is not a number")
          : null;
    }
    BigInteger digits =
        number.setScale(Math.max(0, column.scale()), RoundingMode.HALF_UP).unscaledValue();
    if (range != null && column.type() == Column.Type.INTEGER) {
      return digits.compareTo(range.min()) >= 0 && digits.compareTo(range.max()) <= 0
          ? null
          : Fault.of(
              ErrorCode.OUT_OF_RANGE,
              column,
              column.name() + " must be from " + range.min() + " to " + range.max());
    }
    return column.size() == 0 || new BigDecimal(digits).precision() <= column.size()
        ? null
        : Fault.of(
            ErrorCode.OUT_OF_RANGE,
            column,
            column.name()
                + " holds at most "
                + (column.size() - column.scale())
                + " digits before the point");
  }
}
