package dev.winnow.cli.convert;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses what MySQL and MariaDB change even in strict mode. */
final class MySqlRules {
  private static final Pattern ROUNDED = Pattern.compile("(?:float|double)\\(\\d+,(\\d+)\\)");
  private static final Pattern NUMBER = Pattern.compile("\\s*+[-+]?\\d++\\s*+");
  private static final Pattern YEAR = Pattern.compile("\\d{4}");

  private MySqlRules() {}

  /** By the name of the column. */
  static Map<String, ValueRule> of(String quotedTable, Connection connection) throws SQLException {
    Map<String, ValueRule> rules = new HashMap<>();
    try (Statement statement = connection.createStatement()) {
      boolean keepsZero;
      try (ResultSet mode = statement.executeQuery("SELECT @@session.sql_mode")) {
        keepsZero = mode.next() && mode.getString(1).contains("NO_AUTO_VALUE_ON_ZERO");
      }
      try (ResultSet columns = statement.executeQuery("SHOW COLUMNS FROM " + quotedTable)) {
        while (columns.next()) {
          boolean counts = String.valueOf(columns.getString("Extra")).contains("auto_increment");
          rules.put(
              columns.getString("Field"),
              counts && !keepsZero ? MySqlRules::notZero : forType(columns.getString("Type")));
        }
      }
    }
    return rules;
  }

  static ValueRule forType(String type) {
    Matcher rounded = ROUNDED.matcher(type);
    if (rounded.lookingAt()) {
      int kept = Integer.parseInt(rounded.group(1));
      return value -> {
        if (value instanceof Double number && Double.isFinite(number)) {
          NumberParser.requireScale(BigDecimal.valueOf(number), kept);
        }
        return value;
      };
    }
    if (type.startsWith("enum(") || type.startsWith("set(")) {
      String members = type.substring(type.indexOf('(') + 1, type.lastIndexOf(')'));
      return value -> {
        String text = value.toString();
        if (NUMBER.matcher(text).matches() && !("," + members + ",").contains(",'" + text + "',")) {
          throw new UnconvertibleValue(
              "is none of its column's values, and would be taken as a position");
        }
        return value;
      };
    }
    return type.startsWith("year") ? MySqlRules::year : ValueRule.NONE;
  }

  private static Object year(Object value) throws UnconvertibleValue {
    String text = Converter.bare(value.toString());
    if (!YEAR.matcher(text).matches()) {
      throw new UnconvertibleValue("is not a year of four digits");
    }
    return text;
  }

  private static Object notZero(Object value) throws UnconvertibleValue {
    if (value instanceof Number number && number.doubleValue() == 0) {
      throw new UnconvertibleValue(
          "is 0, for which the database would generate a key (see NO_AUTO_VALUE_ON_ZERO)");
    }
    return value;
  }
}
