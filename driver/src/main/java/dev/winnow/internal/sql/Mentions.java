package dev.winnow.internal.sql;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The tokens of a text in upper case, without quotes or comments, for questions of the kind "may it
 * do this?". A string is read as SQL too, since a block, a dynamic statement or an argument of
 * {@code set_config} stands in one. So the answers err towards yes. A very long string is taken for
 * data, unless {@code DO} or {@code EXECUTE} runs it: its tokens would take some twenty times its
 * size.
 *
 * <p>Whatever is sought is given in upper case.
 */
public final class Mentions {
  // A string in a dynamic statement in a block in a statement.
  static final int MAX_DEPTH = 3;
  static final int MAX_STRING_LENGTH = 32 << 10;
  private static final Pattern WORD_OR_SYMBOL = Pattern.compile("[\\w$[^\\p{ASCII}]]++|\\S");

  private static final String GAP = "\0";

  // Each between two gaps. An object for each would take fifty times the size of a dense text.
  private final StringBuilder tokens = new StringBuilder(GAP);
  private int count;
  private final boolean readsStrings;

  private Mentions(Tokens text, Span span, boolean readsStrings) {
    this.readsStrings = readsStrings;
    add(text, span, 0);
  }

  public static Mentions of(String sql, Syntax syntax) {
    Tokens text = Lexer.lex(sql, syntax);
    return of(text, new Span(0, text.size()));
  }

  static Mentions of(Tokens text, Span span) {
    return new Mentions(text, span, true);
  }

  /** For a text whose strings are sure to be data. */
  public static Mentions outsideStrings(String sql, Syntax syntax) {
    Tokens text = Lexer.lex(sql, syntax);
    return new Mentions(text, new Span(0, text.size()), false);
  }

  /** Whether a text may hold a subquery. Most texts are not even cut into tokens for this. */
  public static boolean subqueryIn(String sql, Syntax syntax) {
    return spells(sql, "SELECT") && of(sql, syntax).hasAny("SELECT");
  }

  /**
   * Whether these ASCII letters stand anywhere in a text, in any case. It is a quick first test.
   */
  public static boolean spells(String sql, String upperCase) {
    int first = upperCase.charAt(0);
    for (int at = 0; at <= sql.length() - upperCase.length(); at++) {
      if ((sql.charAt(at) & ~0x20) == first
          && sql.regionMatches(true, at, upperCase, 0, upperCase.length())) {
        return true;
      }
    }
    return false;
  }

  public List<String> tokens() {
    int[] gaps = new int[count + 1];
    for (int i = 1; i <= count; i++) {
      gaps[i] = tokens.indexOf(GAP, gaps[i - 1] + 1);
    }
    return new AbstractList<>() {
      @Override
      public String get(int i) {
        return tokens.substring(gaps[i] + 1, gaps[i + 1]);
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  public boolean hasAny(String... words) {
    return Arrays.stream(words).anyMatch(this::hasSequence);
  }

  /** Whether any token has any of these in it. */
  public boolean hasPart(String... parts) {
    return Arrays.stream(parts).anyMatch(part -> tokens.indexOf(part) >= 0);
  }

  /** Whether these tokens follow each other directly. */
  public boolean hasSequence(String... sequence) {
    return tokens.indexOf(spelled(sequence)) >= 0;
  }

  /** Whether the second word comes anywhere after the first. */
  public boolean hasInOrder(String first, String second) {
    int at = tokens.indexOf(spelled(first));
    return at >= 0 && tokens.indexOf(spelled(second), at + 1) >= 0;
  }

  private static String spelled(String... sequence) {
    return GAP + String.join(GAP, sequence) + GAP;
  }

  /** Whether an expression may read a variable, or the session's last key. */
  public boolean readsSessionState() {
    return hasPart("LAST_INSERT", "LASTVAL", "CURRVAL", "@")
        || hasSequence("CURRENT", "VALUE")
        || hasSequence("PREVIOUS", "VALUE")
        || calls().stream().anyMatch(function -> function.endsWith("IDENTITY"));
  }

  /** The words before an opening bracket: the functions, and a few keywords and types. */
  public List<String> calls() {
    List<String> all = tokens();
    return IntStream.range(1, all.size())
        .filter(i -> all.get(i).equals("("))
        .mapToObj(i -> all.get(i - 1))
        .filter(name -> name.chars().anyMatch(Character::isLetter))
        .distinct()
        .toList();
  }

  /** The words, in upper case, that may name a table from which the text removes rows. */
  public static List<String> removalTargets(String sql, Syntax syntax) {
    // Both ways: a string may hold the statement, or be data that looks like its end.
    List<String> names = of(sql, syntax).wordsInRemovals();
    names.addAll(outsideStrings(sql, syntax).wordsInRemovals());
    names.addAll(ClearedTables.wordsIfDynamic(sql, syntax));
    return names;
  }

  private List<String> wordsInRemovals() {
    Set<String> names = new LinkedHashSet<>();
    boolean inRemoval = false;
    String previous = "";
    for (String token : tokens()) {
      inRemoval &= !token.equals("WHERE") && !token.equals(";");
      if (inRemoval) {
        names.add(token);
      }
      inRemoval |=
          token.equals("DELETE")
              || token.equals("TRUNCATE")
              || (previous.equals("DROP") && token.startsWith("TABLE"));
      previous = token;
    }
    return new ArrayList<>(names);
  }

  private void add(Tokens text, Span span, int depth) {
    boolean inBlock = false;
    for (int i = span.from(); i < span.to(); i++) {
      if (i == span.from() || text.is(i - 1, ';')) {
        inBlock = text.is(i, "DO");
      }
      switch (text.kind(i)) {
        case STRING, ESCAPE_STRING, DOLLAR_STRING, Q_STRING -> {
          boolean code = inBlock || isRun(text, i);
          if (readsStrings && (code || text.end(i) - text.start(i) <= MAX_STRING_LENGTH)) {
            addString(text, i, depth);
          }
        }
        case UNREADABLE -> addUnreadable(text.text(i));
        default -> addToken(text.unquoted(i));
      }
    }
  }

  /** Whether a string is a dynamic statement. */
  static boolean isRun(Tokens text, int string) {
    return text.is(string - 1, "EXECUTE") || text.is(string - 1, "IMMEDIATE");
  }

  private void addToken(String token) {
    tokens.append(token.replace(GAP, " ").toUpperCase(Locale.ROOT)).append(GAP);
    count++;
  }

  private void addString(Tokens text, int i, int depth) {
    String value = depth < MAX_DEPTH ? text.string(i) : null;
    if (value == null) {
      addUnreadable(text.text(i));
    } else {
      Tokens inner = Lexer.lex(value, text.syntax());
      add(inner, new Span(0, inner.size()), depth + 1);
    }
  }

  private void addUnreadable(String text) {
    WORD_OR_SYMBOL.matcher(text).results().forEach(found -> addToken(found.group()));
  }
}
