package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Syntax;
import java.math.BigDecimal;
import java.util.ArrayList;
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
    boolean fails(BigDecimal value) {
      int sign = value.compareTo(constant);
      return !(sign < 0 ? less : sign == 0 ? equal : greater);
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
   * Whether the row is sure to fail. A NULL passes, and a value of another type is left to the
   * database.
   */
  boolean fails(TableRow row) {
    for (int i = 0; i < terms.size(); i++) {
      Term term = terms.get(i);
      Object value = row.value(term.column());
      if (value != null
          && ScreenCoverage.converts(value, term.column())
          && !term.column().identity()) {
        BigDecimal stored =
            KeyValues.decimal(
                value instanceof Integer
                    ? value
                    : row.layout().keyValues().normal(value, term.column()));
        if (stored != null && term.fails(stored)) {
          return true;
        }
      }
    }
    return false;
  }
}
