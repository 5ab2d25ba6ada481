package dev.winnow.it.support;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Cuts a failing sequence of steps down, so that its fault can be read. */
public final class Shrinker {
  /** Runs steps, and says whether they still show the fault. */
  public interface Trial<T> {
    boolean fails(List<T> steps) throws SQLException;
  }

  private Shrinker() {}

  /** Leaves out ever shorter stretches, for as long as the fault stays. */
  public static <T> List<T> shortest(List<T> steps, Trial<T> trial) throws SQLException {
    List<T> best = steps;
    for (int length = Math.max(1, steps.size() - 1); length > 0; length /= 2) {
      for (int from = 0; from + length <= best.size() && length < best.size(); ) {
        List<T> shorter = new ArrayList<>(best);
        shorter.subList(from, from + length).clear();
        if (trial.fails(shorter)) {
          best = shorter;
        } else {
          from += length;
        }
      }
    }
    return best;
  }
}
