package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.Spool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The notices that the proxy's own statements have raised. The client gets those of the statements
 * that stood for its own, and none of a try that is made again. The relay's thread adds them.
 */
public final class Notices {
  /** Statements of the proxy's. */
  public interface Work<T> {
    T run() throws DatabaseError;
  }

  private record Range(long from, long to) {}

  private final Dialect dialect;
  private final Spool messages = new Spool();
  private final List<Range> kept = new ArrayList<>(0);
  private @Nullable MessageWriter writer;

  Notices(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Runs work whose notices the client gets, however it ends. */
  public <T> T keep(Work<T> work) throws DatabaseError {
    return keepUnlessRetried(false, work);
  }

  /**
   * The same for a try at writing rows.
   *
   * @param retried whether they are tried again if one of them is to blame for a failure
   */
  public <T> T keepUnlessRetried(boolean retried, Work<T> work) throws DatabaseError {
    long from = size();
    try {
      T result = work.run();
      keepFrom(from);
      return result;
    } catch (DatabaseError error) {
      if (!retried
          || (error.origin() == DatabaseError.Origin.EXECUTION
              && dialect.rowError(error) == null)) {
        keepFrom(from);
      }
      throw error;
    }
  }

  /** Passes on those that are kept, and forgets all. */
  public synchronized void passTo(MessageWriter client) throws IOException {
    for (Range range : kept) {
      MessageReader notices = new MessageReader(messages.read(range.from(), range.to()));
      while (notices.next() >= 0) {
        notices.passTo(client);
      }
    }
    clear();
  }

  public synchronized boolean any() {
    return messages.size() > 0;
  }

  synchronized void add(MessageReader server) throws IOException {
    writer = writer == null ? new MessageWriter(messages) : writer;
    server.passTo(writer);
    writer.flush();
  }

  synchronized void clear() {
    kept.clear();
    messages.close();
  }

  private synchronized long size() {
    return messages.size();
  }

  private synchronized void keepFrom(long from) {
    if (from < messages.size()) {
      kept.add(new Range(from, messages.size()));
    }
  }
}
