package dev.winnow.internal.session;

/**
 * How the rows of a call come.
 *
 * @param last whether Winnow's own transaction commits with them, where the client has none
 * @param stopsSeen how many stops under auto-commit came before their statement was made. A later
 *     one holds for it.
 */
public record Arrival(Form form, boolean last, long stopsSeen) {
  /** What kind of call it is, which bears on whether one row is a load. */
  public enum Form {
    STATEMENT,
    /** A JDBC batch, whose last part may have one row. */
    BATCH,
    /** A COPY or a file, or rows that the front has found to be a load. */
    BULK
  }

  /** A statement that no earlier stop concerns: on the wire, it may be a pool's next borrower's. */
  public static final Arrival LAST = new Arrival(Form.STATEMENT, true, Long.MAX_VALUE);

  /** The same, with more to follow in its transaction. */
  public static final Arrival MORE = new Arrival(Form.STATEMENT, false, Long.MAX_VALUE);

  public Arrival as(Form other) {
    return new Arrival(other, last, stopsSeen);
  }
}
