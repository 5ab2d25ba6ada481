package dev.winnow.internal.write;

import java.util.BitSet;
import java.util.Set;

/**
 * The answer to one of the screen's key queries, kept so that nothing is asked twice for a batch.
 *
 * @param asked the indexes of the rows that it asked about
 * @param found the keys that are stored
 */
record KeyQueryResult(BitSet asked, Set<Object> found) {}
