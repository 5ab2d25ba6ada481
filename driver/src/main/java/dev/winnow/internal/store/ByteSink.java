package dev.winnow.internal.store;

import java.io.ByteArrayOutputStream;

/**
 * Collects one thread's bytes. It takes no lock for each write, which costs more than the write.
 */
@SuppressWarnings("UnsynchronizedOverridesSynchronized")
public class ByteSink extends ByteArrayOutputStream {
  public ByteSink() {}

  public ByteSink(int capacity) {
    super(capacity);
  }

  @Override
  public final void write(int one) {
    if (count == buf.length) {
      super.write(one);
    } else {
      buf[count++] = (byte) one;
    }
  }

  @Override
  public final void write(byte[] bytes, int offset, int length) {
    if (length > buf.length - count) {
      super.write(bytes, offset, length);
    } else {
      System.arraycopy(bytes, offset, buf, count, length);
      count += length;
    }
  }

  @Override
  public final int size() {
    return count;
  }

  @Override
  public final void reset() {
    count = 0;
  }
}
