package dev.winnow.internal.jdbc;

import org.jspecify.annotations.Nullable;

/**
 * One value that an insert gives back.
 *
 * @param value as the vendor's {@code getObject} gives it
 * @param text as its {@code getString} gives it; null where that is the value's own spelling
 */
public record ReturnedValue(@Nullable Object value, @Nullable String text) {}
