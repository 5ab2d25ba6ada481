package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.write.OrphanRemoval;
import dev.winnow.internal.write.SoughtKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;

/** The orphans that one transaction has deleted. A rollback to a savepoint can bring them back. */
final class DeletedOrphans {
  private record Orphan(long ordinal, SoughtKey key) {}

  private final List<Orphan> orphans = new ArrayList<>(0);
  private boolean anyBack;

  /** Takes them by their ordinals in the journal. It deletes all, or none and says so. */
  boolean delete(SortedMap<Long, SoughtKey> rows, LoadContext context) throws DatabaseError {
    boolean removed = remove(List.copyOf(rows.values()), context);
    if (removed) {
      rows.forEach((ordinal, key) -> orphans.add(new Orphan(ordinal, key)));
    }
    return removed;
  }

  int size() {
    return orphans.size();
  }

  /**
   * Follows a rollback to a savepoint.
   *
   * @param size how many had been deleted when it was set
   * @param journalEnd the ordinal of the first row that was written after it
   */
  void deleteAgain(int size, long journalEnd, LoadContext context) throws DatabaseError {
    List<Orphan> back = orphans.subList(size, orphans.size());
    back.removeIf(orphan -> orphan.ordinal() >= journalEnd);
    if (!back.isEmpty() && !anyBack) {
      // It stays so if the DELETE fails.
      anyBack = true;
      anyBack =
          !remove(
              back.stream()
                  .sorted(Comparator.comparingLong(Orphan::ordinal))
                  .map(Orphan::key)
                  .toList(),
              context);
    }
  }

  /** No savepoint is left. */
  void forget() {
    orphans.clear();
  }

  /** Comes before a commit. */
  void requireGone() throws DatabaseError {
    if (anyBack) {
      throw DatabaseError.refused(
              "A rollback to a savepoint brought back rejected rows that Winnow could not delete again, so it rolled back the transaction. Set the savepoint before the load, or after its scope has ended.")
          .losingTransaction();
    }
  }

  private static boolean remove(List<SoughtKey> rows, LoadContext context) throws DatabaseError {
    return new OrphanRemoval(context.probes(), context.keys()).remove(rows);
  }
}
