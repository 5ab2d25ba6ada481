package dev.winnow.internal.store;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TemporaryFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list of numbers of any length. The first lie in the heap, and the rest in a temporary file that
 * is mapped into memory, so that reading one costs no system call.
 */
public final class LongArray implements AutoCloseable {
  private static final int IN_HEAP = 1 << 15;
  private static final int PAGE_BITS = 17;
  private static final int PAGE_BYTES = Long.BYTES << PAGE_BITS;
  private static final long[] NONE = {};

  private final List<LongBuffer> pages = new ArrayList<>(0);
  private long[] head = NONE;
  private @Nullable Path path;
  private @Nullable RandomAccessFile file;
  private long size;

  /** So many zeros. */
  public static LongArray ofZeros(long size) throws DatabaseError {
    LongArray array = new LongArray();
    try {
      array.reserve(size);
    } catch (DatabaseError failure) {
      array.close();
      throw failure;
    }
    array.size = size;
    return array;
  }

  public long size() {
    return size;
  }

  public long get(long index) {
    return index < IN_HEAP ? head[(int) index] : page(index).get(inPage(index));
  }

  public void set(long index, long value) {
    if (index < IN_HEAP) {
      head[(int) index] = value;
    } else {
      page(index).put(inPage(index), value);
    }
  }

  public void add(long value) throws DatabaseError {
    reserve(size + 1);
    set(size++, value);
  }

  /** Adds the bytes after their number. It takes {@link #lengthOf} places. */
  public void addBytes(byte[] bytes) throws DatabaseError {
    reserve(size + lengthOf(bytes.length));
    add(bytes.length);
    ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(bytes, Long.BYTES * words(bytes.length)));
    while (words.hasRemaining()) {
      add(words.getLong());
    }
  }

  /** The bytes that were added at this index, padded with zeros. */
  public byte[] bytesAt(long index) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * words(get(index)));
    for (long at = index + 1; bytes.hasRemaining(); at++) {
      bytes.putLong(get(at));
    }
    return bytes.array();
  }

  /** How many places so many bytes take. */
  public static long lengthOf(long bytes) {
    return 1L + words(bytes);
  }

  /** Makes sure that adding cannot fail up to this size. */
  public void reserve(long capacity) throws DatabaseError {
    if (capacity > head.length && head.length < IN_HEAP) {
      head =
          Arrays.copyOf(head, (int) Math.min(IN_HEAP, Math.max(capacity, 2L * head.length + 16)));
    }
    while (capacity > IN_HEAP + ((long) pages.size() << PAGE_BITS)) {
      // An interrupt would close the file.
      boolean interrupted = Thread.interrupted();
      try {
        addPage();
      } catch (IOException failure) {
        throw TemporaryFile.failure(failure).losingTransaction();
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  public void truncate(long newSize) {
    size = newSize;
  }

  /** Empties it, and gives back its memory and disk. */
  @Override
  public void close() {
    head = NONE;
    size = 0;
    pages.clear();
    if (file != null) {
      try (RandomAccessFile closing = file) {
        // The mapping lasts until it is collected, and would keep the disk space until then.
        closing.setLength(0);
      } catch (IOException stillMapped) {
        // Windows refuses, and frees the space later.
      }
      file = null;
      unlink();
    }
  }

  private static int words(long bytes) {
    return (int) ((bytes + Long.BYTES - 1) / Long.BYTES);
  }

  private LongBuffer page(long index) {
    return pages.get((int) ((index - IN_HEAP) >> PAGE_BITS));
  }

  private static int inPage(long index) {
    return (int) (index - IN_HEAP) & ((1 << PAGE_BITS) - 1);
  }

  private void addPage() throws IOException {
    if (file == null) {
      path = Files.createTempFile("winnow-", ".tmp");
      file = new RandomAccessFile(path.toFile(), "rw");
      unlink();
    }
    long start = (long) pages.size() * PAGE_BYTES;
    // Written out, so that a full disk shows now, and not as a fault in memory.
    byte[] zeros = new byte[PAGE_BYTES / 16];
    file.seek(start);
    for (int written = 0; written < PAGE_BYTES; written += zeros.length) {
      file.write(zeros);
    }
    pages.add(
        file.getChannel()
            .map(FileChannel.MapMode.READ_WRITE, start, PAGE_BYTES)
            .order(ByteOrder.nativeOrder())
            .asLongBuffer());
  }

  private void unlink() {
    try {
      if (path != null) {
        Files.deleteIfExists(path);
        path = null;
      }
    } catch (IOException stillOpen) {
      // Windows refuses while the file is in use.
      if (file == null && path != null) {
        path.toFile().deleteOnExit();
      }
    }
  }
}
