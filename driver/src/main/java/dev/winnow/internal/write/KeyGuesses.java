package dev.winnow.internal.write;

import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.store.Hashes;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Spares the screen the scattered keys that are unlikely to be at fault, since looking one up costs
 * the database half as much as inserting it. Those are parents that earlier batches have found, and
 * keys that the load has not sent before, while its duplicates are all repeats of its own rows.
 *
 * <p>These are only guesses: the insert still checks each row.
 */
final class KeyGuesses {
  // Fewer cost too little to be worth a guess.
  private static final int MIN_KEYS = 100;
  private static final int ROWS_BEFORE_FIRST_GUESS = 2_000;
  private static final int PARENT_BITS = 15;
  private static final int PLACES_OF_A_PARENT = 4;

  private final boolean guessesParents;
  private final SentKeys sent = new SentKeys();
  // By their hashes. A later one may take an earlier one's place.
  private int[] parents = {};
  // For each unique key of the last batch, the rows that may repeat one of the load's.
  private final Map<KeySpace, BitSet> repeats = new HashMap<>();
  // How many more rows must show no duplicate of a row that was there before.
  private long rowsToAsk = ROWS_BEFORE_FIRST_GUESS;
  private long rowsAfterOlder = Screen.CLEAN_ROWS_TO_STOP;
  private boolean assumedFree;
  private boolean assumedParents;

  /** Where the database does not check parents, each must be asked for. */
  KeyGuesses(boolean guessesParents) {
    this.guessesParents = guessesParents;
  }

  /**
   * Has each lookup of a batch ask for all but the keys that are guessed.
   *
   * @param suspects the rows whose keys are all needed, since a record lists every fault
   */
  void choose(Collection<KeyLookup> lookups, BitSet suspects) {
    repeats.clear();
    Map<KeyLookup, BitSet> guessed = new HashMap<>();
    BitSet likely = (BitSet) suspects.clone();
    for (KeyLookup lookup : lookups) {
      BitSet doubtful = lookup.scattered().cardinality() < MIN_KEYS ? null : doubtful(lookup);
      if (doubtful != null) {
        BitSet good = (BitSet) lookup.scattered().clone();
        good.andNot(doubtful);
        guessed.put(lookup, good);
        if (doubtful.cardinality() < good.cardinality() / 4) {
          likely.or(doubtful);
        }
      }
    }
    assumedFree = false;
    assumedParents = false;
    for (KeyLookup lookup : lookups) {
      BitSet assumed = guessed.getOrDefault(lookup, new BitSet(0));
      assumed.andNot(likely);
      lookup.askForAllBut(assumed);
      assumedFree |= !assumed.isEmpty() && !lookup.ofParents();
      assumedParents |= !assumed.isEmpty() && lookup.ofParents();
    }
    if (!repeats.isEmpty()) {
      rowsToAsk -= lookups.iterator().next().keys().size();
    }
  }

  /** Takes in a lookup's answer. */
  void learn(KeyLookup lookup) {
    if (!lookup.answered() || lookup.scattered().cardinality() < MIN_KEYS) {
      return;
    }
    BitSet ofLoad = repeats.get(lookup.space());
    if (!lookup.ofParents() && ofLoad != null) {
      BitSet older = lookup.faultyRows();
      older.and(lookup.scattered());
      older.andNot(ofLoad);
      rowsToAsk = older.isEmpty() ? rowsToAsk : rowsAfterOlder;
    } else if (lookup.ofParents() && guessesParents) {
      parents = parents.length > 0 ? parents : new int[1 << PARENT_BITS];
      for (SoughtKey sought : lookup.outliers()) {
        if (!lookup.faulty(sought.key())) {
          long hash = hash(lookup.space(), sought.key().hashCode());
          parents[slot(hash)] = (int) hash;
        }
      }
    }
  }

  /** Notes why rows failed together, and says whether a guess of the last batch may be to blame. */
  boolean failed(ErrorCode code) {
    boolean guessed = false;
    if (code == ErrorCode.MISSING_PARENT) {
      parents = new int[0];
      guessed = assumedParents;
      assumedParents = false;
    } else if (code == ErrorCode.DUPLICATE_KEY && assumedFree) {
      // The batch is screened again, and each wrong guess doubles the wait for the next.
      rowsAfterOlder *= 2;
      rowsToAsk = rowsAfterOlder + Screen.MAX_ROWS;
      guessed = true;
      assumedFree = false;
    }
    return guessed;
  }

  /** The rows with scattered keys that may be at fault; null if any may. */
  private @Nullable BitSet doubtful(KeyLookup lookup) {
    if (lookup.ofParents() && parents.length == 0) {
      return null;
    }
    BitSet doubtful = new BitSet();
    BitSet rows = lookup.scattered();
    for (int i = rows.nextSetBit(0); i >= 0; i = rows.nextSetBit(i + 1)) {
      long hash = hash(lookup.space(), Objects.hashCode(lookup.keys().get(i)));
      if (lookup.ofParents() ? parents[slot(hash)] != (int) hash : sent.add(hash)) {
        doubtful.set(i);
      }
    }
    if (lookup.ofParents()) {
      return doubtful;
    }
    repeats.put(lookup.space(), doubtful);
    return rowsToAsk > 0 ? null : doubtful;
  }

  /** Where the parent is, or else where it should go. */
  private int slot(long hash) {
    int first = (int) (hash >>> (Long.SIZE - PARENT_BITS));
    for (int i = 0; i < PLACES_OF_A_PARENT; i++) {
      if (parents[first ^ i] == (int) hash || parents[first ^ i] == 0) {
        return first ^ i;
      }
    }
    return first;
  }

  private static long hash(KeySpace space, int key) {
    return Hashes.ofNumber((long) space.hashCode() << Integer.SIZE, key);
  }
}
