package dev.winnow.internal.write;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.options.WritePath;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.ReturnedValues;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes rows together where it can, with the result of trying them one at a time. */
public final class RowWriter {
  // Going row by row, so many are taken on at once that routing them costs little.
  private static final int ROWS_ONE_BY_ONE = 256;

  /** What one table's rows have taught so far. */
  private record TableState(
      Table table, AdaptiveBatchSize batchSize, Screen screen, ValueProbe values) {}

  /** A row that did not come out as before when it was written again. */
  public record Difference(TableRow row, Kind kind) {
    /** What went wrong. */
    public enum Kind {
      /** It, or one written with it, was refused or got another key. */
      OUTCOME,
      RETURNED_VALUES,
      /** Its identity column takes no key. */
      IDENTITY
    }
  }

  private final Probes probes;
  private final KeyQuery keys;
  private final RetiredKeys retiredKeys;
  private final GeneratedKeys generatedKeys;
  private final LoginSource login;
  private final Options options;
  private final WritePath writePath;
  private final Diagnosis diagnosis;
  private final UnenforcedConstraints unenforced;
  private final WriteAttempts attempts;
  private final MergePolicy mergePolicy;
  private final Map<TableId, TableState> tables = new HashMap<>();

  public RowWriter(
      Probes probes,
      KeyQuery keys,
      RetiredKeys retiredKeys,
      GeneratedKeys generatedKeys,
      LoginSource login,
      Options options) {
    this.login = login;
    this.options = options;
    this.writePath = options.writePath();
    this.probes = probes;
    this.keys = keys;
    this.retiredKeys = retiredKeys;
    this.generatedKeys = generatedKeys;
    this.diagnosis = new Diagnosis(probes.dialect(), keys);
    this.unenforced = new UnenforcedConstraints(keys);
    this.attempts = new WriteAttempts(probes, unenforced);
    this.mergePolicy = new MergePolicy(probes.dialect(), writePath);
  }

  /** Notes that a new run of rows begins with this one. */
  public void begin(TableRow first) {
    TableState state = tableState(first.table());
    state.batchSize().newRun();
    state.screen().newRun();
    if (first.sent().oneOfSeveral()) {
      state.batchSize().tryAllRows();
    }
  }

  /** Notes that the transaction has ended, or that the application has changed a setting. */
  public void invalidateTables() {
    tables.values().forEach(state -> state.screen().invalidate());
    attempts.untouched(true);
  }

  /** Stops screening, whose queries a borrower with clean rows must not notice. */
  public void forgetFailures() {
    tables.clear();
  }

  /** How many rows, from this one on, are worth offering to {@link #write} now. */
  public int window(TableRow next) {
    TableState state = tableState(next.table());
    if (state.screen().needsFullBatch()) {
      return Screen.MAX_ROWS;
    }
    // The application's own statement stays whole, however long it is.
    int most =
        next.sent().oneOfSeveral() && writePath.maxRows > 1 ? Integer.MAX_VALUE : writePath.maxRows;
    int reach = state.screen().rowsWanted();
    return Math.min(
        Math.min(most, reach > 0 ? reach : most),
        state.batchSize().oneByOne() ? ROWS_ONE_BY_ONE : state.batchSize().window());
  }

  /**
   * Adds the outcomes of the first rows, at least one. The other rows are not in the table. If this
   * fails, the outcomes that it has added still hold.
   */
  public void write(Offer offer, Outcomes outcomes) throws DatabaseError {
    TableRows rows = offer.rows();
    TableState state = tableState(rows.first().table());
    int before;
    do {
      before = outcomes.size();
      writeSome(state, rows.subList(before, rows.size()), offer, outcomes);
    } while (state.batchSize().oneByOne()
        && outcomes.size() < rows.size()
        && outcomes.size() == before + 1
        && outcomes.refusal(before) == null);
  }

  /** Writes one row that is no part of a load. Any error is the call's, as it is without Winnow. */
  public void writeStrict(Offer offer, Outcomes outcomes) throws DatabaseError {
    List<WriteResult> written =
        probes
            .backend()
            .prepare(pinned(offer.rows()), new WriteOptions(offer.readBack(), true, null))
            .write();
    WritePlan.writing(offer.rows().subList(0, 1)).addOutcomes(written, outcomes);
    tableState(offer.rows().first().table()).screen().invalidate();
  }

  private void writeSome(TableState state, TableRows rows, Offer offer, Outcomes outcomes)
      throws DatabaseError {
    // Rows that point to each other come all at once, whatever the batch size, and must be tried
    // so.
    int most = state.table().selfLinked() ? rows.size() : state.batchSize().window();
    while (true) {
      // The screen would take a parent that has yet to come for a missing one.
      boolean screens = !rows.get(0).awaitsParents();
      WritePlan plan =
          screens
              ? state.screen().plan(rows, most, offer)
              : WritePlan.writing(rows.subList(0, Math.min(most, rows.size())));
      if (state.screen().active()) {
        attempts.untouched(false);
      }
      WriteAttempts.Attempt attempt = attempt(plan, offer);
      if (attempt.written() != null) {
        plan.addOutcomes(attempt.written(), outcomes);
        state.batchSize().accepted(plan.size());
        state.screen().written(plan);
        return;
      }
      if (plan.size() == 1) {
        Refusal why = refused(plan.toWrite().first(), attempt, plan.predicted());
        outcomes.refused(why);
        if (plan.trial()) {
          state.batchSize().accepted(1);
        } else {
          state.batchSize().refused();
        }
        state.screen().refused(plan, why);
        return;
      }
      ErrorCode code = codeOf(attempt);
      DatabaseError error = attempt.error();
      if (code == null && error != null && probes.suspectedError(error) != null) {
        state.values().requireCulprit(plan.toWrite(), error);
      }
      if (code == null || !screens || !state.screen().learnFrom(code, rows.size())) {
        int named = error == null ? -1 : error.rowIndex();
        boolean usable = named >= 0 && named < plan.toWrite().size();
        state.batchSize().failed(usable ? plan.rowsBefore(named) + 1 : plan.size(), usable);
        most = state.batchSize().window();
      }
    }
  }

  /**
   * Puts a row's values in place of those of the stored row whose key it repeats.
   *
   * @return null if that worked
   */
  public @Nullable Refusal replace(TableRow row, KeySpace repeated) throws DatabaseError {
    // The survivor may give up its other keys.
    if (row.table().uniqueKeys().size() > 1) {
      tableState(row.table()).screen().storedKeysChange();
    }
    // A copy puts off no link: an update of a stored row cannot be deleted at commit.
    Replacement update = Replacement.of(row, repeated, probes, keys);
    WriteAttempts.Attempt attempt =
        update == null ? null : attempts.run(TableRows.of(row.copy()), update);
    return attempt != null && attempt.written() == null ? refused(row, attempt, null) : null;
  }

  /**
   * Writes rows of one table that were accepted before, with the keys and returned defaults that
   * they were given then. All of them have returned values, or none has.
   *
   * @return null if all is as it was; else the caller must roll back
   */
  public @Nullable Difference writeAgain(List<TableRow> accepted) throws DatabaseError {
    TableRows rows = TableRows.of(accepted);
    TableRow first = rows.first();
    Table table = first.table();
    boolean compares = first.returned() != null;
    // Where rows may be passed over, an answer for several cannot be matched with them.
    if (compares
        && rows.size() > 1
        && !table.selfLinked()
        && (table.has(TableTrait.TRIGGERS) || rows.anySentAs(row -> row.insert().upsert()))) {
      return writeAgain(rows, 1);
    }
    // A trigger may give a row a new key, whatever the row brings.
    List<Column> keyed =
        table.has(TableTrait.TRIGGERS) && !table.has(TableTrait.RETURNING_MAY_FAIL)
            ? first.learned().keySet().stream().filter(table::identifies).toList()
            : List.of();
    RowBatch batch =
        pinned(TableRows.of(rows.stream().map(TableRow::withReturnedDefaults).toList()));
    MergeLimits merging = mergePolicy.of(first.layout(), batch, false, compares);
    List<WriteResult> results;
    boolean[] keyTwice = new boolean[1];
    try {
      PreparedWrite write = prepare(rows, batch, new WriteOptions(keyed, compares, merging));
      Probes.Probe<List<WriteResult>> writing =
          () ->
              first.statesClosedIdentity()
                  ? probes.dialect().writeWithIdentity(probes.backend(), table.target(), write)
                  : write.write();
      results =
          rows.size() > 1 && rows.anySentAs(row -> row.insert().upsert())
              ? probes.attempt(writing, error -> keyTwice[0] = attempts.keyTwice(rows, error))
              : writing.run();
    } catch (DatabaseError error) {
      if (probes.rowError(error) == null) {
        throw error;
      }
      probes.requireAlive(error);
      return new Difference(first, Difference.Kind.OUTCOME);
    }
    if (results == null) {
      return keyTwice[0]
          ? writeAgain(rows, (rows.size() + 1) / 2)
          : new Difference(first, Difference.Kind.IDENTITY);
    }
    for (int i = 0; i < rows.size(); i++) {
      TableRow row = rows.get(i);
      ReturnedValues returned = row.returned();
      if (!keyed.isEmpty() && !row.has(results.get(i).generated())) {
        return new Difference(row, Difference.Kind.OUTCOME);
      }
      if (returned != null
          && !returned.matches(probes.backend().returned(row.sent(), results.get(i)))) {
        return new Difference(row, Difference.Kind.RETURNED_VALUES);
      }
    }
    rows.forEach(row -> row.parentsFound(Set.of()));
    boolean sound = !UnenforcedConstraints.needed(table) || unenforced.faults(rows).isEmpty();
    return sound ? null : new Difference(first, Difference.Kind.OUTCOME);
  }

  private @Nullable Difference writeAgain(List<TableRow> rows, int atOnce) throws DatabaseError {
    for (List<TableRow> some : Sql.slices(rows, atOnce)) {
      Difference difference = writeAgain(some);
      if (difference != null) {
        return difference;
      }
    }
    return null;
  }

  private WriteAttempts.Attempt attempt(WritePlan plan, Offer offered) throws DatabaseError {
    TableRows rows = plan.toWrite();
    if (rows.isEmpty() || plan.isCarriedOut()) {
      return new WriteAttempts.Attempt(
          Collections.nCopies(rows.size(), WriteResult.ONE), null, List.of());
    }
    Offer offer = generatedKeys.beforeWrite(rows) ? offered.withoutIdentity() : offered;
    Column lifted = retiredKeys.keyAboveRetired(rows.get(0), offer.readBack());
    boolean generatesKey =
        !offer.generated().isEmpty() && offer.generated().stream().anyMatch(Column::identity);
    boolean keysMatter = !offer.readBack().isEmpty() || rows.get(0).sent().insert().returnsRows();
    RowBatch batch = pinned(rows);
    WriteOptions writeOptions =
        new WriteOptions(
            offer.readBack(),
            true,
            mergePolicy.of(rows.get(0).layout(), batch, generatesKey, keysMatter));
    WriteAttempts.Attempt attempt =
        attempts.run(rows, generatedKeys.watch(prepare(rows, batch, writeOptions)));
    if (attempt.unaligned()
        && writeOptions.mergeLimits() != null
        && !rows.get(0).sent().oneOfSeveral()
        && WriteAttempts.passOver(rows)) {
      // Some were passed over, and only a statement for each row tells which.
      attempt =
          attempts.run(
              rows,
              probes.backend().prepare(batch, new WriteOptions(offer.readBack(), true, null)));
    }
    if (lifted != null && attempt.written() == null) {
      rows.get(0).forget(lifted);
    }
    return attempt;
  }

  private PreparedWrite prepare(TableRows rows, RowBatch batch, WriteOptions writeOptions) {
    return rows.anySentAs(row -> row.update() != null)
        ? () -> KeyedWrite.write(probes, rows, writeOptions)
        : probes.backend().prepare(batch, writeOptions);
  }

  private @Nullable ErrorCode codeOf(WriteAttempts.Attempt failed) {
    if (failed.error() == null) {
      return failed.faults().get(0).code();
    }
    RowError reported = probes.rowError(failed.error());
    return reported == null ? null : reported.code();
  }

  private RowBatch pinned(TableRows rows) {
    return rows.pinned(probes.dialect());
  }

  private Refusal refused(
      TableRow row, WriteAttempts.Attempt attempt, @Nullable List<Fault> predicted)
      throws DatabaseError {
    DatabaseError error = attempt.error();
    if (error == null) {
      return new Refusal(attempt.faults(), null);
    }
    ValueProbe values = tableState(row.table()).values();
    RowError listed = probes.rowError(error);
    RowError reported = listed != null ? listed : values.blame(row, error);
    return new Refusal(diagnosis.of(row, error, reported, values, predicted), error);
  }

  private TableState tableState(Table table) {
    TableState state = tables.get(table.id());
    if (state == null || !state.table().equals(table)) {
      AdaptiveBatchSize batchSize =
          new AdaptiveBatchSize(probes.dialect().has(Trait.CHEAP_CALLS) && !table.selfLinked());
      state =
          new TableState(
              table,
              batchSize,
              new Screen(
                  probes,
                  keys,
                  table,
                  options,
                  new FilteredWrites(probes, table, mergePolicy, attempts, options),
                  new ConfirmedFaults(table, login, options)),
              new ValueProbe(probes, table));
      tables.put(table.id(), state);
    }
    return state;
  }

  /**
   * The UPDATE that puts a row's values in place of those of the stored row whose key it repeats.
   */
  private record Replacement(Backend backend, Sql update) implements PreparedWrite {
    /** Null if the row has no value that could take the place of a stored one. */
    static @Nullable Replacement of(TableRow row, KeySpace repeated, Probes probes, KeyQuery keys) {
      Dialect dialect = probes.dialect();
      Sql update = Sql.of("UPDATE " + dialect.quote(row.table().target()));
      String separator = " SET ";
      KeySpace primaryKey = row.table().primaryKey();
      List<Column> columns = row.layout().columns();
      for (int i = 0; i < columns.size(); i++) {
        Column column = columns.get(i);
        Object value = row.value(column);
        // The stored row keeps its primary key, and any key that was generated for it.
        boolean kept =
            (primaryKey != null && primaryKey.columns().contains(column))
                || column.filling() == Column.Filling.IDENTITY_ALWAYS
                || (row.table().identifies(column)
                    && (value == null || value instanceof Row.Keyword));
        if (!kept) {
          update.text(separator + dialect.quote(column.name()) + "=");
          update.add(
              row.learned().containsKey(column)
                  ? new Sql.Parameter(value)
                  : new Sql.Cell(row.sent(), i));
          separator = ", ";
        }
      }
      if (separator.equals(" SET ")) {
        return null;
      }
      keys.condition(
          update.text(" WHERE "), repeated, Objects.requireNonNull(SoughtKey.own(row, repeated)));
      return new Replacement(probes.backend(), update);
    }

    @Override
    public boolean oneStatement() {
      return true;
    }

    @Override
    public List<WriteResult> write() throws DatabaseError {
      backend.execute(update);
      return List.of();
    }
  }
}
