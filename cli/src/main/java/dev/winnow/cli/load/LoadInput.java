package dev.winnow.cli.load;

import java.nio.file.Path;

/**
 * A file, and the table that it is for.
 *
 * @param table as SQL would name it, with or without a schema
 * @param file {@code -} for standard input
 */
public record LoadInput(String table, Path file) {}
