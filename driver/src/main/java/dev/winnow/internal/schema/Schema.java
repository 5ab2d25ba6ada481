package dev.winnow.internal.schema;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.BaseTable;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableDescription;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.options.DeclaredLink;
import dev.winnow.internal.options.TolerantTables;
import dev.winnow.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tables that one session writes to, read from the catalog when first needed. */
public final class Schema {
  private static final int MAX_LAYOUTS = 1_000;
  // Other sessions change the schema unseen, and a pooled connection lives for hours.
  private static final long MAX_AGE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private record Shape(List<Identifier> table, @Nullable List<Identifier> columns, int width) {}

  private final @Nullable Overview overview;
  private final Catalog catalog;
  private final Links links;
  private final KeyValues keyValues;
  private final boolean linksAreForeignKeys;
  private final Map<TableId, Table> tables = new HashMap<>();
  // By the view or partition. Empty where its table's keys and links cannot be told through it.
  private final Map<TableId, Optional<Table>> followed = new HashMap<>();
  private final Map<Shape, Layout> layouts = new HashMap<>();
  private long readSince = System.nanoTime();

  /**
   * Starts with nothing read.
   *
   * @param declared the links to use in place of foreign keys; null to use those
   */
  public Schema(CatalogSource source, Dialect dialect, @Nullable List<DeclaredLink> declared) {
    this.overview = Overview.of(source, dialect);
    this.catalog = new Catalog(overview == null ? source : overview, dialect);
    this.links = new Links(catalog, declared);
    this.linksAreForeignKeys = declared == null;
    this.keyValues = new KeyValues(dialect.has(Trait.TRUNCATES_SECONDS));
  }

  /** Null where reading the catalog starts no snapshot. */
  public @Nullable Overview overview() {
    return overview;
  }

  /** Forgets all that it has read. */
  public void invalidate() {
    catalog.clear();
    links.clear();
    tables.clear();
    followed.clear();
    layouts.clear();
    readSince = System.nanoTime();
  }

  public void invalidateIfOld() {
    if (System.nanoTime() - readSince > MAX_AGE_NANOS) {
      invalidate();
    }
  }

  /** Whether the options make the table tolerant that an insert means by this name. */
  public boolean tolerant(List<Identifier> name, TolerantTables options) throws DatabaseError {
    String table = name.get(name.size() - 1).text();
    if (TolerantTables.bookkeeping(table)) {
      return false;
    }
    if (name.size() > 1) {
      return options.includes(name.get(name.size() - 2).text(), table);
    }
    TableDescription found = options.needsSchema(table) ? catalog.find(name) : null;
    return options.includes(found == null ? "" : found.facts().id().schema(), table);
  }

  /** Whether the name is a view or a partition whose rows may have links that Winnow cannot see. */
  public boolean hidesLinks(List<Identifier> name) throws DatabaseError {
    TableDescription found = linksAreForeignKeys ? catalog.find(name) : null;
    return found != null && follow(table(found)) == null;
  }

  /** As {@link #layout}, but refuses a table for which Winnow cannot keep its promises. */
  public Layout tolerantLayout(Row row) throws DatabaseError {
    Layout layout = layout(row);
    refuseIfIrreversible(layout.table().facts());
    if (hidesLinks(row.insert().table())) {
      throw DatabaseError.refused(hiddenLinks(layout.table().target()));
    }
    return layout;
  }

  /** Whether the row's table can roll back. */
  public boolean canUndo(Row row) throws DatabaseError {
    return layout(row).table().facts().engineWithoutRollback() == null;
  }

  /** Matches a row's values with its table's columns. */
  public Layout layout(Row row) throws DatabaseError {
    Layout layout = match(row);
    row.insert().fills(layout.columns());
    return layout;
  }

  private Layout match(Row row) throws DatabaseError {
    Shape shape = new Shape(row.insert().table(), row.insert().columns(), row.width());
    Layout layout = layouts.get(shape);
    if (layout != null) {
      return layout;
    }
    // The database has the last word on a table that the catalog does not show.
    Table table =
        Objects.requireNonNullElseGet(table(shape.table()), () -> unlisted(shape.table()));

    layout = new Layout(table, columns(table, shape), keyValues);
    if (layouts.size() == MAX_LAYOUTS) {
      layouts.clear();
    }
    layouts.put(shape, layout);
    return layout;
  }

  /** The table with this identity; null if the catalog does not show it. */
  public @Nullable Table table(TableId id) throws DatabaseError {
    TableDescription found = catalog.find(id);
    return found == null ? null : table(found);
  }

  /** The table that a statement would mean by this name; null if the catalog shows none. */
  public @Nullable Table table(List<Identifier> name) throws DatabaseError {
    TableDescription found = catalog.find(name);
    if (found == null) {
      return null;
    }
    Table own = table(found);
    return Objects.requireNonNullElse(follow(own), own);
  }

  /** Null where it cannot be done. A link that is declared for a view holds for the view alone. */
  private @Nullable Table follow(Table own) throws DatabaseError {
    if (!own.has(TableTrait.INDIRECT)
        || (!linksAreForeignKeys && (own.pointedTo() || own.leaf()))) {
      return own;
    }
    Optional<Table> known = followed.get(own.id());
    if (known == null) {
      // Views can be made to name each other.
      followed.put(own.id(), Optional.empty());
      try {
        BaseTable route = catalog.baseTable(own.facts());
        TableDescription found = route == null ? null : catalog.find(route.name());
        Table base = found == null ? null : follow(table(found));
        known =
            Optional.ofNullable(
                route == null || base == null
                    ? null
                    : new IndirectTable(own, route, base).follow());
      } finally {
        followed.remove(own.id());
      }
      followed.put(own.id(), known);
    }
    return known.orElse(null);
  }

  private Table table(TableDescription found) throws DatabaseError {
    TableFacts facts = found.facts();
    Table table = tables.get(facts.id());
    if (table == null) {
      forgetChildrenOfOlder(facts);
      TableInsertTraits traits = found.traits();
      List<Link> foreignKeys = links.foreignKeys(found, traits.has(TableTrait.LINKS_UNCHECKED));
      table =
          new Table(
              facts.id(),
              facts,
              traits,
              links.from(facts, foreignKeys),
              foreignKeys,
              links.to(facts));
      tables.put(facts.id(), table);
    }
    return table;
  }

  /** Another session may have changed a parent's key since it was read along with its children. */
  private void forgetChildrenOfOlder(TableFacts parent) {
    Predicate<Link> older =
        link ->
            link.parent().table().equals(parent.id())
                && !parent.columns().containsAll(link.parent().columns());
    if (tables.values().removeIf(child -> child.constraints().stream().anyMatch(older))) {
      followed.values().removeIf(Optional::isPresent);
      layouts.clear();
    }
  }

  private static Table unlisted(List<Identifier> name) {
    String schema = name.size() > 1 ? name.get(name.size() - 2).text() : "";
    TableId id = new TableId(schema, name.get(name.size() - 1).text());
    TableFacts facts =
        new TableFacts(id, List.of(), List.of(), List.of(), List.of(), List.of(), null);
    return new Table(id, facts, TableInsertTraits.UNKNOWN, List.of(), List.of(), List.of());
  }

  private static void refuseIfIrreversible(TableFacts facts) throws DatabaseError {
    if (facts.engineWithoutRollback() != null) {
      String event =
          "Table %s uses the %s engine, which cannot roll back, so Winnow wrote nothing to it"
              .formatted(facts.id().name(), facts.engineWithoutRollback());
      String remedy = "Run ALTER TABLE " + facts.id().name() + " ENGINE=InnoDB";
      throw DatabaseError.refused(event + ". " + remedy + ", or name it in excludeTables.")
          .withParts(event, remedy);
    }
  }

  /** Says why a table that {@link #hidesLinks} takes no load. */
  public static String hiddenLinks(TableId id) {
    return id.name()
        + " is a view or a partition that hides the keys or links of the table behind it, so Winnow cannot leave out its bad rows. Insert into that table, declare the links with the hierarchy option, or set hierarchy=none.";
  }

  private static List<Column> columns(Table table, Shape shape) {
    List<Column> columns = new ArrayList<>();
    if (shape.columns() != null) {
      for (Identifier name : shape.columns()) {
        columns.add(
            Objects.requireNonNullElseGet(table.column(name), () -> Table.unknown(name.text())));
      }
      return columns;
    }
    table.facts().columns().stream()
        .filter(Column::positional)
        .limit(shape.width())
        .forEach(columns::add);
    while (columns.size() < shape.width()) {
      columns.add(Table.unknown("column_" + (columns.size() + 1)));
    }
    return columns;
  }

  public KeyValues keyValues() {
    return keyValues;
  }
}
