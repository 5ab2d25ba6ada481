package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableExpressions;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the stored rows that have given keys. Each key is a value for each of its columns, as
 * {@link SoughtKey#values} gives them. One that its column could not hold finds nothing.
 */
public record RowQuery(Probes probes) {
  private static final String READ_ONLY = "25006";
  private static final int MAX_COMPARED = 50;

  /**
   * The rows to read.
   *
   * @param by the columns that have the keys
   * @param children null for the rows that have them; else the link by which others point to those
   */
  public record Rows(KeySpace by, @Nullable Link children) {
    public static Rows having(KeySpace by) {
      return new Rows(by, null);
    }

    public TableId table() {
      return children == null ? by.table() : children.child().table();
    }
  }

  /** How many keys one query may take. */
  public static int maxKeys(KeySpace by) {
    return by.columns().size() == 1 ? 500 : 100;
  }

  /**
   * These columns of the rows as {@link Dialect#exactly} has them, locked if that is asked for and
   * can be. None where the user may not read them.
   */
  List<List<@Nullable Object>> exactly(
      List<Column> columns, KeySpace by, List<List<?>> keys, boolean locks) throws DatabaseError {
    String what =
        columns.stream()
            .map(column -> probes.dialect().exactly(column, name(column)))
            .collect(Collectors.joining(", "));
    List<List<@Nullable Object>> rows =
        locks && probes.dialect().has(Trait.LOCKING_READS)
            ? select(what, Rows.having(by), keys, " FOR UPDATE")
            : null;
    return rows != null
        ? rows
        : Objects.requireNonNullElse(select(what, Rows.having(by), keys, ""), List.of());
  }

  /** How many rows there are; -1 where the user may not read them. */
  public long count(Rows rows, List<List<?>> keys) throws DatabaseError {
    List<List<@Nullable Object>> counts = select("COUNT(*)", rows, keys, "");
    if (counts == null) {
      return -1;
    }
    long count =
        counts.stream()
            .mapToLong(row -> ((Number) Objects.requireNonNull(row.get(0))).longValue())
            .sum();
    // A count without locks may be of an earlier moment.
    return count == 0 && probes.dialect().has(Trait.SHARE_LOCK_SEES_LATEST) ? 1 : count;
  }

  /**
   * Each row's key and then all its columns, locked where the database and the user's rights allow.
   *
   * @return null where the user may not read them
   */
  public @Nullable List<List<@Nullable Object>> locked(Rows from, List<List<?>> keys)
      throws DatabaseError {
    String what = names(from.by().columns()) + (from.children() == null ? ", t.*" : ", c.*");
    List<List<@Nullable Object>> rows =
        probes.dialect().has(Trait.LOCKING_READS) ? select(what, from, keys, " FOR UPDATE") : null;
    return rows != null ? rows : select(what, from, keys, "");
  }

  /**
   * Has the database compare rows of one layout with those that have their keys, in these columns.
   * It alone knows what a time without a zone, or a value sent as text, means there.
   *
   * @return those that are equal; one that the database cannot compare is not
   */
  Set<TableRow> equalIn(List<Column> columns, List<SoughtKey> rows) throws DatabaseError {
    TableId table = rows.get(0).row().table().target();
    Map<String, TableExpressions.Cast> equalities =
        probes.optional(() -> probes.dialect().equalities(probes.backend(), table));
    Set<TableRow> equal = new HashSet<>();
    Deque<List<SoughtKey>> parts = new ArrayDeque<>(Sql.slices(rows, MAX_COMPARED));
    while (equalities != null && !parts.isEmpty()) {
      List<SoughtKey> some = parts.pop();
      Sql query = comparison(table, columns, equalities, some);
      List<List<@Nullable Object>> found = probes.optional(() -> probes.backend().select(query));
      if (found != null && (found.isEmpty() || !probes.dialect().bentValue(probes.backend()))) {
        found.forEach(
            row -> equal.add(some.get(Integer.parseInt(String.valueOf(row.get(0)))).row()));
      } else if (some.size() > 1) {
        // One value that its column would refuse spoils the query for all.
        parts.addAll(Sql.slices(some, (some.size() + 1) / 2));
      }
    }
    return equal;
  }

  /** Selects the index of each row that is equal. */
  private Sql comparison(
      TableId table,
      List<Column> columns,
      Map<String, TableExpressions.Cast> equalities,
      List<SoughtKey> rows) {
    KeyQuery keys = new KeyQuery(probes);
    Sql query = new Sql();
    for (int i = 0; i < rows.size(); i++) {
      SoughtKey sought = rows.get(i);
      query.text(
          (i == 0 ? "" : " UNION ALL ")
              + "SELECT "
              + i
              + " FROM "
              + probes.dialect().quote(table)
              + " WHERE ");
      keys.condition(query, sought.own(), sought);
      for (Column column : columns) {
        KeySpace single = new KeySpace(table, List.of(column));
        SoughtKey value = SoughtKey.own(sought.row(), single);
        TableExpressions.Cast equality = equalities.get(column.name());
        if (value != null && equality != null) {
          query.text(" AND " + equality.before()).add(value.part(0, column)).text(equality.after());
        } else if (value != null) {
          keys.condition(query.text(" AND "), single, value);
        }
      }
    }
    return query;
  }

  /** The other form in which the client may have stored a date or time; null if there is none. */
  private @Nullable Long millis(@Nullable Object value) {
    Object moment = value instanceof LocalDate date ? date.atStartOfDay() : value;
    return moment instanceof LocalDateTime time && probes.dialect().has(Trait.TIMES_AS_NUMBERS)
        ? time.atZone(ZoneId.systemDefault()).toInstant().toEpochMilli()
        : null;
  }

  private String names(List<Column> columns) {
    return columns.stream().map(this::name).collect(Collectors.joining(", "));
  }

  private String name(Column column) {
    return "t." + probes.dialect().quote(column.name());
  }

  private @Nullable List<List<@Nullable Object>> select(
      String what, Rows from, List<List<?>> sought, String lock) throws DatabaseError {
    List<List<?>> keys = sought.stream().filter(key -> !key.isEmpty()).toList();
    if (keys.isEmpty()) {
      return List.of();
    }
    Dialect dialect = probes.dialect();
    boolean[] badValue = new boolean[1];
    List<List<@Nullable Object>> rows =
        probes.attempt(
            () -> probes.backend().select(query(what, from, keys).text(lock)),
            error -> {
              badValue[0] = probes.badKey(from.by(), error);
              return badValue[0]
                  || probes.unanswerable(error)
                  || (!lock.isEmpty()
                      && (dialect.badStatement(error) || error.state().equals(READ_ONLY)));
            });
    if (rows != null || !badValue[0]) {
      return rows;
    }
    rows = new ArrayList<>();
    for (List<List<?>> half :
        keys.size() == 1 ? List.<List<List<?>>>of() : Sql.slices(keys, (keys.size() + 1) / 2)) {
      List<List<@Nullable Object>> some = select(what, from, half, lock);
      if (some == null) {
        return null;
      }
      rows.addAll(some);
    }
    return rows;
  }

  private Sql query(String what, Rows from, List<List<?>> keys) {
    KeySpace by = from.by();
    Link link = from.children();
    Sql query = Sql.of("SELECT " + what + " FROM " + probes.dialect().quote(by.table()) + " t");
    for (int i = 0; link != null && i < link.child().columns().size(); i++) {
      query
          .text(i == 0 ? " JOIN " + probes.dialect().quote(from.table()) + " c ON " : " AND ")
          .text(
              "c."
                  + probes.dialect().quote(link.child().names().get(i))
                  + " = "
                  + name(link.parent().columns().get(i)));
    }
    for (int i = 0; i < by.columns().size(); i++) {
      condition(query.text(i == 0 ? " WHERE " : " AND "), by, i, keys);
    }
    // The lists above let every planner use the index; these terms drop their cross products.
    if (by.columns().size() > 1 && keys.size() > 1) {
      String separator = " AND (";
      for (List<?> key : keys) {
        for (int i = 0; i < by.columns().size(); i++) {
          condition(query.text(i == 0 ? separator : " AND "), by, i, List.of(key));
        }
        separator = " OR ";
      }
      query.text(")");
    }
    return query;
  }

  private void condition(Sql query, KeySpace by, int part, List<List<?>> keys) {
    Column column = by.columns().get(part);
    boolean text = column.type() == Column.Type.TEXT || column.type() == Column.Type.PADDED_TEXT;
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < Sql.paddedSize(keys.size()); i++) {
      Object value = keys.get(Math.min(i, keys.size() - 1)).get(part);
      values.add(text && value instanceof Number ? KeyValues.spell(value) : value);
      Long millis = millis(value);
      if (millis != null) {
        values.add(millis);
      }
    }
    query.text(name(column) + " IN ").list(values);
  }
}
