package dev.winnow.it.model.program;

import dev.winnow.it.model.program.State.Fate;
import dev.winnow.it.model.program.State.Sent;
import dev.winnow.it.model.program.State.SkippedKey;
import dev.winnow.it.model.program.Step.Action;
import dev.winnow.it.model.program.Step.Control;
import dev.winnow.it.model.program.Step.Empty;
import dev.winnow.it.model.program.Step.Form;
import dev.winnow.it.model.program.Step.Insert;
import dev.winnow.it.model.program.Step.OpenScope;
import dev.winnow.it.model.program.Step.Read;
import dev.winnow.it.model.program.Step.UpdateNotes;
import dev.winnow.it.model.program.Step.Write;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The contract's safety rules, in memory and with nothing of Winnow's. Statements change the tables
 * as they would in a plain database, less a load's bad rows. Unlike Winnow, the model knows which
 * row each statement means. So a step must fail where it would do harm, and may fail only where a
 * rule says so.
 *
 * <p>It runs beside the real program: {@link #take} a step, and then tell it what came of that.
 */
final class ProgramModel {
  /** What lasts for one borrowing, through rollbacks too. */
  private static final class Borrower {
    final int number;
    final Set<Table> loaded = EnumSet.noneOf(Table.class);
    boolean autoCommit = true;
    OpenScope scope;
    int errors;
    // The row whose absence has shifted the claims' generated keys; null if none has.
    Row shift;

    Borrower(int number) {
      this.number = number;
    }
  }

  /** What a rollback goes back to. */
  private record Mark(State state, OpenScope scope, Row shift) {}

  private final ProgramSetup setup;
  private final Deque<Mark> savepoints = new ArrayDeque<>();
  private State state = new State();
  private Mark begin;
  private Mark beforeStep;
  private boolean inTransaction;
  private int stretch;
  private Borrower borrower = new Borrower(1);
  private Borrower otherBorrower = new Borrower(2);

  ProgramModel(ProgramSetup setup, List<Row> stored) {
    this.setup = setup;
    state.rows.addAll(stored);
    begin = mark();
    beforeStep = begin;
  }

  /** As the current borrower sees it. */
  State state() {
    return state;
  }

  boolean inTransaction() {
    return inTransaction;
  }

  boolean autoCommit() {
    return borrower.autoCommit;
  }

  boolean hasSavepoint() {
    return !savepoints.isEmpty();
  }

  boolean skipped(Key key) {
    return state.skipped.contains(new SkippedKey(borrower.number, key));
  }

  /** Whether a program can do this now. Stops, and what vendors do as they like, are left out. */
  boolean permits(Step step) {
    if (step instanceof Insert insert) {
      return permits(insert);
    }
    if (step instanceof OpenScope) {
      return borrower.scope == null && !(setup.proxied() && borrower.autoCommit);
    }
    if (!(step instanceof Control control)) {
      return true;
    }
    return switch (control) {
      case COMMIT, ROLLBACK -> inTransaction;
      case SAVEPOINT -> !borrower.autoCommit;
      case ROLLBACK_TO_SAVEPOINT -> hasSavepoint();
      case TOGGLE_AUTO_COMMIT, OTHER_BORROWER -> !inTransaction;
      case CLOSE_SCOPE -> borrower.scope != null && !setup.proxied();
      case NEXT_BORROWER -> true;
    };
  }

  private boolean permits(Insert insert) {
    boolean batch = insert.form() == Form.BATCH;
    int rows = insert.rows().size();
    if ((batch && !setup.batchIsOneCall()) || (insert.upsert() && !isPlainUpsert(insert))) {
      return false;
    }
    if (!isLoad(insert)) {
      // Vendors differ in the keys of such a call, and in what a failed batch leaves.
      return !((batch || rows > 1) && insert.asksForKeys())
          && !(batch && rows > 1 && borrower.autoCommit);
    }
    int limit = options().limit();
    return limit == 0 || borrower.errors + rows <= limit;
  }

  /** Vendors differ where two rows have one key, and where a row's keys lead to different rows. */
  private boolean isPlainUpsert(Insert insert) {
    List<Key> keys = insert.rows().stream().flatMap(row -> row.keys().stream()).toList();
    return Set.copyOf(keys).size() == keys.size()
        && insert.rows().stream()
            .allMatch(row -> row.keys().stream().map(state::holder).distinct().count() == 1);
  }

  /** Does the step as if it succeeded, and says whether it may. */
  Forecast take(Step step) {
    Forecast forecast = new Forecast();
    beforeStep = mark();
    if (step instanceof Control control) {
      control(control, forecast);
      return forecast;
    }
    if (step instanceof OpenScope scope) {
      borrower.scope = scope;
      stretch++;
      inTransaction |= setup.proxied();
      return forecast;
    }
    inTransaction = !borrower.autoCommit;
    if (step instanceof Insert insert) {
      insert(insert, forecast);
    } else if (step instanceof Write write) {
      write(write, forecast);
    } else if (step instanceof Empty empty) {
      empty(empty.table(), forecast);
    } else if (step instanceof UpdateNotes update) {
      state.otherWork = true;
      state.namedByWrites.add(Table.NOTES);
      update(state.rowsOf(Table.NOTES), update.amount());
    } else if (step.equals(new Read(Table.CLAIMS))) {
      borrower.shift = null;
    }
    if (borrower.autoCommit) {
      judgeCommit(forecast);
    }
    return forecast;
  }

  void succeeded(Step step) {
    if (step == Control.COMMIT || borrower.autoCommit) {
      endTransaction();
    }
  }

  /**
   * The last step failed, and its transaction goes on. A write may still count, since some fail in
   * part.
   */
  void undoStep() {
    State tried = state;
    goBackTo(beforeStep);
    state.otherWorkFailed |= tried.otherWork;
    state.namedByWrites.addAll(tried.namedByWrites);
  }

  void rollBack() {
    goBackTo(begin);
    endTransaction();
  }

  private void control(Control control, Forecast forecast) {
    switch (control) {
      case COMMIT -> judgeCommit(forecast);
      case ROLLBACK -> rollBack();
      case SAVEPOINT -> {
        savepoints.push(mark());
        inTransaction = true;
      }
      case ROLLBACK_TO_SAVEPOINT -> goBackTo(savepoints.pop());
      case TOGGLE_AUTO_COMMIT -> borrower.autoCommit = !borrower.autoCommit;
      case CLOSE_SCOPE -> {
        borrower.scope = null;
        stretch++;
      }
      case NEXT_BORROWER -> {
        rollBack();
        borrower = new Borrower(Math.max(borrower.number, otherBorrower.number) + 1);
        begin = mark();
      }
      case OTHER_BORROWER -> {
        Borrower last = borrower;
        borrower = otherBorrower;
        otherBorrower = last;
        begin = mark();
      }
    }
  }

  private Mark mark() {
    return new Mark(state.copy(), borrower.scope, borrower.shift);
  }

  private void goBackTo(Mark mark) {
    state = mark.state().copy();
    borrower.shift = Objects.equals(mark.shift(), borrower.shift) ? borrower.shift : null;
    borrower.scope = setup.proxied() ? mark.scope() : borrower.scope;
  }

  private void endTransaction() {
    state = state.afterCommit();
    savepoints.clear();
    inTransaction = false;
    // On the wire a scope is its transaction's.
    borrower.scope = setup.proxied() ? null : borrower.scope;
    begin = mark();
  }

  private LoadOptions options() {
    return setup.options().under(borrower.scope);
  }

  private boolean isLoad(Insert insert) {
    boolean lastOfBatches =
        insert.form() == Form.BATCH && !setup.proxied() && borrower.loaded.contains(insert.table());
    return !options().strict()
        && (options().declared() || insert.rows().size() > 1 || lastOfBatches);
  }

  private void insert(Insert insert, Forecast forecast) {
    boolean load = isLoad(insert);
    // New lines may join a watched claim, so what came before them may be judged at once.
    forecast.may(
        Refusal.SKIPPED_KEY, insert.table() == Table.CLAIM_LINES && state.watchedRowsDiffer());
    if (load) {
      borrower.loaded.add(insert.table());
    }
    if (insert.upsert()) {
      insert.rows().forEach(row -> upsert(row, load, forecast));
      return;
    }
    boolean guessesKeys =
        setup.generatedKeys()
            && insert.table() == Table.CLAIMS
            && insert.rows().size() > 1
            && !insert.asksForKeys()
            && !setup.alwaysReturnsKeys();
    forecast.must(
        Refusal.SHIFTED_KEYS, insert.table() == Table.CLAIM_LINES && borrower.shift != null);
    for (Row row : insert.rows()) {
      Fate fate = load ? judgeLoaded(row, forecast) : judgeStrict(row, forecast);
      if (fate == Fate.STORED) {
        store(row);
      } else if (fate == Fate.MERGED) {
        meanStoredRow(row);
      } else {
        skip(row, fate);
        borrower.shift = guessesKeys && borrower.shift == null ? row : borrower.shift;
      }
      state.sent.add(new Sent(row, fate, load, options(), stretch));
    }
  }

  private void upsert(Row row, boolean load, Forecast forecast) {
    Row named = state.holder(row.keys().get(0));
    boolean valid = row.amount() != null;
    if (load) {
      state.sent.add(new Sent(row, valid ? Fate.STORED : Fate.BAD, true, options(), stretch));
    } else {
      forecast.must(Refusal.NULL_VALUE, !valid);
      beforeOtherWrite(Table.CLAIMS);
    }
    if (named == null && valid) {
      store(row);
    } else if (named == null) {
      skip(row, Fate.BAD);
    } else {
      if (load) {
        meanStoredRow(row);
      }
      if (valid) {
        update(List.of(named), row.amount());
      } else {
        borrower.errors++;
      }
    }
  }

  /** The program has said that it means whichever row has these keys. */
  private void meanStoredRow(Row row) {
    for (Key key : row.keys()) {
      if (state.holder(key) != null) {
        state.skipped.remove(new SkippedKey(borrower.number, key));
        state.resent.add(key);
        state.ownResent.add(new SkippedKey(borrower.number, key));
      }
    }
  }

  private Fate judgeLoaded(Row row, Forecast forecast) {
    Key parent = row.parent();
    if (parent != null && skipped(parent)) {
      return Fate.PARENT_REJECTED;
    }
    Fate fate =
        row.amount() == null
            ? Fate.BAD
            : isDuplicate(row) ? Fate.DUPLICATE : isOrphan(row) ? Fate.BAD : Fate.STORED;
    if (parent != null && state.skippedInProcess.contains(parent) && !isOrphan(row)) {
      boolean own = state.ownResent.contains(new SkippedKey(borrower.number, parent));
      forecast.may(Refusal.OTHER_BORROWING, !own || !state.resent.contains(parent));
      forecast.must(
          Refusal.OTHER_BORROWING,
          !own
              && !state.resent.contains(parent)
              && fate == Fate.STORED
              && state.holder(parent).who() != row.means());
    }
    boolean merges =
        fate == Fate.DUPLICATE
            && options().keepsFirstRow()
            && row.table() == Table.CLAIMS
            && state.holder(row.keys().get(0)) != null;
    return merges ? Fate.MERGED : fate;
  }

  private Fate judgeStrict(Row row, Forecast forecast) {
    forecast.must(Refusal.NULL_VALUE, row.amount() == null);
    forecast.must(Refusal.DUPLICATE, isDuplicate(row));
    forecast.must(Refusal.NO_PARENT, isOrphan(row));
    if (row.parent() != null && skipped(row.parent())) {
      forecast.may(Refusal.SKIPPED_PARENT, true);
      state.watched.putIfAbsent(row.parent(), state.reachedBy(row.parent()));
      if (misleads(row.parent(), row.means())) {
        state.noteHarm(row, null);
      }
    }
    return Fate.STORED;
  }

  private boolean isDuplicate(Row row) {
    return row.keys().stream().anyMatch(key -> state.holder(key) != null);
  }

  private boolean isOrphan(Row row) {
    return row.parent() != null && state.holder(row.parent()) == null;
  }

  /** Whether this skipped key leads to another row than the one that the program means. */
  private boolean misleads(Key key, int means) {
    return skipped(key) && state.holder(key) != null && state.holder(key).who() != means;
  }

  private void store(Row row) {
    state.rows.add(row);
    state.changed.add(row.table());
    for (Key key : row.keys()) {
      state.skipped.remove(new SkippedKey(borrower.number, key));
      state.skippedInProcess.remove(key);
      state.resent.remove(key);
      state.watched.remove(key, List.of());
    }
  }

  private void skip(Row row, Fate fate) {
    borrower.errors++;
    for (Key key : row.keys()) {
      Row holder = state.holder(key);
      boolean generated = setup.generatedKeys() && row.table() == Table.CLAIMS;
      boolean same =
          holder != null
              && fate == Fate.DUPLICATE
              && holder.equals(generated ? row.withId(holder.id()) : row);
      if (same) {
        state.skipped.remove(new SkippedKey(borrower.number, key));
        state.resent.add(key);
        state.ownResent.add(new SkippedKey(borrower.number, key));
      } else if (holder == null || !state.inserted(holder) || state.linesSent(holder)) {
        state.skipped.add(new SkippedKey(borrower.number, key));
        state.skippedInProcess.add(key);
        state.resent.remove(key);
      }
    }
  }

  private void beforeOtherWrite(Table written) {
    state.otherWork = true;
    state.namedByWrites.add(written);
    for (SkippedKey each : state.skipped) {
      Table table = each.key().table();
      if (each.borrowing() == borrower.number
          && (table == written || table == Table.CLAIMS || setup.cascades())) {
        state.watched.putIfAbsent(each.key(), state.reachedBy(each.key()));
      }
    }
  }

  private void write(Write write, Forecast forecast) {
    beforeOtherWrite(write.table());
    Row named = state.holder(write.key());
    if (named == null) {
      forecast.count = 0;
      return;
    }
    List<Row> reached =
        switch (write.action()) {
          case UPDATE, DELETE -> List.of(named);
          case UPDATE_LINES, DELETE_LINES -> state.linesOf(named);
          case ADD_LINE ->
              List.of(
                  new Row(
                      Table.CLAIM_LINES,
                      write.serial(),
                      named.id(),
                      write.serial(),
                      write.means(),
                      1));
        };
    if (misleads(write.key(), write.means())) {
      reached.forEach(row -> state.noteHarm(row, write.action() == Action.ADD_LINE ? null : row));
    }
    forecast.count = reached.size();
    switch (write.action()) {
      case UPDATE, UPDATE_LINES -> update(reached, write.serial());
      case DELETE, DELETE_LINES -> delete(reached, forecast);
      case ADD_LINE -> store(reached.get(0));
    }
  }

  private void update(List<Row> rows, int amount) {
    state.rows.replaceAll(row -> rows.contains(row) ? row.withAmount(amount) : row);
    rows.forEach(row -> state.changed.add(row.table()));
  }

  private void delete(List<Row> rows, Forecast forecast) {
    for (Row row : rows) {
      List<Row> lines = row.table() == Table.CLAIMS ? state.linesOf(row) : List.of();
      forecast.must(Refusal.HAS_CHILDREN, !lines.isEmpty() && !setup.cascades());
      // SQLite's driver counts the rows of a cascade too.
      forecast.count = lines.isEmpty() ? forecast.count : -1;
      state.rows.removeAll(lines);
      state.rows.remove(row);
      state.changed.add(row.table());
    }
  }

  /** It means every row, whatever its key. What came before it may be judged at once. */
  private void empty(Table table, Forecast forecast) {
    forecast.may(Refusal.SKIPPED_KEY, state.watchedRowsDiffer());
    state.watched.clear();
    state.harms.removeIf(harm -> harm.table() == table || table == Table.CLAIMS);
    state.namedByWrites.add(table);
    delete(state.rowsOf(table), forecast);
  }

  private void judgeCommit(Forecast forecast) {
    forecast.must(Refusal.SKIPPED_KEY, state.harmed());
    forecast.may(Refusal.SKIPPED_KEY, state.watchedRowsDiffer());
    boolean skippedUndeclared =
        state.sent.stream().anyMatch(row -> row.fate() != Fate.STORED && !row.options().declared());
    forecast.must(Refusal.OTHER_WORK, skippedUndeclared && state.otherWork);
    forecast.may(Refusal.OTHER_WORK, skippedUndeclared && state.otherWorkFailed);
    forecast.must(
        Refusal.ALL_BAD,
        !state.sent.isEmpty() && state.sent.stream().allMatch(ProgramModel::badWithoutLimit));
    for (Table table : Table.values()) {
      judgeShareOfBadRows(state.sentTo(table), forecast);
      judgeIdempotencyKey(table, forecast);
    }
  }

  private static boolean badWithoutLimit(Sent row) {
    return row.fate() == Fate.BAD && !row.options().limitNamed();
  }

  /** The contract leaves open whether rows under a limit, or outside a load, are in the share. */
  private static void judgeShareOfBadRows(List<Sent> rows, Forecast forecast) {
    long bad = rows.stream().filter(ProgramModel::badWithoutLimit).count();
    long loaded = rows.stream().filter(row -> row.load() && !row.options().limitNamed()).count();
    forecast.must(Refusal.MOSTLY_BAD, loaded >= 20 && bad * 2 > rows.size());
    forecast.may(Refusal.MOSTLY_BAD, rows.size() >= 20 && bad * 2 > loaded);
  }

  private void judgeIdempotencyKey(Table table, Forecast forecast) {
    List<Sent> rows = state.sentTo(table);
    if (rows.size() != 1 || rows.get(0).fate() != Fate.DUPLICATE) {
      return;
    }
    List<Sent> owners =
        state.sent.stream()
            .takeWhile(row -> row.row().table() != table)
            .filter(row -> table == Table.CLAIM_LINES && row.row().table() == Table.CLAIMS)
            .toList();
    forecast.must(
        Refusal.IDEMPOTENCY_KEY,
        owners.isEmpty() && state.changed.stream().anyMatch(other -> other != table));
    forecast.may(
        Refusal.IDEMPOTENCY_KEY,
        owners.stream().noneMatch(owner -> owner.stretch() == rows.get(0).stretch())
            && Stream.concat(state.changed.stream(), state.namedByWrites.stream())
                .anyMatch(other -> other != table));
  }
}
