package dev.winnow.it.model.program;

import dev.winnow.WinnowScope;
import dev.winnow.it.model.program.Step.Control;
import dev.winnow.it.model.program.Step.Empty;
import dev.winnow.it.model.program.Step.Insert;
import dev.winnow.it.model.program.Step.OpenScope;
import dev.winnow.it.model.program.Step.Read;
import dev.winnow.it.model.program.Step.UpdateNotes;
import dev.winnow.it.model.program.Step.Write;
import dev.winnow.it.servers.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * One program, run on a database and on the model side by side. A difference is a {@link Finding}.
 */
final class ProgramRun implements AutoCloseable {
  /** Counts the commits of a transaction that has skipped a row. */
  static final String DIRTY_COMMIT = "a commit with a skipped row";

  /** Counts the commits that have changed claims or lines, in a borrowing with skipped keys. */
  static final String WRITE_BESIDE_SKIPPED_KEY = "a commit of a write beside a skipped key";

  private static final class Borrower {
    Connection connection;
    WinnowScope scope;
  }

  private final ProgramSetup setup;
  private final Front front;
  private final ProgramTables tables;
  private final ProgramModel model;
  private final List<Step> steps = new ArrayList<>();
  private final List<String> transcript = new ArrayList<>();
  private final List<Object> events = new ArrayList<>();
  private final Deque<Savepoint> savepoints = new ArrayDeque<>();
  private Borrower borrower = new Borrower();
  private Borrower otherBorrower = new Borrower();

  ProgramRun(ProgramSetup setup, Front front, ProgramTables tables) {
    this.setup = setup;
    this.front = front;
    this.tables = tables;
    this.model = new ProgramModel(setup, StepGenerator.STORED);
    tables.reset();
  }

  /** The steps that were taken. */
  List<Step> steps() {
    return steps;
  }

  String transcript() {
    return String.join("\n", transcript);
  }

  /** The refusals that were met, and the successes that are counted. */
  List<Object> events() {
    return events;
  }

  void generate(StepGenerator generator, int length) throws SQLException {
    while (steps.size() < length) {
      Step step = generator.next(model);
      if (take(step) && step instanceof Insert insert) {
        generator.sent(insert.rows());
      }
    }
    take(Control.COMMIT);
  }

  /** Leaves out the steps that are not possible. */
  void repeat(List<Step> program) throws SQLException {
    for (Step step : program) {
      take(step);
    }
    take(Control.COMMIT);
  }

  /** Says whether the step was possible and succeeded. */
  private boolean take(Step step) throws SQLException {
    if (!model.permits(step) || !claimsNamedBy(step).stream().allMatch(this::canName)) {
      return false;
    }
    steps.add(step);
    transcript.add(describe(step));
    Forecast forecast = model.take(step);
    boolean succeeded = false;
    try {
      int count = run(step);
      succeeded = true;
      judgeSuccess(step, forecast, count);
    } catch (SQLException failure) {
      recover(step, judgeFailure(forecast, failure));
    }
    if (!model.inTransaction()) {
      savepoints.clear();
      tables.checkCommitted(model.state());
    }
    return succeeded;
  }

  private static List<Key> claimsNamedBy(Step step) {
    if (step instanceof Insert insert) {
      return insert.rows().stream().map(Row::parent).filter(Objects::nonNull).toList();
    }
    return step instanceof Write write && write.key().equals(Key.ofClaim(write.key().value()))
        ? List.of(write.key())
        : List.of();
  }

  /** A generated key is of no use once its row is gone, as another may get it. */
  private boolean canName(Key claim) {
    return !setup.generatedKeys()
        || claim.value() == StepGenerator.MISSING
        || (tables.knows(claim.value())
            && (model.state().holder(claim) != null || model.skipped(claim)));
  }

  private void judgeSuccess(Step step, Forecast forecast, int count) {
    if (!forecast.must.isEmpty()) {
      throw new Finding(Finding.Kind.HARM, forecast.must, "the last step had to fail");
    }
    if (forecast.count >= 0 && count != forecast.count && count != Statement.SUCCESS_NO_INFO) {
      throw new Finding(Finding.Kind.WRONG_RESULT, "count", count + ", not " + forecast.count);
    }
    if (step == Control.COMMIT || model.autoCommit()) {
      State state = model.state();
      if (state.sent.stream().anyMatch(row -> row.fate() != State.Fate.STORED)) {
        events.add(DIRTY_COMMIT);
      }
      if (!state.watched.isEmpty() && !state.changed.isEmpty()) {
        events.add(WRITE_BESIDE_SKIPPED_KEY);
      }
    }
    model.succeeded(step);
  }

  private Refusal judgeFailure(Forecast forecast, SQLException failure) {
    for (Refusal refusal : forecast.may) {
      if (refusal.explains(failure, tables)) {
        transcript.add("  fails: " + refusal);
        events.add(refusal);
        return refusal;
      }
    }
    Object given =
        Arrays.stream(Refusal.values())
            .filter(refusal -> refusal.explains(failure, tables))
            .<Object>map(refusal -> refusal)
            .findFirst()
            .orElse("SQLState " + failure.getSQLState());
    transcript.add("  may fail for: " + forecast.may);
    throw new Finding(Finding.Kind.NEEDLESS_REFUSAL, given, failure);
  }

  /** Goes on as a program would, with as little undone as its database allows. */
  private void recover(Step step, Refusal refusal) throws SQLException {
    boolean ordinary = refusal.isOfOneStatement();
    boolean oneRow = step instanceof Insert insert && insert.rows().size() == 1;
    if (model.autoCommit()) {
      model.rollBack();
    } else if (ordinary && oneRow && setup.kind() != Database.POSTGRESQL) {
      model.undoStep();
    } else if (ordinary && model.hasSavepoint()) {
      transcript.add("  and rolls back to its savepoint");
      model.take(Control.ROLLBACK_TO_SAVEPOINT);
      run(Control.ROLLBACK_TO_SAVEPOINT);
    } else {
      if (step == Control.COMMIT) {
        commitAgain();
      }
      transcript.add("  and rolls back");
      model.rollBack();
      run(Control.ROLLBACK);
    }
  }

  /** A refused commit has left nothing, whatever the next one answers. */
  private void commitAgain() {
    try {
      run(Control.COMMIT);
    } catch (SQLException refusedAgain) {
      transcript.add("  commits again: " + refusedAgain.getSQLState());
    }
  }

  /** Gives the count of a write. */
  private int run(Step step) throws SQLException {
    if (borrower.connection == null) {
      borrower.connection = front.borrow();
    }
    Connection connection = borrower.connection;
    if (step instanceof Control control) {
      control(control, connection);
    } else if (step instanceof OpenScope scope) {
      borrower.scope = front.openScope(connection, scope);
    } else if (step instanceof Read read) {
      tables.checkRead(read.table(), connection, model.state());
    } else {
      return tables.send(step, connection);
    }
    return 0;
  }

  private void control(Control control, Connection connection) throws SQLException {
    switch (control) {
      case COMMIT -> connection.commit();
      case ROLLBACK -> connection.rollback();
      case SAVEPOINT -> savepoints.push(connection.setSavepoint());
      case ROLLBACK_TO_SAVEPOINT -> connection.rollback(savepoints.pop());
      case TOGGLE_AUTO_COMMIT -> connection.setAutoCommit(model.autoCommit());
      case CLOSE_SCOPE -> borrower.scope.close();
      case NEXT_BORROWER -> {
        borrower = new Borrower();
        front.giveBack(connection);
      }
      case OTHER_BORROWER -> {
        Borrower last = borrower;
        borrower = otherBorrower;
        otherBorrower = last;
      }
    }
  }

  private String describe(Step step) {
    if (step instanceof Insert insert) {
      return tables.text(step) + " -- " + insert.form() + (insert.asksForKeys() ? ", keys" : "");
    } else if (step instanceof Write write) {
      return tables.text(step) + " -- " + write.form() + ", means " + write.means();
    } else if (step == Control.TOGGLE_AUTO_COMMIT) {
      return "auto-commit " + (model.autoCommit() ? "off" : "on");
    }
    return step instanceof Empty || step instanceof UpdateNotes
        ? tables.text(step)
        : step.toString();
  }

  @Override
  public void close() throws SQLException {
    for (Borrower each : List.of(borrower, otherBorrower)) {
      if (each.connection != null) {
        front.giveBack(each.connection);
      }
    }
  }
}
