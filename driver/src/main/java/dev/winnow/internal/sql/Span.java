package dev.winnow.internal.sql;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The tokens from one index up to, but not including, another. */
record Span(int from, int to) {
  /** Whether the test holds for the index of any token, at any depth of brackets. */
  boolean any(IntPredicate test) {
    return IntStream.range(from, to).anyMatch(test);
  }

  boolean isEmpty() {
    return to <= from;
  }
}
