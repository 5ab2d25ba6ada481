package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Syntax;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A CHECK that only compares exact numbers with constants, such as {@code qty > 0}. It needs no
 * query.
 */
final class NumericCheck {
  private static final Set<String> OPERATORS = Set.of("<=", ">=", "<>", "<", ">", "=");
  // Longer numbers, and those with an exponent, may be floats to the database.
  private static final Pattern EXACT = Pattern.compile("\\d{1,18}(?:\\.\\d{1,12})?");

  /** One comparison, by the signs of the difference that it allows. */
  private record Term(
      Column column, BigDecimal constant, boolean less, boolean equal, boolean greater) {
    boolean allows(int sign) {
      return sign < 0 ? less : sign == 0 ? equal : greater;
    }

    void pickFailing(TableRows rows, BitSet failing) {
      Layout layout = rows.first().layout();
      int position = layout.position(column);
      long whole = constant.setScale(0, RoundingMode.FLOOR).longValueExact();
      // A whole number that equals the constant's floor may yet be below the constant.
      int atWhole = BigDecimal.valueOf(whole).compareTo(constant);
      for (int i = 0; position >= 0 && !column.identity() && i < rows.size(); i++) {
        Object value = rows.get(i).valueAt(position);
        int sign;
        if (value instanceof Integer || value instanceof Long) {
          long number = value instanceof Integer small ? small : (Long) value;
          sign = number == whole ? atWhole : Long.compare(number, whole);
        } else {
          BigDecimal stored = stored(value, layout);
          if (stored == null) {
            continue;
          }
          sign = stored.compareTo(constant);
        }
        if (!allows(sign)) {
          failing.set(i);
        }
      }
    }

    /** The value as the column rounds it; null if it is NULL or of another type. */
    private @Nullable BigDecimal stored(@Nullable Object value, Layout layout) {
      if (value instanceof BigDecimal number
          && number.scale() >= 0
          && number.scale() <= column.scale()) {
        return number;
      }
      return value == null || !ScreenCoverage.converts(value, column)
          ? null
          : KeyValues.decimal(layout.keyValues().normal(value, column));
    }
  }

  private final List<Term> terms = new ArrayList<>();

  private NumericCheck() {}

  /**
   * Null for any other expression. Among comparisons joined by AND alone, brackets mean nothing.
   */
  static @Nullable NumericCheck of(String expression, List<Column> columns) {
    NumericCheck check = new NumericCheck();
    Cursor cursor = new Cursor(expression, Syntax.of(Syntax.Feature.BACKTICK_NAMES));
    do {
      takeAll(cursor, "(");
      Term term = term(cursor, columns);
      if (term == null) {
        return null;
      }
      check.terms.add(term);
      takeAll(cursor, ")");
    } while (cursor.take("AND"));
    return cursor.done() ? check : null;
  }

  private static @Nullable Term term(Cursor cursor, List<Column> columns) {
    Identifier name = cursor.takeName();
    Column column =
        columns.stream()
            .filter(each -> name != null && each.name().equals(name.text()))
            .findFirst()
            .orElse(null);
    String operator = takeAll(cursor, "<=>");
    cursor.take('(');
    boolean negative = cursor.take('-');
    String number = cursor.takeNumber();
    if (column == null
        || column.scale() < 0
        || (column.type() != Column.Type.INTEGER && column.type() != Column.Type.DECIMAL)
        || !OPERATORS.contains(operator)
        || number == null
        || !EXACT.matcher(number).matches()) {
      return null;
    }
    // PostgreSQL writes a whole number beside a decimal column with a cast that changes nothing.
    if (cursor.take(')') && cursor.takeDoubleColon() && !cursor.take("NUMERIC")) {
      return null;
    }
    return new Term(
        column,
        new BigDecimal(negative ? "-" + number : number),
        operator.contains("<"),
        operator.contains("="),
        operator.contains(">"));
  }

  /** Takes any of these symbols for as long as they come. */
  private static String takeAll(Cursor cursor, String symbols) {
    StringBuilder taken = new StringBuilder();
    while (symbols.chars().anyMatch(symbol -> cursor.sees((char) symbol))) {
      taken.append(cursor.takeToken());
    }
    return taken.toString();
  }

  /**
   * The rows that are sure to fail. A NULL passes, and a value of another type is left to the
   * database.
   */
  BitSet failing(TableRows rows) {
    BitSet failing = new BitSet();
    terms.forEach(term -> term.pickFailing(rows, failing));
    return failing;
  }
}
