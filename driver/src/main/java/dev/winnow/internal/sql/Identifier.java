package dev.winnow.internal.sql;

/**
 * One part of a name in SQL.
 *
 * @param text the name without its quotes
 * @param quoted whether it was quoted, which on most databases keeps its letter case
 */
public record Identifier(String text, boolean quoted) {}
