package dev.winnow.internal.skipped;

import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.store.KeyBytes;
import dev.winnow.internal.write.SoughtKey;
import java.util.List;

/**
 * A key that outlives its row.
 *
 * @param normal in the normal form of its columns
 * @param values what a query must send for each column; empty if no row could have the key
 */
record Key(Object normal, List<?> values) {
  static Key of(TableRow row, KeySpace space, Object normal) {
    return new Key(normal, new SoughtKey(row, space, normal).values());
  }

  byte[] encode() {
    boolean plain = values.equals(partsOf(normal));
    return KeyBytes.encode(plain ? List.of(normal) : List.of(normal, values));
  }

  static Key decode(byte[] bytes) {
    List<?> both = (List<?>) KeyBytes.decode(bytes);
    return new Key(both.get(0), partsOf(both.get(both.size() - 1)));
  }

  private static List<?> partsOf(Object key) {
    return key instanceof List<?> parts ? parts : List.of(key);
  }
}
