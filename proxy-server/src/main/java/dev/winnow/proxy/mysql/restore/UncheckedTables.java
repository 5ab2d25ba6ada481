package dev.winnow.proxy.mysql.restore;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Words;
import dev.winnow.proxy.mysql.backend.MySqlBackend;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one connection has done to tables since it turned {@code foreign_key_checks} off. */
final class UncheckedTables {
  private final MySqlBackend wire;
  private final Map<TableId, Long> stored = new LinkedHashMap<>();
  private final Set<String> created = new HashSet<>();
  private boolean renamed;

  UncheckedTables(MySqlBackend wire) {
    this.wire = wire;
  }

  Set<TableId> written() {
    return stored.keySet();
  }

  void addRows(TableId table, long rows) {
    stored.merge(table, rows, Long::sum);
  }

  void noteDefinition(Words words) {
    if (words.take("CREATE", "TABLE") || words.take("CREATE", "OR", "REPLACE", "TABLE")) {
      words.take("IF", "NOT", "EXISTS");
      List<Identifier> name = words.takeQualifiedName();
      if (!name.isEmpty()) {
        created.add(name.get(name.size() - 1).text());
      }
    }
    while (!words.done() && !renamed) {
      renamed = words.take("RENAME") || words.take("EXCHANGE", "PARTITION");
      if (!renamed) {
        words.skip();
      }
    }
  }

  /**
   * Whether the table is sure to be whole, and to hold only this connection's rows. Other rows may
   * be older than the load, and other parents may still be to come.
   *
   * @param dumpEnds whether the checks came back in the words with which a dump ends
   */
  boolean loadedWhole(TableId table, boolean dumpEnds) throws DatabaseError {
    if (renamed || !(created.contains(table.name()) || (dumpEnds && stored.containsKey(table)))) {
      return false;
    }
    Sql count =
        Sql.of("SELECT COUNT(*) FROM " + wire.dialect().quote(table) + " LOCK IN SHARE MODE");
    return stored.getOrDefault(table, 0L).equals(wire.select(count).get(0).get(0));
  }
}
