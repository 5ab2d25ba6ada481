package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.write.Probes;
import dev.winnow.internal.write.RowQuery;
import dev.winnow.internal.write.RowQuery.Rows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The stored rows that a transaction's writes must leave as they are. */
public final class WatchedRows {
  /** The rows that have the keys of one kind, and those of these links. */
  public static final class Watch {
    private final KeySet set;
    private final List<Rows> sources;

    private Watch(KeySet set, List<Rows> sources) {
      this.set = set;
      this.sources = sources;
    }

    /** Names the first row that is to blame. */
    public String cause() {
      return "a row for %s, row %d of this load"
          .formatted(set.log.space().table().name(), set.log.positionAt(0));
    }
  }

  private final SkippedKeys keys;
  private final RowQuery query;
  private final Map<KeySet, Snapshot> snapshots = new LinkedHashMap<>();

  public WatchedRows(SkippedKeys keys, Probes probes) {
    this.keys = keys;
    this.query = new RowQuery(probes);
  }

  /** What must be watched during a write that may reach these tables. */
  public List<Watch> needed(Schema schema, Predicate<TableId> reached) throws DatabaseError {
    List<Watch> watches = new ArrayList<>();
    for (KeySet set : keys.ownSets()) {
      KeySpace space = set.log.space();
      Table table = schema.table(space.table());
      if (table == null
          || !table.facts().columns().stream()
              .map(Column::name)
              .toList()
              .containsAll(space.names())) {
        continue;
      }
      // The parent's lock also keeps others from adding children.
      List<Rows> sources = new ArrayList<>(List.of(Rows.having(space)));
      for (Link link : table.incoming()) {
        if (link.parent().equals(space) && reached.test(link.child().table())) {
          sources.add(Rows.having(typed(schema, link)));
        } else if (!link.self()
            && reached.test(link.child().table())
            && reached.test(space.table())) {
          // A write that names both tables may look the parent up by this key.
          sources.add(new Rows(space, link));
        }
      }
      if (sources.size() > 1 || reached.test(space.table())) {
        watches.add(new Watch(set, sources));
      }
    }
    return watches;
  }

  /** Locks and reads what has not been read in this transaction. */
  public void read(List<Watch> watches) throws DatabaseError {
    for (Watch watch : watches) {
      keys.begin();
      watch.set.held.countWrite();
      Snapshot snapshot = snapshots.computeIfAbsent(watch.set, set -> new Snapshot(set, query));
      for (Rows source : watch.sources) {
        snapshot.extend(source, keys.received());
      }
    }
  }

  /** Comes before a load, which may rightly give a holder children by a key that is not skipped. */
  public void beforeLoadOf(TableId table) throws DatabaseError {
    if (any()
        && snapshots.values().stream().anyMatch(snapshot -> snapshot.readsChildrenIn(table))) {
      verify();
      forget();
    }
  }

  /** Whether any have been read. */
  public boolean any() {
    return !snapshots.isEmpty();
  }

  /** Fails, and with it the transaction, if any is not as it was read. */
  public void verify() throws DatabaseError {
    for (Snapshot snapshot : snapshots.values()) {
      snapshot.verify();
    }
  }

  public void rolledBackTo(long position) {
    snapshots.values().forEach(snapshot -> snapshot.rollBackTo(position));
  }

  public void transactionEnded(boolean committed) {
    if (committed) {
      snapshots.values().forEach(Snapshot::keepHeld);
    }
    forget();
  }

  /** The next write reads all anew. */
  public void forget() {
    snapshots.values().forEach(Snapshot::close);
    snapshots.clear();
  }

  /** A parent's list of links lacks the types of its children's columns. */
  private static KeySpace typed(Schema schema, Link incoming) throws DatabaseError {
    Table child = schema.table(incoming.child().table());
    return (child == null ? Stream.<Link>empty() : child.links().stream())
        .map(Link::child)
        .filter(incoming.child()::equals)
        .findFirst()
        .orElse(incoming.child());
  }
}
