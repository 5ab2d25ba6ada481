package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.DatabaseError;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks a checkpoint's entries in order, reading a few parts at a time. */
final class EntryCursor {
  private static final int LOOK_AHEAD = 10_000;

  private final ProgressParts parts;
  private final Deque<ProgressParts.Part> page = new ArrayDeque<>();
  private final long end;
  private long part;
  private int offset;

  EntryCursor(ProgressParts parts, EntryPosition place, long end) {
    this.parts = parts;
    this.part = place.part();
    this.offset = place.offset();
    this.end = end;
  }

  EntryPosition place() {
    return new EntryPosition(part, offset);
  }

  /** The number after the last part's. */
  long end() {
    return end;
  }

  boolean exhausted() {
    return part >= end;
  }

  /** A new cursor at another place among the same parts. */
  EntryCursor at(EntryPosition place) {
    return new EntryCursor(parts, place, end);
  }

  /** The next entry; null after the last. */
  @Nullable Entry peek() throws DatabaseError {
    if (page.isEmpty() && !exhausted()) {
      page.addAll(parts.read(part));
    }
    return page.isEmpty() ? null : page.getFirst().entries().get(offset);
  }

  /** Moves past the entry that {@link #peek} gave. */
  void advance() {
    ProgressParts.Part current = page.getFirst();
    part = current.number();
    if (++offset == current.entries().size()) {
      page.removeFirst();
      part++;
      offset = 0;
    }
  }

  /** The fingerprints of the entries that come soon. */
  Set<Long> comingSoon() throws DatabaseError {
    Set<Long> ahead = new HashSet<>();
    EntryCursor scout = at(place());
    Entry entry;
    for (int seen = 0; seen < LOOK_AHEAD && (entry = scout.peek()) != null; seen++) {
      ahead.add(entry.fingerprint());
      scout.advance();
    }
    return ahead;
  }
}
