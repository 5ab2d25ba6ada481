package dev.winnow.cli.order;

import dev.winnow.cli.command.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** A hash table from key hashes to numbers, in a mapped temporary file and so outside the heap. */
final class DiskIndex {
  static final long ABSENT = -1;

  // One mapping holds under 2 GB, at 16 bytes a slot.
  private static final int MAX_SLOTS = 1 << 26;

  // Pairs of a hash and its number.
  private LongBuffer slots;
  private int size;

  DiskIndex() throws IOException {
    this.slots = map(1 << 12);
  }

  long get(long hash) {
    int at = find(hash);
    return slots.get(at) == KeyHash.NONE ? ABSENT : slots.get(at + 1);
  }

  /** Says whether the hash was new. */
  boolean putIfAbsent(long hash, long number) throws IOException {
    int at = find(hash);
    if (hash == KeyHash.NONE || slots.get(at) == hash) {
      return false;
    }
    slots.put(at, hash).put(at + 1, number);
    if (++size > slots.capacity() / 8 * 3) {
      grow();
    }
    return true;
  }

  private int find(long hash) {
    int mask = slots.capacity() - 2;
    int at = (int) hash & mask;
    while (slots.get(at) != hash && slots.get(at) != KeyHash.NONE) {
      at = (at + 2) & mask;
    }
    return at;
  }

  private void grow() throws IOException {
    LongBuffer old = slots;
    if (old.capacity() > MAX_SLOTS) {
      throw Failure.fatal("One load can order about 50 million parent keys. Split the files.");
    }
    slots = map(old.capacity());
    for (int i = 0; i < old.capacity(); i += 2) {
      if (old.get(i) != KeyHash.NONE) {
        int at = find(old.get(i));
        slots.put(at, old.get(i)).put(at + 1, old.get(i + 1));
      }
    }
  }

  /** The mapping outlives the file's name, so nothing is left behind. */
  private static LongBuffer map(int slots) throws IOException {
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile("winnow-", ".tmp"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      long bytes = 2L * Long.BYTES * slots;
      // Written out, as a full disk would otherwise show only as a fault on some later access.
      ByteBuffer zeros = ByteBuffer.allocate(1 << 16);
      while (file.position() < bytes) {
        file.write(zeros.clear());
      }
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes).asLongBuffer();
    }
  }
}
