package dev.winnow.cli.input;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One argument of a load.
 *
 * @param table as SQL would name it, with or without a schema; null if the source's own names tell
 * @param source a path, {@code -} for standard input, or another database's table or query
 */
public record LoadInput(@Nullable String table, String source) {
  public LoadInput(String table, Path file) {
    this(table, file.toString());
  }
}
