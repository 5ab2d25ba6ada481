package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One checkpoint's rows of the progress table. Their numbers give their order, and may skip. */
record ProgressParts(Backend session, OwnTable table, String checkpoint) {
  // Room for many more parts, so that filling a long gap seldom renumbers.
  private static final long SHIFT = 1 << 20;
  private static final int MAX_AT_ONCE = 32;
  private static final String FROM = "checkpoint_id = ? AND part >= ?";
  private static final String BETWEEN = FROM + " AND part < ?";

  record Part(long number, List<Entry> entries) {}

  /** The number after the last part's. */
  long end() throws DatabaseError {
    return table.aggregate(session, "MAX(part)", "checkpoint_id = ?", checkpoint) + 1;
  }

  /** The number of the first part from this number on; 0 if there is none. */
  long firstFrom(long number) throws DatabaseError {
    return table.aggregate(session, "MIN(part)", FROM, checkpoint, number);
  }

  /** The first few parts from this number on; none only if there is none. */
  List<Part> read(long from) throws DatabaseError {
    long first = firstFrom(from);
    List<Part> parts = new ArrayList<>();
    if (first > 0) {
      for (List<@Nullable Object> row :
          table.select(
              session,
              "part, row_count, entries",
              BETWEEN + " ORDER BY part",
              checkpoint,
              first,
              first + MAX_AT_ONCE)) {
        parts.add(part(row));
      }
    }
    return parts;
  }

  void insert(long number, EntryBlock block) throws DatabaseError {
    long rows = block.count();
    table.insertRow(session, checkpoint, number, rows, OwnTable.time(Instant.now()), block.take());
  }

  /** Deletes the parts from one number up to, but not with, another. */
  void delete(long from, long to) throws DatabaseError {
    table.delete(session, BETWEEN, checkpoint, from, to);
  }

  /**
   * Gives the parts from this number on higher numbers, by way of negative ones, as keys are
   * checked row by row.
   *
   * @return the new number of the part that had this one
   */
  long makeRoom(long from) throws DatabaseError {
    table.update(session, "part = -(part + " + SHIFT + ") WHERE " + FROM, checkpoint, from);
    table.update(session, "part = -part WHERE checkpoint_id = ? AND part < 0", checkpoint);
    return from + SHIFT;
  }

  private Part part(List<@Nullable Object> row) throws DatabaseError {
    long number = OwnTable.number(row.get(0));
    List<Entry> entries;
    try {
      entries = EntryBlock.read(ByteBuffer.wrap((byte[]) Objects.requireNonNull(row.get(2))));
    } catch (RuntimeException unreadable) {
      entries = List.of();
    }
    if (entries.isEmpty() || entries.size() != OwnTable.number(row.get(1))) {
      throw DatabaseError.own(
              SqlStates.CHECKPOINT,
              "Part %d of this checkpoint in %s is damaged, so Winnow cannot tell what is loaded. Restore it, or remove the loaded rows and reset the checkpoint."
                  .formatted(number, table.name()))
          .losingTransaction();
    }
    return new Part(number, entries);
  }
}
