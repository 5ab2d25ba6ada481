package dev.winnow.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the engine wants of a write.
 *
 * @param readBack the generated columns whose values it wants to learn
 * @param answered whether the application still waits for the rows' counts and keys
 * @param mergeLimits null if rows that were sent in separate statements must stay so
 */
public record WriteOptions(
    List<Column> readBack, boolean answered, @Nullable MergeLimits mergeLimits) {}
