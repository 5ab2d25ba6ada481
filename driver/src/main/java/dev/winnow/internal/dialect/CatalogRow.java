package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row of a catalog query. Its fields are numbered from 0. */
public record CatalogRow(List<@Nullable String> values) {
  public static List<CatalogRow> query(CatalogSource source, String sql, String... parameters)
      throws DatabaseError {
    return source.query(sql, parameters).stream().map(CatalogRow::new).toList();
  }

  /** Groups rows that agree in their first fields, keeping their order. */
  public static Collection<List<CatalogRow>> groups(List<CatalogRow> rows, int fields) {
    Map<List<@Nullable String>, List<CatalogRow>> groups = new LinkedHashMap<>();
    for (CatalogRow row : rows) {
      groups.computeIfAbsent(row.values.subList(0, fields), key -> new ArrayList<>()).add(row);
    }
    return groups.values();
  }

  /** One field of each row, less the NULLs. */
  public static List<String> texts(List<CatalogRow> rows, int field) {
    return rows.stream().filter(row -> row.has(field)).map(row -> row.text(field)).toList();
  }

  public boolean has(int field) {
    return values.get(field) != null;
  }

  /** The field's text; empty for NULL. */
  public String text(int field) {
    String value = values.get(field);
    return value == null ? "" : value;
  }

  public boolean is(int field, String expected) {
    return expected.equals(values.get(field));
  }

  /** The field's number; 0 for NULL. */
  public long number(int field) {
    return has(field) ? Long.parseLong(text(field)) : 0;
  }
}
