package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.options.WritePath;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRows;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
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
  static final int MAX_ROWS = 10_000;
  private static final int ROWS_IN_SMALL_TABLE = 4_096;
  // PostgreSQL keeps no plan of a statement's first runs.
  private static final int BATCHES_PLANNED_ANEW = 5;

  // A failed batch costs about as much as screening eight.
  static final int CLEAN_ROWS_TO_STOP = 8_000;
  private static final int MIN_ROWS_AFTER_FAILURE = 16;
  private static final Set<ErrorCode> FORESEEABLE =
      Set.of(
          ErrorCode.DUPLICATE_KEY,
          ErrorCode.MISSING_PARENT,
          ErrorCode.CHECK_FAILED,
          ErrorCode.NULL_VALUE,
          ErrorCode.TOO_LONG,
          ErrorCode.BAD_VALUE,
          ErrorCode.OUT_OF_RANGE);

  private final Probes probes;
  private final KeyQuery keys;
  private final Table table;
  private final WritePath writePath;
  private final int minRowsToScreen;
  private final List<CheckQuery> checks = new ArrayList<>();
  private final DefinitionCheck definition;
  private final FilteredWrites filtered;
  private final ConfirmedFaults confirmedFaults;
  // For each error, how many rows had been settled when it was last seen.
  private final Map<ErrorCode, Long> lastSeen = new EnumMap<>(ErrorCode.class);
  // They may take a megabyte, and only save time.
  private SoftReference<KeyGuesses> guesses = new SoftReference<>(null);
  private long settledRows;
  private boolean justFailed;
  private boolean upserts;
  private @Nullable ScreenResult result;

  Screen(
      Probes probes,
      KeyQuery keys,
      Table table,
      Options options,
      FilteredWrites filtered,
      ConfirmedFaults confirmedFaults) {
    this.probes = probes;
    this.keys = keys;
    this.table = table;
    this.writePath = options.writePath();
    // Where a failed insert harms other loaders, even a small one is worth a query.
    boolean harms =
        writePath == WritePath.AUTOMATIC && probes.dialect().has(Trait.UNDONE_ROWS_LOCK_GAPS);
    this.minRowsToScreen = harms ? 2 : writePath.minRowsToScreen;
    this.confirmedFaults = confirmedFaults;
    for (TableFacts.Check check : table.facts().checks()) {
      Optional.ofNullable(CheckQuery.of(probes, table, check)).ifPresent(checks::add);
    }
    this.definition = new DefinitionCheck(probes, table, checks.size());
    this.filtered = filtered;
  }

  /** What was found for earlier calls no longer holds. */
  void newRun() {
    result = null;
    upserts = false;
  }

  /** The session or its transaction may have changed since the table's traits were read. */
  void invalidate() {
    definition.invalidate();
  }

  /** What was read of the table's keys may no longer be true. */
  void storedKeysChange() {
    if (result != null) {
      result.dropFindings();
    }
  }

  /** Whether the last plan was of screened rows. */
  boolean active() {
    return result != null;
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
    return minRowsToScreen <= MAX_ROWS && !table.selfLinked() && !upserts;
  }

  /** Plans the first of these rows of an offer, at most {@code most}. It may write them too. */
  WritePlan plan(TableRows offered, int most, Offer offer) throws DatabaseError {
    TableRows allowed = offered.subList(0, Math.min(most, offered.size()));
    if (result == null || result.covers(allowed) == 0) {
      result = null;
      WritePlan written = screen(offered, most, offer);
      justFailed = false;
      if (written != null) {
        return written;
      }
    }
    return result == null
        ? WritePlan.writing(allowed)
        : result.plan(result.covers(allowed), offer.headroom(), confirmedFaults);
  }

  /**
   * Notes why several rows failed together.
   *
   * @return whether it will now look for something that it did not look for before
   */
  boolean learnFrom(ErrorCode code, int offered) {
    boolean guessedWrong = guesses().failed(code);
    Set<ErrorCode> watched = watched();
    if (!FORESEEABLE.contains(code) || !possible()) {
      return false;
    }

    if ((result != null && watched.contains(code) && !guessedWrong)
        || offered < Math.min(MIN_ROWS_AFTER_FAILURE, minRowsToScreen)) {
      return false;
    }
    // One kind of error seldom comes alone.
    (watched.isEmpty() ? FORESEEABLE : Set.of(code))
        .forEach(each -> lastSeen.put(each, settledRows));
    result = null;
    justFailed = true;
    return true;
  }

  /** Notes that a plan was carried out. */
  void written(WritePlan plan) {
    settledRows += plan.size();
    if (result != null) {
      result.settled(plan.size(), true);
      plan.verdicts().forEach(this::saw);
    }
  }

  /** Notes that the database has refused a plan's one row. */
  void refused(WritePlan plan, Refusal why) throws DatabaseError {
    settledRows++;
    if (result == null) {
      return;
    }
    result.settled(1, false);
    // An error that slipped through would slip through again, so it is no reason to go on.
    if (plan.trial()) {
      saw(why);
    }
    List<Fault> predicted = plan.predicted();
    if (predicted != null) {
      confirmedFaults.confirm(predicted, why);
    }
  }

  private KeyGuesses guesses() {
    KeyGuesses kept = guesses.get();
    if (kept == null) {
      kept = new KeyGuesses(!filtered.checksLinks());
      guesses = new SoftReference<>(kept);
    }
    return kept;
  }

  private void saw(Refusal refusal) {
    refusal.faults().forEach(fault -> lastSeen.put(fault.code(), settledRows));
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

  /**
   * Screens the rows if that is worth it, and sets the result.
   *
   * @return their plan, if the same statement has carried that out
   */
  private @Nullable WritePlan screen(TableRows offered, int most, Offer offer)
      throws DatabaseError {
    int minRows = Math.min(justFailed ? MIN_ROWS_AFTER_FAILURE : MAX_ROWS, minRowsToScreen);
    boolean dirty = !watched().isEmpty();
    if (offered.size() < minRows || !possible() || !(dirty || filtered.checksLinks())) {
      return null;
    }
    // A kind of fault that is new must be tried, so that its batch cannot go as one statement.
    boolean filters =
        (!justFailed || confirmedFaults.any())
            && most >= offered.size()
            && offer.readBack().isEmpty()
            && definition.mayHold()
            && filtered.due();
    if (!dirty && !filters) {
      return null;
    }
    TableRows rows = offered.subList(0, Math.min(MAX_ROWS, offered.size()));
    upserts = rows.anySentAs(Row::upsert);
    if (upserts) {
      return null;
    }

    Set<ErrorCode> watched = new HashSet<>(watched());
    if (filters && filtered.checksLinks()) {
      watched.add(ErrorCode.MISSING_PARENT);
    }
    Suspects suspects = new Suspects(rows, checks, watched, guesses());
    List<KeyLookup> asArrays =
        probes.dialect().has(Trait.COPY)
            ? suspects.lookups().stream().filter(lookup -> ArrayQuery.suits(lookup, table)).toList()
            : null;
    ArrayQuery arrays =
        asArrays == null
            ? null
            : new ArrayQuery(
                probes,
                asArrays,
                settledRows + (long) BATCHES_PLANNED_ANEW * rows.size() < ROWS_IN_SMALL_TABLE);
    ArrayQuery.Insert insert =
        filters && suspects.lookups().equals(asArrays) ? filtered.prepare(suspects) : null;
    if (arrays != null && insert != null) {
      WritePlan[] plan = new WritePlan[1];
      if (filtered.write(
          rows, () -> (plan[0] = write(suspects, arrays, insert, offer.headroom())) != null)) {
        return plan[0];
      }
      // The rollback may have let go of the lock that kept the table as it was.
      definition.invalidate();
    } else if (!dirty) {
      filtered.backOff();
    }
    if (result == null && dirty) {
      judge(suspects, lookUp(suspects, arrays));
    }
    return null;
  }

  /** Null if what the statement has written is not what the screen then plans. */
  private @Nullable WritePlan write(
      Suspects suspects, ArrayQuery arrays, ArrayQuery.Insert insert, long headroom)
      throws DatabaseError {
    if (insert.checksLinks()) {
      // No trigger may be passed over, and no lock keeps out every change that matters.
      definition.invalidate();
    }
    arrays.write(definition.stampToCompare(), insert);
    int size = suspects.rows().size();
    WritePlan plan = judge(suspects, arrays.sameStamp()).plan(size, headroom, confirmedFaults);
    boolean asPlanned =
        plan.size() == size
            && plan.toWrite().size() == arrays.written()
            && plan.refuses(suspects.indexes())
            && definition.holds(arrays.sameStamp());
    return asPlanned ? plan.carriedOut() : null;
  }

  /**
   * Answers the lookups, in one round trip where it can, and says whether the table's stamp holds
   * if that came too.
   */
  private @Nullable Boolean lookUp(Suspects suspects, @Nullable ArrayQuery arrays)
      throws DatabaseError {
    Boolean sameStamp = null;
    if (arrays == null) {
      sameStamp =
          new ListQuery(probes, keys, suspects.lookups(), definition.mayHold())
              .run(suspects.rows().get(0).layout().keyValues(), definition.stampToCompare());
    } else if (!suspects.lookups().isEmpty()) {
      arrays.run(definition.stampToCompare());
      sameStamp = arrays.sameStamp();
    }
    for (KeyLookup lookup : suspects.lookups()) {
      Set<Object> stored =
          lookup.answered() ? null : keys.storedUnlocked(lookup.space(), lookup.all());
      if (stored != null) {
        lookup.sawStored(stored, key -> false);
      }
    }
    return sameStamp;
  }

  private ScreenResult judge(Suspects suspects, @Nullable Boolean sameStamp) throws DatabaseError {
    suspects.pickFaulty();
    suspects.lookups().forEach(guesses()::learn);
    boolean confirmed =
        !suspects.indexes().isEmpty() && definition.holds(sameStamp) && suspects.confirm(keys);
    result = new ScreenResult(suspects, confirmed);
    return result;
  }
}
