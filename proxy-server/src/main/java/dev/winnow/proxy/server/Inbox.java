package dev.winnow.proxy.server;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TemporaryFile;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A long message on its way in. It waits in a temporary file until all of it has come, so that a
 * client who is slow, or only announces it, holds no memory that others need.
 */
public final class Inbox implements AutoCloseable {
  /** A message of up to this size is not worth a file. */
  public static final int SHORT_BYTES = 64 << 10;

  private static final int BYTES_PER_PIECE = 16 << 10;

  /** Gives the next bytes of the message. */
  public interface Source {
    byte[] next(int count) throws IOException;
  }

  /** Takes shared memory for so many more bytes of the message. */
  public interface Memory {
    void reserve(int bytes) throws DatabaseError;
  }

  private final Source source;
  private final Memory memory;
  private @Nullable TemporaryFile file;
  private int filed;
  // Null while all that has come is in the file.
  private byte @Nullable [] whole;
  private int size;

  public Inbox(Source source, Memory memory) {
    this.source = source;
    this.memory = memory;
  }

  public int size() {
    return size;
  }

  /** Waits for so many more bytes. Where no file can be written, they take memory at once. */
  public void receive(int count) throws IOException, DatabaseError {
    int total = size + count;
    while (size < total) {
      byte[] piece = source.next(Math.min(BYTES_PER_PIECE, total - size));
      if (whole != null || total <= SHORT_BYTES || !store(piece)) {
        System.arraycopy(piece, 0, inMemory(total), size, piece.length);
      }
      size += piece.length;
    }
  }

  /** All that has come, once there is memory for it. */
  public byte[] message() throws IOException, DatabaseError {
    return inMemory(size);
  }

  /** At most so many of the last bytes that are in the file, for which no memory is taken. */
  public byte[] end(int most) throws IOException {
    byte[] end = new byte[Math.min(most, filed)];
    if (file != null) {
      file.read((long) filed - end.length, end, 0, end.length);
    }
    return end;
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  private boolean store(byte[] piece) {
    try {
      file = file == null ? new TemporaryFile() : file;
      file.append(piece, piece.length);
      filed += piece.length;
      return true;
    } catch (IOException noDisk) {
      return false;
    }
  }

  private byte[] inMemory(int total) throws IOException, DatabaseError {
    if (whole == null) {
      memory.reserve(total);
      whole = new byte[total];
      if (file != null) {
        file.read(0, whole, 0, filed);
      }
    } else if (whole.length < total) {
      memory.reserve(total - whole.length);
      whole = Arrays.copyOf(whole, total);
    }
    return whole;
  }
}
