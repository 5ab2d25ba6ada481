package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Deletes rows that turned out at commit to have no parent. A rollback would take with it whatever
 * the application has done since. A DELETE undoes an insert only if it finds just that row, nothing
 * that stays points to the row, and no trigger acts; in any doubt, nothing is deleted.
 */
public record OrphanRemoval(Probes probes, KeyQuery keys) {
  private static final String SAVEPOINT = "winnow_orphans";
  private static final int ROWS_PER_STATEMENT = 200;

  private record Reference(TableId child, List<String> childColumns, List<String> parentColumns) {}

  /**
   * Deletes all of them, or none and says so.
   *
   * @param orphans in the order in which they were written, each by columns that no other row
   *     should share with it
   */
  public boolean remove(List<SoughtKey> orphans) throws DatabaseError {
    probes.backend().savepoint(SAVEPOINT);
    boolean removed = succeeds(() -> remove(orphans, true));
    if (!removed) {
      probes.backend().rollBackTo(SAVEPOINT);
    }
    probes.backend().release(SAVEPOINT);
    return removed;
  }

  /** The same for a caller that rolls back in any case, so that rows may point to them. */
  public boolean removeForTrial(List<SoughtKey> rows) throws DatabaseError {
    return succeeds(() -> remove(rows, false));
  }

  private boolean succeeds(Probes.Probe<Boolean> removal) throws DatabaseError {
    return Boolean.TRUE.equals(
        probes.attempt(
            removal, error -> probes.unanswerable(error) || error.state().startsWith("23")));
  }

  private boolean remove(List<SoughtKey> rows, boolean forGood) throws DatabaseError {
    Map<KeySpace, List<SoughtKey>> groups = new LinkedHashMap<>();
    rows.forEach(row -> groups.computeIfAbsent(row.own(), same -> new ArrayList<>()).add(row));
    Map<KeySpace, Set<Object>> going = new HashMap<>();
    for (List<SoughtKey> group : groups.values()) {
      Set<Object> stored = storedKeys(group);
      if (stored == null) {
        return false;
      }
      going.put(group.get(0).own(), stored);
    }
    for (List<SoughtKey> group : groups.values()) {
      if (forGood && pointedTo(group, going)) {
        return false;
      }
    }
    deleteLastFirst(rows);
    for (List<SoughtKey> group : groups.values()) {
      // A policy may let a DELETE pass over rows.
      if (!keys.find(group.get(0).own(), group).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /**
   * The rows' keys as the table spells them; null unless a DELETE would just undo their inserts.
   */
  private @Nullable Set<Object> storedKeys(List<SoughtKey> rows) throws DatabaseError {
    Table table = rows.get(0).row().table();
    if (table.has(TableTrait.TRIGGERS_HIDDEN)
        || (table.has(TableTrait.INDIRECT) && table.target().equals(table.id()))
        || !probes.dialect().deletesPlainly(probes.backend(), table.id())) {
      return null;
    }
    Map<Object, List<Object>> found = keys.find(rows.get(0).own(), rows);
    Map<Object, Integer> stored = new HashMap<>();
    found.forEach((key, spellings) -> stored.put(key, spellings.size()));
    Map<Object, Integer> meant = new HashMap<>();
    rows.forEach(row -> meant.merge(row.key(), 1, Integer::sum));
    return stored.equals(meant)
        ? found.values().stream().flatMap(List::stream).collect(Collectors.toSet())
        : null;
  }

  /** A child whose foreign key is checked at once came after its parent, and so goes before it. */
  private void deleteLastFirst(List<SoughtKey> rows) throws DatabaseError {
    for (int to = rows.size(), from; to > 0; to = from) {
      KeySpace space = rows.get(to - 1).own();
      from = to - 1;
      while (from > 0 && to - from < ROWS_PER_STATEMENT && rows.get(from - 1).own().equals(space)) {
        from--;
      }
      Sql delete = Sql.of("DELETE FROM " + probes.dialect().quote(space.table()));
      probes.backend().execute(where(delete, rows.subList(from, to)));
    }
  }

  /** Whether any row points to these that is not going too. */
  private boolean pointedTo(List<SoughtKey> rows, Map<KeySpace, Set<Object>> going)
      throws DatabaseError {
    Table table = rows.get(0).row().table();
    Set<Reference> references = new LinkedHashSet<>();
    for (TableFacts.ForeignKey key : table.facts().referencedBy()) {
      references.add(new Reference(key.child(), key.childColumns(), key.parentColumns()));
    }
    for (Link link : table.incoming()) {
      references.add(
          new Reference(link.child().table(), link.child().names(), link.parent().names()));
    }
    KeyValues keyValues = rows.get(0).row().layout().keyValues();
    for (Reference reference : references) {
      List<KeySpace> spaces =
          going.keySet().stream().filter(space -> space.table().equals(reference.child())).toList();
      for (List<SoughtKey> some : Sql.slices(rows, ROWS_PER_STATEMENT)) {
        for (List<@Nullable Object> child :
            probes.backend().select(children(reference, spaces, some))) {
          Iterator<@Nullable Object> values = child.listIterator(1);
          boolean goes = false;
          for (KeySpace space : spaces) {
            goes |= going.getOrDefault(space, Set.of()).contains(key(space, values, keyValues));
          }
          if (!goes) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Takes the next values as a key. A NULL stays one, so that the key equals none. */
  private static @Nullable Object key(
      KeySpace space, Iterator<@Nullable Object> values, KeyValues keyValues) {
    List<@Nullable Object> parts = new ArrayList<>();
    for (Column column : space.columns()) {
      Object value = values.next();
      parts.add(value == null ? null : keyValues.normal(value, column));
    }
    return parts.size() == 1 ? parts.get(0) : parts;
  }

  /** It starts from the child table, which may have no index, so that this is scanned only once. */
  private Sql children(Reference reference, List<KeySpace> shown, List<SoughtKey> rows) {
    Dialect dialect = probes.dialect();
    String columns =
        shown.stream()
            .flatMap(space -> space.names().stream())
            .map(name -> ", " + dialect.quote(name))
            .collect(Collectors.joining());
    Sql query =
        Sql.of(
            "SELECT DISTINCT 1%s FROM %s winnow_child WHERE EXISTS (SELECT 1 FROM %s winnow_parent"
                .formatted(
                    columns,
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
