package dev.winnow.internal.schema;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.BaseTable;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.sql.Identifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers what the dialect says of each table. */
final class Catalog {
  private final CatalogSource source;
  private final Dialect dialect;
  private final Map<List<Identifier>, TableFacts> byName = new HashMap<>();
  private final Map<TableId, TableFacts> byId = new HashMap<>();

  Catalog(CatalogSource source, Dialect dialect) {
    this.source = source;
    this.dialect = dialect;
  }

  @Nullable TableFacts find(List<Identifier> name) throws DatabaseError {
    TableFacts facts = byName.get(name);
    if (facts == null) {
      facts = dialect.describe(source, name);
      if (facts != null) {
        byName.put(name, facts);
        byId.put(facts.id(), facts);
      }
    }
    return facts;
  }

  @Nullable TableFacts find(TableId id) throws DatabaseError {
    TableFacts facts = byId.get(id);
    if (facts != null) {
      return facts;
    }
    Identifier name = new Identifier(id.name(), true);
    return find(
        id.schema().isEmpty() ? List.of(name) : List.of(new Identifier(id.schema(), true), name));
  }

  TableInsertTraits insertTraits(TableFacts table) throws DatabaseError {
    return dialect.insertTraits(source, table);
  }

  @Nullable BaseTable baseTable(TableFacts indirect) throws DatabaseError {
    return dialect.baseTable(source, indirect);
  }

  void clear() {
    byName.clear();
    byId.clear();
  }
}
