package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.session.Arrival;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.backend.ExpectedResults;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.client.ClientMemory;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive inserts that wait to be written together, and the answers that wait with them. The
 * client gets its answers in the order of its messages, so whatever cannot wait here must come
 * after {@link #run}. After a failure the later messages are taken back, as the server would skip
 * them.
 */
public final class InsertPipeline {
  private static final int MAX_ROWS = 5_000;
  private static final int MAX_STEPS = 5 * MAX_ROWS;
  private static final int MAX_TARGETS = 256;

  /** One message of the client's. */
  private sealed interface Step {}

  private record Reply(Replies.Writing answer, @Nullable Runnable undo) implements Step {}

  /** The rows start at an index of the call. */
  private record Run(Portal portal, int limit, int from, StatementLocation location)
      implements Step {
    int to() {
      return from + portal.rows().size();
    }
  }

  private record Target(List<Identifier> table, @Nullable List<Identifier> columns, int width) {
    static Target of(WireInsert insert) {
      return new Target(
          insert.table(), insert.columns(), insert.text().tuples().get(0).values().size());
    }
  }

  private final ClientLoad load;
  private final PostgresBackend backend;
  private final Replies replies;
  private final ClientMemory memory;
  private final StatementDescriber describer;
  private final boolean pgjdbc;
  private final List<Step> steps = new ArrayList<>();
  private Map<WireInsert, RowDescription> shapes = new HashMap<>();
  private final Set<Target> targets = new HashSet<>();
  private List<WireRow> rows = new ArrayList<>();
  private @Nullable Formats formats;
  private @Nullable WireInsert lastInsert;
  private long bytes;

  /** The settings are those of the client's start-up packet. */
  public InsertPipeline(
      ClientLoad load,
      PostgresBackend backend,
      Replies replies,
      ClientMemory memory,
      StatementDescriber describer,
      Map<String, String> settings) {
    this.load = load;
    this.backend = backend;
    this.replies = replies;
    this.memory = memory;
    this.describer = describer;
    // It always sends these two, in this spelling, whatever the application calls itself.
    this.pgjdbc = "ISO".equals(settings.get("DateStyle")) && settings.containsKey("TimeZone");
  }

  public boolean empty() {
    return steps.isEmpty();
  }

  /** Whether rows for the same table and columns have come before, with no failure since. */
  public boolean knows(WireInsert insert) {
    return insert.equals(lastInsert) || targets.contains(Target.of(insert));
  }

  /** Answers a message, once those before it have their answers. */
  public void reply(Replies.Writing answer, @Nullable Runnable undo)
      throws IOException, DatabaseError {
    if (steps.isEmpty()) {
      replies.write(answer);
    } else {
      steps.add(new Reply(answer, undo));
      if (steps.size() >= MAX_STEPS) {
        run(false);
      }
    }
  }

  /** Adds an Execute, or a statement of a Query. */
  public void add(Portal portal, int limit, StatementLocation location)
      throws IOException, DatabaseError {
    load.checkOptionsComplete();
    WireInsert insert = portal.rows().get(0).insert();
    boolean otherFormats =
        insert.returnsRows() && formats != null && !formats.equals(portal.results());
    RowDescription shape = portal.knownShape();
    boolean otherShape = shape != null && !shape.equals(shapes.getOrDefault(insert, shape));
    // A fault of the statement itself fails the whole call, so a new target comes first in one.
    if (isNew(insert)
        || otherFormats
        || otherShape
        || rows.size() >= MAX_ROWS
        || bytes >= ClientMemory.MAX_WAITING_BYTES) {
      run(false);
    }
    bytes += portal.weight();
    memory.holdRows(bytes);
    if (insert.returnsRows()) {
      formats = portal.results();
      if (shape != null) {
        shapes.put(insert, shape);
      }
    }
    portal.start();
    steps.add(new Run(portal, limit, rows.size(), location));
    rows.addAll(portal.rows());
  }

  /**
   * Writes the rows, and gives the answers up to any failure.
   *
   * @param last whether an implicit transaction ends with them
   */
  public void run(boolean last) throws IOException, DatabaseError {
    if (steps.isEmpty()) {
      return;
    }
    List<Step> waiting = List.copyOf(steps);
    RowBatch batch = RowBatch.of(rows);
    backend.expect(new ExpectedResults(formats == null ? Formats.TEXT : formats, shapes));
    steps.clear();
    shapes = new HashMap<>();
    rows = new ArrayList<>();
    formats = null;
    lastInsert = null;
    bytes = 0;
    InsertResult call = load.session().insert(batch, last ? Arrival.LAST : Arrival.MORE);
    DatabaseError failure = call.failure();
    if (failure != null) {
      targets.clear();
    }
    backend.expect(ExpectedResults.NONE);
    replies.rowNotices();
    answer(waiting, call, failure);
  }

  private void answer(List<Step> waiting, InsertResult call, @Nullable DatabaseError failure)
      throws IOException, DatabaseError {
    int end = failure == null ? waiting.size() : failedStep(waiting, call, failure);
    int next = 0;
    try {
      for (; next < end; next++) {
        if (waiting.get(next) instanceof Run run) {
          answer(run, call);
        } else {
          replies.write(((Reply) waiting.get(next)).answer());
        }
      }
      if (failure != null) {
        throw failure;
      }
    } catch (DatabaseError error) {
      replies.setLocation(((Run) waiting.get(next)).location());
      for (int i = waiting.size() - 1; i > next; i--) {
        if (waiting.get(i) instanceof Reply reply && reply.undo() != null) {
          reply.undo().run();
        }
      }
      throw error;
    }
  }

  /** Gives one execution its count and its rows. A later one may have failed. */
  private void answer(Run run, InsertResult call) throws IOException, DatabaseError {
    Portal portal = run.portal();
    List<List<byte @Nullable []>> returned =
        portal.returnsRows() ? portal.returned(call, run.from(), describer) : List.of();
    long count = count(call, run.from(), run.to());
    // In a batch pgjdbc drops the keys of a statement that counts 0, and the later ones move up.
    boolean dropsKeys =
        count == 0
            && !returned.isEmpty()
            && pgjdbc
            && load.session().options().skippedRowCount().isEmpty();
    portal.ran(dropsKeys ? 1 : count, returned);
    portal.fetch(run.limit(), replies);
  }

  private long count(InsertResult call, int from, int to) {
    DatabaseError failure = call.failure();
    if (failure == null || failure.state().equals(SqlStates.STOPPED)) {
      return load.updateCount(call, from, to);
    }
    // As without the proxy, a statement has its count though a later one fails the transaction.
    long count = 0;
    for (int i = from; i < to; i++) {
      WriteResult result = call.result(i);
      count += result == null ? 0 : result.count();
    }
    return count;
  }

  /** The execution that gets the error: the one after the last that is known to have succeeded. */
  private static int failedStep(List<Step> waiting, InsertResult call, DatabaseError failure) {
    boolean stop = failure.state().equals(SqlStates.STOPPED);
    int last = call.size() - 1;
    while (last >= 0 && (stop ? !call.stored(last) : call.result(last) == null)) {
      last--;
    }
    int failed = 0;
    for (int i = 0; i < waiting.size(); i++) {
      if (waiting.get(i) instanceof Run run) {
        failed = i;
        if (run.to() - 1 > last) {
          break;
        }
      }
    }
    return failed;
  }

  private boolean isNew(WireInsert insert) {
    if (insert.equals(lastInsert)) {
      return false;
    }
    if (targets.size() == MAX_TARGETS) {
      targets.clear();
    }
    lastInsert = insert;
    return targets.add(Target.of(insert));
  }
}
