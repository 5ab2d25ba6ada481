package dev.winnow.cli.file;

import dev.winnow.internal.backend.TemporaryFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** Keeps what has been read from a pipe in a temporary file, for those who read it again. */
final class PipeCopy implements Closeable {
  private final InputStream pipe;
  private final TemporaryFile copy = new TemporaryFile();
  private final byte[] buffer = new byte[1 << 16];
  private boolean ended;

  PipeCopy(InputStream pipe) throws IOException {
    this.pipe = pipe;
  }

  InputStream fromStart() {
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (position == copy.size() && !fetch()) {
          return -1;
        }
        int count = (int) Math.min(length, copy.size() - position);
        copy.read(position, into, offset, count);
        position += count;
        return count;
      }
    };
  }

  private boolean fetch() throws IOException {
    int count = ended ? -1 : pipe.read(buffer);
    ended = count < 0;
    if (!ended) {
      copy.append(buffer, count);
    }
    return !ended;
  }

  @Override
  public void close() throws IOException {
    copy.close();
    if (!pipe.equals(System.in)) {
      pipe.close();
    }
  }
}
