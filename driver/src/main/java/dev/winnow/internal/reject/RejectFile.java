package dev.winnow.internal.reject;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.options.Options;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Appends rejects to a file, which is made at the first one, and which connections and processes
 * may share. It is held open only while a transaction uses it. At its size it rotates, and at the
 * cap on all its files it takes no more.
 *
 * <p>The invariants: a record counts as appended only once it has been read back as a line of its
 * own, and {@link #sync} succeeds only if the file at the path and the rotated ones hold all
 * records of the transaction.
 */
public final class RejectFile implements RejectSink {
  private static final int BYTES_PER_WRITE = 1 << 20;
  private static final int BYTES_PER_TRIAL = 1 << 16;
  // A transaction lets go of older ones, once its records in them are on disk.
  private static final int MAX_OPEN_FILES = 16;
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final Set<Path> UNROTATED = ConcurrentHashMap.newKeySet();

  private interface Work<T> {
    T run() throws IOException;
  }

  /** The size of the rotated files, as it was when this file was at the path. */
  private record Rotated(long bytes, Object file, long nanoTime) {}

  private final Path path;
  private final Options options;
  private @Nullable Device device;
  private @Nullable Rotated rotated;

  // Of the open transaction. New records go to the last file.
  private final Deque<FileRecords> files = new ArrayDeque<>(1);
  private RecordLines lines = new RecordLines();
  private FileRecords.@Nullable Line first;

  // No record that may yet be abandoned lies before it.
  private FileRecords.@Nullable Line earliest;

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
          if (files.isEmpty() && device == null && Device.isAt(path)) {
            device = new Device(path);
          }
          if (device == null) {
            return appendToFile(rejects);
          }
          lines.fill(rejects, options, BYTES_PER_WRITE);
          return device.write(lines);
        });
  }

  @Override
  public void sync() throws DatabaseError {
    run(
        () -> {
          for (FileRecords records : files) {
            records.sync();
          }
          return true;
        });
  }

  @Override
  public void mark(
      RecordIds ids, CommitStatus from, CommitStatus to, @Nullable LongPredicate spared)
      throws DatabaseError {
    if (device != null || Device.isAt(path)) {
      return;
    }
    boolean ofOpenTransaction = first != null && ids.contains(first.id());
    StatusEditor editor =
        new StatusEditor(ids, ofOpenTransaction ? first : earliest, from, to, spared);
    earliest = ofOpenTransaction ? earliest : first;
    run(
        () -> {
          for (FileRecords records : ofOpenTransaction ? files : List.<FileRecords>of()) {
            FileRecords.Line start = records.first();
            if (start != null) {
              editor.edit(records.follow(), start.start());
            }
          }
          // Before the others are listed, so that a rotation meanwhile hides no file.
          try (SharedFile open = editor.done() ? null : SharedFile.existing(path)) {
            if (editor.done() || (open != null && editor.edit(open))) {
              return true;
            }
          }
          try (SharedFile oldest = new RotatedFiles(path).findNewest(editor::edit)) {
            return oldest != null;
          }
        });
  }

  @Override
  public void release() {
    List<Closeable> open = new ArrayList<>(files);
    if (device != null) {
      open.add(device);
    }
    files.clear();
    lines = open.isEmpty() ? lines : new RecordLines();
    device = null;
    first = null;
    for (Closeable each : open) {
      try {
        each.close();
      } catch (IOException syncedBefore) {
        // What a commit needs is durable by now.
      }
    }
  }

  @Override
  public long room() throws DatabaseError {
    return run(
        () -> {
          if (!files.isEmpty()) {
            SharedFile open = current();
            return Math.min(underCap(open, open.size()), path.toFile().getUsableSpace());
          }
          if (Device.isAt(path)) {
            return Long.MAX_VALUE;
          }
          RotatedFiles others = new RotatedFiles(path);
          long used = others.bytes() + path.toFile().length();
          // A file that is mounted alone, or behind /dev/stdout, is not on its folder's disk.
          Path onDisk = Files.exists(path) ? path : others.folder();
          return Math.min(options.rejectFileCap() - used, onDisk.toFile().getUsableSpace());
        });
  }

  /** Fails if a record could not be stored now. It leaves no file behind. */
  public void check() throws DatabaseError {
    run(
        () -> {
          if (Device.isAt(path)) {
            Device.check(path);
            return true;
          }
          RotatedFiles others = new RotatedFiles(path);
          try (SharedFile open = SharedFile.existing(path)) {
            if (others.bytes() + (open == null ? 0 : open.size()) >= options.rejectFileCap()) {
              throw new CapReached();
            }
            if (open == null || others.sharesWritableDisk()) {
              tryWriting(others.folder());
            } else if (path.toFile().getUsableSpace() == 0 && open.inPlace()) {
              throw new IOException("No space left on device");
            }
          }
          return true;
        });
  }

  /** Free space says nothing of quotas, or of what is kept for root. */
  private static void tryWriting(Path folder) throws IOException {
    Path trial = Files.createTempFile(folder, ".winnow-", ".tmp");
    try {
      Files.write(trial, new byte[BYTES_PER_TRIAL]);
    } finally {
      Files.deleteIfExists(trial);
    }
  }

  private int appendToFile(List<RejectRecord> rejects) throws IOException {
    SharedFile open = current();
    long size = open.size();
    if (size >= options.rejectFileSize() && underCap(open, size) > 0) {
      rotate(open);
      open = current();
      size = open.size();
    }
    long underCap = underCap(open, size);
    if (underCap <= 0) {
      throw new CapReached();
    }
    long underSize = options.rejectFileSize() - size;
    lines.fill(
        rejects,
        options,
        Math.min(BYTES_PER_WRITE, underSize > 0 ? Math.min(underSize, underCap) : underCap));
    FileRecords records = files.getLast();
    int taken = records.append(lines);
    first = first == null ? records.first() : first;
    earliest = earliest == null ? first : earliest;
    return taken;
  }

  /** The file that is now at the path. The last of the transaction's files stands for it. */
  private SharedFile current() throws IOException {
    while (true) {
      FileRecords last = files.peekLast();
      SharedFile open = last == null ? null : last.follow();
      if (last != null && open != null && !last.rotated()) {
        return open;
      }
      if (files.size() == MAX_OPEN_FILES) {
        files.getFirst().sync();
        files.removeFirst().close();
      }
      files.add(new FileRecords(path));
    }
  }

  /** A file that cannot be renamed, such as one mounted into a container, grows up to the cap. */
  private void rotate(SharedFile full) {
    try {
      new RotatedFiles(path).rotate(full);
    } catch (IOException failure) {
      if (UNROTATED.add(path)) {
        System.getLogger("dev.winnow")
            .log(
                System.Logger.Level.WARNING,
                "The reject file %s cannot be rotated (%s), so it grows up to rejectFileCap."
                    .formatted(path, reason(failure)));
      }
    }
  }

  /** The folder may be large, so it is read only now and then, and before any refusal. */
  private long underCap(SharedFile open, long size) throws IOException {
    long left = options.rejectFileCap() - size;
    long now = System.nanoTime();
    if (rotated == null
        || !rotated.file().equals(open.identity())
        || now - rotated.nanoTime() > FRESH_NANOS
        || rotated.bytes() >= left) {
      rotated = new Rotated(new RotatedFiles(path).bytes(), open.identity(), now);
      // If it has rotated meanwhile, it is among them.
      left += open.inPlace() ? 0 : size;
    }
    return left - rotated.bytes();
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
    String remedy =
        cause instanceof CapReached
            ? "No record was dropped, and loads without bad rows go on. Move rotated files out of its folder once their records are dealt with, or raise rejectFileCap."
            : cause instanceof EOFException
                ? "Roll back and send the rows again. Rotate the file by renaming it."
                : "Make the file writable, or set rejectFile to another path.";
    return DatabaseError.own(
        SqlStates.STORAGE,
        "Winnow cannot write the reject file %s (%s), so it will not commit this transaction. %s"
            .formatted(path, reason(cause), remedy));
  }

  private static String reason(IOException cause) {
    return cause instanceof NoSuchFileException
        ? "its folder does not exist"
        : cause instanceof AccessDeniedException
            ? "permission denied"
            : Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
  }

  private final class CapReached extends IOException {
    private static final long serialVersionUID = 1L;

    CapReached() {
      super(
          "with its rotated files it has reached rejectFileCap, "
              + options.rejectFileCap()
              + " bytes");
    }
  }
}
