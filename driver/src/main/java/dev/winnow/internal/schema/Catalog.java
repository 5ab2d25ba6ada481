package dev.winnow.internal.schema;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.BaseTable;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableDescription;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.sql.Identifier;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Remembers what the dialect says of each table. */
final class Catalog {
  private static final Set<TableTrait> BEYOND_STAMP =
      Set.of(TableTrait.TRIGGERS, TableTrait.CALLS_FUNCTIONS, TableTrait.HAS_PARTS);

  private final CatalogSource source;
  private final Dialect dialect;
  private final SharedDescriptions shared = SharedDescriptions.OF_THIS_PROCESS;
  private final Map<List<Identifier>, TableDescription> byName = new HashMap<>();
  private final Map<TableId, TableDescription> byId = new HashMap<>();

  Catalog(CatalogSource source, Dialect dialect) {
    this.source = source;
    this.dialect = dialect;
  }

  @Nullable TableDescription find(List<Identifier> name) throws DatabaseError {
    TableDescription table = byName.get(name);
    if (table == null) {
      table = read(name);
      if (table != null) {
        byName.put(name, table);
        byId.put(table.facts().id(), table);
      }
    }
    return table;
  }

  @Nullable TableDescription find(TableId id) throws DatabaseError {
    TableDescription table = byId.get(id);
    if (table != null) {
      return table;
    }
    Identifier name = new Identifier(id.name(), true);
    return find(
        id.schema().isEmpty() ? List.of(name) : List.of(new Identifier(id.schema(), true), name));
  }

  /** At least what {@link TableDescription#parents} shows. */
  @Nullable TableFacts parent(TableDescription child, TableId id) throws DatabaseError {
    for (TableFacts parent : child.parents()) {
      if (parent.id().equals(id) && !byId.containsKey(id)) {
        return parent;
      }
    }
    TableDescription whole = find(id);
    return whole == null ? null : whole.facts();
  }

  private @Nullable TableDescription read(List<Identifier> name) throws DatabaseError {
    String stamp = shared.isEmpty() ? null : dialect.descriptionStamp(source, name);
    String user = stamp == null ? null : source.user();
    TableDescription known = stamp == null || user == null ? null : shared.find(user, stamp);
    if (known == null) {
      return share(dialect.describeForLoad(source, name));
    }
    return Collections.disjoint(known.traits().traits(), BEYOND_STAMP)
        ? known
        : new TableDescription(
            known.facts(), dialect.insertTraits(source, known.facts()), known.parents(), null);
  }

  private @Nullable TableDescription share(@Nullable TableDescription table) throws DatabaseError {
    if (table != null && table.stamp() != null) {
      String user = source.user();
      if (user != null) {
        shared.add(user, table.stamp(), table);
      }
    }
    return table;
  }

  @Nullable BaseTable baseTable(TableFacts indirect) throws DatabaseError {
    return dialect.baseTable(source, indirect);
  }

  void clear() {
    byName.clear();
    byId.clear();
  }
}
