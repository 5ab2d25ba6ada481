package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.TemporaryFile;
import dev.winnow.internal.schema.ReturnedValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rows in the order in which they came, kept so that they can be written again. Each has an ordinal
 * that never changes. Older rows spill to a temporary file.
 */
public final class Journal implements AutoCloseable {
  private static final int ENTRY_BYTES = 100;

  /** Reads entries. */
  public interface Visitor {
    void visit(long ordinal, JournalEntry entry) throws DatabaseError;
  }

  private final Supplier<RowCodec> codecs;
  private final HeapAllowance heap;
  private final List<JournalEntry> recent = new ArrayList<>();
  private final BitSet removed = new BitSet();
  private @Nullable JournalFile file;
  private long start;
  private long recentStart;
  private long recentBytes;

  public Journal(Supplier<RowCodec> codecs, HeapAllowance heap) {
    this.codecs = codecs;
    this.heap = heap;
  }

  /** The ordinal that the next entry will get. */
  public long end() {
    return recentStart + recent.size();
  }

  public void append(JournalEntry entry) {
    recent.add(entry);
    ReturnedValues returned = entry.row().returned();
    int parts = returned == null ? 1 : 1 + returned.defaults().size();
    recentBytes += (long) parts * ENTRY_BYTES + entry.row().sent().weight();
  }

  /** Moves entries to the file if they are many. */
  public void spillIfLarge() throws DatabaseError {
    if (recentBytes < heap.journalBytes()) {
      return;
    }
    try {
      if (file == null) {
        file = new JournalFile(codecs.get());
      }
      file.append(recentStart, recent);
    } catch (IOException failure) {
      throw TemporaryFile.failure(failure).losingTransaction();
    }
    recentStart = end();
    recent.clear();
    recentBytes = 0;
  }

  /** Visits the entries from an ordinal on, less those that are struck out. */
  public void scan(long from, Visitor visitor) throws DatabaseError {
    Visitor live =
        (ordinal, entry) -> {
          if (ordinal >= from && !removed.get(index(ordinal))) {
            visitor.visit(ordinal, entry);
          }
        };
    if (file != null && from < recentStart) {
      file.scan(from, live);
    }
    for (int i = (int) Math.max(0, from - recentStart); i < recent.size(); i++) {
      live.visit(recentStart + i, recent.get(i));
    }
  }

  /** Strikes out an entry whose row is no longer in its table. */
  public void remove(long ordinal) {
    removed.set(index(ordinal));
  }

  /** Strikes out all entries from an ordinal on. */
  public void removeFrom(long ordinal) {
    removed.set(index(Math.max(start, ordinal)), index(end()));
  }

  /** Drops all entries. Later ones go on from the same ordinal. */
  @Override
  public void close() {
    recentStart = end();
    start = recentStart;
    recent.clear();
    recentBytes = 0;
    removed.clear();
    if (file != null) {
      file.close();
      file = null;
    }
  }

  /** How many entries it holds, struck out or not. */
  public long size() {
    return end() - start;
  }

  private int index(long ordinal) {
    return Math.toIntExact(ordinal - start);
  }
}
