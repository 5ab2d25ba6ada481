package dev.winnow.internal.checkpoint;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.ledger.Fingerprint;
import dev.winnow.internal.reject.TableSink;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/**
 * The rejects whose rows this pass has rolled back. When such a row comes again, its record and its
 * error make way for what becomes of it then.
 */
final class RetriedRejects {
  private static final int MAX_REMEMBERED = 100_000;

  private record Noted(long position, long likeness, String id, boolean counted) {}

  private final LoadContext context;
  private final List<Noted> open = new ArrayList<>();
  private final Map<Long, Deque<Noted>> undone = new HashMap<>();
  private int undoneCount;

  RetriedRejects(LoadContext context) {
    this.context = context;
  }

  void recorded(TableRow row, String id, boolean counted) {
    boolean wanted = context.stores().table() != null || context.options().run() != null;
    try {
      if (wanted && open.size() + undoneCount < MAX_REMEMBERED) {
        open.add(new Noted(row.position(), likeness(row), id, counted));
      }
    } catch (DatabaseError unreadable) {
      // Storing the record fails for the same reason.
    }
  }

  /** Notes that the rejects at these positions are not final. */
  void undone(LongPredicate positions) {
    for (Noted noted : open) {
      if (positions.test(noted.position())) {
        undone.computeIfAbsent(noted.likeness(), same -> new ArrayDeque<>(1)).add(noted);
        undoneCount++;
      }
    }
    open.removeIf(noted -> positions.test(noted.position()));
  }

  void transactionEnded() {
    open.clear();
  }

  void arriving(List<TableRow> rows) throws DatabaseError {
    for (int i = 0; undoneCount > 0 && i < rows.size(); i++) {
      long likeness = likeness(rows.get(i));
      Deque<Noted> earlier = undone.get(likeness);
      if (earlier != null) {
        supersede(earlier.remove());
        if (earlier.isEmpty()) {
          undone.remove(likeness);
        }
      }
    }
  }

  private void supersede(Noted noted) {
    undoneCount--;
    if (noted.counted()) {
      context.sharedLimit().withdrawError();
    }
    TableSink table = context.stores().table();
    if (table != null) {
      table.supersede(noted.id());
    }
  }

  /** A fingerprint without the parents' generated keys, which each try draws anew. */
  private static long likeness(TableRow row) throws DatabaseError {
    BitSet ignored = new BitSet();
    for (Link link : row.table().links()) {
      for (int i = 0; i < link.child().columns().size(); i++) {
        int position = row.layout().position(link.child().columns().get(i));
        if (position >= 0 && link.parent().columns().get(i).identity()) {
          ignored.set(position);
        }
      }
    }
    return Fingerprint.of(
        Fingerprint.seed(row.table().target().name(), row.layout().columns()), row.sent(), ignored);
  }
}
