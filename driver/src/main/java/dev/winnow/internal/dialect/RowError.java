package dev.winnow.internal.dialect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A database error that one row is to blame for.
 *
 * @param constraint the constraint that the error names, spelled as in the table's facts
 * @param columns the columns that the error names, unqualified and unquoted
 */
public record RowError(ErrorCode code, @Nullable String constraint, List<String> columns) {}
