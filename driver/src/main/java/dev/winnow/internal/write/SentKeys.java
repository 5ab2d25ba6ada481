package dev.winnow.internal.write;

import java.util.Arrays;

/** The keys that a load has sent, as a Bloom filter. It may take a new one for one of them. */
final class SentKeys {
  private static final int KEYS_IN_A_WORD = 5;
  // Each part is begun when the one before is full. Past the last, more and more keys seem known.
  private static final int[] WORDS = {1 << 13, 1 << 15, 1 << 17};

  private long[][] parts = {};
  private long room;

  /** Adds a key by its hash, and says whether it may have come before. */
  boolean add(long hash) {
    if (room-- <= 0 && parts.length < WORDS.length) {
      parts = Arrays.copyOf(parts, parts.length + 1);
      parts[parts.length - 1] = new long[WORDS[parts.length - 1]];
      room = (long) KEYS_IN_A_WORD * WORDS[parts.length - 1];
    }
    // Four bits of one word, so that a key costs one look at memory.
    long bits = 1L << (hash >> 16) | 1L << (hash >> 22) | 1L << (hash >> 28) | 1L << (hash >> 34);
    int place = (int) (hash >>> 40);
    boolean known = false;
    for (long[] part : parts) {
      known |= (part[place & (part.length - 1)] & bits) == bits;
    }
    long[] last = parts[parts.length - 1];
    last[place & (last.length - 1)] |= bits;
    return known;
  }
}
