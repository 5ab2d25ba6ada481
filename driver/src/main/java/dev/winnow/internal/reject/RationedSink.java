package dev.winnow.internal.reject;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.options.Options;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Keeps one client within its {@link RejectShare}. */
public final class RationedSink implements RejectSink {
  private static final int BYTES_PER_APPEND = 1 << 20;

  private final RejectSink sink;
  private final RejectShare share;
  private final Options options;
  private long bytes;
  private boolean committed;

  public RationedSink(RejectSink sink, RejectShare share, Options options) {
    this.sink = sink;
    this.share = share;
    this.options = options;
  }

  @Override
  public int append(List<RejectRecord> rejects) throws DatabaseError {
    long left = RejectShare.LEAST_BYTES - share.held();
    if (left <= 0) {
      long room = sink.room();
      // A place that is full says so itself.
      left = room <= 0 ? 1 : share.allowed(room) - share.held();
    }
    if (left <= 0) {
      throw DatabaseError.own(
          SqlStates.STORAGE,
          "This transaction's rejects have used up the client's share of %s, at %d bytes, so Winnow will not commit it. Those of its recent rollbacks count too. Mend the input, or commit in smaller parts; or raise the proxy's --reject-share, or make room there."
              .formatted(place(), share.held()));
    }
    List<Long> sizes = sizes(rejects, Math.min(left, BYTES_PER_APPEND));
    int taken = sink.append(rejects.subList(0, sizes.size()));
    long stored = sizes.subList(0, taken).stream().mapToLong(Long::longValue).sum();
    bytes += stored;
    share.stored(stored);
    return taken;
  }

  @Override
  public void sync() throws DatabaseError {
    sink.sync();
  }

  @Override
  public void mark(
      RecordIds ids, CommitStatus from, CommitStatus to, @Nullable LongPredicate spared)
      throws DatabaseError {
    committed |= from == CommitStatus.TENTATIVE;
    sink.mark(ids, from, to, spared);
  }

  @Override
  public void release() {
    if (bytes > 0) {
      share.ended(bytes, committed);
    }
    bytes = 0;
    committed = false;
    sink.release();
  }

  @Override
  public String place() {
    return sink.place();
  }

  /** Of the first records: one, and more until they have so many bytes. */
  private List<Long> sizes(List<RejectRecord> rejects, long most) {
    var counter =
        new OutputStream() {
          long count;

          @Override
          public void write(int one) {
            count++;
          }

          @Override
          public void write(byte[] some, int offset, int length) {
            count += length;
          }
        };
    List<Long> sizes = new ArrayList<>();
    Utf8Json out = new Utf8Json(counter);
    RejectJson json = new RejectJson(options, out);
    while (sizes.size() < rejects.size() && counter.count < most) {
      long before = counter.count;
      // Closing only flushes it.
      try (out) {
        json.write(rejects.get(sizes.size()));
      } catch (IOException unreadableValue) {
        // The sink meets that too, and tells.
      }
      sizes.add(counter.count - before);
    }
    return sizes;
  }
}
