package dev.winnow.proxy.mysql.restore;

import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one connection has done to tables since it turned {@code foreign_key_checks} off. */
final class UncheckedTables {
  private final Map<TableId, Long> stored = new LinkedHashMap<>();
  private final Set<String> created = new HashSet<>();
  private boolean renamed;

  boolean isEmpty() {
    return stored.isEmpty() && created.isEmpty() && !renamed;
  }

  Set<TableId> written() {
    return stored.keySet();
  }

  void addRows(TableId table, long rows) {
    stored.merge(table, rows, Long::sum);
  }

  void noteDefinition(Cursor cursor) {
    if (cursor.take("CREATE", "TABLE") || cursor.take("CREATE", "OR", "REPLACE", "TABLE")) {
      cursor.take("IF", "NOT", "EXISTS");
      List<Identifier> name = cursor.takeQualifiedName();
      if (!name.isEmpty()) {
        created.add(name.get(name.size() - 1).text());
      }
    }
    while (!cursor.done() && !renamed) {
      renamed = cursor.take("RENAME") || cursor.take("EXCHANGE", "PARTITION");
      if (!renamed) {
        cursor.skip();
      }
    }
  }

  /**
   * How many rows the table holds if it is whole, and has only this connection's; null if no count
   * would prove that. Other rows may be older than the load, and other parents may still be to
   * come.
   *
   * @param dumpEnds whether the checks came back in the words with which a dump ends
   */
  @Nullable Long rowsIfWhole(TableId table, boolean dumpEnds) {
    boolean loaded = created.contains(table.name()) || (dumpEnds && stored.containsKey(table));
    return loaded && !renamed ? stored.getOrDefault(table, 0L) : null;
  }
}
