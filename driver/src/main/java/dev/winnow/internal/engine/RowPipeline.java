package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.hierarchy.ParentsFirst;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.write.IdenticalRows;
import dev.winnow.internal.write.Outcomes;
import dev.winnow.internal.write.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes rows in their order: places each, has those written that may be, and settles each. */
public final class RowPipeline {
  private final LoadContext context;
  private final Transaction transaction;
  private final Hierarchies hierarchies;
  private final HierarchyCompletion completion;
  private LateParents.Within lateParents = LateParents.Within.NOTHING;

  public RowPipeline(LoadContext context, Transaction transaction, HierarchyCompletion completion) {
    this.context = context;
    this.transaction = transaction;
    this.hierarchies = transaction.hierarchies();
    this.completion = completion;
  }

  /** Notes where the parents of the next call's rows may still come. */
  public void expectParents(LateParents.Within within) {
    lateParents = within;
  }

  /**
   * Takes rows of any tables.
   *
   * @param mayHold whether an orphan may wait for its parent
   */
  public void take(List<TableRow> sent, boolean mayHold) throws DatabaseError, StopDue {
    TableRows rows = TableRows.of(sent);
    int from = 0;
    while (from < rows.size()) {
      TableRow first = rows.get(from);
      boolean ordered = first.table().selfLinked() && startsStatement(rows, from);
      int to = rows.alike() && !first.table().selfLinked() ? rows.size() : from + 1;
      while (to < rows.size() && continues(rows, from, to, ordered)) {
        to++;
      }
      List<TableRow> run = rows.subList(from, to);
      takeRun(
          ordered ? ParentsFirst.of(run) : new ParentsFirst(run, 0, 0),
          rows.subList(from, rows.size()),
          mayHold);
      from = to;
    }
  }

  /** Whether a statement of several rows begins here. Its rows may point to each other. */
  private static boolean startsStatement(List<TableRow> rows, int index) {
    return index + 1 < rows.size()
        && rows.get(index).sent().sameStatement(rows.get(index + 1).sent());
  }

  private static boolean continues(List<TableRow> rows, int from, int index, boolean ordered) {
    TableRow row = rows.get(index);
    if (ordered) {
      return row.sent().sameStatement(rows.get(from).sent());
    }
    return row.layout().equals(rows.get(from).layout())
        && !(row.table().selfLinked() && startsStatement(rows, index));
  }

  /** Takes rows of one table and layout. */
  private void takeRun(ParentsFirst run, List<TableRow> rest, boolean mayHold)
      throws DatabaseError, StopDue {
    TableRows rows = TableRows.of(run.rows());
    Table table = rows.get(0).table();
    Link owner = begin(rows, rest);
    Router router = new Router(context, transaction, table, owner);
    OutcomeRecorder recorder = new OutcomeRecorder(context, transaction, rows, mayHold);
    HierarchyGroup alone =
        owner == null ? hierarchies.begin(rows.get(0), transaction.journal().end(), false) : null;
    context.identicalRows().forgetRows();
    int next = 0;
    while (next < rows.size()) {
      // Rows that point to each other are first tried together, whatever the batch size.
      boolean cycle = next == run.cycleStart() && next < run.cycleEnd();
      int end = next < run.cycleStart() ? run.cycleStart() : rows.size();
      int wanted =
          context.identicalRows().expected(table)
              ? IdenticalRows.AT_ONCE
              : context.writer().window(rows.get(next));
      int size = cycle ? run.cycleEnd() - next : Math.min(end - next, wanted);
      TableRows window = rows.subList(next, next + size);
      next +=
          alone == null
              ? step(router.route(window, cycle, false), recorder, null)
              : stepRoots(window, cycle, router, recorder, alone);
      completion.afterRows();
    }
    context.identicalRows().forgetRows();
  }

  /** Prepares for rows of a table, and gives the link that owns them; null if they are roots. */
  private @Nullable Link begin(List<TableRow> rows, List<TableRow> rest)
      throws DatabaseError, StopDue {
    TableRow first = rows.get(0);
    Table table = first.table();
    Link owner = hierarchies.ownership().send(table);
    context.tablesSent().add(table.id());

    context.writer().begin(first);
    if (!hierarchies.anyOpen()) {
      owner = null;
    }
    if (owner == null) {
      completion.beforeRoots(table);
    }
    boolean awaits = new LateParents(context, transaction).await(rows, rest, lateParents);
    if ((awaits || table.deferred() || transaction.otherWork().defersAll())
        && !hierarchies.deferred()) {
      // One that is left from rows already judged would have later statements in its way.
      transaction.savepoints().releaseUnneeded();
      if (!transaction.savepoints().journaling()) {
        transaction.savepoints().setOwn();
      }
      hierarchies.beginDeferral();
    }
    return owner;
  }

  private int stepRoots(
      TableRows window,
      boolean cycle,
      Router router,
      OutcomeRecorder recorder,
      HierarchyGroup alone)
      throws DatabaseError, StopDue {
    Table table = alone.table();
    if (table.pointedTo()) {
      return step(router.route(window, cycle, false), recorder, open(window.get(0)));
    }
    boolean judgedAtOnce =
        hierarchies.firstUnsettled() == hierarchies.nextNumber() && !hierarchies.deferred();
    long safeRows = judgedAtOnce ? context.limits().safeRows() : Long.MAX_VALUE;
    if (safeRows > 0) {
      TableRows safe = window.subList(0, (int) Math.min(window.size(), safeRows));
      return step(router.route(safe, cycle, judgedAtOnce), recorder, alone);
    }
    // Even a good row can be the cut here, so it needs a savepoint of its own.
    HierarchyGroup group = open(window.get(0));
    int taken = step(router.route(window.subList(0, 1), false, true), recorder, group);
    completion.complete(List.of(group));
    return taken;
  }

  private HierarchyGroup open(TableRow firstRoot) throws DatabaseError {
    HierarchyGroup group = hierarchies.group(firstRoot.table().id());
    if (group != null) {
      return group;
    }
    if (context.undoes() && context.limits().cut() == null) {
      transaction.savepoints().setOwn();
    }
    return hierarchies.begin(firstRoot, transaction.journal().end(), true);
  }

  /** Writes and settles the first of the rows, and says how many. */
  private int step(Route route, OutcomeRecorder recorder, @Nullable HierarchyGroup group)
      throws DatabaseError {
    Outcomes outcomes = new Outcomes(route.offer());
    TableRow first = route.rows().first();
    Route.Unwritten untried = route.untried().get(0);
    Refusal refusal = untried == null ? null : untried.refusal();
    if (first.strict() && refusal != null) {
      throw DatabaseError.own(
          "23000",
          "A row for %s was not inserted, as %s. It is no part of a load, so it cannot be left out. Declare the load with a limit such as stopOnErrors=100."
              .formatted(first.table().id().name(), refusal.faults().get(0).description()));
    }
    try {
      if (first.strict() && untried == null) {
        context.writer().writeStrict(route.offer(), outcomes);
      } else if (!route.offer().rows().isEmpty()) {
        context.writer().write(route.offer(), outcomes);
      }
    } catch (DatabaseError fatal) {
      try {
        if (outcomes.size() > 0) {
          settle(route, outcomes, recorder, group);
        }
      } catch (DatabaseError alsoFailed) {
        throw fatal.losingTransaction();
      }
      throw fatal;
    }
    return settle(route, outcomes, recorder, group);
  }

  private void findIdentical(List<Route.Step> steps) throws DatabaseError {
    Map<TableRow, Refusal> refusals = new LinkedHashMap<>();
    for (Route.Step step : steps) {
      if (step instanceof Route.Unwritten unwritten && unwritten.refusal() != null) {
        refusals.put(unwritten.row(), unwritten.refusal());
      }
    }
    try {
      context.identicalRows().refused(refusals);
    } catch (DatabaseError failure) {
      throw failure.losingTransaction();
    }
  }

  /**
   * A failure before the last written row is settled ends the transaction, as that row would be
   * lost.
   */
  private int settle(
      Route route, Outcomes outcomes, OutcomeRecorder recorder, @Nullable HierarchyGroup group)
      throws DatabaseError {
    Route.Steps steps = route.steps(outcomes);
    if (context.identicalRows().ignored()) {
      findIdentical(steps.all());
    }
    recorder.nextWrite();
    for (int i = 0; i < steps.all().size(); i++) {
      Route.Step step = steps.all().get(i);
      try {
        recorder.settle(step, group);
      } catch (DatabaseError failure) {
        throw i + 1 < steps.triedSteps() || step instanceof Route.Written
            ? failure.losingTransaction()
            : failure;
      }
    }
    return steps.rows();
  }

  /**
   * Guards one statement's rows for a strict table, which the engine does not write. One whose
   * parent was left out as a duplicate would pass its foreign key, and belong to the stored parent.
   */
  public void checkStrict(RowBatch sent) throws DatabaseError {
    if (sent.size() == 0 || (!context.skippedKeys().any() && context.limits().cut() == null)) {
      return;
    }
    List<TableRow> rows = new ArrayList<>(sent.size());
    long position = context.outcomes().progress().nextPosition();
    for (Row row : sent.rows(Row.class)) {
      rows.add(new TableRow(context.schema().layout(row), row, position));
    }
    rows.forEach(TableRow::makeStrict);
    Table table = rows.get(0).table();
    new KeySpellings(context, hierarchies).resolve(rows);
    AbsentRows absentRows = new AbsentRows(context, hierarchies);
    for (TableRow row : rows) {
      for (Link link : table.links()) {
        Object key = row.parentKey(link);
        KeyHolder parent = hierarchies.find(link.parent(), key);
        if (key != null
            && ((parent != null && parent.state() == KeyHolder.State.UNWRITTEN)
                || absentRows.parentSkipped(row, link, key))) {
          throw DatabaseError.own(
              "23000",
              "A row for %s points to a row for %s that was left out. This insert into %s is strict, so it was not run. Make it part of the load with the options tolerate, tables and excludeTables."
                  .formatted(table.id().name(), link.parent().table().name(), table.id().name()));
        }
      }
    }
  }
}
