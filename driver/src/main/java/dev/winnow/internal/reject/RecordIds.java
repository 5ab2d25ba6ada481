package dev.winnow.internal.reject;

import java.util.BitSet;
import java.util.Iterator;
import java.util.UUID;

/** Ids of one connection's records. Those are counted on from a random one, so each takes a bit. */
public final class RecordIds {
  /** The characters that spell the half of a UUID which is not counted. */
  private static final int FIXED_LENGTH = 19;

  private final BitSet offsets = new BitSet();
  private String first = "";
  private UUID base = new UUID(0, 0);

  /** They must come in the order in which they were made. */
  public void add(String id) {
    if (isEmpty()) {
      first = id;
      base = UUID.fromString(id);
    }
    offsets.set(Math.toIntExact(offset(id)));
  }

  public void addAll(RecordIds later) {
    later.iterator().forEachRemaining(this::add);
  }

  public boolean isEmpty() {
    return offsets.isEmpty();
  }

  /** Takes any text. */
  boolean contains(String id) {
    try {
      long offset = id.regionMatches(0, first, 0, FIXED_LENGTH) ? offset(id) : -1;
      return offset >= 0 && offset < offsets.length() && offsets.get((int) offset);
    } catch (IllegalArgumentException noUuid) {
      return false;
    }
  }

  void remove(String id) {
    offsets.clear((int) offset(id));
  }

  RecordIds copy() {
    RecordIds copy = new RecordIds();
    copy.offsets.or(offsets);
    copy.first = first;
    copy.base = base;
    return copy;
  }

  Iterator<String> iterator() {
    return offsets.stream()
        .mapToObj(
            offset ->
                new UUID(base.getMostSignificantBits(), base.getLeastSignificantBits() + offset)
                    .toString())
        .iterator();
  }

  private long offset(String id) {
    return UUID.fromString(id).getLeastSignificantBits() - base.getLeastSignificantBits();
  }
}
