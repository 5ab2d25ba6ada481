package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.Traits;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Has the database work out the expressions that give a row its keys, before the row is written.
 * The row then carries the values: Winnow can place it, and a replay cannot give it another parent.
 */
public final class Expressions {
  private static final int MOST_ROWS = 400;
  private static final Pattern SESSION_STATE =
      Pattern.compile(
          "(?i)last_insert|lastval|currval|(current|previous)\\s+value|identity\\s*\\(|@");
  private static final Pattern CALL = Pattern.compile("(?i)([a-z_][a-z0-9_]*)\\s*\\(");
  // Functions whose result does not depend on the rows inserted before.
  private static final Set<String> ORDER_FREE =
      Set.of(
          "nextval",
          "currval",
          "uuid",
          "gen_random_uuid",
          "random_uuid",
          "uuid_generate_v4",
          "uuid_to_bin",
          "unhex",
          "cast",
          "convert",
          "upper",
          "lower",
          "trim",
          "concat",
          "coalesce",
          "nullif",
          "now",
          "current_timestamp",
          "decimal",
          "numeric",
          "varchar",
          "char",
          "timestamp",
          "select",
          "in");

  private final Probes probes;

  public Expressions(Probes probes) {
    this.probes = probes;
  }

  /**
   * Works out the key expressions of the first rows.
   *
   * @param replayable whether the rows may have to be written again
   * @return how many rows, at least one, can now be written before more must be worked out
   */
  public int evaluate(List<TableRow> rows, boolean replayable) throws DatabaseError {
    if (!probes.dialect().traits().has(Traits.Trait.SELECT_WITHOUT_FROM)) {
      return rows.size();
    }
    List<TableRow> group = new ArrayList<>();
    List<Integer> groupPositions = List.of();
    int count = 0;
    for (TableRow row : rows) {
      List<Integer> positions = row.sent().computed() ? wanted(row, replayable) : List.of();
      boolean alone = !positions.isEmpty() && !orderFree(row, positions);
      if (alone && count > 0) {
        break;
      }
      if (!positions.isEmpty()) {
        if (group.size() == MOST_ROWS || !positions.equals(groupPositions)) {
          select(group, groupPositions);
          group.clear();
          groupPositions = positions;
        }
        group.add(row);
      }
      count++;
      if (alone) {
        break;
      }
    }
    select(group, groupPositions);
    return count;
  }

  private static List<Integer> wanted(TableRow row, boolean replayable) {
    List<Integer> positions = new ArrayList<>();
    Table table = row.table();
    for (int i = 0; i < row.layout().columns().size(); i++) {
      Column column = row.layout().columns().get(i);
      if (row.value(column) instanceof Row.Expression expression
          && (table.linkedKeys().stream().anyMatch(key -> key.columns().contains(column))
              || table.links().stream().anyMatch(link -> link.child().columns().contains(column))
              || (replayable
                  && (table.identifies(column)
                      || SESSION_STATE.matcher(expression.sql()).find())))) {
        positions.add(i);
      }
    }
    return positions;
  }

  /** Whether the row's expressions give the same values before the earlier rows are written. */
  private static boolean orderFree(TableRow row, List<Integer> evaluated) {
    boolean ownIdentity = row.table().facts().columns().stream().anyMatch(Column::identity);
    Pattern ownTable = Pattern.compile("(?i)\\b" + Pattern.quote(row.table().id().name()) + "\\b");
    for (int i = 0; i < row.sent().width(); i++) {
      if (row.sent().value(i) instanceof Row.Expression expression) {
        String sql = expression.sql();
        if (ownTable.matcher(sql).find()
            || (SESSION_STATE.matcher(sql).find() && !evaluated.contains(i))) {
          return false;
        }
        Matcher calls = CALL.matcher(sql);
        while (evaluated.contains(i) && calls.find()) {
          String function = calls.group(1).toLowerCase(Locale.ROOT);
          if (!ORDER_FREE.contains(function)
              && (ownIdentity || !function.equals("last_insert_id"))) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private void select(List<TableRow> rows, List<Integer> positions) throws DatabaseError {
    if (rows.isEmpty()) {
      return;
    }
    Sql query = new Sql();
    for (int i = 0; i < rows.size(); i++) {
      query.text((i == 0 ? "SELECT " : " UNION ALL SELECT ") + i);
      for (int position : positions) {
        query.text(", ").add(new Sql.Cell(rows.get(i).sent(), position));
      }
    }
    List<List<@Nullable Object>> results = probes.optional(() -> probes.backend().select(query));
    if (results == null) {
      // A row whose expression fails keeps it, and its insert shows why.
      if (rows.size() > 1) {
        select(rows.subList(0, rows.size() / 2), positions);
        select(rows.subList(rows.size() / 2, rows.size()), positions);
      }
      return;
    }
    for (List<@Nullable Object> values : results) {
      TableRow row = rows.get(Integer.parseInt(String.valueOf(values.get(0))));
      for (int i = 0; i < positions.size(); i++) {
        row.learn(row.layout().columns().get(positions.get(i)), values.get(i + 1));
      }
    }
  }
}
