package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.backend.Wishes;
import dev.winnow.internal.backend.Written;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.dialect.Traits;
import dev.winnow.internal.dialect.Workings;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes rows together where it can, with the result of trying them one at a time. */
public final class RowWriter {
  // Going row by row, so many are taken on at once that routing them costs little.
  private static final int ROWS_ONE_BY_ONE = 256;

  /** What one table's rows have taught so far. */
  private record Lane(Table table, Pace pace, Screen screen) {}

  /**
   * Rows of one table that may be written.
   *
   * @param generated the identifying columns that the database fills for each of them
   * @param readBack those of them whose values the rows should learn
   * @param headroom how many refusals are sure to change nothing for the rows after them
   */
  public record Offer(
      List<TableRow> rows, List<Column> generated, List<Column> readBack, long headroom) {}

  private final Probes probes;
  private final KeyQuery keys;
  private final RetiredKeys retiredKeys;
  private final Tuning tuning = Tuning.chosen();
  private final Diagnosis diagnosis;
  private final Verification verification;
  private final Attempts attempts;
  private final Mergings mergings;
  private final Map<TableId, Lane> lanes = new HashMap<>();

  public RowWriter(Probes probes, KeyQuery keys, RetiredKeys retiredKeys) {
    this.probes = probes;
    this.keys = keys;
    this.retiredKeys = retiredKeys;
    this.diagnosis = new Diagnosis(keys);
    this.verification = new Verification(keys);
    this.attempts = new Attempts(probes, verification);
    this.mergings = new Mergings(probes.dialect(), tuning);
  }

  /** Notes that a new run of rows begins with this one. */
  public void begin(TableRow first) {
    Lane lane = lane(first.table());
    lane.pace().newRun();
    lane.screen().newRun();
    if (first.sent().oneOfSeveral()) {
      lane.pace().open();
    }
  }

  /** Notes that the transaction has ended, or that the application has changed a setting. */
  public void doubtTables() {
    lanes.values().forEach(lane -> lane.screen().doubt());
  }

  /** How many rows, from this one on, are worth offering to {@link #write} now. */
  public int window(TableRow next) {
    Lane lane = lane(next.table());
    if (lane.screen().hungry()) {
      return Screen.MOST_ROWS;
    }
    // The application's own statement stays whole, however long it is.
    int most =
        next.sent().oneOfSeveral() && tuning.mostRows > 1 ? Integer.MAX_VALUE : tuning.mostRows;
    int reach = lane.screen().reach();
    return Math.min(
        Math.min(most, reach > 0 ? reach : most),
        lane.pace().oneByOne() ? ROWS_ONE_BY_ONE : lane.pace().window());
  }

  /**
   * Adds the outcomes of the first rows, at least one. The other rows are not in the table. If this
   * fails, the outcomes that it has added still hold.
   */
  public void write(Offer offer, List<Outcome> outcomes) throws DatabaseError {
    List<TableRow> rows = offer.rows();
    Lane lane = lane(rows.get(0).table());
    List<Outcome> some;
    do {
      some = writeSome(lane, rows.subList(outcomes.size(), rows.size()), offer);
      outcomes.addAll(some);
    } while (lane.pace().oneByOne()
        && outcomes.size() < rows.size()
        && some.size() == 1
        && some.get(0) instanceof Outcome.Accepted);
  }

  private List<Outcome> writeSome(Lane lane, List<TableRow> rows, Offer offer)
      throws DatabaseError {
    // Rows that point to each other come all at once, whatever the pace, and must be tried so.
    int most = lane.table().selfLinked() ? rows.size() : lane.pace().window();
    while (true) {
      Plan plan = lane.screen().plan(rows, most, offer.headroom());
      Attempts.Attempt attempt = attempt(plan.toWrite, offer);
      if (attempt.written() != null) {
        List<Outcome> outcomes = plan.outcomes(attempt.written());
        lane.pace().accepted(plan.size());
        lane.screen().settled(plan, outcomes, true);
        return outcomes;
      }
      if (plan.size() == 1) {
        List<Outcome> outcomes = List.of(refused(plan.toWrite.get(0), attempt));
        if (plan.trial()) {
          lane.pace().accepted(1);
        } else {
          lane.pace().refused();
        }
        lane.screen().settled(plan, outcomes, false);
        return outcomes;
      }
      ErrorCode code = codeOf(attempt);
      if (code == null || !lane.screen().learnFrom(code, rows.size())) {
        int named = attempt.error() == null ? -1 : attempt.error().rowIndex();
        boolean usable = named >= 0 && named < plan.toWrite.size();
        lane.pace().failed(usable ? plan.rowsBefore(named) + 1 : plan.size(), usable);
        most = lane.pace().window();
      }
    }
  }

  /**
   * Puts a row's values in place of those of the stored row whose key it repeats.
   *
   * @return null if that worked
   */
  public Outcome.@Nullable Refused replace(TableRow row, KeySpace repeated) throws DatabaseError {
    // The survivor may give up its other keys.
    if (row.table().uniqueKeys().size() > 1) {
      lane(row.table()).screen().storedKeysChange();
    }
    Replacement update = Replacement.of(row, repeated, probes, keys);
    Attempts.Attempt attempt = update == null ? null : attempts.run(List.of(row), update);
    return attempt != null && attempt.written() == null ? refused(row, attempt) : null;
  }

  /**
   * Writes rows of one table that were accepted before, with the keys that they were given then.
   *
   * @return false if one is refused now; the caller must then roll back
   */
  public boolean writeAgain(List<TableRow> rows) throws DatabaseError {
    // A trigger may give a row a new key, whatever the row brings.
    Table table = rows.get(0).table();
    List<Column> keyed =
        table.workings().has(Workings.Mark.TRIGGERS)
                && !table.workings().has(Workings.Mark.RETURNING_MAY_FAIL)
            ? rows.get(0).learned().keySet().stream()
                .filter(column -> table.identifies(column))
                .toList()
            : List.of();
    try {
      List<Written> results =
          probes
              .backend()
              .prepare(pinned(rows), new Wishes(keyed, false, mergings.of(rows, false, false)))
              .write();
      for (int i = 0; i < rows.size() && !keyed.isEmpty(); i++) {
        if (!rows.get(i).has(results.get(i).generated())) {
          return false;
        }
      }
    } catch (DatabaseError error) {
      if (probes.rowError(error) == null) {
        throw error;
      }
      return false;
    }
    return !Verification.needed(rows.get(0).table()) || verification.faults(rows).isEmpty();
  }

  private Attempts.Attempt attempt(List<TableRow> rows, Offer offer) throws DatabaseError {
    if (rows.isEmpty()) {
      return new Attempts.Attempt(List.of(), null, List.of());
    }
    Column lifted = retiredKeys.lift(rows.get(0), offer.readBack());
    boolean generatesKey =
        !offer.generated().isEmpty() && offer.generated().stream().anyMatch(Column::identity);
    boolean keysMatter = !offer.readBack().isEmpty() || rows.get(0).sent().insert().returnsRows();
    Wishes wishes = new Wishes(offer.readBack(), true, mergings.of(rows, generatesKey, keysMatter));
    Attempts.Attempt attempt = attempts.run(rows, probes.backend().prepare(pinned(rows), wishes));
    if (lifted != null && attempt.written() == null) {
      rows.get(0).forget(lifted);
    }
    return attempt;
  }

  private @Nullable ErrorCode codeOf(Attempts.Attempt failed) {
    if (failed.error() == null) {
      return failed.faults().get(0).code();
    }
    RowError reported = probes.rowError(failed.error());
    return reported == null ? null : reported.code();
  }

  private List<Row> pinned(List<TableRow> rows) {
    List<Row> pinned = new ArrayList<>(rows.size());
    for (TableRow row : rows) {
      pinned.add(row.pinned(probes.dialect()));
    }
    return pinned;
  }

  private Outcome.Refused refused(TableRow row, Attempts.Attempt attempt) throws DatabaseError {
    DatabaseError error = attempt.error();
    if (error == null) {
      return new Outcome.Refused(attempt.faults(), null);
    }
    RowError reported = Objects.requireNonNull(probes.rowError(error));
    return new Outcome.Refused(diagnosis.of(row, error, reported), error);
  }

  private Lane lane(Table table) {
    Lane lane = lanes.get(table.id());
    if (lane == null || !lane.table().equals(table)) {
      Pace pace =
          new Pace(probes.dialect().traits().has(Traits.Trait.CHEAP_CALLS) && !table.selfLinked());
      lane = new Lane(table, pace, new Screen(probes, keys, table, tuning));
      lanes.put(table.id(), lane);
    }
    return lane;
  }
}
