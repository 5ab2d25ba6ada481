package dev.winnow.cli.convert;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses what PostgreSQL would round or misread in the types whose text it reads itself. */
final class PostgresRules {
  private static final String TYPES =
      """
      SELECT attname, format_type(atttypid, atttypmod), 1.5::money::text, scale(0::money::numeric)
      FROM pg_catalog.pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped""";
  private static final Pattern DECIMALS = Pattern.compile("numeric\\(\\d+,(-?\\d+)\\)\\[]");
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,6})?");

  private PostgresRules() {}

  /** By the name of the column. */
  static Map<String, ValueRule> of(String quotedTable, Connection connection) throws SQLException {
    Map<String, ValueRule> rules = new HashMap<>();
    try (PreparedStatement query = connection.prepareStatement(TYPES)) {
      query.setString(1, quotedTable);
      try (ResultSet columns = query.executeQuery()) {
        while (columns.next()) {
          String type = columns.getString(2);
          Matcher decimals = DECIMALS.matcher(type);
          if (type.equals("money")) {
            char sign = columns.getString(3).contains("1,5") ? ',' : '.';
            rules.put(columns.getString(1), money(sign, columns.getInt(4)));
          } else if (decimals.matches()) {
            rules.put(columns.getString(1), decimals(Integer.parseInt(decimals.group(1))));
          }
        }
      }
    }
    return rules;
  }

  /** The server drops a separator of thousands wherever it is, and rounds what is left. */
  static ValueRule money(char sign, int kept) {
    String group = "(?:[" + (sign == '.' ? ',' : '.') + "\\h]\\d{3})";
    String fraction = "[" + sign + "]\\d{0," + kept + "}+0*+";
    // One group and no fraction could be a fraction with the other sign.
    Pattern amount =
        Pattern.compile(
            "[^\\d.,]*+(?:\\d++|\\d*+F|\\d{1,3}G++F|\\d{1,3}G{2,}+)[^\\d.,]*+"
                .replace("F", fraction)
                .replace("G", group));
    return value -> {
      if (!amount.matcher(value.toString()).matches()) {
        throw new UnconvertibleValue(
            "is not plainly an amount with at most %d digits after a '%s'".formatted(kept, sign));
      }
      return value;
    };
  }

  static ValueRule decimals(int kept) {
    return value -> {
      Matcher number = NUMBER.matcher(value.toString());
      while (number.find()) {
        NumberParser.requireScale(new BigDecimal(number.group()), kept);
      }
      return value;
    };
  }
}
