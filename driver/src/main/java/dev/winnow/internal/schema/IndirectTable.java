package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.BaseTable;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A view or a partition, and the table that stores its rows. Followed, it has that table's
 * identity, keys and links, and its own columns. Statements still go to it, so that its own checks
 * and privileges hold.
 */
record IndirectTable(Table own, BaseTable route, Table base) {
  /** Null if keys and links could not be told through it. */
  @Nullable Table follow() {
    if (hasOwnKeys()) {
      // Its foreign keys are copies of the table's, so it lacks only those that point there.
      return base.pointedTo() ? null : own;
    }
    List<Column> columns = columns();
    if (columns == null) {
      return null;
    }
    TableFacts facts = base.facts();
    return base.through(
        own.id(),
        new TableFacts(
            facts.id(),
            columns,
            facts.uniqueKeys(),
            facts.foreignKeys(),
            facts.referencedBy(),
            (route.ofPartition() ? own.facts() : facts).checks(),
            facts.engineWithoutRollback(),
            facts.keyChecks()),
        route.ofPartition() ? own.insertTraits() : traitsOfView());
  }

  /** A partition may have keys that its siblings lack, and that do not hold for the whole. */
  private boolean hasOwnKeys() {
    TableFacts whole = base.facts();
    return own.pointedTo()
        || own.facts().uniqueKeys().size() > whole.uniqueKeys().size()
        || own.facts().foreignKeys().size() > whole.foreignKeys().size();
  }

  /** Null if a key has another name there, or one that Winnow may have to ask for is hidden. */
  private @Nullable List<Column> columns() {
    List<Column> shown = own.facts().columns();
    if (shown.size() != route.columns().size()) {
      return null;
    }
    Set<String> keys = keyColumns();
    List<Column> columns = new ArrayList<>();
    for (Column column : shown) {
      Column stored = base.column(new Identifier(route.columns().get(columns.size()), true));
      if (stored != null && stored.name().equals(column.name())) {
        columns.add(stored.positional() ? stored : renamed(stored, column));
      } else if (keys.contains(column.name()) || (stored != null && keys.contains(stored.name()))) {
        return null;
      } else {
        columns.add(stored == null ? column : renamed(stored, column));
      }
    }
    return columns.containsAll(base.facts().columns().stream().filter(base::identifies).toList())
        ? columns
        : null;
  }

  private Set<String> keyColumns() {
    Set<String> names = new HashSet<>();
    base.facts().columns().stream().filter(base::identifies).forEach(key -> names.add(key.name()));
    base.facts().uniqueKeys().forEach(key -> names.addAll(key.columns()));
    base.constraints().forEach(link -> names.addAll(link.child().names()));
    return names;
  }

  private static Column renamed(Column stored, Column shown) {
    return new Column(
        shown.name(),
        stored.type(),
        stored.size(),
        stored.scale(),
        stored.range(),
        stored.nullable(),
        stored.filling(),
        shown.positional());
  }

  /** A view takes no COPY, and may judge a row by a check of its own. */
  private TableInsertTraits traitsOfView() {
    TableInsertTraits table = base.insertTraits();
    Set<TableTrait> traits = EnumSet.of(TableTrait.INDIRECT);
    traits.addAll(table.traits());
    traits.removeAll(Set.of(TableTrait.TRANSPARENT, TableTrait.RETURNING_MAY_FAIL));
    traits.addAll(own.insertTraits().traits());
    return new TableInsertTraits(
        traits,
        table.statementRows(),
        table.statementBytes(),
        Map.of(),
        table.maxSafeText(),
        Map.of(),
        table.definition(),
        null);
  }
}
