package dev.winnow.cli.loader;

import dev.winnow.internal.backend.TemporaryFile;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Blocks of bytes in a temporary file, for rows that must wait outside the heap. */
public final class SpillFile implements Closeable {
  private static final int BUFFER = 1 << 16;

  private final TemporaryFile file = new TemporaryFile();
  private final ByteArrayOutputStream waiting = new ByteArrayOutputStream();
  // What was read last. Small blocks are mostly wanted in their order, and share one read.
  private final byte[] window = new byte[1 << 13];
  private long windowStart;
  private long windowEnd;

  public SpillFile() throws IOException {}

  /** Stores a block, and gives its place. */
  public long add(byte[] block) throws IOException {
    long place = end();
    waiting.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(block.length).array());
    waiting.writeBytes(block);
    if (waiting.size() > BUFFER) {
      flush();
    }
    return place;
  }

  public byte[] read(long place) throws IOException {
    byte[] block = new byte[size(place)];
    if (place + Integer.BYTES + block.length <= windowEnd) {
      System.arraycopy(window, (int) (place - windowStart) + Integer.BYTES, block, 0, block.length);
    } else {
      file.read(place + Integer.BYTES, block, 0, block.length);
    }
    return block;
  }

  public int size(long place) throws IOException {
    if (place >= file.size()) {
      flush();
    }
    if (place < windowStart || place + Integer.BYTES > windowEnd) {
      int length = (int) Math.min(window.length, file.size() - place);
      windowEnd = 0;
      file.read(place, window, 0, length);
      windowStart = place;
      windowEnd = place + length;
    }
    return ByteBuffer.wrap(window).getInt((int) (place - windowStart));
  }

  /** The place that the next block will have. */
  public long end() {
    return file.size() + waiting.size();
  }

  /** The place of the block after this one. */
  public static long after(long place, byte[] block) {
    return place + Integer.BYTES + block.length;
  }

  @Override
  public void close() {
    file.close();
  }

  private void flush() throws IOException {
    try {
      file.append(waiting.toByteArray(), waiting.size());
    } catch (IOException noRoom) {
      throw new IOException(TemporaryFile.failure(noRoom).getMessage(), noRoom);
    }
    waiting.reset();
  }
}
