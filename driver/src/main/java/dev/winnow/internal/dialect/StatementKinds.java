package dev.winnow.internal.dialect;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Kinds of statement, each known by its first words, such as {@code LOCK TABLES}. */
public final class StatementKinds {
  private final Set<List<String>> openings;

  /** The kinds stand between commas. */
  public StatementKinds(String kinds) {
    this.openings =
        Arrays.stream(kinds.split(","))
            .map(kind -> List.of(kind.strip().split("\\s+")))
            .collect(Collectors.toSet());
  }

  /** Whether a statement with these first words, in upper case, is of one of the kinds. */
  public boolean include(List<String> words) {
    return IntStream.rangeClosed(1, words.size())
        .anyMatch(length -> openings.contains(words.subList(0, length)));
  }
}
