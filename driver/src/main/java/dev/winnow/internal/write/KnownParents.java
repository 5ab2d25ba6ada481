package dev.winnow.internal.write;

import dev.winnow.internal.schema.KeySpace;

/**
 * The parents that earlier batches have found, by their hash codes, so that the screen need not ask
 * again. It is only a guess: the insert still checks each row.
 */
final class KnownParents {
  private static final int BITS = 15;

  private int[] slots = {};

  boolean holds(KeySpace space, Object key) {
    int hash = hash(space, key);
    return slots.length > 0 && slots[hash >>> (Integer.SIZE - BITS)] == hash;
  }

  void add(KeySpace space, Object key) {
    slots = slots.length > 0 ? slots : new int[1 << BITS];
    int hash = hash(space, key);
    slots[hash >>> (Integer.SIZE - BITS)] = hash;
  }

  void clear() {
    slots = new int[0];
  }

  private static int hash(KeySpace space, Object key) {
    return (31 * space.table().name().hashCode() + key.hashCode()) * 0x9E3779B9;
  }
}
