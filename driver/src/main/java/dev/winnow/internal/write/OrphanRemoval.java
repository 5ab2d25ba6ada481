package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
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

/**
 * Deletes rows that turned out at commit to have no parent. A rollback would take with it whatever
 * the application has done since. A DELETE undoes an insert only if it finds just that row, nothing
 * points to the row, and no trigger acts; in any doubt, nothing is deleted.
 */
public record OrphanRemoval(Probes probes, KeyQuery keys) {
  private static final String SAVEPOINT = "winnow_orphans";
  private static final int ROWS_PER_STATEMENT = 200;

  private record Reference(TableId child, List<String> childColumns, List<String> parentColumns) {}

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
    Set<Reference> references = new LinkedHashSet<>();
    for (TableFacts.ForeignKey key : table.facts().referencedBy()) {
      references.add(new Reference(key.child(), key.childColumns(), key.parentColumns()));
    }
    for (Link link : table.incoming()) {
      references.add(
          new Reference(link.child().table(), link.child().names(), link.parent().names()));
    }
    for (Reference reference : references) {
      for (List<SoughtKey> some : Sql.slices(rows, ROWS_PER_STATEMENT)) {
        if (!probes.backend().select(children(reference, some)).isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  /** It starts from the child table, which may have no index, so that this is scanned only once. */
  private Sql children(Reference reference, List<SoughtKey> rows) {
    Dialect dialect = probes.dialect();
    Sql query =
        Sql.of(
            "SELECT DISTINCT 1 FROM %s winnow_child WHERE EXISTS (SELECT 1 FROM %s winnow_parent"
                .formatted(
                    dialect.quote(reference.child()),
                    dialect.quote(rows.get(0).row().table().id())));
    where(query, rows);
    for (int i = 0; i < reference.childColumns().size(); i++) {
      query.text(
          " AND winnow_parent.%s = winnow_child.%s"
              .formatted(
                  dialect.quote(reference.parentColumns().get(i)),
                  dialect.quote(reference.childColumns().get(i))));
    }
    return query.text(")");
  }

  /** The list comes first, so that a scan need not try every term on every row. */
  private Sql where(Sql statement, List<SoughtKey> rows) {
    Column first = rows.get(0).own().columns().get(0);
    String separator = " WHERE " + probes.dialect().quote(first.name()) + " IN (";
    for (SoughtKey row : rows) {
      statement.text(separator).add(row.part(0, first));
      separator = ", ";
    }
    separator = ") AND (";
    for (SoughtKey row : rows) {
      keys.condition(statement.text(separator), row.own(), row);
      separator = " OR ";
    }
    return statement.text(")");
  }
}
