package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** The items after RETURNING, each as the names that it mentions. */
public record ReturningList(List<Item> items) {

  /**
   * One item.
   *
   * @param names without their qualifiers; an alias is among them
   * @param plain whether it is one column, with or without an alias
   * @param star whether it stands for all columns
   */
  public record Item(List<String> names, boolean plain, boolean star) {}

  public static ReturningList of(String text) {
    return of(text, Syntax.of(Syntax.Feature.BACKTICK_NAMES, Syntax.Feature.BRACKET_NAMES));
  }

  static ReturningList of(String text, Syntax syntax) {
    Tokens tokens = Lexer.lex(text, syntax);
    List<Item> items = new ArrayList<>();
    for (int from = 0, to = 0; from < tokens.size(); from = ++to) {
      while (to < tokens.size() && !tokens.is(to, ',')) {
        to = tokens.after(to);
      }
      items.add(item(tokens, from, to));
    }
    return new ReturningList(items);
  }

  private static Item item(Tokens tokens, int from, int to) {
    List<String> names = new ArrayList<>();
    StringBuilder others = new StringBuilder();
    for (int i = from; i < to; i++) {
      if (tokens.isName(i) && tokens.is(i + 1, '.')) {
        i++;
      } else if (tokens.isName(i)) {
        names.add(tokens.unquoted(i));
      } else {
        others.append(tokens.text(i));
      }
    }
    return new Item(
        List.copyOf(names), others.isEmpty(), names.isEmpty() && others.toString().equals("*"));
  }

  /** Whether each item is a column without an alias, or a star, so that labels name columns. */
  public boolean onlyColumns() {
    return items.stream()
        .allMatch(item -> item.star() || (item.plain() && item.names().size() == 1));
  }

  public boolean mayInclude(String column) {
    return items.stream()
        .anyMatch(item -> item.star() || item.names().stream().anyMatch(column::equalsIgnoreCase));
  }
}
