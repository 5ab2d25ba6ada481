package dev.winnow.cli.order;

import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowSink;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The rows of a table that links to itself: as they came, but each after those it points to. */
final class ParentsFirst {
  private final List<Link> links;
  private final RowStore rows;
  private final DiskIndex placeByKey = new DiskIndex();
  private final DiskIndex visited = new DiskIndex();

  ParentsFirst(Table table, RowStore rows) throws IOException {
    this.links = table.constraints().stream().filter(Link::self).toList();
    this.rows = rows;
  }

  void add(InputRow row) throws IOException {
    RowStore.Block alone = rows.new Block();
    alone.add(row);
    long place = alone.store();
    for (Link link : links) {
      KeySpace key = link.parent();
      placeByKey.putIfAbsent(KeyHash.exact(row, key, key), place);
      if (key.columns().stream().anyMatch(column -> column.type() != Column.Type.INTEGER)) {
        placeByKey.putIfAbsent(KeyHash.folded(row, key, key), place);
      }
    }
  }

  void sendTo(RowSink sink) throws IOException, SQLException {
    // The places of rows that wait for their parents.
    Deque<Long> path = new ArrayDeque<>();
    long nextInFile = 0;
    while (!path.isEmpty() || nextInFile < rows.end()) {
      boolean fresh = path.isEmpty();
      long place = fresh ? nextInFile : path.pop();
      RowStore.Stored stored = rows.read(place);
      if (fresh) {
        nextInFile = stored.next();
      }
      if (!fresh || visit(place)) {
        InputRow row = stored.rows().get(0);
        long parent = unvisitedParent(row);
        if (parent == DiskIndex.ABSENT) {
          sink.add(row);
        } else {
          path.push(place);
          path.push(parent);
        }
      }
    }
  }

  private long unvisitedParent(InputRow row) throws IOException {
    for (Link link : links) {
      long place = placeByKey.get(KeyHash.exact(row, link.child(), link.parent()));
      if (place == DiskIndex.ABSENT) {
        place = placeByKey.get(KeyHash.folded(row, link.child(), link.parent()));
      }
      if (place != DiskIndex.ABSENT && visit(place)) {
        return place;
      }
    }
    return DiskIndex.ABSENT;
  }

  private boolean visit(long place) throws IOException {
    return visited.putIfAbsent(KeyHash.of(place), 0);
  }
}
