package dev.winnow.internal.backend;

/**
 * What a row's statement says to do with a duplicate, as a reject records it. A part that the
 * statement lacks is empty.
 *
 * @param modifier IGNORE, OR IGNORE or OR REPLACE
 * @param alias the name by which the clause knows the table
 * @param clause what follows the row, up to RETURNING
 */
public record Upsert(String modifier, String alias, Row.Expression clause) {}
