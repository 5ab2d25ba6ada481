package dev.winnow.internal.session;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.options.TolerantTables;
import dev.winnow.internal.sql.Identifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Says whether the options make the table of an insert tolerant. */
final class Tolerance {
  private final TolerantTables tables;
  private final Dialect dialect;
  private final CatalogSource catalog;
  private final Map<Identifier, String> schemas = new HashMap<>();

  Tolerance(TolerantTables tables, Dialect dialect, CatalogSource catalog) {
    this.tables = tables;
    this.dialect = dialect;
    this.catalog = catalog;
  }

  boolean covers(List<Identifier> name) throws DatabaseError {
    Identifier table = name.get(name.size() - 1);
    if (TolerantTables.bookkeeping(table.text())) {
      return false;
    }
    String schema =
        name.size() > 1
            ? name.get(name.size() - 2).text()
            : tables.needsSchema(table.text()) ? schemaOf(table) : "";
    return tables.includes(schema, table.text());
  }

  /** Names may mean other tables from now on. */
  void invalidate() {
    schemas.clear();
  }

  private String schemaOf(Identifier table) throws DatabaseError {
    if (!schemas.containsKey(table)) {
      TableFacts facts = dialect.describe(catalog, List.of(table));
      if (facts != null) {
        schemas.put(table, facts.id().schema());
      }
    }
    return schemas.getOrDefault(table, "");
  }
}
