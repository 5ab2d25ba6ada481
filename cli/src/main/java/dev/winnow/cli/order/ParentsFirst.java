package dev.winnow.cli.order;

import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowReader;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a table that links to itself: as they came, but each after those it points to. */
final class ParentsFirst implements RowReader {
  private final RowReader unordered;
  private final List<Link> links;
  // The places of rows that wait for their parents.
  private final Deque<Long> path = new ArrayDeque<>();
  private @Nullable IndexedRows indexed;
  private long nextInFile;

  private record IndexedRows(RowStore rows, DiskIndex placeByKey, DiskIndex visited) {}

  ParentsFirst(RowReader unordered, Table table) {
    this.unordered = unordered;
    this.links = table.constraints().stream().filter(Link::self).toList();
  }

  @Override
  public @Nullable InputRow next() throws IOException {
    IndexedRows all = indexed == null ? readAll() : indexed;
    while (!path.isEmpty() || nextInFile < all.rows().end()) {
      boolean fresh = path.isEmpty();
      long place = fresh ? nextInFile : path.pop();
      RowStore.Stored stored = all.rows().read(place);
      if (fresh) {
        nextInFile = stored.next();
      }
      if (!fresh || visit(place, all)) {
        InputRow row = stored.rows().get(0);
        long parent = unvisitedParent(row, all);
        if (parent == DiskIndex.ABSENT) {
          return row;
        }
        path.push(place);
        path.push(parent);
      }
    }
    return null;
  }

  private long unvisitedParent(InputRow row, IndexedRows all) throws IOException {
    for (Link link : links) {
      long place = all.placeByKey().get(KeyHash.exact(row, link.child(), link.parent()));
      if (place == DiskIndex.ABSENT) {
        place = all.placeByKey().get(KeyHash.folded(row, link.child(), link.parent()));
      }
      if (place != DiskIndex.ABSENT && visit(place, all)) {
        return place;
      }
    }
    return DiskIndex.ABSENT;
  }

  private static boolean visit(long place, IndexedRows all) throws IOException {
    return all.visited().putIfAbsent(KeyHash.of(place), 0);
  }

  private IndexedRows readAll() throws IOException {
    IndexedRows all = new IndexedRows(new RowStore(), new DiskIndex(), new DiskIndex());
    indexed = all;
    for (InputRow row = unordered.next(); row != null; row = unordered.next()) {
      RowStore.Block alone = all.rows().new Block();
      alone.add(row);
      long place = alone.store();
      for (Link link : links) {
        KeySpace key = link.parent();
        all.placeByKey().putIfAbsent(KeyHash.exact(row, key, key), place);
        if (key.columns().stream().anyMatch(column -> column.type() != Column.Type.INTEGER)) {
          all.placeByKey().putIfAbsent(KeyHash.folded(row, key, key), place);
        }
      }
    }
    return all;
  }

  @Override
  public void close() throws IOException {
    if (indexed != null) {
      indexed.rows().close();
    }
    unordered.close();
  }
}
