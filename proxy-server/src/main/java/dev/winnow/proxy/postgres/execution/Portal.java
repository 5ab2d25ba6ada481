package dev.winnow.proxy.postgres.execution;

import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.rows.WireRow;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, and how far it has run. */
public final class Portal {
  public final ClientStatement command;
  public final boolean intercepted;
  public final List<Integer> declared;
  public final List<WireRow> rows;
  public final Formats results;

  /** Whether an Execute has been taken for it. */
  public boolean started;

  /** Null if it returns no rows, or if nobody has needed to know. */
  public @Nullable RowDescription shape;

  private final Deque<List<byte @Nullable []>> unfetched = new ArrayDeque<>(0);
  private long count;

  public Portal(
      ClientStatement command,
      boolean intercepted,
      List<Integer> declared,
      List<WireRow> rows,
      Formats results) {
    this.command = command;
    this.intercepted = intercepted;
    this.declared = declared;
    this.rows = rows;
    this.results = results;
  }

  public boolean returnsRows() {
    return command instanceof ClientStatement.ShowOption
        || (command instanceof ClientStatement.Insertion insertion
            && insertion.insert().returnsRows());
  }

  /** Whether nothing more can be had of it. */
  public boolean spent() {
    return intercepted && started && unfetched.isEmpty();
  }

  public long weight() {
    long weight = 0;
    for (WireRow row : rows) {
      weight += row.weight();
    }
    return weight;
  }

  /** Takes its result, whose count is less than its rows where some stand in for skipped ones. */
  void ran(long written, List<List<byte @Nullable []>> returned) {
    count = written;
    unfetched.addAll(returned);
  }

  /** Answers an Execute. Like the server, it does not look past the limit to see the end. */
  public void fetch(int limit, Replies replies) throws IOException {
    int sent = 0;
    for (; !unfetched.isEmpty() && (limit <= 0 || sent < limit); sent++) {
      replies.row(unfetched.remove());
    }
    if (limit > 0 && sent == limit) {
      replies.message('s');
      count = Math.max(0, count - sent);
    } else {
      replies.complete(
          command instanceof ClientStatement.ShowOption ? "SHOW" : "INSERT 0 " + count);
      count = 0;
    }
  }
}
