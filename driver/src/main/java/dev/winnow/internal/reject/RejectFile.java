package dev.winnow.internal.reject;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.options.Options;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Appends rejects to a file, which is made at the first one. Each write holds whole lines, so
 * connections and processes can share the file. It is held open only while a transaction uses it.
 */
public final class RejectFile implements RejectSink {
  private static final int BYTES_PER_WRITE = 1 << 20;
  private static final long WAIT_FOR_WRITER_NANOS = 200_000_000;

  private final Path path;
  private final Options.ErrorFieldNames names;
  // Not a FileChannel: an interrupt would close that in the middle of a record.
  private @Nullable FileOutputStream out;

  public RejectFile(Path path, Options.ErrorFieldNames names) {
    this.path = path.toAbsolutePath();
    this.names = names;
  }

  @Override
  public String place() {
    return path.toString();
  }

  @Override
  public int append(List<RejectRecord> rejects) throws DatabaseError {
    try {
      ByteArrayOutputStream lines = new ByteArrayOutputStream();
      if (out == null) {
        create();
        if (endsInMidLine()) {
          lines.write('\n');
        }
        out = new FileOutputStream(path.toFile(), true);
      }
      int taken = 0;
      while (taken < rejects.size() && lines.size() < BYTES_PER_WRITE) {
        RejectJson.write(rejects.get(taken++), names, lines);
      }
      lines.writeTo(out);
      return taken;
    } catch (IOException cause) {
      throw failure(cause);
    }
  }

  /** Also lets go of the file. */
  @Override
  public void sync() throws DatabaseError {
    try (FileOutputStream open = out) {
      // A pipe or a terminal cannot be synced.
      if (open != null && Files.isRegularFile(path)) {
        open.getFD().sync();
      }
      out = null;
    } catch (IOException cause) {
      throw failure(cause);
    }
  }

  private void create() throws IOException {
    try {
      if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createFile(
            path,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      } else {
        restrictToOwner(Files.createFile(path));
      }
    } catch (FileAlreadyExistsException appendToIt) {
      // Its owner has chosen who may read it.
    }
  }

  private static void restrictToOwner(Path file) throws IOException {
    var access = Files.getFileAttributeView(file, AclFileAttributeView.class);
    if (access != null) {
      access.setAcl(
          List.of(
              AclEntry.newBuilder()
                  .setType(AclEntryType.ALLOW)
                  .setPrincipal(access.getOwner())
                  .setPermissions(AclEntryPermission.values())
                  .build()));
    }
  }

  /** A crash or a full disk can leave half a line, which must not spoil the next one. */
  private boolean endsInMidLine() throws IOException {
    if (!Files.isRegularFile(path) || !Files.isReadable(path) || Files.size(path) == 0) {
      return false;
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      long length = file.length();
      file.seek(Math.max(0, length - 1));
      if (length == 0 || file.read() == '\n') {
        return false;
      }
      // Another writer may be in the middle of its write, and then the file is about to grow.
      LockSupport.parkNanos(WAIT_FOR_WRITER_NANOS);
      return file.length() == length;
    }
  }

  private DatabaseError failure(IOException cause) {
    try (FileOutputStream broken = out) {
      out = null;
    } catch (IOException alsoFailed) {
      cause.addSuppressed(alsoFailed);
    }
    String reason =
        cause instanceof NoSuchFileException
            ? "its folder does not exist"
            : cause instanceof AccessDeniedException
                ? "permission denied"
                : String.valueOf(cause.getMessage());
    return DatabaseError.own(
        SqlStates.STORAGE,
        "Winnow cannot write the reject file %s (%s), so it will not commit this transaction. Make the file writable, or set rejectFile to another path."
            .formatted(path, reason));
  }
}
