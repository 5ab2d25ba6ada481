package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.sql.Mentions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Has the database work out the expressions that give a row its keys, before the row is written.
 * The row then carries the values: Winnow can place it, and a replay cannot give it another parent.
 */
public final class Expressions {
  private static final int MAX_VALUES = 400;
  private static final int MAX_CACHED = 64;
  private static final int MAX_CACHED_LENGTH = 2_000;
  // Functions whose result does not depend on the rows inserted before.
  private static final Set<String> ORDER_FREE =
      Set.of(
          """
          NEXTVAL CURRVAL UUID GEN_RANDOM_UUID RANDOM_UUID UUID_GENERATE_V4 UUID_TO_BIN UNHEX CAST
          CONVERT UPPER LOWER TRIM CONCAT COALESCE NULLIF NOW CURRENT_TIMESTAMP DECIMAL NUMERIC
          VARCHAR CHAR TIMESTAMP SELECT IN
          """
              .split("\\s"));

  private record Place(TableRow row, int position) {
    Column column() {
      return row.layout().columns().get(position);
    }
  }

  /** What an expression's text shows. */
  private record Traits(
      Mentions mentions, boolean readsSession, boolean subquery, List<String> calls) {}

  private final Probes probes;
  // Row after row of a prepared statement has the same expressions.
  private final Map<String, Traits> cache = new HashMap<>();

  public Expressions(Probes probes) {
    this.probes = probes;
  }

  /**
   * Works out the key expressions of the first rows.
   *
   * @param replayable whether the rows may have to be written again
   * @return how many rows, at least one, can now be written before more must be worked out
   */
  public int evaluate(TableRows rows, boolean replayable) throws DatabaseError {
    if (!rows.mayBeComputed() || !probes.dialect().has(Trait.SELECT_WITHOUT_FROM)) {
      return rows.size();
    }
    List<Place> places = new ArrayList<>(0);
    int count = 0;
    boolean closed = false;
    for (; count < rows.size(); count++) {
      TableRow row = rows.get(count);
      List<Integer> positions =
          row.sent().computed() ? positionsToEvaluate(row, replayable) : List.of();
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
    for (List<Place> some : Sql.slices(places, MAX_VALUES)) {
      learn(some);
    }
    return count;
  }

  private List<Integer> positionsToEvaluate(TableRow row, boolean replayable) {
    List<Integer> positions = new ArrayList<>();
    Table table = row.table();
    for (int i = 0; i < row.layout().columns().size(); i++) {
      Column column = row.layout().columns().get(i);
      if (row.value(column) instanceof Row.Expression expression
          && exactType(column)
          && (table.linkedKeys().stream().anyMatch(key -> key.columns().contains(column))
              || table.links().stream().anyMatch(link -> link.child().columns().contains(column))
              || (replayable
                  && (table.identifies(column) || traits(row, expression).readsSession())))) {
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
  private static boolean canReplace(@Nullable Object value, Column column) {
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
  private boolean orderFree(TableRow row, List<Integer> evaluated) {
    boolean ownIdentity = row.table().facts().columns().stream().anyMatch(Column::identity);
    String ownTable = row.table().id().name().toUpperCase(Locale.ROOT);
    // A trigger may change any table that a subquery reads.
    boolean writesElsewhere = !row.table().has(TableTrait.TRANSPARENT);
    for (int i = 0; i < row.sent().width(); i++) {
      if (row.sent().value(i) instanceof Row.Expression expression) {
        Traits traits = traits(row, expression);
        if (traits.mentions().hasAny(ownTable)
            || (evaluated.contains(i)
                ? writesElsewhere && traits.subquery()
                : traits.readsSession())) {
          return false;
        }
        for (String function : evaluated.contains(i) ? traits.calls() : List.<String>of()) {
          if (!ORDER_FREE.contains(function)
              && (ownIdentity || !function.equals("LAST_INSERT_ID"))) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private Traits traits(TableRow row, Row.Expression expression) {
    Traits traits = cache.get(expression.sql());
    if (traits == null) {
      Mentions mentions = mentions(row, expression);
      traits =
          new Traits(
              mentions, mentions.readsSessionState(), mentions.hasAny("SELECT"), mentions.calls());
      if (cache.size() == MAX_CACHED) {
        cache.clear();
      }
      if (expression.sql().length() <= MAX_CACHED_LENGTH) {
        cache.put(expression.sql(), traits);
      }
    }
    return traits;
  }

  static Mentions mentions(TableRow row, Row.Expression expression) {
    return Mentions.of(expression.sql(), row.sent().insert().syntax());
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
      if (canReplace(values.get(i), places.get(i).column())) {
        places.get(i).row().learn(places.get(i).column(), values.get(i));
      }
    }
  }

  /** Side by side, since a UNION would bring the values to one type. */
  private List<@Nullable Object> select(List<Place> places) throws DatabaseError {
    // A subquery in an INSERT or a SET sees the latest rows. One in a SELECT may see a snapshot.
    boolean viaVariables =
        probes.dialect().has(Trait.SHARE_LOCK_SEES_LATEST)
            && places.stream()
                .anyMatch(
                    place ->
                        place.row().value(place.column()) instanceof Row.Expression own
                            && traits(place.row(), own).subquery());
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
