package dev.winnow.internal.hierarchy;

/**
 * The row that has a key, in an open hierarchy.
 *
 * @param stray whether the row is only counted with the hierarchy, and does not belong to it
 */
public record KeyHolder(Hierarchy hierarchy, long position, State state, boolean stray) {
  /** What became of the row. */
  public enum State {
    ACCEPTED,
    /** It repeats the key of a row that stays whatever becomes of this hierarchy. */
    MERGED,
    REJECTED,
    /** It came after the cut was known, and was not tried. */
    UNWRITTEN
  }

  public boolean accepted() {
    return state == State.ACCEPTED || state == State.MERGED;
  }

  /** The same row in another state. */
  public KeyHolder as(State other) {
    return new KeyHolder(hierarchy, position, other, stray);
  }
}
