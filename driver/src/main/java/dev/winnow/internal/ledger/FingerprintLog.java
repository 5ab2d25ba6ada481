package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TemporaryFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fingerprints and keys of a transaction's rows. All but the latest go to a temporary file. */
final class FingerprintLog implements AutoCloseable {
  private static final int MAX_BLOCKS_IN_MEMORY = 16;

  private final EntryBlock latest = new EntryBlock();
  private final List<byte[]> inMemory = new ArrayList<>(0);
  private final List<Long> endsInFile = new ArrayList<>(0);
  private @Nullable TemporaryFile file;
  private int size;

  int size() {
    return size;
  }

  void add(long fingerprint, Map<String, @Nullable Object> answer) {
    latest.add(fingerprint, Entry.Gap.NONE, Entry.Fate.WRITTEN, answer);
    size++;
    if (latest.full()) {
      inMemory.add(latest.take());
    }
  }

  /** Moves blocks to the file if they are many. */
  void spill() throws DatabaseError {
    if (inMemory.size() < MAX_BLOCKS_IN_MEMORY) {
      return;
    }
    try {
      file = file == null ? new TemporaryFile() : file;
      for (byte[] block : inMemory) {
        file.append(block, block.length);
        endsInFile.add(file.size());
      }
      inMemory.clear();
    } catch (IOException failure) {
      throw TemporaryFile.failure(failure).losingTransaction();
    }
  }

  int blocks() {
    return endsInFile.size() + inMemory.size() + 1;
  }

  List<Entry> read(int block) throws DatabaseError {
    if (block == blocks() - 1) {
      return latest.entries();
    }
    if (file == null || block >= endsInFile.size()) {
      return EntryBlock.read(ByteBuffer.wrap(inMemory.get(block - endsInFile.size())));
    }
    long start = block == 0 ? 0 : endsInFile.get(block - 1);
    byte[] bytes = new byte[(int) (endsInFile.get(block) - start)];
    try {
      file.read(start, bytes, 0, bytes.length);
    } catch (IOException failure) {
      throw TemporaryFile.failure(failure);
    }
    return EntryBlock.read(ByteBuffer.wrap(bytes));
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
