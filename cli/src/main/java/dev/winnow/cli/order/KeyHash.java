package dev.winnow.cli.order;

import dev.winnow.cli.loader.InputRow;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;

/** Boils a row's key down to 64 bits. It only orders rows: the database still judges each one. */
final class KeyHash {
  /** For a key with a part that is NULL or not in the file. */
  static final long NONE = 0;

  private static final long ODD = 0x9E3779B97F4A7C15L;

  private KeyHash() {}

  /**
   * Hashes the values as they are.
   *
   * @param own the row's columns
   * @param target the key that they are, or point to
   */
  static long exact(InputRow row, KeySpace own, KeySpace target) {
    return of(row, own, target, false);
  }

  /** The same for all spellings that a collation may take as equal. */
  static long folded(InputRow row, KeySpace own, KeySpace target) {
    return of(row, own, target, true);
  }

  /** A hash for a number that is no key. */
  static long of(long number) {
    return mix(1, number) | 1;
  }

  private static long of(InputRow row, KeySpace own, KeySpace target, boolean folded) {
    long hash = mix(target.table().name().hashCode(), folded ? 1 : 2);
    for (int i = 0; i < own.columns().size(); i++) {
      Object value = row.value(own.columns().get(i));
      if (value == null) {
        return NONE;
      }
      String text = InputRow.keyText(folded ? KeyValues.folded(value) : value);
      hash = mix(mix(hash, target.columns().get(i).name().hashCode()), text.length());
      for (int at = 0; at < text.length(); at++) {
        hash = mix(hash, text.charAt(at));
      }
    }
    return hash | 1;
  }

  private static long mix(long hash, long word) {
    long mixed = (hash * ODD ^ word) * ODD;
    return mixed ^ mixed >>> 32;
  }
}
