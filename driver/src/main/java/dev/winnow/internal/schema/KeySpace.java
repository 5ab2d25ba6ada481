package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableId;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The columns of one table by which rows are found. Equal across reloads of the schema. */
public final class KeySpace {
  private final TableId table;
  private final List<Column> columns;
  private final List<String> names;
  private final int hash;
  private final boolean exact;
  private final boolean filtered;

  public KeySpace(TableId table, List<Column> columns) {
    this(table, columns, false);
  }

  KeySpace(TableId table, List<Column> columns, boolean filtered) {
    this.filtered = filtered;
    this.table = table;
    this.columns = List.copyOf(columns);
    this.names = columns.stream().map(Column::name).toList();
    this.hash = Objects.hash(table, names);
    this.exact = columns.stream().allMatch(KeyValues::exact);
  }

  public TableId table() {
    return table;
  }

  public List<Column> columns() {
    return columns;
  }

  public List<String> names() {
    return names;
  }

  /** Whether two keys are equal to the database exactly when their normal forms are equal. */
  public boolean exact() {
    return exact;
  }

  /** Whether a query may find other rows than the table's constraints do. */
  public boolean filtered() {
    return filtered;
  }

  /** A key's value for each column. */
  public List<?> parts(Object key) {
    return columns.size() == 1 ? List.of(key) : (List<?>) key;
  }

  /** Spells a key for people: {@code id=1}. */
  public String describe(Object key) {
    if (columns.size() == 1) {
      return names.get(0) + "=" + KeyValues.spell(key);
    }
    StringJoiner text = new StringJoiner(", ");
    List<?> parts = parts(key);
    for (int i = 0; i < parts.size(); i++) {
      text.add(names.get(i) + "=" + KeyValues.spell(parts.get(i)));
    }
    return text.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof KeySpace space
            && hash == space.hash
            && table.equals(space.table)
            && names.equals(space.names));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
