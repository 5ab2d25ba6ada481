package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the tables from which a text is sure to remove rows, where {@link RemovalRisk} tells what
 * it may remove. All names are given in upper case.
 */
public final class ClearedTables {
  private static final Pattern WORD = Pattern.compile("[\\w$[^\\p{ASCII}]]++");

  /**
   * A table that a statement deletes from, empties, drops or makes anew.
   *
   * @param name its parts, with the schema first if that is given
   * @param cascades whether the tables that point to it are emptied with it, whatever their keys
   *     say
   */
  public record Target(List<String> name, boolean cascades) {}

  private ClearedTables() {}

  /** The tables that one statement names as such. It errs towards none. */
  public static List<Target> of(String sql, Syntax syntax) {
    List<Target> targets = new ArrayList<>();
    Cursor cursor = new Cursor(sql, syntax);
    if (cursor.take("DO")) {
      Cursor body = new Cursor(Objects.requireNonNullElse(cursor.takeString(), ""), syntax);
      body.take("BEGIN");
      do {
        addTargets(body, targets);
        body.skipUntil(at -> body.sees(';'));
      } while (body.take(';'));
    } else {
      addTargets(cursor, targets);
    }
    return targets;
  }

  /**
   * Every word of the statements that may build a removal and run it. Its table may stand anywhere,
   * such as among the arguments of {@code format}.
   */
  static List<String> wordsIfDynamic(String sql, Syntax syntax) {
    return Recogniser.split(sql, syntax).stream()
        .filter(text -> Mentions.spells(text, "EXECUTE"))
        .filter(
            text ->
                Stream.of("DELETE", "TRUNCATE", "DROP")
                    .anyMatch(verb -> Mentions.spells(text, verb)))
        .flatMap(text -> WORD.matcher(text).results())
        .map(word -> word.group().toUpperCase(Locale.ROOT))
        .distinct()
        .toList();
  }

  private static void addTargets(Cursor cursor, List<Target> targets) {
    boolean truncates = cursor.take("TRUNCATE");
    if (!truncates && !takeOtherVerb(cursor)) {
      return;
    }
    cursor.take("TABLE");
    cursor.take("IF", "EXISTS");
    cursor.take("IF", "NOT", "EXISTS");
    List<List<String>> names = new ArrayList<>();
    do {
      cursor.take("ONLY");
      names.add(
          cursor.takeQualifiedName().stream()
              .map(part -> part.text().toUpperCase(Locale.ROOT))
              .toList());
    } while (cursor.take(','));
    cursor.take("RESTART", "IDENTITY");
    boolean cascades = truncates && cursor.take("CASCADE");
    names.stream()
        .filter(name -> !name.isEmpty())
        .forEach(name -> targets.add(new Target(name, cascades)));
  }

  private static boolean takeOtherVerb(Cursor cursor) {
    if (cursor.take("DELETE")) {
      cursor.take("FROM");
      return true;
    }
    if (cursor.take("DROP")) {
      cursor.take("TEMPORARY");
      return cursor.take("TABLE");
    }
    if (!cursor.take("CREATE")) {
      return false;
    }
    // A temporary table's rows have gone with their session.
    boolean replaces = cursor.take("OR", "REPLACE");
    cursor.take("LOCAL");
    return (cursor.takeAny("TEMP", "TEMPORARY") || replaces) && cursor.take("TABLE");
  }
}
