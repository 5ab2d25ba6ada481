package dev.winnow.cli.loader;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/** Asks the database how it compares a column's texts, which not every catalog tells. */
final class Collations {
  /** The empty query lends the column's collation to the union. */
  private static final String SPELLINGS =
      "SELECT COUNT(*) FROM (SELECT %s FROM %s WHERE 1 = 0 UNION SELECT 'a' UNION SELECT 'A' UNION SELECT '\u00e1') spellings";

  private final DirectConnection connection;
  private final Map<String, Boolean> answers = new HashMap<>();

  Collations(DirectConnection connection) {
    this.connection = connection;
  }

  /** Whether texts that differ only in case or accents may be equal there. In doubt, they may. */
  boolean folds(TableId table, Column column) {
    Dialect dialect = connection.dialect();
    return answers.computeIfAbsent(
        SPELLINGS.formatted(dialect.quote(column.name()), dialect.quote(table)), this::ask);
  }

  private boolean ask(String query) {
    try (Statement statement = connection.jdbc().createStatement();
        ResultSet count = statement.executeQuery(query)) {
      return !count.next() || count.getInt(1) < 3;
    } catch (SQLException cannotTell) {
      return true;
    }
  }
}
