package dev.winnow.internal.reject;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Changes the commit status of records in their files, and writes no byte of anyone else's. */
final class StatusEditor {
  private static final int BYTES_PER_WRITE = 1 << 16;
  // A record's position follows its kind and the names of its table.
  private static final int HEAD_LENGTH = 4_096;

  private final RecordIds ids;
  private final RecordIds unseen;
  private final FileRecords.@Nullable Line bound;
  private final String from;
  private final byte[] to;
  private final @Nullable LongPredicate spared;
  // The places of the words in lines that follow each other.
  private final List<Long> places = new ArrayList<>();
  private long runEnd;

  /**
   * Changes only those that have the first status.
   *
   * @param bound a line before which none of the records lies
   * @param spared the positions of rows whose records stay as they are
   */
  StatusEditor(
      RecordIds ids,
      FileRecords.@Nullable Line bound,
      CommitStatus from,
      CommitStatus to,
      @Nullable LongPredicate spared) {
    this.ids = ids;
    this.unseen = ids.copy();
    this.bound = bound;
    this.from = from.word();
    this.to = to.word().getBytes(StandardCharsets.US_ASCII);
    this.spared = spared;
  }

  /** Whether it has come by all the records. */
  boolean done() {
    return unseen.isEmpty();
  }

  /** Edits those that are in this file, and says whether it is done. */
  boolean edit(SharedFile file) throws IOException {
    edit(file, bound != null && bound.isIn(file) ? bound.start() : 0);
    return done();
  }

  /** Edits those that lie from this place on. */
  void edit(SharedFile file, long place) throws IOException {
    file.scan(
        place,
        RejectJson.TAIL_LENGTH,
        (start, end, tail) -> {
          String id = RejectJson.idIn(tail);
          if (!ids.contains(id)) {
            return;
          }
          unseen.remove(id);
          if (tail.startsWith(from, RejectJson.STATUS_IN_TAIL) && !isSpared(file, start, end)) {
            if (!places.isEmpty() && (start != runEnd || end - places.get(0) > BYTES_PER_WRITE)) {
              flush(file);
            }
            places.add(end - RejectJson.TAIL_LENGTH + RejectJson.STATUS_IN_TAIL);
            runEnd = end;
          }
        });
    flush(file);
  }

  private boolean isSpared(SharedFile file, long start, long end) throws IOException {
    if (spared == null) {
      return false;
    }
    byte[] head = file.read(start, Math.min(end, start + HEAD_LENGTH));
    long position = RejectJson.positionIn(new String(head, StandardCharsets.ISO_8859_1));
    return position == 0 || spared.test(position);
  }

  private void flush(SharedFile file) throws IOException {
    if (places.isEmpty()) {
      return;
    }
    long start = places.get(0);
    long end = places.get(places.size() - 1) + to.length;
    byte[] run = file.read(start, end);
    if (run.length < end - start) {
      throw new EOFException("it was emptied");
    }
    places.forEach(place -> System.arraycopy(to, 0, run, (int) (place - start), to.length));
    file.overwrite(start, run);
    places.clear();
  }
}
