package dev.winnow.internal.checkpoint;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the tables from which a statement may remove rows. It errs towards too many. */
final class RemovalTargets {
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile("/\\*(?![!M])(?s:.*?)\\*/|--.*|'[^']*+'");
  private static final Pattern REMOVAL =
      Pattern.compile("(?is)\\b(?:delete|truncate|drop\\s+table)\\b(.*?)(?:\\bwhere\\b|;|$)");

  private RemovalTargets() {}

  /** The words that may be their names. */
  static List<String> named(String sql) {
    // With its strings too, since a block may hold the statement in one.
    return Stream.of(sql, COMMENT_OR_STRING.matcher(sql).replaceAll(" "))
        .flatMap(text -> REMOVAL.matcher(text).results())
        .flatMap(removal -> Arrays.stream(removal.group(1).split("[\\s,.'\"`\\[\\]()]+")))
        .toList();
  }
}
