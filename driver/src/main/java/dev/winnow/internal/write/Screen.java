package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.Workings;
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
  static final int MOST_ROWS = 2_000;

  // A failed batch costs about as much as screening eight.
  private static final int CLEAN_ROWS_TO_STOP = 8_000;
  private static final int FEWEST_ROWS_AFTER_FAILURE = 16;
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
  private final Tuning tuning;
  private final List<CheckQuery> checks = new ArrayList<>();
  private final Sieve sieve;
  private final Precedents precedents = new Precedents();
  // For each error, how many rows had been settled when it was last seen.
  private final Map<ErrorCode, Long> lastSeen = new EnumMap<>(ErrorCode.class);
  private long settledRows;
  private boolean justFailed;
  private boolean upserts;
  private @Nullable Forecast forecast;
  private @Nullable Boolean certain;

  Screen(Probes probes, KeyQuery keys, Table table, Tuning tuning) {
    this.probes = probes;
    this.keys = keys;
    this.table = table;
    this.tuning = tuning;
    for (TableFacts.Check check : table.facts().checks()) {
      Optional.ofNullable(CheckQuery.of(probes, table, check)).ifPresent(checks::add);
    }
    this.sieve = new Sieve(probes, keys, table, checks);
  }

  /** What was found for earlier calls no longer holds. */
  void newRun() {
    forecast = null;
    upserts = false;
  }

  /** The session or its transaction may have changed since the table's workings were read. */
  void doubt() {
    certain = null;
  }

  /** What was read of the table's keys may no longer be true. */
  void storedKeysChange() {
    if (forecast != null) {
      forecast.dropFindings();
    }
  }

  /** How many rows it wants to be offered next; 0 if it has no wish. */
  int reach() {
    return forecast == null ? 0 : forecast.reach();
  }

  /** Whether the next rows will be screened, if they are enough. */
  boolean hungry() {
    return reach() == 0 && possible() && !watched().isEmpty();
  }

  /**
   * A row of a self-linked table may depend on any earlier one, and an upsert makes its own rules.
   */
  private boolean possible() {
    return tuning.fewestToScreen <= MOST_ROWS && !table.selfLinked() && !upserts;
  }

  /** Plans the first of the offered rows, at most {@code most}. */
  Plan plan(List<TableRow> offered, int most, long headroom) throws DatabaseError {
    int covered =
        forecast == null ? 0 : forecast.covers(offered.subList(0, Math.min(most, offered.size())));
    if (covered == 0) {
      forecast = null;
      int fewest =
          justFailed
              ? Math.min(FEWEST_ROWS_AFTER_FAILURE, tuning.fewestToScreen)
              : tuning.fewestToScreen;
      if (offered.size() >= fewest && hungry()) {
        forecast = foretell(offered);
        covered = forecast == null ? 0 : forecast.left();
      }
      justFailed = false;
    }
    return forecast == null
        ? Plan.writing(offered.subList(0, Math.min(most, offered.size())))
        : forecast.plan(Math.min(most, covered), headroom, precedents);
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
    sieve.missed(code);
    if ((forecast != null && watched.contains(code))
        || offered < Math.min(FEWEST_ROWS_AFTER_FAILURE, tuning.fewestToScreen)) {
      return false;
    }
    // One kind of error seldom comes alone.
    (watched.isEmpty() ? FORESEEABLE : Set.of(code))
        .forEach(each -> lastSeen.put(each, settledRows));
    forecast = null;
    justFailed = true;
    return true;
  }

  /** Notes what became of a plan's rows. */
  void settled(Plan plan, List<Outcome> outcomes, boolean asPlanned) {
    settledRows += outcomes.size();
    if (forecast == null) {
      return;
    }
    forecast.settled(outcomes.size(), asPlanned);
    List<Fault> predicted = plan.predicted();
    for (Outcome outcome : outcomes) {
      // An error that slipped through would slip through again, so it is no reason to go on.
      if (outcome instanceof Outcome.Refused refused && (asPlanned || plan.trial())) {
        refused.faults().forEach(fault -> lastSeen.put(fault.code(), settledRows));
        if (predicted != null) {
          precedents.confirm(predicted, refused);
        }
      }
    }
  }

  private Set<ErrorCode> watched() {
    if (tuning.alwaysScreens()) {
      return FORESEEABLE;
    }
    if (!lastSeen.isEmpty()) {
      lastSeen.values().removeIf(seen -> settledRows - seen > CLEAN_ROWS_TO_STOP);
    }
    return lastSeen.keySet();
  }

  private @Nullable Forecast foretell(List<TableRow> offered) throws DatabaseError {
    List<TableRow> rows = List.copyOf(offered.subList(0, Math.min(MOST_ROWS, offered.size())));
    upserts = rows.stream().anyMatch(row -> row.sent().insert().upsert());
    if (upserts) {
      return null;
    }
    Suspects suspects = sieve.sift(rows, watched());
    return new Forecast(
        suspects,
        suspects.picked.isEmpty() || !certain() ? null : Findings.of(suspects, keys, checks));
  }

  /** Asked anew in each transaction, since another session may have changed the table. */
  private boolean certain() throws DatabaseError {
    if (certain == null) {
      Workings now =
          Certainty.ofTable(table, checks.size())
                  && !table.deferred()
                  && !table.workings().definition().isEmpty()
              ? probes.dialect().workings(probes.backend(), table.facts())
              : Workings.UNKNOWN;
      certain =
          now.has(Workings.Mark.TRANSPARENT)
              && now.definition().equals(table.workings().definition());
    }
    return certain;
  }
}
