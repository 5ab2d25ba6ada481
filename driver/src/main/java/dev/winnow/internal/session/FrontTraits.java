package dev.winnow.internal.session;

/**
 * Where the fronts must differ, because their clients do.
 *
 * @param failedCommitEnds whether the client takes a failed COMMIT for the end of its transaction
 * @param atomicStatements whether it takes a failed statement for undone, having no counts to tell
 *     it of the rows that stay
 * @param seesOutcomes whether it learns what became of each row, and sends only loads
 * @param assumesKeyOrder whether it sorts the generated keys that it gets, or counts up from the
 *     first
 */
public record FrontTraits(
    boolean failedCommitEnds,
    boolean atomicStatements,
    boolean seesOutcomes,
    boolean assumesKeyOrder) {
  public static final FrontTraits JDBC = new FrontTraits(false, false, false, false);
  public static final FrontTraits WIRE = new FrontTraits(true, true, false, true);
  public static final FrontTraits COMMAND_LINE = new FrontTraits(false, false, true, false);
}
