package dev.winnow.internal.sql;

import java.util.List;

/**
 * One row of an INSERT.
 *
 * @param text the row as the application spelled it, brackets included
 * @param firstParameter the statement's first {@code ?} in this row, from 0
 */
public record Tuple(String text, List<ValueText> values, int firstParameter, int parameterCount) {}
