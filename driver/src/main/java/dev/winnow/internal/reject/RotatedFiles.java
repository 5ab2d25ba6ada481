package dev.winnow.internal.reject;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files that a reject file has been renamed to. They lie beside it, and carry the time of their
 * rotation, as in {@code rejects.20270104T134107123Z.jsonl}. So their names sort in their order,
 * and none repeats that of a file which was moved to an archive.
 */
public final class RotatedFiles {
  /** The pattern of what a rotation adds to a name. */
  public static final String STAMP = "\\.(\\d{8}T\\d{9}Z)";

  private static final String EXTENSION = ".jsonl";
  private static final int MAX_LINKS = 40;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSSX", Locale.ROOT).withZone(ZoneOffset.UTC);
  // Closing any channel to a lock file would give up the whole process's lock on it.
  private static final ReentrantLock ROTATING = new ReentrantLock();

  private final Path file;
  private final String stem;
  private final String extension;
  private final Pattern names;

  /** Behind a link, it is the link's target that rotates. */
  public RotatedFiles(Path rejectFile) throws IOException {
    Path target = rejectFile.toAbsolutePath();
    for (int links = 0;
        links < MAX_LINKS && !isDescriptor(target) && Files.isSymbolicLink(target);
        links++) {
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    file = target;
    String name = String.valueOf(file.getFileName());
    extension = name.endsWith(EXTENSION) ? EXTENSION : "";
    stem = name.substring(0, name.length() - extension.length());
    names = Pattern.compile(Pattern.quote(stem) + STAMP + Pattern.quote(extension));
  }

  /** The oldest comes first. */
  public List<Path> list() throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder())) {
      for (Path entry : entries) {
        if (timeOf(entry) != null && Files.isRegularFile(entry)) {
          found.add(entry);
        }
      }
    } catch (NoSuchFileException | NotDirectoryException | AccessDeniedException unlisted) {
      // Nothing rotates in such a folder.
    } catch (DirectoryIteratorException failure) {
      throw failure.getCause();
    }
    Collections.sort(found);
    return found;
  }

  /** A question to an open file. */
  interface Test {
    boolean passes(SharedFile file) throws IOException;
  }

  /** Asks them from the newest back, and gives the first that passes, open; null if none does. */
  @Nullable SharedFile findNewest(Test test) throws IOException {
    List<Path> all = list();
    for (int i = all.size() - 1; i >= 0; i--) {
      SharedFile open = Files.isWritable(all.get(i)) ? SharedFile.existing(all.get(i)) : null;
      boolean passed = false;
      try {
        passed = open != null && test.passes(open);
      } finally {
        if (open != null && !passed) {
          open.close();
        }
      }
      if (passed) {
        return open;
      }
    }
    return null;
  }

  /** Their sizes together. */
  long bytes() throws IOException {
    return list().stream().mapToLong(each -> each.toFile().length()).sum();
  }

  Path folder() {
    return Objects.requireNonNullElse(file.getParent(), file);
  }

  /** Whether what can be written to the folder says what can be written to the file. */
  boolean sharesWritableDisk() {
    return Files.isWritable(folder())
        && folder().toFile().getTotalSpace() == file.toFile().getTotalSpace();
  }

  /** Renames a full file and begins the next, unless another writer does that or has done it. */
  void rotate(SharedFile full) throws IOException {
    if (isDescriptor(file)) {
      return;
    }
    ROTATING.lock();
    try (FileChannel lock = openLock()) {
      if (!Files.isReadable(folder())) {
        throw new AccessDeniedException(folder().toString());
      }
      if (lock.tryLock() != null && full.inPlace()) {
        Path rotated = file.resolveSibling(stem + "." + TIME.format(nextTime()) + extension);
        Files.move(file, rotated);
        SharedFile.createLike(file, rotated);
        syncFolder();
      }
    } catch (OverlappingFileLockException byAnotherCopyOfTheDriver) {
      // That one rotates it.
    } finally {
      ROTATING.unlock();
    }
  }

  /** Whoever may write the file may lock it, also after another user's rotation. */
  private FileChannel openLock() throws IOException {
    Path lock = file.resolveSibling("." + file.getFileName() + ".lock");
    if (!Files.exists(lock)) {
      SharedFile.createLike(lock, file);
    }
    return SharedFile.create(lock);
  }

  /** Later than all others, even if the clock was set back. */
  private Instant nextTime() throws IOException {
    List<Path> earlier = list();
    Instant last = earlier.isEmpty() ? null : timeOf(earlier.get(earlier.size() - 1));
    Instant now = Instant.now();
    return last == null || now.isAfter(last.plusMillis(1)) ? now : last.plusMillis(1);
  }

  private @Nullable Instant timeOf(Path entry) {
    Matcher name = names.matcher(String.valueOf(entry.getFileName()));
    try {
      return name.matches() ? TIME.parse(name.group(1), Instant::from) : null;
    } catch (DateTimeParseException noTime) {
      return null;
    }
  }

  private void syncFolder() {
    try (FileChannel folder = FileChannel.open(folder())) {
      folder.force(true);
    } catch (IOException unsupported) {
      // Windows opens no folder, and journals the new name itself.
    }
  }

  /** Such as /dev/stdout. It would follow its file to the new name. */
  private static boolean isDescriptor(Path path) {
    return path.startsWith("/proc") || path.startsWith("/dev/fd");
  }
}
