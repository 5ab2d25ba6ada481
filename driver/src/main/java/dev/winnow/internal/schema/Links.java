package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableFacts.Enforcement;
import dev.winnow.internal.backend.TableFacts.ForeignKey;
import dev.winnow.internal.dialect.ColumnType;
import dev.winnow.internal.dialect.TableDescription;
import dev.winnow.internal.options.DeclaredLink;
import dev.winnow.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a table's links: its foreign keys, or those that the {@code hierarchy} option declares. */
final class Links {
  private final Catalog catalog;
  private final @Nullable List<DeclaredLink> declared;
  private @Nullable List<Link> resolved;

  Links(Catalog catalog, @Nullable List<DeclaredLink> declared) {
    this.catalog = catalog;
    this.declared = declared;
  }

  void clear() {
    resolved = null;
  }

  /** The links that start at the table, the one with the best claim to own it first. */
  List<Link> from(TableFacts table, List<Link> foreignKeys) throws DatabaseError {
    if (declared == null) {
      return foreignKeys;
    }
    return resolve(declared).stream()
        .filter(link -> link.child().table().equals(table.id()))
        .toList();
  }

  List<Link> to(TableFacts table) throws DatabaseError {
    if (declared != null) {
      return resolve(declared).stream()
          .filter(link -> link.parent().table().equals(table.id()))
          .toList();
    }
    List<Link> links = new ArrayList<>();
    for (ForeignKey key : table.referencedBy()) {
      // The child's column types play no part here, so its table is not read.
      KeySpace child =
          new KeySpace(key.child(), key.childColumns().stream().map(Table::unknown).toList());
      links.add(
          new Link(child, Table.space(table, key.parentColumns()), key.name(), key.enforcement()));
    }
    return links;
  }

  /**
   * The table's foreign keys as links.
   *
   * @param unchecked whether the session's checks are off. A dump may then not have made a parent's
   *     table yet, or hide it by a lock, and its rejected rows must count all the same.
   */
  List<Link> foreignKeys(TableDescription child, boolean unchecked) throws DatabaseError {
    TableFacts table = child.facts();
    List<ForeignKey> keys = new ArrayList<>(table.foreignKeys());
    keys.sort(
        Comparator.comparing((ForeignKey key) -> !key.cascades() && !inPrimaryKey(key, table))
            .thenComparingInt(key -> firstPosition(key, table)));
    List<Link> links = new ArrayList<>();
    for (ForeignKey key : keys) {
      TableFacts parent = catalog.parent(child, key.parent());
      if (parent != null || unchecked) {
        KeySpace from = Table.space(table, key.childColumns());
        KeySpace to =
            parent == null ? unseenParent(key, from) : Table.space(parent, key.parentColumns());
        links.add(new Link(from, to, key.name(), key.enforcement()));
      }
    }
    return links;
  }

  /** The parent's columns are taken to be of the child's types. */
  private static KeySpace unseenParent(ForeignKey key, KeySpace child) {
    List<Column> columns = new ArrayList<>();
    for (Column own : child.columns()) {
      String name = key.parentColumns().get(columns.size());
      columns.add(
          new ColumnType(own.type(), own.size(), own.scale(), own.range())
              .column(name, true, Column.Filling.NONE, true));
    }
    return new KeySpace(key.parent(), columns);
  }

  private static boolean inPrimaryKey(ForeignKey key, TableFacts table) {
    return table.uniqueKeys().stream()
        .anyMatch(unique -> unique.primary() && unique.columns().containsAll(key.childColumns()));
  }

  private static int firstPosition(ForeignKey key, TableFacts table) {
    return (int)
        table.columns().stream()
            .takeWhile(column -> !key.childColumns().contains(column.name()))
            .count();
  }

  private List<Link> resolve(List<DeclaredLink> declarations) throws DatabaseError {
    if (resolved == null) {
      List<Link> links = new ArrayList<>();
      for (DeclaredLink declaration : declarations) {
        TableDescription child = require(declaration.child());
        KeySpace from = space(child.facts(), declaration.childColumns());
        KeySpace to = space(require(declaration.parent()).facts(), declaration.parentColumns());
        if (isPeriodKey(child.facts(), from)) {
          continue;
        }
        links.add(
            foreignKeys(child, false).stream()
                .filter(key -> key.child().equals(from) && key.parent().equals(to))
                .findFirst()
                .orElse(new Link(from, to, "", Enforcement.NONE)));
      }
      resolved = links;
    }
    return resolved;
  }

  /** A child's period only lies within its parents', so the database alone can check such a key. */
  private static boolean isPeriodKey(TableFacts child, KeySpace columns) {
    return child.keyChecks().constraints().stream()
        .anyMatch(
            key ->
                key.foreign()
                    && !key.plain()
                    && key.columns().equals(columns.names())
                    && child.foreignKeys().stream()
                        .noneMatch(link -> link.name().equals(key.name())));
  }

  private TableDescription require(List<Identifier> name) throws DatabaseError {
    TableDescription table = catalog.find(name);
    if (table == null) {
      throw missing(
          "table " + name.stream().map(Identifier::text).collect(Collectors.joining(".")));
    }
    return table;
  }

  private static KeySpace space(TableFacts table, List<Identifier> names) throws DatabaseError {
    List<Column> columns = new ArrayList<>();
    for (Identifier name : names) {
      Column column = Table.find(table, name);
      if (column == null) {
        throw missing("column " + name.text() + " of " + table.id().name());
      }
      columns.add(column);
    }
    return new KeySpace(table.id(), columns);
  }

  private static DatabaseError missing(String what) {
    return DatabaseError.misconfigured(
        "The hierarchy option names %s, which this connection cannot see. Correct the option, or create it before inserting."
            .formatted(what));
  }
}
