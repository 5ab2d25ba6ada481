package dev.winnow.internal.reject;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A pipe or a terminal in place of the reject file. Its other end may be missing or stuck, and no
 * cancel would end the wait for it, so every wait is bounded.
 */
public final class Device implements Closeable {
  private static final int OPEN_SECONDS = 2;
  private static final int WRITE_SECONDS = 10;
  // What an empty pipe takes in one piece, so that another process does not come between.
  private static final int BYTES_PER_WRITE = 1 << 16;
  // A long line takes several writes, and another connection's must not come between them.
  private static final Map<Path, ReentrantLock> TURNS = new ConcurrentHashMap<>();
  // Those whose last write failed, perhaps in the middle of a line.
  private static final Set<Path> FAILING = ConcurrentHashMap.newKeySet();

  private final Path path;
  private @Nullable FileChannel channel;
  private @Nullable IOException stuck;

  Device(Path path) {
    this.path = path;
  }

  /** Whether there is something at this path, and it is no ordinary file. */
  public static boolean isAt(Path path) {
    try {
      return !Files.readAttributes(path, BasicFileAttributes.class).isRegularFile();
    } catch (IOException missingOrHidden) {
      return false;
    }
  }

  /** Opens one, or fails if nobody has its other end. */
  public static FileChannel open(Path path, StandardOpenOption how) throws IOException {
    CompletableFuture<FileChannel> opened = new CompletableFuture<>();
    Thread opener =
        new Thread(
            () -> {
              try {
                FileChannel channel = FileChannel.open(path, how);
                if (!opened.complete(channel)) {
                  channel.close();
                }
              } catch (IOException | RuntimeException failure) {
                opened.completeExceptionally(failure);
              }
            },
            "winnow-pipe");
    opener.setDaemon(true);
    opener.start();
    try {
      return opened.orTimeout(OPEN_SECONDS, TimeUnit.SECONDS).join();
    } catch (CompletionException failure) {
      if (!(failure.getCause() instanceof TimeoutException)) {
        throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
      }
      // To be both ends for a moment is the only way to let the thread go.
      FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE).close();
      throw new IOException(
          "it is a pipe that no program "
              + (how == StandardOpenOption.READ ? "writes to" : "reads"));
    }
  }

  /** Fails if its last write did, and another does too. Readers pass over the empty line. */
  static void check(Path path) throws IOException {
    if (FAILING.contains(path)) {
      try (Device device = new Device(path)) {
        device.write(RecordLines.of("", new byte[0]));
      }
    }
  }

  /** Gives how many of the lines it took, at least one. */
  int write(RecordLines lines) throws IOException {
    // A failed transaction tries several times more, and must not wait each time.
    if (stuck != null) {
      throw stuck;
    }
    int taken = 0;
    try {
      FileChannel open = channel == null ? open(path, StandardOpenOption.APPEND) : channel;
      channel = open;
      for (; taken < lines.ids().size(); taken++) {
        writeInTurn(open, lines.bytes(taken, taken + 1));
      }
    } catch (IOException failure) {
      FAILING.add(path);
      stuck = failure;
      if (taken == 0) {
        throw failure;
      }
    }
    return taken;
  }

  private void writeInTurn(FileChannel open, ByteBuffer line) throws IOException {
    ReentrantLock turn = TURNS.computeIfAbsent(path, same -> new ReentrantLock(true));
    boolean waits = turn.isLocked();
    turn.lock();
    try {
      if (FAILING.contains(path)) {
        // Else each in the queue would wait its own time, after those before it.
        if (waits) {
          throw new IOException("another connection's write to it has just failed");
        }
        write(open, ByteBuffer.wrap(new byte[] {'\n'}));
        FAILING.remove(path);
      }
      write(open, line);
    } catch (IOException failure) {
      FAILING.add(path);
      throw failure;
    } finally {
      turn.unlock();
    }
  }

  private static void write(FileChannel open, ByteBuffer line) throws IOException {
    for (int at = line.position(); at < line.limit(); ) {
      CompletableFuture<Boolean> late =
          new CompletableFuture<Boolean>().completeOnTimeout(true, WRITE_SECONDS, TimeUnit.SECONDS);
      var unused = late.thenAccept(overdue -> closeIf(overdue, open));
      try {
        at += open.write(line.slice(at, Math.min(BYTES_PER_WRITE, line.limit() - at)));
      } catch (ClosedByInterruptException interrupted) {
        throw interrupted;
      } catch (ClosedChannelException overdue) {
        throw new IOException("its reader has taken nothing for " + WRITE_SECONDS + " seconds");
      } finally {
        late.complete(false);
      }
    }
  }

  private static void closeIf(boolean overdue, FileChannel open) {
    try {
      if (overdue) {
        open.close();
      }
    } catch (IOException closedAllTheSame) {
      // The write fails, and tells.
    }
  }

  @Override
  public void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }
}
