package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.KeyChecks;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table with its keys and links. */
public final class Table {
  private final TableFacts facts;
  private final TableId target;
  private final List<Link> foreignKeys;
  private final @Nullable Column identity;
  private final TableInsertTraits insertTraits;
  private final List<Link> links;
  private final List<Link> constraints;
  private final List<Link> incoming;
  private final List<KeySpace> linkedKeys;
  private final List<UniqueKey> uniqueKeys;
  private final @Nullable KeySpace primaryKey;
  private final Set<Column> identifying = new HashSet<>();
  private final boolean selfLinked;
  private final boolean deferred;

  /**
   * Joins a table's facts with the links in force.
   *
   * @param links those that start here, the one with the best claim to own the table first
   * @param foreignKeys the database's own, whether or not they are links
   * @param incoming the links that point here
   */
  Table(
      TableId target,
      TableFacts facts,
      TableInsertTraits insertTraits,
      List<Link> links,
      List<Link> foreignKeys,
      List<Link> incoming) {
    this.insertTraits = insertTraits;
    this.facts = facts;
    this.target = target;
    this.foreignKeys = foreignKeys;
    this.identity = facts.columns().stream().filter(Column::identity).findFirst().orElse(null);
    this.links = links;
    this.incoming = incoming;
    this.constraints =
        Stream.concat(links.stream(), foreignKeys.stream().filter(key -> !key.unenforced()))
            .distinct()
            .toList();
    this.linkedKeys = incoming.stream().map(Link::parent).distinct().toList();
    this.uniqueKeys = findUniqueKeys();
    this.primaryKey =
        facts.uniqueKeys().stream()
            .filter(key -> key.primary() && !key.columns().isEmpty())
            .map(key -> space(facts, key.columns()))
            // The same object, since a row remembers its last key by that.
            .map(
                key ->
                    uniqueKeys.stream()
                        .map(UniqueKey::space)
                        .filter(key::equals)
                        .findFirst()
                        .orElse(key))
            .findFirst()
            .orElse(null);
    this.selfLinked = constraints.stream().anyMatch(Link::self);
    this.deferred =
        Stream.concat(constraints.stream(), incoming.stream()).anyMatch(Link::deferred)
            || facts.keyChecks().constraints().stream().anyMatch(KeyChecks.Constraint::deferred);
    linkedKeys.forEach(key -> identifying.addAll(key.columns()));
    facts.columns().stream().filter(Column::identity).forEach(identifying::add);
    if (primaryKey != null) {
      identifying.addAll(primaryKey.columns());
    }
    uniqueKeys.stream()
        .map(key -> key.space().columns())
        .filter(Table::generatedToken)
        .forEach(identifying::addAll);
  }

  /** Whether a unique key is one generated value, such as a UUID, that an application may keep. */
  private static boolean generatedToken(List<Column> key) {
    Column column = key.get(0);
    return key.size() == 1
        && column.filling() == Column.Filling.DEFAULT
        && (column.type() == Column.Type.UUID
            || (column.type() == Column.Type.TEXT && (column.size() == 0 || column.size() >= 32)));
  }

  static KeySpace space(TableFacts facts, List<String> names) {
    List<Column> columns = new ArrayList<>();
    for (String name : names) {
      columns.add(
          Objects.requireNonNullElseGet(
              find(facts, new Identifier(name, true)), () -> unknown(name)));
    }
    return new KeySpace(facts.id(), columns, facts.keyChecks().filtered());
  }

  /** Stands in for a column that the catalog does not show. */
  static Column unknown(String name) {
    return new Column(name, Column.Type.OTHER, 0, -1, null, true, Column.Filling.NONE, true);
  }

  static @Nullable Column find(TableFacts facts, Identifier name) {
    Column found = null;
    for (Column column : facts.columns()) {
      // Where two names differ only in case, an unquoted one means that in a single case.
      if (column.name().equalsIgnoreCase(name.text())
          && (found == null
              || (name.quoted() ? column.name().equals(name.text()) : singleCase(column.name())))) {
        found = column;
      }
    }
    return found;
  }

  private static boolean singleCase(String name) {
    return name.equals(name.toLowerCase(Locale.ROOT)) || name.equals(name.toUpperCase(Locale.ROOT));
  }

  private List<UniqueKey> findUniqueKeys() {
    List<UniqueKey> keys = new ArrayList<>();
    for (TableFacts.UniqueKey key : facts.uniqueKeys()) {
      if (key.plain()) {
        keys.add(
            new UniqueKey(
                space(facts, key.columns()),
                key.name(),
                key.deferred() ? UniqueKey.Checked.AT_COMMIT : UniqueKey.Checked.BY_DATABASE));
      }
    }
    for (KeySpace linked : linkedKeys) {
      if (keys.stream().noneMatch(key -> linked.names().containsAll(key.space().names()))) {
        keys.add(new UniqueKey(linked, "", UniqueKey.Checked.BY_WINNOW));
      }
    }
    return List.copyOf(keys);
  }

  /** The same keys and links, as a view or a partition shows them. */
  Table through(TableId indirect, TableFacts shown, TableInsertTraits traits) {
    return new Table(indirect, shown, traits, links, foreignKeys, incoming);
  }

  /** The table that stores the rows, and whose keys and links these are. */
  public TableId id() {
    return facts.id();
  }

  /** What inserts name, and whose columns these are: that table, or a view or partition of it. */
  public TableId target() {
    return target;
  }

  public TableFacts facts() {
    return facts;
  }

  /** As they were when the facts were read. */
  public TableInsertTraits insertTraits() {
    return insertTraits;
  }

  public boolean has(TableTrait trait) {
    return insertTraits.has(trait);
  }

  public @Nullable Column column(Identifier name) {
    return find(facts, name);
  }

  public KeySpace space(List<String> columns) {
    return space(facts, columns);
  }

  /** The links that start here, the one with the best claim to own the table first. */
  public List<Link> links() {
    return links;
  }

  /** The links, and any other foreign keys that a row must satisfy. */
  public List<Link> constraints() {
    return constraints;
  }

  /** The one of those that has this constraint's name; null if there is none. */
  public @Nullable Link link(String constraint) {
    for (Link link : constraints) {
      if (link.constraint().equals(constraint)) {
        return link;
      }
    }
    return null;
  }

  /** The links that point here. */
  public List<Link> incoming() {
    return incoming;
  }

  /** The keys that links point to. */
  public List<KeySpace> linkedKeys() {
    return linkedKeys;
  }

  public List<UniqueKey> uniqueKeys() {
    return uniqueKeys;
  }

  public @Nullable KeySpace primaryKey() {
    return primaryKey;
  }

  /** The key by which people would name a row. */
  public @Nullable KeySpace namingKey() {
    return primaryKey != null || linkedKeys.isEmpty() ? primaryKey : linkedKeys.get(0);
  }

  /** Whether other rows, or the application, may know a row by this column. */
  public boolean identifies(Column column) {
    return identifying.contains(column);
  }

  /** Whether the column is a key on its own, which a trigger may fill. */
  public boolean triggerMayFill(Column column) {
    return insertTraits.has(TableTrait.TRIGGERS)
        && column.filling() == Column.Filling.NONE
        && Stream.concat(linkedKeys.stream(), Stream.ofNullable(primaryKey))
            .anyMatch(key -> key.columns().equals(List.of(column)));
  }

  public @Nullable Column identity() {
    return identity;
  }

  public boolean pointedTo() {
    return !incoming.isEmpty();
  }

  public boolean leaf() {
    return !links.isEmpty() && incoming.isEmpty();
  }

  public boolean selfLinked() {
    return selfLinked;
  }

  /** Whether a constraint from or to this table is checked only at commit. */
  public boolean deferred() {
    return deferred;
  }
}
