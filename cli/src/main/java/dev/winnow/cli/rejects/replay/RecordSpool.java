package dev.winnow.cli.rejects.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.options.Options;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Holds the source as it was read, so that rows need no memory and later edits do no harm. */
final class RecordSpool implements Closeable {
  private final FileChannel file;
  private final Options.ErrorFieldNames names;
  private long end;

  RecordSpool(Options.ErrorFieldNames names) throws IOException {
    this.names = names;
    this.file =
        FileChannel.open(
            Files.createTempFile("winnow-", ".replay"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Stores bytes, and says where. */
  long add(byte[] bytes) throws IOException {
    long start = end;
    ByteBuffer item =
        ByteBuffer.allocate(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes).flip();
    while (item.hasRemaining()) {
      end += file.write(item, end);
    }
    return start;
  }

  int size(long at) throws IOException {
    return read(at, Integer.BYTES).getInt(0);
  }

  byte[] bytes(long at) throws IOException {
    return read(at + Integer.BYTES, size(at)).array();
  }

  ObjectNode json(long at) throws IOException {
    try {
      return (ObjectNode) Json.parse(new String(bytes(at), UTF_8));
    } catch (UnreadableRecord damaged) {
      throw new IOException("The replay's temporary file is damaged.", damaged);
    }
  }

  StoredReject record(ReplayEntry entry) throws IOException {
    try {
      return StoredReject.of(json(entry.stored), entry.place, names);
    } catch (UnreadableRecord checkedBefore) {
      throw new IllegalStateException(checkedBefore);
    }
  }

  private ByteBuffer read(long at, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, at + bytes.position()) < 0) {
        throw new IOException("The replay's temporary file is cut short.");
      }
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
