package dev.winnow.internal.wrapper;

import dev.winnow.Report;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.internal.jdbc.JdbcRow;
import dev.winnow.internal.jdbc.KeyRequest;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.wrapper.ClientHabits.Method;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A batch of texts, run in order: each stretch of inserts as one call, the rest by the vendor.
 * Where that takes several calls, they commit, fail and go on as the vendor's one would.
 */
final class TextBatch {
  // A lost connection, a rollback, a cancel or a timeout.
  private static final Pattern ENDS_BATCH = Pattern.compile("(08|40|HYT).*|HY008|57014|70100");

  private final StatementWrapper statement;
  private final ConnectionContext context;
  private final LoadSession session;
  private final ClientHabits habits;
  private final List<String> texts;
  private final SqlWork<long[]> vendorsBatch;
  private final long[] counts;
  private int done;
  // The first entry in the transaction that Winnow has begun for the batch; -1 if there is none.
  private int ownFrom = -1;
  // Up to this entry each insert is a call of its own, to find the one whose text is at fault.
  private int singlyUntil;
  private @Nullable SQLException failure;
  private @Nullable SQLWarning notices;

  /**
   * @param vendorsBatch runs what has been added to the vendor's statement
   */
  TextBatch(StatementWrapper statement, List<String> texts, SqlWork<long[]> vendorsBatch) {
    this.statement = statement;
    this.context = statement.context;
    this.session = context.session();
    this.habits = context.habits();
    this.texts = texts;
    this.vendorsBatch = vendorsBatch;
    this.counts = new long[texts.size()];
    Arrays.fill(counts, Statement.EXECUTE_FAILED);
  }

  long[] run() throws SQLException {
    if (texts.isEmpty() || statement.failsAsClosed()) {
      return context.call(vendorsBatch);
    }
    List<StatementText> first = nextStretch();
    if (first.size() == texts.size() && !(habits.runsEntriesApart() && isInsert(first.get(0)))) {
      return run(first);
    }
    statement.inTextBatch(true);
    try {
      // No other thread's work may get into a transaction of Winnow's own.
      return context.exclusively(() -> runInParts(first));
    } finally {
      statement.inTextBatch(false);
    }
  }

  private long[] runInParts(List<StatementText> first) throws SQLException {
    try {
      boolean goesOn = runPart(first);
      while (goesOn && done < texts.size()) {
        goesOn = runPart(nextStretch());
      }
      if (failure == null) {
        endOwn(true);
      }
    } catch (SQLException failed) {
      failure = failed;
    } finally {
      endOwn(false);
    }
    if (habits.pipelinesBatch()) {
      statement.clearResults().warnings = notices;
    }
    if (failure == null) {
      return counts;
    }
    throw isWinnows(failure) ? withOwnCounts(failure) : habits.batchFailure(failure, counts);
  }

  /** Says whether the batch goes on. */
  private boolean runPart(List<StatementText> stretch) throws SQLException {
    if (habits.pipelinesBatch()) {
      shareTransaction(stretch.get(0).command().control());
    }
    boolean goesOn = true;
    long[] result;
    Report before = context.underLock(session::report);
    try {
      result = run(stretch);
    } catch (SQLException failed) {
      if (stretch.size() > 1 && maySendAgain(failed, before)) {
        singlyUntil = done + stretch.size();
        passStored();
        return true;
      }
      goesOn = habits.continuesBatch() && !endsBatch(failed);
      if (failure == null || !goesOn || habits.throwsLastOfBatch()) {
        failure = failed;
      }
      result = failed instanceof BatchUpdateException batch ? batch.getLargeUpdateCounts() : null;
    }
    if (result != null) {
      System.arraycopy(result, 0, counts, done, Math.min(result.length, stretch.size()));
    }
    if (ownFrom >= 0 && !goesOn) {
      Arrays.fill(counts, ownFrom, done, Statement.EXECUTE_FAILED);
    }
    done += stretch.size();
    if (habits.pipelinesBatch()) {
      addNotices(statement.databaseWarnings());
    }
    return goesOn;
  }

  /**
   * Whether the inserts that a failed call has left unwritten can be tried one by one, as the
   * vendor's client would have. No row of theirs may be recorded or counted twice.
   */
  private boolean maySendAgain(SQLException failed, Report before) {
    Report now = context.underLock(session::report);
    return habits.runsEntriesApart()
        && context.dialect().badStatement(JdbcErrors.of(failed))
        && !endsBatch(failed)
        && session.options().checkpoint() == null
        && now.received() > before.received()
        && now.rejected() + now.ignored() + now.held()
            == before.rejected() + before.ignored() + before.held();
  }

  /** Moves past the entries that the failed call has stored. */
  private void passStored() {
    for (long count : statement.countsOfFailedBatch()) {
      if (count == Statement.EXECUTE_FAILED) {
        return;
      }
      counts[done++] = count;
    }
  }

  /** Without a transaction of the application's, the entries up to its next control share one. */
  private void shareTransaction(Recognised.@Nullable Control control) throws SQLException {
    if (control == null) {
      ownFrom = context.call(session::beginOwn) ? done : ownFrom;
    } else {
      // The others roll back, or fail outside a transaction block.
      endOwn(
          control.action() == Recognised.Action.COMMIT
              || control.action() == Recognised.Action.BEGIN
              || control.action() == Recognised.Action.UNTRACEABLE);
    }
  }

  private void endOwn(boolean commit) throws SQLException {
    int from = ownFrom;
    ownFrom = -1;
    if (from >= 0) {
      try {
        context.run(commit ? session::commitOwn : session::rollBackOwn);
      } catch (SQLException refused) {
        Arrays.fill(counts, from, done, Statement.EXECUTE_FAILED);
        throw refused;
      }
    }
  }

  private void addNotices(@Nullable SQLWarning more) {
    if (notices == null) {
      notices = more;
    } else if (more != null) {
      notices.setNextWarning(more);
    }
  }

  private boolean endsBatch(SQLException failed) {
    return isWinnows(failed)
        || failed instanceof SQLTimeoutException
        || ENDS_BATCH.matcher(String.valueOf(failed.getSQLState())).matches()
        || context.dialect().endsTransaction(JdbcErrors.of(failed));
  }

  static boolean isWinnows(SQLException failed) {
    return String.valueOf(failed.getSQLState()).startsWith("WN");
  }

  /** Frameworks translate the next exception, so one of Winnow's own has none. */
  private SQLException withOwnCounts(SQLException refusal) {
    return new BatchUpdateException(
        refusal.getMessage(),
        refusal.getSQLState(),
        refusal.getErrorCode(),
        counts,
        refusal.getCause());
  }

  /** Recognised only now, since an earlier statement may have changed the lexical rules. */
  private List<StatementText> nextStretch() throws SQLException {
    StatementText first = recognise(done);
    List<StatementText> stretch = new ArrayList<>(List.of(first));
    boolean inserts = isInsert(first);
    if (inserts ? done < singlyUntil : context.watchesWrites() || !needsNoFollowUp(first)) {
      return stretch;
    }
    // In a transaction the session must follow each statement that does more than change rows.
    boolean idle = !inserts && !context.call(context.backend().control()::inTransaction);
    boolean onlyWrites = first.command().plainWrite();

    for (int i = done + 1; i < texts.size(); i++) {
      StatementText text = recognise(i);
      onlyWrites &= text.command().plainWrite();
      boolean joins =
          inserts
              ? isInsert(text)
              : (idle && text.form() == null && needsNoFollowUp(text))
                  || (onlyWrites && !isInsert(text));
      if (!joins) {
        break;
      }
      stretch.add(text);
    }
    return stretch;
  }

  private StatementText recognise(int entry) throws SQLException {
    return context.recognise(texts.get(entry), KeyRequest.NONE, false);
  }

  private static boolean needsNoFollowUp(StatementText text) {
    return text.command().control() == null && !text.command().has(SideEffect.CHANGES_SYNTAX);
  }

  private boolean isInsert(StatementText text) throws SQLException {
    InsertForm form = text.form();
    return form != null && context.tolerates(form);
  }

  private long[] run(List<StatementText> stretch) throws SQLException {
    if (!isInsert(stretch.get(0))) {
      for (StatementText text : stretch) {
        // This checks the rows for a strict table.
        statement.intercepted(text, new Object[0], Method.BATCH);
      }
      return runByVendor(stretch);
    }
    List<InsertForm> forms =
        stretch.stream().map(text -> Objects.requireNonNull(text.form())).toList();
    List<JdbcRow> rows = new ArrayList<>();
    forms.forEach(form -> form.addRows(new Object[0], rows));
    return statement.interceptsBatch(rows)
        ? statement.insertBatch(rows, forms.size(), forms::get, i -> forms.get(i).rowCount())
        : runByVendor(stretch);
  }

  private long[] runByVendor(List<StatementText> stretch) throws SQLException {
    return statement.other(
        stretch.get(0),
        1,
        new long[1],
        () -> {
          for (StatementText text : stretch.subList(1, stretch.size())) {
            context.run(() -> session.before(text.command()));
          }
          statement.vendor.clearBatch();
          for (StatementText text : stretch) {
            statement.vendor.addBatch(text.sql());
          }
          return vendorsBatch.run();
        });
  }
}
