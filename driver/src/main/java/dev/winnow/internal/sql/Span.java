package dev.winnow.internal.sql;

/** The tokens from one index up to, but not including, another. */
record Span(int from, int to) {}
