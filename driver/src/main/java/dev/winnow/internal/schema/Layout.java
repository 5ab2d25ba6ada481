package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which column each value of a statement's rows is for. */
public final class Layout {
  private static final int LEADING = 6;

  private final Table table;
  private final List<Column> columns;
  private final KeyValues keyValues;
  private final Map<String, Integer> positions = new HashMap<>();
  private final Column[] leading;
  private final List<Column> generatedKeys;
  private final boolean omitsRequired;
  private final boolean emptyTextIsNull;

  Layout(Table table, List<Column> columns, KeyValues keyValues) {
    this.table = table;
    this.columns = columns;
    this.keyValues = keyValues;
    this.emptyTextIsNull = table.has(TableTrait.EMPTY_TEXT_IS_NULL);
    for (int i = 0; i < columns.size(); i++) {
      positions.put(columns.get(i).name(), i);
    }
    this.leading = columns.stream().limit(LEADING).toArray(Column[]::new);
    this.omitsRequired =
        table.facts().columns().stream()
            .anyMatch(
                column ->
                    !positions.containsKey(column.name())
                        && !column.nullable()
                        && column.filling() == Column.Filling.NONE);
    this.generatedKeys =
        table.facts().columns().stream()
            .filter(
                column ->
                    column.filling() == Column.Filling.NONE
                        ? table.triggerMayFill(column)
                        : table.identifies(column))
            .toList();
  }

  public Table table() {
    return table;
  }

  /** The column of each value, in the row's order. */
  public List<Column> columns() {
    return columns;
  }

  /** The position of the column's value; -1 if the statement leaves it out. */
  @SuppressWarnings(
      "ReferenceEquality") // Only a short cut: keys are asked for most, and tend to come first.
  public int position(Column column) {
    for (int i = 0; i < leading.length; i++) {
      if (leading[i] == column) {
        return i;
      }
    }
    return positions.getOrDefault(column.name(), -1);
  }

  /** The identifying columns that the database fills where a row does not. */
  public List<Column> generatedKeys() {
    return generatedKeys;
  }

  /** Whether the statement leaves out a column that needs a value. */
  public boolean omitsRequired() {
    return omitsRequired;
  }

  /** What the database makes of a value before it looks at its column. */
  @Nullable Object asReceived(@Nullable Object value) {
    return emptyTextIsNull && "".equals(value) ? null : value;
  }

  public KeyValues keyValues() {
    return keyValues;
  }
}
