package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Column;
import java.util.BitSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One key of each of some rows of one layout. Whole numbers, as most keys are, take no object. */
public final class KeyColumn {
  private static final Object NONE = new Object();
  private static final int FILTER_BITS = 1 << 14;

  private final long[] numbers;
  // Null for a row whose key is a whole number, and as a whole while all are.
  private @Nullable Object @Nullable [] others;

  private KeyColumn(TableRows rows, KeySpace own, @Nullable Link link) {
    this.numbers = new long[rows.size()];
    int position =
        whole(own) && (link == null || whole(link.parent()))
            ? rows.first().layout().position(own.columns().get(0))
            : -1;
    for (int i = 0; i < numbers.length; i++) {
      TableRow row = rows.get(i);
      Object value = position < 0 ? null : row.valueAt(position);
      if (value instanceof Integer number) {
        numbers[i] = number;
      } else if (value instanceof Long number) {
        numbers[i] = number;
      } else {
        set(i, link == null ? row.key(own) : row.parentKey(link));
      }
    }
  }

  /** As {@link TableRow#key} gives them. */
  public static KeyColumn own(TableRows rows, KeySpace space) {
    return new KeyColumn(rows, space, null);
  }

  /** As {@link TableRow#parentKey} gives them. */
  public static KeyColumn parents(TableRows rows, Link link) {
    return new KeyColumn(rows, link.child(), link);
  }

  public int size() {
    return numbers.length;
  }

  public boolean isNumber(int row) {
    return others == null || others[row] == null;
  }

  /** Only where the key {@link #isNumber}. */
  public long number(int row) {
    return numbers[row];
  }

  public boolean has(int row) {
    return others == null || others[row] != NONE;
  }

  public @Nullable Object get(int row) {
    Object other = others == null ? null : others[row];
    return other == null ? (Object) numbers[row] : other == NONE ? null : other;
  }

  /** True only if the row before has the same key, as the children of one parent do. */
  public boolean repeatsLast(int row) {
    return row > 0 && isNumber(row) && isNumber(row - 1) && numbers[row] == numbers[row - 1];
  }

  /** Leaves all other rows without a key. */
  public void keepOnly(BitSet rows) {
    for (int i = rows.nextClearBit(0); i < numbers.length; i = rows.nextClearBit(i + 1)) {
      set(i, null);
    }
  }

  /**
   * The rows whose keys are among these.
   *
   * @param form what to look for in place of a key that is no whole number
   */
  public BitSet rowsWith(Set<Object> keys, UnaryOperator<Object> form) {
    BitSet rows = new BitSet();
    if (keys.isEmpty()) {
      return rows;
    }
    // Their low bits rule most numbers out.
    long[] filter = new long[FILTER_BITS / Long.SIZE];
    for (Object key : keys) {
      if (key instanceof Long number) {
        filter[word(number)] |= 1L << number;
      }
    }
    for (int i = 0; i < numbers.length; i++) {
      if (isNumber(i)
          ? (filter[word(numbers[i])] & (1L << numbers[i])) != 0 && keys.contains(numbers[i])
          : has(i) && keys.contains(form.apply(get(i)))) {
        rows.set(i);
      }
    }
    return rows;
  }

  private void set(int row, @Nullable Object key) {
    if (key instanceof Long number) {
      numbers[row] = number;
    } else {
      others = others == null ? new Object[numbers.length] : others;
      others[row] = key == null ? NONE : key;
    }
  }

  private static int word(long number) {
    return ((int) number & (FILTER_BITS - 1)) / Long.SIZE;
  }

  private static boolean whole(KeySpace space) {
    return space.columns().size() == 1 && space.columns().get(0).type() == Column.Type.INTEGER;
  }
}
