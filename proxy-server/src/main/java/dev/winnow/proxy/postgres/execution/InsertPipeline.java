package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.session.Arrival;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.backend.ExpectedResults;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.client.ClientMemory;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.values.ArrayParameters;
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

  /**
   * One execution, whose rows start at an index of the call.
   *
   * @param newTarget whether it must come first in its call, all of which a fault of the statement
   *     itself fails
   */
  private record Run(
      Portal portal, int limit, int from, StatementLocation location, boolean newTarget)
      implements Step {
    int to() {
      return from + portal.rows().size();
    }
  }

  private interface Answering {
    void answer(Run run) throws IOException, DatabaseError;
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

  private final ArrayParameters arrays;
  private final List<Step> steps = new ArrayList<>();
  private Map<WireInsert, RowDescription> shapes = new HashMap<>();
  private final Set<Target> targets = new HashSet<>();
  // Since the last Sync, to tell a batch from a lone insert.
  private final Map<Target, Integer> executions = new HashMap<>();
  private int rows;
  private @Nullable Formats formats;
  private @Nullable WireInsert lastInsert;
  private long bytes;
  // How many of the steps that are being run have their answers.
  private int answered;

  public InsertPipeline(
      ClientLoad load,
      PostgresBackend backend,
      Replies replies,
      ClientMemory memory,
      StatementDescriber describer) {
    this.load = load;
    this.backend = backend;
    this.replies = replies;
    this.memory = memory;
    this.describer = describer;
    this.arrays = new ArrayParameters(backend);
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
    if (insert.text().bindsArrays()) {
      memory.holdRows(bytes + portal.weightOfElements());
      portal.divide(arrays, describer.charset());
    }
    boolean otherFormats =
        insert.returnsRows() && formats != null && !formats.equals(portal.results());
    RowDescription shape = portal.knownShape();
    boolean otherShape = shape != null && !shape.equals(shapes.getOrDefault(insert, shape));
    boolean newTarget = isNew(insert);
    if (otherFormats || otherShape || rows >= MAX_ROWS || bytes >= ClientMemory.MAX_WAITING_BYTES) {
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
    steps.add(new Run(portal, limit, 0, location, newTarget));
    rows += portal.rows().size();
    if (limit != Portal.QUERY && !toleratesAll()) {
      executions.merge(Target.of(insert), 1, Integer::sum);
    }
  }

  /**
   * Writes the rows, and gives the answers up to any failure.
   *
   * @param last whether an implicit transaction ends with them
   */
  public void run(boolean last) throws IOException, DatabaseError {
    try {
      if (!steps.isEmpty()) {
        runSteps(last);
      }
    } finally {
      if (last || executions.size() > MAX_TARGETS) {
        executions.clear();
      }
    }
  }

  private void runSteps(boolean last) throws IOException, DatabaseError {
    List<Step> waiting = new ArrayList<>(steps);
    backend.expect(new ExpectedResults(formats == null ? Formats.TEXT : formats, shapes));
    steps.clear();
    shapes = new HashMap<>();
    rows = 0;
    formats = null;
    lastInsert = null;
    bytes = 0;
    answered = 0;
    try {
      while (answered < waiting.size()) {
        runCall(waiting, last);
      }
    } catch (DatabaseError error) {
      targets.clear();
      replies.setLocation(((Run) waiting.get(answered)).location());
      for (int i = waiting.size() - 1; i > answered; i--) {
        if (waiting.get(i) instanceof Reply reply && reply.undo() != null) {
          reply.undo().run();
        }
      }
      throw error;
    } finally {
      backend.expect(ExpectedResults.NONE);
    }
  }

  /** Runs the next executions that are one call: all that may be a load, or else a lone one. */
  private void runCall(List<Step> waiting, boolean last) throws IOException, DatabaseError {
    boolean lone = lone((Run) waiting.get(answered));
    List<WireRow> sent = new ArrayList<>();
    int end = answered;
    for (; end < waiting.size(); end++) {
      if (waiting.get(end) instanceof Run run) {
        if (end > answered && (lone || run.newTarget() || lone(run))) {
          break;
        }
        waiting.set(
            end, new Run(run.portal(), run.limit(), sent.size(), run.location(), run.newTarget()));
        sent.addAll(run.portal().rows());
      }
    }
    RowBatch batch = RowBatch.of(sent);
    Arrival how =
        (last && end == waiting.size() ? Arrival.LAST : Arrival.MORE)
            .as(lone ? Arrival.Form.STATEMENT : Arrival.Form.BULK);
    List<Step> call = waiting.subList(answered, end);
    if (divided(call.get(0)) && load.session().intercepts(batch, how)) {
      InsertResult result = load.session().insert(batch, how);
      replies.rowNotices();
      DatabaseError failure = result.failure();
      answer(
          failure == null ? call : call.subList(0, failedStep(call, result, failure)),
          run -> answer(run, result));
      result.orThrow();
    } else {
      if (!how.last() || !lone) {
        load.session().beginOwn();
      }
      answer(call, this::runDirect);
    }
  }

  private boolean lone(Run run) {
    List<WireRow> own = run.portal().rows();
    return !divided(run)
        || (!toleratesAll()
            && own.size() == 1
            && (run.limit() == Portal.QUERY
                || executions.getOrDefault(Target.of(own.get(0).insert()), 0) < 2));
  }

  private static boolean divided(Step run) {
    return ((Run) run).portal().division() == Portal.Division.DIVIDED;
  }

  private boolean toleratesAll() {
    return load.session().options().tolerate() == Options.Tolerate.ALL;
  }

  private void runDirect(Run run) throws IOException, DatabaseError {
    LoadSession session = load.session();
    Portal portal = run.portal();
    if (divided(run)) {
      session.beforeDirect(RowBatch.of(portal.rows()));
    }
    Command command = Command.of(portal.rows().get(0).insert().text());
    Ticket ticket =
        session.before(
            portal.division() == Portal.Division.NOT_UNDERSTOOD ? command.strict() : command);
    try {
      portal.ranDirect(backend.runDirect(portal.rows()));
    } catch (DatabaseError failure) {
      session.after(ticket, failure);
      throw failure;
    }
    session.after(ticket, null);
    replies.rowNotices();
    portal.fetch(run.limit(), replies);
  }

  private void answer(List<Step> call, Answering executions) throws IOException, DatabaseError {
    for (Step step : call) {
      if (step instanceof Run run) {
        executions.answer(run);
      } else {
        replies.write(((Reply) step).answer());
      }
      answered++;
    }
  }

  /** Gives one execution its count and its rows. A later one may have failed. */
  private void answer(Run run, InsertResult call) throws IOException, DatabaseError {
    Portal portal = run.portal();
    List<List<byte @Nullable []>> returned =
        portal.returnsRows() ? portal.returned(call, run.from(), describer) : List.of();
    portal.ran(count(call, run), returned);
    portal.fetch(run.limit(), replies);
  }

  private long count(InsertResult call, Run run) {
    int from = run.from();
    int to = run.to();
    DatabaseError failure = call.failure();
    if (failure == null || failure.state().equals(SqlStates.STOPPED)) {
      return run.portal().returnsRows()
          ? call.countWithPlaceholders(from, to, load.session().options().skippedRowCount())
          : load.updateCount(call, from, to);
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
