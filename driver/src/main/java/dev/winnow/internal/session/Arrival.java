package dev.winnow.internal.session;

/**
 * How the rows of a call come. It matters only where the client has no transaction of its own.
 *
 * @param last whether Winnow's own transaction commits with them
 * @param stopsSeen how many stops under auto-commit came before their statement was made. A later
 *     one holds for it.
 */
public record Arrival(boolean last, long stopsSeen) {
  /** A statement that no earlier stop concerns: on the wire, it may be a pool's next borrower's. */
  public static final Arrival LAST = new Arrival(true, Long.MAX_VALUE);

  /** The same, with more to follow in its transaction. */
  public static final Arrival MORE = new Arrival(false, Long.MAX_VALUE);
}
