package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.binding.SetterCall;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Syntax;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spells rows into the text of one of MySQL's inserts, in a fraction of the time that a client
 * takes to bind them. It spells only what reads the same in every character set and SQL mode.
 */
final class MySqlLiterals {
  private static final int MAX_DIGITS = 65;

  private final boolean dates;

  private MySqlLiterals(boolean dates) {
    this.dates = dates;
  }

  /** Older clients shift even a local date or time by the server's zone. */
  static MySqlLiterals of(Connection connection) {
    try {
      DatabaseMetaData client = connection.getMetaData();
      int version = 100 * client.getDriverMajorVersion() + client.getDriverMinorVersion();
      return new MySqlLiterals(
          client.getDriverName().startsWith("MariaDB")
              ? version >= 300
              : client.getDriverName().startsWith("MySQL") && version > 800);
    } catch (SQLException unknown) {
      return new MySqlLiterals(false);
    }
  }

  /** The statement for executions of one text; null if any value must be left to the client. */
  @Nullable String insert(InsertText text, List<JdbcRow> rows) {
    JdbcRow first = rows.get(0);
    if (!first.insert().onlyParameters()
        || first.pins() != null
        || !first.tuple().text().startsWith("(")) {
      return null;
    }
    int width = first.width();
    boolean escapes = text.syntax().has(Syntax.Feature.BACKSLASH_ESCAPES);
    StringBuilder sql = new StringBuilder(12 * width * rows.size()).append(text.beforeRows());
    for (JdbcRow row : rows) {
      for (int i = 0; i < width; i++) {
        sql.append(i == 0 ? '(' : ',');
        if (!append(sql, row.parameter(i), escapes) && !(dates && appendDate(sql, row, i))) {
          return null;
        }
      }
      sql.append("),");
    }
    sql.setLength(sql.length() - 1);
    return sql.append(text.afterRows()).toString();
  }

  private static boolean append(StringBuilder sql, Object bound, boolean escapes) {
    Object value = bound;
    if (bound instanceof SetterCall call) {
      value = call.value();
      if (!BoundValues.verbatim(call) || call.setter().getName().equals("setNString")) {
        return false;
      }
    }
    if (value instanceof Integer number) {
      sql.append(number.intValue());
    } else if (value instanceof String text) {
      return appendText(sql, text, escapes);
    } else if (value instanceof Long || value instanceof Short) {
      sql.append(((Number) value).longValue());
    } else if (value instanceof BigDecimal number
        && number.precision() + Math.abs((long) number.scale()) <= MAX_DIGITS) {
      sql.append(number.toPlainString());
    } else if (value instanceof Boolean truth) {
      sql.append(truth ? '1' : '0');
    } else if (value == null) {
      sql.append("NULL");
    } else {
      return false;
    }
    return true;
  }

  /**
   * A client may cut or round a fraction of a second, and other columns take a date as a number.
   */
  private static boolean appendDate(StringBuilder sql, JdbcRow row, int position) {
    List<Column> columns = row.insert().filled();
    Object bound = row.parameter(position);
    if (position >= columns.size() || !BoundValues.verbatim(bound)) {
      return false;
    }
    Object value = bound instanceof SetterCall call ? call.value() : bound;
    Column.Type type = columns.get(position).type();
    if (type == Column.Type.DATE && value instanceof LocalDate date && isOrdinary(date.getYear())) {
      sql.append('\'').append(date).append('\'');
      return true;
    }
    if (type == Column.Type.TIMESTAMP
        && value instanceof LocalDateTime time
        && isOrdinary(time.getYear())
        && time.getNano() == 0) {
      sql.append('\'')
          .append(time.toLocalDate())
          .append(' ')
          .append(time.toLocalTime())
          .append(time.getSecond() == 0 ? ":00'" : "'");
      return true;
    }
    return false;
  }

  /** Some clients change the calendar for the days before this. */
  private static boolean isOrdinary(int year) {
    return year > 1582 && year <= 9999;
  }

  /**
   * A doubled quote is a quote in every mode, and is no part of a longer character in any set. What
   * a backslash means depends on both. Where it escapes nothing, a client may send text with quotes
   * or control characters as bytes, which are converted otherwise.
   */
  private static boolean appendText(StringBuilder sql, String text, boolean escapes) {
    boolean quotes = false;
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      quotes |= unit == '\'';
      if (mayBeBackslash(unit)
          || unit == 0
          || (!escapes && (unit < ' ' || unit == '"' || quotes))
          || (Character.isSurrogate(unit)
              && (++i == text.length() || !Character.isSurrogatePair(unit, text.charAt(i))))) {
        return false;
      }
    }
    sql.append('\'').append(quotes ? text.replace("'", "''") : text).append('\'');
    return true;
  }

  /** Japanese and Korean sets give the byte of a backslash to the yen and the won. */
  static boolean mayBeBackslash(char unit) {
    return unit == '\\' || unit == '¥' || unit == '₩';
  }
}
