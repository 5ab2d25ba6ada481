package dev.winnow.internal.backend;

import java.util.List;

/**
 * What the engine wants of a write.
 *
 * @param readBack the generated columns whose values it wants to learn
 * @param answered whether the application still waits for the rows' counts and keys
 */
public record Wishes(List<Column> readBack, boolean answered) {}
