package dev.winnow.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an INSERT writes, and under which modifiers.
 *
 * @param alias the name that the statement gives the table, as in {@code INSERT INTO t AS alias}
 * @param skipsOrReplaces whether it says IGNORE, OR IGNORE or OR REPLACE
 */
record InsertTarget(
    List<Identifier> table, String tableText, @Nullable String alias, boolean skipsOrReplaces) {}
