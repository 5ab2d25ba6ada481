package dev.winnow.internal.backend;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An append-only file that only its owner can read, and that is gone once it is closed. */
public final class TemporaryFile implements AutoCloseable {
  private final Path path;
  // Not a FileChannel: an interrupt would close that, and lose the journal with it.
  private final java.io.RandomAccessFile file;
  private long size;

  public TemporaryFile() throws IOException {
    path = Files.createTempFile("winnow-", ".tmp");
    file = new java.io.RandomAccessFile(path.toFile(), "rw");
    // Where an open file can be unlinked, not even a crash leaves it behind.
    delete();
  }

  /** The failure to raise when a temporary file cannot be used. */
  public static DatabaseError failure(IOException cause) {
    return DatabaseError.own(
        SqlStates.STORAGE,
        "Winnow cannot use a temporary file in %s (%s). Free some space there, or point java.io.tmpdir at another folder."
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()));
  }

  public long size() {
    return size;
  }

  public void append(byte[] bytes, int length) throws IOException {
    file.seek(size);
    file.write(bytes, 0, length);
    size += length;
  }

  public void read(long position, byte[] into, int offset, int length) throws IOException {
    file.seek(position);
    file.readFully(into, offset, length);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException ignored) {
      // Its content is no longer needed.
    }
    delete();
  }

  private void delete() {
    try {
      Files.deleteIfExists(path);
    } catch (IOException ignored) {
      // Windows refuses while the file is open; close() tries again.
    }
  }
}
