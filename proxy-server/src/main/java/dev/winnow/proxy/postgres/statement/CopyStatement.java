package dev.winnow.proxy.postgres.statement;

import dev.winnow.internal.sql.Identifier;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A COPY FROM STDIN whose every part Winnow understands.
 *
 * @param columns as the catalog would spell them; null if it names none
 */
public record CopyStatement(
    String sql, List<Identifier> table, @Nullable List<String> columns, CopyOptions options) {}
