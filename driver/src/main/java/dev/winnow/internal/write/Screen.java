package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.options.WritePath;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds one table's bad rows by a few queries for each batch, so that the others can be written
 * together. It starts at a failure that it could have foreseen, and stops when the data turns
 * clean.
 */
final class Screen {
  static final int MAX_ROWS = 2_000;

  // A failed batch costs about as much as screening eight.
  private static final int CLEAN_ROWS_TO_STOP = 8_000;
  private static final int MIN_ROWS_AFTER_FAILURE = 16;
  private static final Set<ErrorCode> FORESEEABLE =
      Set.of(
          ErrorCode.DUPLICATE_KEY,
          ErrorCode.MISSING_PARENT,
          ErrorCode.CHECK_FAILED,
          ErrorCode.NULL_VALUE,
          ErrorCode.TOO_LONG,
          ErrorCode.OUT_OF_RANGE);

  private final Probes probes;
  private final KeyQuery keys;
  private final Table table;
  private final WritePath writePath;
  private final List<CheckQuery> checks = new ArrayList<>();
  private final SuspectFilter suspectFilter;
  private final ConfirmedFaults confirmedFaults = new ConfirmedFaults();
  // For each error, how many rows had been settled when it was last seen.
  private final Map<ErrorCode, Long> lastSeen = new EnumMap<>(ErrorCode.class);
  private long settledRows;
  private boolean justFailed;
  private boolean upserts;
  private @Nullable ScreenResult result;
  private @Nullable Boolean certain;

  Screen(Probes probes, KeyQuery keys, Table table, WritePath writePath) {
    this.probes = probes;
    this.keys = keys;
    this.table = table;
    this.writePath = writePath;
    for (TableFacts.Check check : table.facts().checks()) {
      Optional.ofNullable(CheckQuery.of(probes, table, check)).ifPresent(checks::add);
    }
    this.suspectFilter = new SuspectFilter(probes, keys, table, checks);
  }

  /** What was found for earlier calls no longer holds. */
  void newRun() {
    result = null;
    upserts = false;
  }

  /** The session or its transaction may have changed since the table's traits were read. */
  void invalidate() {
    certain = null;
  }

  /** What was read of the table's keys may no longer be true. */
  void storedKeysChange() {
    if (result != null) {
      result.dropFindings();
    }
  }

  /** How many rows it wants to be offered next; 0 if it has no wish. */
  int rowsWanted() {
    return result == null ? 0 : result.rowsWanted();
  }

  /** Whether the next rows will be screened, if they are enough. */
  boolean needsFullBatch() {
    return rowsWanted() == 0 && possible() && !watched().isEmpty();
  }

  /**
   * A row of a self-linked table may depend on any earlier one, and an upsert makes its own rules.
   */
  private boolean possible() {
    return writePath.minRowsToScreen <= MAX_ROWS && !table.selfLinked() && !upserts;
  }

  /** Plans the first of the offered rows, at most {@code most}. */
  WritePlan plan(List<TableRow> offered, int most, long headroom) throws DatabaseError {
    int covered =
        result == null ? 0 : result.covers(offered.subList(0, Math.min(most, offered.size())));
    if (covered == 0) {
      result = null;
      int minRows =
          justFailed
              ? Math.min(MIN_ROWS_AFTER_FAILURE, writePath.minRowsToScreen)
              : writePath.minRowsToScreen;
      if (offered.size() >= minRows && needsFullBatch()) {
        result = screen(offered);
        covered = result == null ? 0 : result.left();
      }
      justFailed = false;
    }
    return result == null
        ? WritePlan.writing(offered.subList(0, Math.min(most, offered.size())))
        : result.plan(Math.min(most, covered), headroom, confirmedFaults);
  }

  /**
   * Notes why several rows failed together.
   *
   * @return whether it will now look for something that it did not look for before
   */
  boolean learnFrom(ErrorCode code, int offered) {
    Set<ErrorCode> watched = watched();
    if (!FORESEEABLE.contains(code) || !possible()) {
      return false;
    }
    suspectFilter.missed(code);
    if ((result != null && watched.contains(code))
        || offered < Math.min(MIN_ROWS_AFTER_FAILURE, writePath.minRowsToScreen)) {
      return false;
    }
    // One kind of error seldom comes alone.
    (watched.isEmpty() ? FORESEEABLE : Set.of(code))
        .forEach(each -> lastSeen.put(each, settledRows));
    result = null;
    justFailed = true;
    return true;
  }

  /** Notes what became of a plan's rows. */
  void settled(WritePlan plan, List<Outcome> outcomes, boolean asPlanned) {
    settledRows += outcomes.size();
    if (result == null) {
      return;
    }
    result.settled(outcomes.size(), asPlanned);
    List<Fault> predicted = plan.predicted();
    for (Outcome outcome : outcomes) {
      // An error that slipped through would slip through again, so it is no reason to go on.
      if (outcome instanceof Outcome.Refused refused && (asPlanned || plan.trial())) {
        refused.faults().forEach(fault -> lastSeen.put(fault.code(), settledRows));
        if (predicted != null) {
          confirmedFaults.confirm(predicted, refused);
        }
      }
    }
  }

  private Set<ErrorCode> watched() {
    if (writePath.alwaysScreens()) {
      return FORESEEABLE;
    }
    if (!lastSeen.isEmpty()) {
      lastSeen.values().removeIf(seen -> settledRows - seen > CLEAN_ROWS_TO_STOP);
    }
    return lastSeen.keySet();
  }

  private @Nullable ScreenResult screen(List<TableRow> offered) throws DatabaseError {
    List<TableRow> rows = List.copyOf(offered.subList(0, Math.min(MAX_ROWS, offered.size())));
    upserts = rows.stream().anyMatch(row -> row.sent().insert().upsert());
    if (upserts) {
      return null;
    }
    Suspects suspects = suspectFilter.find(rows, watched());
    return new ScreenResult(
        suspects, !suspects.indexes().isEmpty() && certain() && suspects.confirm(keys, checks));
  }

  /** Asked anew in each transaction, since another session may have changed the table. */
  private boolean certain() throws DatabaseError {
    if (certain == null) {
      TableInsertTraits now =
          ScreenCoverage.ofTable(table, checks.size())
                  && !table.deferred()
                  && !table.insertTraits().definition().isEmpty()
              ? probes.dialect().insertTraits(probes.backend(), table.facts())
              : TableInsertTraits.UNKNOWN;
      certain =
          now.has(TableTrait.TRANSPARENT)
              && now.definition().equals(table.insertTraits().definition());
    }
    return certain;
  }
}
