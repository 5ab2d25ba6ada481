package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.DatabaseError;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts one transaction's entries into the ledger, in place of those that it passed over. */
final class ProgressUpdate {

  private final ProgressParts parts;
  private final EntryBlock block = new EntryBlock();
  private final List<Long> openers;
  private long next;
  private long following;
  private long previous;

  /**
   * Prepares to write.
   *
   * @param lastDone the position of the connection's last row that was done before this transaction
   * @param openers those of the gap since that row
   */
  ProgressUpdate(ProgressParts parts, long lastDone, List<Long> openers) {
    this.openers = openers;
    this.parts = parts;
    this.previous = lastDone;
  }

  /**
   * Writes the transaction's rows that are done.
   *
   * @param from where the transaction began
   * @param cursor where it has come
   * @return where its entries end, in the ledger as it is once the transaction commits
   */
  EntryCursor write(TransactionProgress progress, EntryPosition from, EntryCursor cursor)
      throws DatabaseError {
    EntryPosition to = cursor.place();
    List<Entry> before = entries(from).subList(0, from.offset());
    List<Entry> last = entries(to);
    next = from.part();
    if (from.part() < cursor.end()) {
      parts.delete(from.part(), last.isEmpty() ? to.part() : to.part() + 1);
      following = parts.firstFrom(from.part());
    }
    addAll(before);
    progress.scanDone(
        (position, fingerprint, fate, answer) -> {
          Entry.Gap gap =
              position == previous + 1
                  ? Entry.Gap.NONE
                  : previous < progress.first()
                      ? new Entry.Gap(true, openers)
                      : Entry.Gap.WITHIN_TRANSACTION;
          previous = position;
          add(fingerprint, gap, fate, answer);
        });
    flush();
    EntryPosition place = new EntryPosition(next, 0);
    addAll(last.subList(to.offset(), last.size()));
    flush();
    return new EntryCursor(parts, place, following == 0 ? next : parts.end());
  }

  /** The entries of the part that a place divides; none if it lies between parts. */
  private List<Entry> entries(EntryPosition place) throws DatabaseError {
    return place.offset() == 0 ? List.of() : parts.read(place.part()).get(0).entries();
  }

  private void addAll(List<Entry> entries) throws DatabaseError {
    for (Entry entry : entries) {
      add(entry.fingerprint(), entry.gap(), entry.fate(), entry.answer());
    }
  }

  private void add(
      long fingerprint, Entry.Gap gap, Entry.Fate fate, Map<String, @Nullable Object> answer)
      throws DatabaseError {
    block.add(fingerprint, gap, fate, answer);
    if (block.full()) {
      flush();
    }
  }

  private void flush() throws DatabaseError {
    if (block.count() > 0) {
      if (next == following) {
        following = parts.makeRoom(next);
      }
      parts.insert(next++, block);
    }
  }
}
