package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Has the database work out the expressions that give a row its keys, before the row is written.
 * The row then carries the values: Winnow can place it, and a replay cannot give it another parent.
 */
public final class Expressions {
  private static final int MAX_VALUES = 400;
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

  private record Place(TableRow row, int position) {
    Column column() {
      return row.layout().columns().get(position);
    }
  }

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
    if (!probes.dialect().traits().has(DatabaseTraits.Trait.SELECT_WITHOUT_FROM)) {
      return rows.size();
    }
    List<Place> places = new ArrayList<>(0);
    int count = 0;
    boolean closed = false;
    for (; count < rows.size(); count++) {
      TableRow row = rows.get(count);
      List<Integer> positions = row.sent().computed() ? wanted(row, replayable) : List.of();
      boolean inOrder = !positions.isEmpty() && !orderFree(row, positions);
      // The rows of one statement do not see each other.
      if (count > 0 && (closed || inOrder) && !row.sent().sameStatement(rows.get(0).sent())) {
        break;
      }
      closed |= inOrder;
      for (int position : positions) {
        places.add(new Place(row, position));
      }
    }
    for (int from = 0; from < places.size(); from += MAX_VALUES) {
      learn(places.subList(from, Math.min(places.size(), from + MAX_VALUES)));
    }
    return count;
  }

  private static List<Integer> wanted(TableRow row, boolean replayable) {
    List<Integer> positions = new ArrayList<>();
    Table table = row.table();
    for (int i = 0; i < row.layout().columns().size(); i++) {
      Column column = row.layout().columns().get(i);
      if (row.value(column) instanceof Row.Expression expression
          && exactType(column)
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

  /** Times and floating-point numbers may change on their way through the client and back. */
  private static boolean exactType(Column column) {
    return switch (column.type()) {
      case INTEGER, DECIMAL, TEXT, PADDED_TEXT, UUID, BINARY -> true;
      default -> false;
    };
  }

  /** Whether the column would make the same of this value as of the expression that gave it. */
  private static boolean standsIn(@Nullable Object value, Column column) {
    boolean whole =
        value instanceof Integer
            || value instanceof Long
            || value instanceof Short
            || value instanceof BigInteger;
    return value == null
        || whole
        || switch (column.type()) {
          case INTEGER, DECIMAL -> value instanceof BigDecimal;
          case TEXT, PADDED_TEXT, UUID -> value instanceof String || value instanceof UUID;
          default -> value instanceof byte[];
        };
  }

  /** Whether the row's expressions give the same values before the earlier rows are written. */
  private static boolean orderFree(TableRow row, List<Integer> evaluated) {
    boolean ownIdentity = row.table().facts().columns().stream().anyMatch(Column::identity);
    Pattern ownTable = Pattern.compile("(?i)\\b" + Pattern.quote(row.table().id().name()) + "\\b");
    // A trigger may change any table that a subquery reads.
    boolean writesElsewhere = !row.table().insertTraits().has(TableInsertTraits.Trait.TRANSPARENT);
    for (int i = 0; i < row.sent().width(); i++) {
      if (row.sent().value(i) instanceof Row.Expression expression) {
        String sql = expression.sql();
        if (ownTable.matcher(sql).find()
            || (evaluated.contains(i)
                ? writesElsewhere && ValueText.mayHoldSubquery(sql)
                : SESSION_STATE.matcher(sql).find())) {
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

  private void learn(List<Place> places) throws DatabaseError {
    List<@Nullable Object> values = probes.optional(() -> select(places));
    if (values == null) {
      // A row whose expression fails keeps it, and its insert shows why.
      if (places.size() > 1) {
        learn(places.subList(0, places.size() / 2));
        learn(places.subList(places.size() / 2, places.size()));
      }
      return;
    }
    for (int i = 0; i < places.size(); i++) {
      if (standsIn(values.get(i), places.get(i).column())) {
        places.get(i).row().learn(places.get(i).column(), values.get(i));
      }
    }
  }

  /** Side by side, since a UNION would bring the values to one type. */
  private List<@Nullable Object> select(List<Place> places) throws DatabaseError {
    // A subquery in an INSERT or a SET sees the latest rows. One in a SELECT may see a snapshot.
    boolean viaVariables =
        probes.dialect().traits().has(DatabaseTraits.Trait.SHARE_LOCK_SEES_LATEST)
            && places.stream()
                .anyMatch(
                    place ->
                        place.row().value(place.column()) instanceof Row.Expression own
                            && ValueText.mayHoldSubquery(own.sql()));
    Sql assignments = new Sql();
    Sql query = new Sql();
    for (int i = 0; i < places.size(); i++) {
      Sql.Cell cell = new Sql.Cell(places.get(i).row().sent(), places.get(i).position());
      Sql.Text variable = new Sql.Text("@winnow_" + i);
      assignments.text(i == 0 ? "SET " : ", ").add(variable).text(" = ").add(cell);
      query.text(i == 0 ? "SELECT " : ", ").add(viaVariables ? variable : cell);
    }
    if (viaVariables) {
      probes.backend().execute(assignments);
    }
    return probes.backend().select(query).get(0);
  }
}
