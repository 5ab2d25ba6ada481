package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.TableId;
import java.util.function.UnaryOperator;

/** Spelling names for a statement. */
public final class QuotedNames {
  private QuotedNames() {}

  /** Encloses a name in marks, doubling any closing mark inside it. */
  public static String enclose(String open, String name, String close) {
    return open + name.replace(close, close + close) + close;
  }

  public static String doubleQuoted(String name) {
    return enclose("\"", name, "\"");
  }

  public static String backticked(String name) {
    return enclose("`", name, "`");
  }

  /** Lower case as PostgreSQL and SQLite know it: only A to Z change. */
  public static String asciiLowerCase(String name) {
    char[] letters = name.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] >= 'A' && letters[i] <= 'Z') {
        letters[i] = Character.toLowerCase(letters[i]);
      }
    }
    return new String(letters);
  }

  public static String qualified(TableId table, UnaryOperator<String> quote) {
    return table.schema().isEmpty()
        ? quote.apply(table.name())
        : quote.apply(table.schema()) + "." + quote.apply(table.name());
  }
}
