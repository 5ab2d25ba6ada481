package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Deletes rows that turned out at commit to have no parent. A rollback would take with it whatever
 * the application has done since. A DELETE undoes an insert only if it finds just that row, nothing
 * points to the row, and no trigger acts; in any doubt, nothing is deleted.
 */
public record OrphanRemoval(Probes probes, KeyQuery keys) {
  private static final String SAVEPOINT = "winnow_orphans";
  private static final int ROWS_PER_STATEMENT = 100;

  /**
   * Deletes all of them, or none and says so.
   *
   * @param orphans each by columns that no other row should share with it
   */
  public boolean remove(List<SoughtKey> orphans) throws DatabaseError {
    Map<KeySpace, List<SoughtKey>> left = new LinkedHashMap<>();
    orphans.forEach(
        orphan -> left.computeIfAbsent(orphan.own(), same -> new ArrayList<>()).add(orphan));
    probes.backend().savepoint(SAVEPOINT);
    boolean removed =
        Boolean.TRUE.equals(probes.optional(() -> removeChildrenFirst(left.values())));
    if (!removed) {
      probes.backend().rollBackTo(SAVEPOINT);
    }
    probes.backend().release(SAVEPOINT);
    return removed;
  }

  private boolean removeChildrenFirst(Collection<List<SoughtKey>> left) throws DatabaseError {
    while (!left.isEmpty()) {
      int before = left.size();
      for (Iterator<List<SoughtKey>> groups = left.iterator(); groups.hasNext(); ) {
        List<SoughtKey> rows = groups.next();
        if (!pointedTo(rows)) {
          if (!delete(rows)) {
            return false;
          }
          groups.remove();
        }
      }
      if (left.size() == before) {
        return false;
      }
    }
    return true;
  }

  private boolean delete(List<SoughtKey> rows) throws DatabaseError {
    Table table = rows.get(0).row().table();
    KeySpace space = rows.get(0).own();
    if (table.has(TableTrait.TRIGGERS_HIDDEN)
        || table.has(TableTrait.INDIRECT)
        || !probes.dialect().deletesPlainly(probes.backend(), table.id())) {
      return false;
    }
    Map<Object, Integer> stored = new HashMap<>();
    keys.find(space, rows).forEach((key, found) -> stored.put(key, found.size()));
    Map<Object, Integer> meant = new HashMap<>();
    rows.forEach(row -> meant.merge(row.key(), 1, Integer::sum));
    if (!stored.equals(meant)) {
      return false;
    }
    for (List<SoughtKey> some : Sql.slices(rows, ROWS_PER_STATEMENT)) {
      probes
          .backend()
          .execute(where(Sql.of("DELETE FROM " + probes.dialect().quote(table.id())), some));
    }
    // A policy may let a DELETE pass over rows.
    return keys.find(space, rows).isEmpty();
  }

  private boolean pointedTo(List<SoughtKey> rows) throws DatabaseError {
    Table table = rows.get(0).row().table();
    Set<String> children = new LinkedHashSet<>();
    for (TableFacts.ForeignKey key : table.facts().referencedBy()) {
      children.add(anyChild(key.child(), key.childColumns(), key.parentColumns()));
    }
    for (Link link : table.incoming()) {
      children.add(anyChild(link.child().table(), link.child().names(), link.parent().names()));
    }
    if (children.isEmpty()) {
      return false;
    }
    for (List<SoughtKey> some : Sql.slices(rows, ROWS_PER_STATEMENT)) {
      Sql query = Sql.of("SELECT 1 FROM " + probes.dialect().quote(table.id()) + " winnow_parent");
      where(query, some).text(" AND (" + String.join(" OR ", children) + ")");
      if (!probes.backend().select(query).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private String anyChild(TableId child, List<String> childColumns, List<String> parentColumns) {
    Dialect dialect = probes.dialect();
    StringJoiner matches = new StringJoiner(" AND ");
    for (int i = 0; i < childColumns.size(); i++) {
      matches.add(
          "winnow_parent.%s = winnow_child.%s"
              .formatted(dialect.quote(parentColumns.get(i)), dialect.quote(childColumns.get(i))));
    }
    return "EXISTS (SELECT 1 FROM %s winnow_child WHERE %s)"
        .formatted(dialect.quote(child), matches);
  }

  private Sql where(Sql statement, List<SoughtKey> rows) {
    String separator = " WHERE (";
    for (SoughtKey row : rows) {
      keys.condition(statement.text(separator), row.own(), row);
      separator = " OR ";
    }
    return statement.text(")");
  }
}
