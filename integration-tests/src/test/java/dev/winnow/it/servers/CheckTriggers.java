package dev.winnow.it.servers;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** MySQL 5.7 ignores CHECK. A trigger in its place gives the tests the bad rows that they need. */
final class CheckTriggers {
  private static final Pattern TABLE = Pattern.compile("CREATE TABLE (\\w+) ?\\(");
  // Brackets nest two deep.
  private static final Pattern CHECK =
      Pattern.compile("CHECK (\\((?:[^()]|\\((?:[^()]|\\([^()]*\\))*\\))*\\))");

  private CheckTriggers() {}

  /** Does nothing unless the statement has made a table with checks. */
  static void addFor(String sql, TestDatabase db) {
    Matcher table = TABLE.matcher(sql);
    String checks =
        CHECK
            .matcher(sql)
            .results()
            .map(check -> check.group(1))
            .collect(Collectors.joining(" AND "));
    if (!table.lookingAt() || checks.isEmpty()) {
      return;
    }
    String columns =
        db.rows("SHOW COLUMNS FROM " + table.group(1)).stream()
            .map(column -> Pattern.quote(column.substring(0, column.indexOf('|'))))
            .collect(Collectors.joining("|", "(?<![\\w'])(", ")(?![\\w'(])"));
    db.execute(
        "CREATE TRIGGER %1$s_checks BEFORE INSERT ON %1$s FOR EACH ROW IF NOT (%2$s) THEN SIGNAL SQLSTATE '45000'; END IF"
            .formatted(table.group(1), checks.replaceAll(columns, "NEW.$1")));
  }
}
