package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeyColumn;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a batch has for one constraint, and those of them that are at fault: taken already,
 * or without a parent.
 */
final class KeyLookup {
  private static final int MIN_KEYS_IN_RANGE = 16;
  private static final int MAX_GAP = 8;

  /**
   * Whole numbers that lie so close together that one range reads them faster than a list.
   *
   * @param gaps the numbers in it that no row has
   */
  record Range(long from, long to, List<Long> gaps) {
    boolean holds(long number) {
      return number >= from && number <= to;
    }
  }

  private final TableRows rows;
  private final KeySpace own;
  private final KeySpace space;
  private final boolean ofParents;
  private final boolean enforced;
  // A row that is not asked about has none here.
  private final KeyColumn keys;
  private final @Nullable Range range;
  private final List<SoughtKey> outliers = new ArrayList<>();

  // The rows whose keys lie outside the range, and those of them that are taken to be good.
  private final BitSet scattered = new BitSet();
  private BitSet assumed = new BitSet(0);
  // Null until there is an answer.
  private @Nullable Set<Object> faulty;
  // The stored keys, where they may be other spellings of the ones that were sought.
  private @Nullable Set<Object> spellings;
  private Predicate<Object> locked = key -> false;

  private KeyLookup(
      TableRows rows, BitSet asked, KeySpace own, @Nullable Link link, boolean enforced) {
    this.rows = rows;
    this.own = own;
    this.space = link == null ? own : link.parent();
    this.ofParents = link != null;
    this.enforced = enforced;
    this.keys = link == null ? KeyColumn.own(rows, own) : KeyColumn.parents(rows, link);
    keys.keepOnly(asked);
    Range dense =
        space.columns().size() == 1 && space.columns().get(0).type() == Column.Type.INTEGER
            ? densestRange()
            : null;
    this.range = dense;
    for (int i = 0; i < keys.size(); i++) {
      if (!(dense != null && keys.isNumber(i) && dense.holds(keys.number(i))) && keys.has(i)) {
        scattered.set(i);
      }
    }
  }

  static KeyLookup of(UniqueKey unique, TableRows rows, BitSet asked) {
    boolean enforced = unique.checked() == UniqueKey.Checked.BY_DATABASE;
    return new KeyLookup(rows, asked, unique.space(), null, enforced);
  }

  static KeyLookup of(Link link, TableRows rows, BitSet asked) {
    return new KeyLookup(rows, asked, link.child(), link, !link.unenforced());
  }

  /** The rows whose keys lie outside the range. */
  BitSet scattered() {
    return scattered;
  }

  /**
   * Settles the question, without the keys of those of the scattered rows that are taken as good.
   */
  void askForAllBut(BitSet good) {
    assumed = good;
    BitSet asked = (BitSet) scattered.clone();
    asked.andNot(good);
    Set<Object> seen = new HashSet<>(2 * asked.cardinality());
    for (SoughtKey sought : sought(asked)) {
      if (seen.add(sought.key()) && KeyQuery.fits(space, sought)) {
        outliers.add(sought);
      }
    }
  }

  /** The columns that are searched. */
  KeySpace space() {
    return space;
  }

  /** The rows' columns that hold the keys. */
  KeySpace own() {
    return own;
  }

  /** Whether a key is at fault when it is not stored. */
  boolean ofParents() {
    return ofParents;
  }

  /** Whether the database checks it, so that it has an index and an insert would take locks. */
  boolean enforced() {
    return enforced;
  }

  @Nullable Range range() {
    return range;
  }

  /** The keys outside the range that are asked for, each once. */
  List<SoughtKey> outliers() {
    return outliers;
  }

  boolean empty() {
    return range == null && outliers.isEmpty() && assumed.isEmpty();
  }

  KeyColumn keys() {
    return keys;
  }

  /** All its keys, for a query that knows no ranges. */
  List<SoughtKey> all() {
    BitSet all = new BitSet();
    all.set(0, keys.size());
    return sought(all);
  }

  /** Takes an answer that names the keys at fault just as they were sought. */
  void sawFaulty(Set<Object> found) {
    faulty = found;
  }

  /**
   * Takes the keys that are stored, in their stored spellings.
   *
   * @param readUnderLock the keys that were read as their constraint would read them
   */
  void sawStored(Set<Object> stored, Predicate<Object> readUnderLock) {
    Set<Object> found = new HashSet<>();
    faulty = found;
    if (stored.isEmpty() && !ofParents) {
      return;
    }
    boolean exact = space.exact() || stored.isEmpty() || hasOneSpelling();
    spellings = exact ? null : stored;
    locked = exact ? readUnderLock : locked;
    if (exact && !ofParents) {
      found.addAll(stored);
      return;
    }
    Set<Object> alike = null;
    for (int i = 0; i < keys.size(); i++) {
      Object key =
          assumed.get(i) || (keys.repeatsLast(i) && !assumed.get(i - 1)) ? null : keys.get(i);
      if (key == null) {
        continue;
      }
      boolean isStored = stored.contains(key);
      if (!isStored && !exact) {
        if (alike == null) {
          alike = stored.stream().map(KeyValues::folded).collect(Collectors.toSet());
        }
        isStored = alike.contains(KeyValues.folded(key));
      }
      if (isStored != ofParents) {
        found.add(key);
      }
    }
  }

  boolean answered() {
    return faulty != null;
  }

  /** The rows whose keys are {@link #faulty}. */
  BitSet faultyRows() {
    return keys.rowsWith(faulty == null ? Set.of() : faulty, key -> key);
  }

  /** Before {@link #confirm}, this is only likely. */
  boolean faulty(@Nullable Object key) {
    return key != null && faulty != null && !faulty.isEmpty() && faulty.contains(key);
  }

  /**
   * Makes sure of these rows' keys, with more queries only where the answer leaves a doubt.
   *
   * @return false if they cannot be read as their constraint would
   */
  boolean confirm(KeyQuery query, BitSet suspects) throws DatabaseError {
    if (space.filtered() || faulty == null) {
      return false;
    }
    Set<Object> stored = spellings;
    Set<Object> sure = new HashSet<>();
    List<SoughtKey> unseen = new ArrayList<>();
    List<SoughtKey> likely = new ArrayList<>();
    for (int i = suspects.nextSetBit(0); i >= 0; i = suspects.nextSetBit(i + 1)) {
      Object key = keys.get(i);
      if (key == null) {
        continue;
      }
      SoughtKey sought = new SoughtKey(rows.get(i), own, key);
      if (assumed.get(i) || (stored != null && !stored.contains(key))) {
        unseen.add(sought);
      } else if (faulty(sought.key()) && locked.test(sought.key())) {
        sure.add(sought.key());
      } else if (faulty(sought.key())) {
        likely.add(sought);
      }
    }
    Set<Object> confirmed = query.confirmed(space, unseen, likely, !ofParents);
    if (confirmed == null) {
      return false;
    }
    sure.addAll(confirmed);
    faulty = sure;
    return true;
  }

  /** Whether the database compares these keys byte by byte. */
  private boolean hasOneSpelling() {
    Column column = space.columns().get(0);
    return space.columns().size() == 1
        && (column.type() == Column.Type.UUID || column.type() == Column.Type.BINARY)
        && outliers.stream()
            .allMatch(
                sought ->
                    ScreenCoverage.converts(sought.row().value(own.columns().get(0)), column));
  }

  private List<SoughtKey> sought(BitSet wanted) {
    List<SoughtKey> sought = new ArrayList<>();
    for (int i = wanted.nextSetBit(0); i >= 0; i = wanted.nextSetBit(i + 1)) {
      Object key = keys.get(i);
      if (key != null) {
        sought.add(new SoughtKey(rows.get(i), own, key));
      }
    }
    return sought;
  }

  private @Nullable Range densestRange() {
    long[] numbers = new long[keys.size()];
    int count = 0;
    for (int i = 0; i < numbers.length; i++) {
      if (keys.isNumber(i) && (count == 0 || numbers[count - 1] != keys.number(i))) {
        numbers[count++] = keys.number(i);
      }
    }
    Arrays.sort(numbers, 0, count);
    int first = 0;
    int length = 0;
    for (int from = 0, to = 1; to <= count; to++) {
      if (to == count || Long.compareUnsigned(numbers[to] - numbers[to - 1], MAX_GAP) > 0) {
        if (to - from > length) {
          first = from;
          length = to - from;
        }
        from = to;
      }
    }
    if (length < MIN_KEYS_IN_RANGE) {
      return null;
    }
    List<Long> gaps = new ArrayList<>();
    for (int i = first + 1; i < first + length && gaps.size() <= length / 2; i++) {
      for (long gap = numbers[i - 1]; gap < numbers[i] && ++gap < numbers[i]; ) {
        gaps.add(gap);
      }
    }
    return gaps.size() > length / 2
        ? null
        : new Range(numbers[first], numbers[first + length - 1], gaps);
  }
}
