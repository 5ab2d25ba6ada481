package dev.winnow.internal.reject;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.options.Options;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Appends rejects to a file, which is made at the first one, and which connections and processes
 * may share. It is held open only while a transaction uses it.
 *
 * <p>The invariants: a record counts as appended only once it has been read back as a line of its
 * own, and {@link #sync} succeeds only if the file at the path holds all records of the
 * transaction. Those of a file that was renamed or deleted are copied to its successor.
 */
public final class RejectFile implements RejectSink {
  private static final int BYTES_PER_WRITE = 1 << 20;
  private static final int MAX_TRIES = 5;

  /** Where a record was written. */
  private record Line(String id, long start, long end) {
    boolean isIn(SharedFile file) throws IOException {
      byte[] tail = file.read(end - RejectJson.TAIL_LENGTH, end);
      return id.equals(RejectJson.idIn(new String(tail, StandardCharsets.ISO_8859_1)));
    }
  }

  private interface Work<T> {
    T run() throws IOException;
  }

  private final Path path;
  private final Options options;
  private @Nullable SharedFile file;
  // In place of the file, for a pipe or a terminal, which can only be written.
  private @Nullable OutputStream device;
  private boolean unsynced;
  // Of the open transaction.
  private RecordIds written = new RecordIds();
  private @Nullable Line first;
  private @Nullable Line last;
  // No record that may yet be abandoned lies before it.
  private @Nullable Line earliest;

  public RejectFile(Path path, Options options) {
    this.path = path.toAbsolutePath();
    this.options = options;
  }

  @Override
  public String place() {
    return path.toString();
  }

  @Override
  public int append(List<RejectRecord> rejects) throws DatabaseError {
    return run(
        () -> {
          Map<String, byte[]> lines = new LinkedHashMap<>();
          for (long size = 0; lines.size() < rejects.size() && size < BYTES_PER_WRITE; ) {
            RejectRecord reject = rejects.get(lines.size());
            ByteArrayOutputStream line = new ByteArrayOutputStream(0);
            RejectJson.write(reject, options, line);
            lines.put(reject.origin().id(), line.toByteArray());
            size += line.size();
          }
          if (file == null && device == null && isDevice()) {
            device = Files.newOutputStream(path, StandardOpenOption.APPEND);
          }
          if (device == null) {
            return appendToFile(lines);
          }
          for (byte[] line : lines.values()) {
            device.write(line);
          }
          return lines.size();
        });
  }

  @Override
  public void sync() throws DatabaseError {
    run(
        () -> {
          for (int tries = 0; !written.isEmpty() && tries < MAX_TRIES; tries++) {
            // Also after the sync, which takes long enough for the file to be moved meanwhile.
            SharedFile open = follow();
            if (!unsynced) {
              return true;
            }
            open.sync();
            unsynced = false;
          }
          return true;
        });
  }

  @Override
  public void mark(
      RecordIds ids, CommitStatus from, CommitStatus to, @Nullable LongPredicate spared)
      throws DatabaseError {
    try {
      run(
          () -> {
            if (file != null || Files.isRegularFile(path)) {
              SharedFile open = follow();
              boolean ofOpenTransaction = written.contains(ids.first());
              Line bound = ofOpenTransaction ? first : earliest;
              long start = bound != null && bound.isIn(open) ? bound.start() : 0;
              new StatusEditor(open, from, to, spared).edit(start, ids);
              earliest = ofOpenTransaction ? earliest : first;
            }
            return true;
          });
    } finally {
      if (written.isEmpty()) {
        release();
      }
    }
  }

  @Override
  public void release() {
    try (SharedFile open = file;
        OutputStream other = device) {
      file = null;
      device = null;
      first = null;
      last = null;
      written = new RecordIds();
    } catch (IOException syncedBefore) {
      // What a commit needs is durable by now.
    }
  }

  private boolean isDevice() throws IOException {
    try {
      return !Files.readAttributes(path, BasicFileAttributes.class).isRegularFile();
    } catch (NoSuchFileException yetToBeMade) {
      return false;
    }
  }

  private int appendToFile(Map<String, byte[]> lines) throws IOException {
    SharedFile open = follow();
    Map<String, Line> stored = new HashMap<>();
    IOException failure = null;
    try {
      write(open, lines, stored);
    } catch (IOException perhapsPartly) {
      failure = perhapsPartly;
    }
    // Those that are whole must not come again.
    List<String> taken = lines.keySet().stream().takeWhile(stored::containsKey).toList();
    if (taken.isEmpty()) {
      throw Objects.requireNonNull(failure);
    }
    taken.forEach(written::add);
    stored.values().forEach(this::note);
    earliest = earliest == null ? first : earliest;
    return taken.size();
  }

  /** Writes lines until each stands whole in the file, and notes where, also if it fails. */
  private void write(SharedFile open, Map<String, byte[]> lines, Map<String, Line> stored)
      throws IOException {
    unsynced = true;
    for (int tries = 0; stored.size() < lines.size(); tries++) {
      if (tries == MAX_TRIES) {
        throw new IOException("what is written to it does not stay there");
      }
      long before = open.size();
      try {
        open.append(
            lines.keySet().stream().filter(id -> !stored.containsKey(id)).map(lines::get).toList());
      } finally {
        // From further back, so that a line which is glued to a fragment is too long.
        open.scan(
            Math.max(0, before - 1),
            RejectJson.TAIL_LENGTH,
            (start, end, tail) -> {
              String id = RejectJson.idIn(tail);
              byte[] line = lines.get(id);
              if (line != null && line.length == end - start) {
                stored.put(id, new Line(id, start, end));
              }
            });
      }
    }
  }

  private void note(Line line) {
    first = first == null || line.start() < first.start() ? line : first;
    last = last == null || line.end() > last.end() ? line : last;
  }

  /** The file that is now at the path, with all records of the transaction in it. */
  private SharedFile follow() throws IOException {
    SharedFile old = file;
    if (old != null
        && old.inPlace()
        && (first == null || last == null || (first.isIn(old) && last.isIn(old)))) {
      return old;
    }
    SharedFile next = SharedFile.open(path);
    try {
      if (!written.isEmpty()) {
        carryOver(Objects.requireNonNull(old), next);
      }
    } catch (IOException failure) {
      try (next) {
        throw failure;
      }
    }
    file = next;
    if (old != null) {
      old.close();
    }
    return next;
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
              Map<String, Line> stored = new HashMap<>();
              write(next, Map.of(id, old.read(start, end)), stored);
              stored.values().forEach(found);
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

  /** An interrupt that came earlier would close the file's channel, so it waits until after. */
  private <T> T run(Work<T> work) throws DatabaseError {
    boolean interrupted = Thread.interrupted();
    try {
      return work.run();
    } catch (IOException cause) {
      throw failure(cause);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private DatabaseError failure(IOException cause) {
    String reason =
        cause instanceof NoSuchFileException
            ? "its folder does not exist"
            : cause instanceof AccessDeniedException
                ? "permission denied"
                : Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    String remedy =
        cause instanceof EOFException
            ? "Roll back and send the rows again. Rotate the file by renaming it."
            : "Make the file writable, or set rejectFile to another path.";
    return DatabaseError.own(
        SqlStates.STORAGE,
        "Winnow cannot write the reject file %s (%s), so it will not commit this transaction. %s"
            .formatted(path, reason, remedy));
  }
}
