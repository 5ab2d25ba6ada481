package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.TableRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A CHECK that only compares exact numbers with constants, such as {@code qty > 0}. It needs no
 * query.
 */
final class NumericCheck {
  private static final String NAME = "(`[^`]+`|\"[^\"]+\"|[A-Za-z_]\\w*)";
  private static final String NUMBER = "(-?\\d{1,18}(?:\\.\\d{1,12})?)";

  /** PostgreSQL writes a whole number beside a decimal column with a cast that changes nothing. */
  private static final Pattern TERM =
      Pattern.compile(
          "(?i)\\G[\\s(]*"
              + NAME
              + "\\s*(<=|>=|<>|<|>|=)\\s*\\(?"
              + NUMBER
              + "(?:\\)::numeric)?[\\s)]*(?:\\bAND\\b|$)");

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

  /** Null for any other expression. */
  static @Nullable NumericCheck of(String expression, List<Column> columns) {
    NumericCheck numericCheck = new NumericCheck();
    Matcher term = TERM.matcher(expression);
    int end = 0;
    while (term.find()) {
      String name = term.group(1).replaceAll("^[`\"]|[`\"]$", "");
      Column column =
          columns.stream().filter(each -> each.name().equals(name)).findFirst().orElse(null);
      if (column == null
          || column.scale() < 0
          || (column.type() != Column.Type.INTEGER && column.type() != Column.Type.DECIMAL)) {
        return null;
      }
      String operator = term.group(2);
      numericCheck.terms.add(
          new Term(
              column,
              new BigDecimal(term.group(3)),
              operator.contains("<"),
              operator.contains("="),
              operator.contains(">")));
      end = term.end();
    }
    return end > 0 && end == expression.length() ? numericCheck : null;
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
