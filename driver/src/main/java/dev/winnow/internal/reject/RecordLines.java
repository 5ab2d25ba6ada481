package dev.winnow.internal.reject;

import dev.winnow.internal.options.Options;
import dev.winnow.internal.store.ByteSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Some records as the lines of a file, one after the other. It is used again for the next ones. */
final class RecordLines extends ByteSink {
  private final List<String> ids = new ArrayList<>();
  private int[] ends = new int[16];

  /** One line that has been read. */
  static RecordLines of(String id, byte[] line) {
    RecordLines lines = new RecordLines();
    lines.writeBytes(line);
    lines.endLine(id);
    return lines;
  }

  /** Becomes the first of these records: one, and more until they have so many bytes. */
  void fill(List<RejectRecord> rejects, Options options, long bytes) throws IOException {
    reset();
    ids.clear();
    try (Utf8Json out = new Utf8Json(this)) {
      RejectJson json = new RejectJson(options, out);
      while (ids.size() < rejects.size() && size() < bytes) {
        RejectRecord reject = rejects.get(ids.size());
        json.write(reject);
        out.flush();
        endLine(reject.origin().id());
      }
    }
  }

  List<String> ids() {
    return ids;
  }

  /** The bytes of the lines from one up to another. */
  ByteBuffer bytes(int from, int to) {
    return ByteBuffer.wrap(buf, start(from), start(to) - start(from));
  }

  int length(int line) {
    return ends[line] - start(line);
  }

  private int start(int line) {
    return line == 0 ? 0 : ends[line - 1];
  }

  private void endLine(String id) {
    ends = ids.size() < ends.length ? ends : Arrays.copyOf(ends, 2 * ends.length);
    ends[ids.size()] = size();
    ids.add(id);
  }
}
