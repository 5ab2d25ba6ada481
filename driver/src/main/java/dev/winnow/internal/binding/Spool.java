package dev.winnow.internal.binding;

import dev.winnow.internal.backend.LargeValue;
import dev.winnow.internal.backend.TemporaryFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/** A large stream's content in a temporary file. Text takes two bytes a character, losing none. */
record Spool(TemporaryFile file, long offset, long length, boolean text) implements LargeValue {
  @Override
  public InputStream bytes() {
    return new BufferedInputStream(new Slice(), 1 << 16);
  }

  @Override
  public Reader characters() {
    InputStream in = bytes();
    return new Reader() {
      @Override
      public int read(char[] into, int at, int most) throws IOException {
        CharBuffer units =
            ByteBuffer.wrap(in.readNBytes(2 * Math.min(most, 1 << 15))).asCharBuffer();
        int count = units.remaining();
        units.get(into, at, count);
        return count == 0 && most > 0 ? -1 : count;
      }

      @Override
      public void close() {}
    };
  }

  private final class Slice extends InputStream {
    private long position = offset;
    private final long end = offset + (text ? 2 * length : length);

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int most) throws IOException {
      int count = (int) Math.min(most, end - position);
      file.read(position, into, at, count);
      position += count;
      return count == 0 && most > 0 ? -1 : count;
    }

    @Override
    public int available() {
      return (int) Math.min(Integer.MAX_VALUE, end - position);
    }
  }
}
