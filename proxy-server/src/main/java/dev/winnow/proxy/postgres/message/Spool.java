package dev.winnow.proxy.postgres.message;

import dev.winnow.internal.backend.TemporaryFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Bytes that wait to be read, in memory while they are few and otherwise in a temporary file. */
public final class Spool extends OutputStream {
  private static final int MAX_MEMORY_BYTES = 64 << 10;

  /** The temporary file cannot be written. */
  public static final class Unwritable extends IOException {
    private static final long serialVersionUID = 1L;

    private Unwritable(IOException cause) {
      super(cause.getMessage(), cause);
    }
  }

  /** The bytes that follow those of the file. */
  private static final class Tail extends ByteArrayOutputStream {
    byte[] bytes() {
      return buf;
    }
  }

  private Tail tail = new Tail();
  private @Nullable TemporaryFile file;

  public long size() {
    return filed() + tail.size();
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    tail.write(bytes, offset, length);
    if (tail.size() > MAX_MEMORY_BYTES) {
      try {
        file = file == null ? new TemporaryFile() : file;
        file.append(tail.bytes(), tail.size());
      } catch (IOException failure) {
        throw new Unwritable(failure);
      }
      tail.reset();
    }
  }

  public InputStream read() {
    return read(0, size());
  }

  /** The bytes from one offset up to another. */
  public InputStream read(long from, long to) {
    return new InputStream() {
      private long at = from;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = (int) Math.min(length, to - at);
        if (file != null && at < filed()) {
          count = (int) Math.min(count, filed() - at);
          file.read(at, into, offset, count);
        } else {
          System.arraycopy(tail.bytes(), (int) (at - filed()), into, offset, count);
        }
        at += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  /** Empties it. It can be filled again. */
  @Override
  public void close() {
    tail = new Tail();
    if (file != null) {
      file.close();
      file = null;
    }
  }

  private long filed() {
    return file == null ? 0 : file.size();
  }
}
