package dev.winnow.proxy.server;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How long a client keeps the proxy waiting while it holds shared memory. Its streams say what they
 * do, and the {@link MemoryBudget} looks at that now and then, under its lock.
 */
final class Pace {
  private static final int BYTES_PER_WRITE = 64 << 10;
  // A client keeps up if it moves as many bytes as it holds within this time.
  private static final double TURNOVER_MILLIS = 100_000;
  // A load's source may well pause. A client that has asked for an answer is expected to take it.
  private static final long SENDER_GRACE_MILLIS = 10_000;
  private static final long READER_GRACE_MILLIS = 3_000;

  private final AtomicLong received = new AtomicLong();
  private final AtomicLong sent = new AtomicLong();
  private volatile boolean receiving;
  private volatile boolean sending;

  private long lastReceived;
  private long lastSent;
  private long lagMillis;
  private long unreadMillis;
  private boolean lags;

  InputStream watch(InputStream in) {
    return new FilterInputStream(in) {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        receiving = true;
        try {
          int count = in.read(into, offset, length);
          received.addAndGet(Math.max(0, count));
          return count;
        } finally {
          receiving = false;
        }
      }
    };
  }

  OutputStream watch(OutputStream out) {
    return new FilterOutputStream(out) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        sending = true;
        try {
          for (int done = 0; done < length; done += BYTES_PER_WRITE) {
            int count = Math.min(BYTES_PER_WRITE, length - done);
            out.write(bytes, offset + done, count);
            sent.addAndGet(count);
          }
        } finally {
          sending = false;
        }
      }
    };
  }

  /** The client begins to hold memory. */
  void restart() {
    lastReceived = received.get();
    lastSent = sent.get();
    lagMillis = 0;
    unreadMillis = 0;
    lags = false;
  }

  /** Takes what the client does now for what it has done in the last so many milliseconds. */
  void sample(long millis, long heldBytes) {
    long newlyReceived = received.get() - lastReceived;
    long newlySent = sent.get() - lastSent;
    lastReceived += newlyReceived;
    lastSent += newlySent;
    boolean awaited = sending || receiving;
    long earned =
        (long) (TURNOVER_MILLIS * (double) (newlyReceived + newlySent) / (double) heldBytes);
    lagMillis = Math.max(0, lagMillis + (awaited ? millis : 0) - earned);
    unreadMillis = sending && newlySent == 0 ? unreadMillis + millis : 0;
    lags = awaited && lagMillis >= (sending ? READER_GRACE_MILLIS : SENDER_GRACE_MILLIS);
  }

  /** Whether it was awaited at the last sample, and has been too slow for what it holds. */
  boolean lags() {
    return lags;
  }

  /** Whether an answer waits for the client to take it. */
  boolean answerWaits() {
    return sending;
  }

  /** For how long it has taken nothing of such an answer. */
  long unreadMillis() {
    return unreadMillis;
  }
}
