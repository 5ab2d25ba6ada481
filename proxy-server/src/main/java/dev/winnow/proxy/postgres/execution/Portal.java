package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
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
  private final ClientStatement statement;
  private final boolean intercepted;
  private final List<Integer> declared;
  private final List<WireRow> rows;
  private final Formats results;
  private final Deque<List<byte @Nullable []>> unfetched = new ArrayDeque<>(0);
  private @Nullable RowDescription shape;
  private boolean started;
  private long count;

  /** For a statement without parameters, whose results are text. */
  public Portal(ClientStatement statement, boolean intercepted) {
    this(
        statement,
        intercepted,
        List.of(),
        statement instanceof ClientStatement.Insertion insertion
            ? insertion.insert().rows(List.of())
            : List.of(),
        Formats.TEXT,
        statement instanceof ClientStatement.ShowOption show ? show.shape() : null);
  }

  Portal(
      ClientStatement statement,
      boolean intercepted,
      List<Integer> declared,
      List<WireRow> rows,
      Formats results,
      @Nullable RowDescription shape) {
    this.statement = statement;
    this.intercepted = intercepted;
    this.declared = declared;
    this.rows = rows;
    this.results = results;
    this.shape = shape;
  }

  public ClientStatement statement() {
    return statement;
  }

  /** Whether the proxy answers for it. If not, its messages go to the server. */
  public boolean intercepted() {
    return intercepted;
  }

  /** Whether an Execute has been taken for it. */
  public boolean started() {
    return started;
  }

  public boolean returnsRows() {
    return statement instanceof ClientStatement.ShowOption
        || (statement instanceof ClientStatement.Insertion insertion
            && insertion.insert().returnsRows());
  }

  /** The answer to a Describe, for which the server may have to be asked. */
  public Replies.Writing describe(StatementDescriber describer) throws DatabaseError {
    return Replies.description(shape(describer), results);
  }

  /** Answers an Execute. Like the server, it does not look past the limit to see the end. */
  public void fetch(int limit, Replies replies) throws IOException {
    int sent = 0;
    for (; !unfetched.isEmpty() && (limit <= 0 || sent < limit); sent++) {
      replies.row(unfetched.remove());
    }
    if (limit > 0 && sent == limit) {
      replies.write(out -> out.message('s'));
      count = Math.max(0, count - sent);
    } else {
      replies.complete(
          statement instanceof ClientStatement.ShowOption ? "SHOW" : "INSERT 0 " + count);
      count = 0;
    }
  }

  /** Answers a statement of a Query, whose rows come with their description. */
  public void fetchAll(Replies replies) throws IOException {
    if (returnsRows()) {
      replies.write(Replies.description(shape, results));
    }
    fetch(0, replies);
  }

  List<WireRow> rows() {
    return rows;
  }

  Formats results() {
    return results;
  }

  /** Null if it returns no rows, or if nobody has needed to know. */
  @Nullable RowDescription knownShape() {
    return shape;
  }

  /** Null if it returns no rows. */
  @Nullable RowDescription shape(StatementDescriber describer) throws DatabaseError {
    if (shape == null && statement instanceof ClientStatement.Insertion insertion) {
      shape = describer.shape(insertion, declared);
    }
    return shape;
  }

  /** The server has returned these columns, which saves asking for them. */
  void learn(RowDescription returned) {
    shape = shape == null ? returned : shape;
  }

  void start() {
    started = true;
  }

  /** Takes its result, whose count is less than its rows where some stand in for skipped ones. */
  void ran(long written, List<List<byte @Nullable []>> returned) {
    count = written;
    unfetched.addAll(returned);
  }

  /** Whether nothing more can be had of it. */
  boolean spent() {
    return intercepted && started && unfetched.isEmpty();
  }

  long weight() {
    long weight = 0;
    for (WireRow row : rows) {
      weight += row.weight();
    }
    return weight;
  }
}
