package dev.winnow.internal.reject;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Records that an open transaction has appended to one file, which it holds open. They follow that
 * file when it rotates. If it is renamed otherwise, or deleted, they are copied to its successor.
 */
final class FileRecords implements Closeable {
  private static final int MAX_TRIES = 5;

  /** Where a record was written. */
  record Line(String id, long start, long end) {
    boolean isIn(SharedFile file) throws IOException {
      byte[] tail = file.read(end - RejectJson.TAIL_LENGTH, end);
      return id.equals(RejectJson.idIn(new String(tail, StandardCharsets.ISO_8859_1)));
    }
  }

  private final Path path;
  private final RecordIds written = new RecordIds();
  private SharedFile file;
  private @Nullable Line first;
  private @Nullable Line last;
  private boolean unsynced;

  /** Begins with the file that is now at the path. */
  FileRecords(Path path) throws IOException {
    this.path = path;
    this.file = SharedFile.open(path);
  }

  /** Null before any. */
  @Nullable Line first() {
    return first;
  }

  /** Whether the file has been found under the name of a rotated one. */
  boolean rotated() {
    return !file.path().equals(path);
  }

  /** Appends the first of these lines, and gives how many stand whole in the file. */
  int append(RecordLines lines) throws IOException {
    @Nullable Line[] stored = new Line[lines.ids().size()];
    IOException failure = null;
    try {
      write(file, lines, stored);
    } catch (IOException perhapsPartly) {
      failure = perhapsPartly;
    }
    // Those that are whole must not come again.
    int taken = firstMissing(stored);
    if (taken == 0) {
      throw Objects.requireNonNull(failure);
    }
    lines.ids().subList(0, taken).forEach(written::add);
    for (Line line : stored) {
      if (line != null) {
        note(line);
      }
    }
    return taken;
  }

  /** Succeeds only if all the records are on disk, in the reject file or a rotated one. */
  void sync() throws IOException {
    for (int tries = 0; !written.isEmpty() && tries < MAX_TRIES; tries++) {
      // Also after the sync, which takes long enough for the file to be moved meanwhile.
      SharedFile open = follow();
      if (!unsynced) {
        return;
      }
      open.sync();
      unsynced = false;
    }
  }

  /** The file that has all the records now. */
  SharedFile follow() throws IOException {
    if (file.inPlace() && allIn(file)) {
      return file;
    }
    SharedFile next = written.isEmpty() ? null : findRotated();
    if (next == null) {
      next = SharedFile.open(path);
      try {
        if (!written.isEmpty()) {
          carryOver(file, next);
        }
      } catch (IOException failure) {
        next.close();
        throw failure;
      }
    }
    SharedFile old = file;
    file = next;
    old.close();
    return next;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private boolean allIn(SharedFile open) throws IOException {
    return first == null || last == null || (first.isIn(open) && last.isIn(open));
  }

  private @Nullable SharedFile findRotated() throws IOException {
    return new RotatedFiles(path).findNewest(this::allIn);
  }

  /** Writes lines until each stands whole in the file, and notes where, also if it fails. */
  private void write(SharedFile open, RecordLines lines, @Nullable Line[] stored)
      throws IOException {
    unsynced = true;
    for (int tries = 0; firstMissing(stored) < stored.length; ) {
      int from = firstMissing(stored);
      int to = from;
      while (to < stored.length && stored[to] == null) {
        to++;
      }
      long before = open.size();
      try {
        open.append(lines.bytes(from, to), before);
      } finally {
        find(open, before, lines, stored);
      }
      if (firstMissing(stored) < to && ++tries == MAX_TRIES) {
        throw new IOException("what is written to it does not stay there");
      }
    }
  }

  /** Notes those of the lines that stand whole in the file, from this place on. */
  private static void find(SharedFile open, long place, RecordLines lines, @Nullable Line[] stored)
      throws IOException {
    int[] next = {0};
    // From further back, so that a line which is glued to a fragment is too long.
    open.scan(
        Math.max(0, place - 1),
        RejectJson.TAIL_LENGTH,
        (start, end, tail) -> {
          // They come in their order, perhaps among another writer's.
          for (int i = next[0]; i < stored.length; i++) {
            if (RejectJson.hasId(tail, lines.ids().get(i))) {
              stored[i] =
                  lines.length(i) == end - start
                      ? new Line(lines.ids().get(i), start, end)
                      : stored[i];
              next[0] = i + 1;
              return;
            }
          }
        });
  }

  private static int firstMissing(@Nullable Line[] stored) {
    int index = 0;
    while (index < stored.length && stored[index] != null) {
      index++;
    }
    return index;
  }

  private void note(Line line) {
    first = first == null || line.start() < first.start() ? line : first;
    last = last == null || line.end() > last.end() ? line : last;
  }

  /** Copies what the next file lacks. An editor's copy of the old one lacks nothing. */
  private void carryOver(SharedFile old, SharedFile next) throws IOException {
    RecordIds missing = written.copy();
    List<Line> ends = new ArrayList<>();
    Consumer<Line> found =
        line -> {
          missing.remove(line.id());
          ends.subList(Math.min(1, ends.size()), ends.size()).clear();
          ends.add(line);
        };
    next.scan(
        0,
        RejectJson.TAIL_LENGTH,
        (start, end, tail) -> {
          if (written.contains(RejectJson.idIn(tail))) {
            found.accept(new Line(RejectJson.idIn(tail), start, end));
          }
        });
    if (!missing.isEmpty() && old.usable()) {
      // A record may be there twice, first glued to a fragment.
      RecordIds wanted = missing.copy();
      old.scan(
          0,
          RejectJson.TAIL_LENGTH,
          (start, end, tail) -> {
            String id = RejectJson.idIn(tail);
            if (wanted.contains(id)) {
              @Nullable Line[] stored = new Line[1];
              write(next, RecordLines.of(id, old.read(start, end)), stored);
              found.accept(Objects.requireNonNull(stored[0]));
            }
          });
    }
    if (!missing.isEmpty()) {
      throw new EOFException("records of this transaction were removed from it");
    }
    first = null;
    last = null;
    ends.forEach(this::note);

    unsynced = true;
  }
}
