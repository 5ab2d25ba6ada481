package dev.winnow.cli.loader;

import dev.winnow.cli.convert.Field;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that some rows of a table give, and their INSERT. No other class spells one for
 * users' rows.
 */
public final class RowShape {
  private final TargetTable target;
  private final List<Field> fields;
  private final List<String> keys;
  private final String sql;
  private final Map<String, Integer> positions = new HashMap<>();
  private final int[] selfFilling;

  /**
   * Spells the INSERT.
   *
   * @param placeholders each field's SQL, such as {@code ?}
   * @param keys the columns whose generated values the rows' sender wants to know
   */
  public RowShape(
      TargetTable target, List<Field> fields, List<String> placeholders, List<String> keys) {
    this.target = target;
    this.fields = fields;
    this.keys = keys;
    this.sql = insert(target, fields, placeholders);
    fields.forEach(field -> positions.put(field.name(), positions.size()));
    this.selfFilling =
        IntStream.range(0, fields.size())
            .filter(i -> target.generates(fields.get(i).column()))
            .toArray();
  }

  public TargetTable target() {
    return target;
  }

  public List<Field> fields() {
    return fields;
  }

  public List<String> keys() {
    return keys;
  }

  public String sql() {
    return sql;
  }

  /** -1 if the rows leave the column out. */
  public int position(Column column) {
    return positions.getOrDefault(column.name(), -1);
  }

  /** The same without keys that are NULL in these values, so that the database generates them. */
  public RowShape generatingKeys(@Nullable Object[] values) {
    List<Field> kept = null;
    for (int i = selfFilling.length - 1; i >= 0; i--) {
      if (values[selfFilling[i]] == null) {
        kept = kept == null ? new ArrayList<>(fields) : kept;
        kept.remove(selfFilling[i]);
      }
    }
    return kept == null ? this : target.shape(kept);
  }

  /** Whether rows of both shapes can be in one batch. */
  boolean sharesInsert(RowShape other) {
    return equals(other) || (sql.equals(other.sql) && keys.equals(other.keys));
  }

  private static String insert(TargetTable target, List<Field> fields, List<String> placeholders) {
    Dialect dialect = target.dialect();
    String start = "INSERT INTO " + dialect.quote(target.table().id());
    if (fields.isEmpty()) {
      // Not every database has DEFAULT VALUES, and where a row's keyword is NULL, that hides a
      // default.
      Column first = target.fields().get(0).column();
      String keyword = dialect.valueRules().defaultKeyword();
      return keyword.equals("DEFAULT") || first.identity() || first.filling() == Column.Filling.NONE
          ? start + " (" + dialect.quote(first.name()) + ") VALUES (" + keyword + ")"
          : start + " DEFAULT VALUES";
    }
    boolean overriding =
        fields.stream()
            .anyMatch(field -> field.column().filling() == Column.Filling.IDENTITY_ALWAYS);
    return start
        + fields.stream()
            .map(field -> dialect.quote(field.name()))
            .collect(Collectors.joining(", ", " (", ")"))
        + (overriding ? " OVERRIDING SYSTEM VALUE" : "")
        + " VALUES ("
        + String.join(", ", placeholders)
        + ")";
  }
}
