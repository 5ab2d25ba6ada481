package dev.winnow.internal.outcome;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.schema.TableRow;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The open transaction's rows that the database took without storing them, for {@code INSERT
 * IGNORE}, {@code ON CONFLICT DO NOTHING} or a trigger. Where it tells only a statement's count,
 * their number is right, and the statement's last rows stand for them.
 */
final class UnstoredRows {
  private static final int PAGE_BITS = 16;

  // By position, in pages, as a held row can come long after its neighbours.
  private final Map<Long, BitSet> pages = new HashMap<>();
  // The row that carries its statement's count, and how much of that is left for the others.
  private @Nullable Row counted;
  private long left;

  /** Hears the answer for a row, and says whether it is one of these. */
  boolean add(TableRow row, WriteResult result) {
    if (result.count() != 0) {
      left = result.count() - 1;
      counted = left == 0 ? null : row.sent();
      return false;
    }
    if (counted != null && counted.sameStatement(row.sent())) {
      // A count that is not known leaves enough for all.
      counted = --left == 0 ? null : counted;
      return false;
    }
    pages
        .computeIfAbsent(row.position() >> PAGE_BITS, page -> new BitSet())
        .set(bit(row.position()));
    return true;
  }

  boolean contains(TableRow row) {
    BitSet page = pages.isEmpty() ? null : pages.get(row.position() >> PAGE_BITS);
    return page != null && page.get(bit(row.position()));
  }

  void clear() {
    pages.clear();
    counted = null;
  }

  private static int bit(long position) {
    return (int) (position & ((1 << PAGE_BITS) - 1));
  }
}
