package dev.winnow.internal.session;

/**
 * Where the fronts must differ, because their clients do.
 *
 * @param failedCommitEnds whether the client takes a failed COMMIT for the end of its transaction
 * @param atomicStatements whether it takes a failed statement for undone, having no counts to tell
 *     it of the rows that stay
 */
public record FrontTraits(boolean failedCommitEnds, boolean atomicStatements) {
  public static final FrontTraits JDBC = new FrontTraits(false, false);
  public static final FrontTraits WIRE = new FrontTraits(true, true);
}
