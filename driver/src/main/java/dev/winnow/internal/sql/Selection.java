package dev.winnow.internal.sql;

import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of an {@code INSERT … SELECT} get their parameters from the statement's. Where
 * arrays are bound, one tuple stands for all rows, and only an execution shows how many they are.
 *
 * @param slots one for each {@code ?} of the tuples
 * @param parameterCount how many {@code ?} the query holds as it is written
 */
public record Selection(List<Slot> slots, List<BoundArray> arrays, int parameterCount) {

  /** What a tuple's parameter is. */
  public enum Source {
    PARAMETER,
    ELEMENT,
    /** The row's number, from 1. */
    ORDINAL
  }

  /**
   * One parameter of a tuple.
   *
   * @param index that of the statement's parameter, or of the bound array
   */
  public record Slot(Source source, int index) {}

  /**
   * A parameter that is unnested.
   *
   * @param offset where its {@code ?} ends in the statement
   * @param cast the first type that it is cast to; null if there is none
   * @param maySpread whether elements of a composite type would fill several columns unnoticed
   */
  public record BoundArray(int parameter, int offset, @Nullable CastType cast, boolean maySpread) {}

  /**
   * The elements of one bound array.
   *
   * @param padding the NULL for the rows past its end
   */
  public record Elements<P>(List<P> values, P padding) {}

  /**
   * The parameters of each row in turn, and then the statement's own.
   *
   * @param elements one for each of {@link #arrays}
   */
  public <P> P[] spread(
      P[] written, List<Elements<P>> elements, IntFunction<P> ordinal, IntFunction<P[]> newArray) {
    int rows =
        arrays.isEmpty()
            ? 1
            : elements.stream().mapToInt(array -> array.values().size()).max().orElseThrow();
    P[] all = newArray.apply(Math.multiplyExact(rows, slots.size()) + written.length);
    int next = 0;
    for (int row = 0; row < rows; row++) {
      for (Slot slot : slots) {
        all[next++] =
            switch (slot.source()) {
              case PARAMETER -> written[slot.index()];
              case ORDINAL -> ordinal.apply(row + 1);
              case ELEMENT -> {
                Elements<P> array = elements.get(slot.index());
                yield row < array.values().size() ? array.values().get(row) : array.padding();
              }
            };
      }
    }
    System.arraycopy(written, 0, all, next, written.length);
    return all;
  }
}
