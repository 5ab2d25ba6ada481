package dev.winnow.internal.dialect;

import java.util.Arrays;
import java.util.List;

/** Matches a statement's first words against phrases such as {@code "LOCK TABLES"}. */
public final class FirstWords {
  private final String text;

  public FirstWords(List<String> words) {
    text = String.join(" ", words) + " ";
  }

  public boolean areAnyOf(String... phrases) {
    return Arrays.stream(phrases).anyMatch(phrase -> text.startsWith(phrase + " "));
  }
}
