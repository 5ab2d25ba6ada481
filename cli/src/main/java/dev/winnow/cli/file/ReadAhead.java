package dev.winnow.cli.file;

import dev.winnow.cli.file.TableFile.RowReader;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowSink;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's rows on a thread of its own, while earlier ones are written. The loading thread
 * gets rows, notes and failures in the order in which it would have met them itself, so a load that
 * ends early shows nothing of what was read beyond its end.
 */
final class ReadAhead {
  // In the units of a row's weight: room for a batch or two, handed over in a few parts.
  private static final int ROOM = 1 << 20;
  private static final int PART = ROOM / 16;

  /** Rows, and what came after the last of them. */
  private record Part(List<InputRow> rows, int weight, Runnable then) {}

  private final RowReader reader;
  private final Thread thread = new Thread(this::read, "winnow-reader");
  private final Queue<Part> parts = new ConcurrentLinkedQueue<>();
  // One permit for each part, and one for the end.
  private final Semaphore ready = new Semaphore(0);
  private final Semaphore room = new Semaphore(ROOM);
  private volatile boolean abandoned;
  // The reading thread's, until it ends.
  private List<InputRow> rows = new ArrayList<>();
  private int weight;
  private @Nullable Throwable failure;

  ReadAhead(RowReader reader) {
    this.reader = reader;
    thread.setDaemon(true);
  }

  /** Gives the sink all the rows that are left. */
  void sendTo(RowSink sink) throws IOException, SQLException {
    thread.start();
    try {
      for (Part part = nextPart(); part != null; part = nextPart()) {
        room.release(part.weight());
        send(part.rows(), sink);
        part.then().run();
      }
      send(rows, sink);
      if (failure instanceof Error error) {
        throw error;
      }
      if (failure instanceof RuntimeException unreadable) {
        throw unreadable;
      }
    } finally {
      abandoned = true;
      room.release(ROOM);
    }
  }

  boolean isCurrentThread() {
    return thread.equals(Thread.currentThread());
  }

  /** On the reading thread, has the loading one do this once it has all rows read so far. */
  void inTurn(Runnable action) {
    Part part = new Part(rows, Math.min(weight, ROOM), action);
    rows = new ArrayList<>(rows.size());
    weight = 0;
    if (!abandoned) {
      room.acquireUninterruptibly(part.weight());
      parts.add(part);
      ready.release();
    }
  }

  private @Nullable Part nextPart() {
    ready.acquireUninterruptibly();
    return parts.poll();
  }

  private static void send(List<InputRow> rows, RowSink sink) throws IOException, SQLException {
    for (int i = 0; i < rows.size(); i++) {
      sink.add(rows.get(i));
    }
  }

  private void read() {
    try {
      for (InputRow row = reader.next(); row != null && !abandoned; row = reader.next()) {
        rows.add(row);
        weight += row.heapShare();
        if (weight >= PART) {
          inTurn(() -> {});
        }
      }
    } catch (RuntimeException | Error thrown) {
      failure = thrown;
    } finally {
      ready.release();
    }
  }
}
