package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Respells the parameters of a statement. */
public final class ParameterMarks {
  private static final Pattern NUMBERED = Pattern.compile("\\$[1-9]\\d{0,4}");

  /**
   * A statement with {@code ?} for its parameters.
   *
   * @param sources for each {@code ?}, the number of the parameter that it stands for, from 0
   */
  public record Questioned(String sql, List<Integer> sources) {}

  private ParameterMarks() {}

  /** Turns PostgreSQL's {@code $1} into {@code ?}, and doubles the {@code ?} of operators. */
  public static Questioned questioned(String sql, Syntax syntax) {
    Tokens tokens = Lexer.lex(sql, syntax);
    StringBuilder text = new StringBuilder(sql.length());
    List<Integer> sources = new ArrayList<>();
    int copied = 0;
    for (int i = 0; i < tokens.size(); i++) {
      boolean numbered =
          tokens.kind(i) == TokenKind.LABELLED_PARAMETER
              && NUMBERED.matcher(tokens.text(i)).matches();
      if (numbered || (tokens.kind(i) == TokenKind.SYMBOL && sql.charAt(tokens.start(i)) == '?')) {
        text.append(sql, copied, tokens.start(i));
        copied = tokens.end(i);
        // Two marks that touch would be read as one operator.
        text.append(text.length() > 0 && text.charAt(text.length() - 1) == '?' ? " " : "");
        text.append(numbered ? "?" : tokens.text(i).repeat(2));
      }
      if (numbered) {
        sources.add(Integer.parseInt(tokens.text(i).substring(1)) - 1);
      }
    }
    return new Questioned(text.append(sql, copied, sql.length()).toString(), sources);
  }

  /** Puts a text in the place of each {@code ?}, by its number from 0, and undoes {@code ??}. */
  public static String filled(String sql, Syntax syntax, IntFunction<String> parameter) {
    Tokens tokens = Lexer.lex(sql, syntax, true);
    int[] next = {0};
    return tokens.replace(
        i ->
            switch (tokens.kind(i)) {
              case PARAMETER -> parameter.apply(next[0]++);
              case SYMBOL -> sql.startsWith("??", tokens.start(i)) ? "?" : null;
              default -> null;
            });
  }
}
