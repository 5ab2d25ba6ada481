package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TemporaryFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Digests of keys, which are added all the time and looked up seldom. Older ones go to a file. */
final class KeyDigests {
  private static final int FIRST_BYTES = 64;
  private static final int BLOCK_BYTES = 256 << 10;

  private @Nullable ByteBuffer recent;
  private @Nullable TemporaryFile file;

  void add(long digest) throws DatabaseError {
    ByteBuffer block = recent == null ? ByteBuffer.allocate(FIRST_BYTES) : recent;
    if (!block.hasRemaining() && block.capacity() < BLOCK_BYTES) {
      block = ByteBuffer.allocate(2 * block.capacity()).put(block.flip());
    }
    recent = block;
    // Children of one parent mostly follow each other.
    if (block.position() > 0 && block.getLong(block.position() - Long.BYTES) == digest) {
      return;
    }
    if (!block.hasRemaining()) {
      try {
        file = file == null ? new TemporaryFile() : file;
        file.append(block.array(), BLOCK_BYTES);
      } catch (IOException failure) {
        throw TemporaryFile.failure(failure).losingTransaction();
      }
      block.clear();
    }
    block.putLong(digest);
  }

  /** One of these that was added; null if none was. */
  @Nullable Long anyOf(Set<Long> sought) throws DatabaseError {
    Long found = recent == null ? null : anyOf(sought, recent, recent.position());
    if (file == null) {
      return found;
    }
    ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
    for (long offset = 0; found == null && offset < file.size(); offset += BLOCK_BYTES) {
      try {
        file.read(offset, block.array(), 0, BLOCK_BYTES);
      } catch (IOException failure) {
        throw TemporaryFile.failure(failure).losingTransaction();
      }
      found = anyOf(sought, block, BLOCK_BYTES);
    }
    return found;
  }

  void clear() {
    recent = null;
    if (file != null) {
      file.close();
      file = null;
    }
  }

  private static @Nullable Long anyOf(Set<Long> sought, ByteBuffer block, int length) {
    for (int at = 0; at < length; at += Long.BYTES) {
      if (sought.contains(block.getLong(at))) {
        return block.getLong(at);
      }
    }
    return null;
  }
}
