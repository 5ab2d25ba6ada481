package dev.winnow.cli.plan;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.Variables;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.options.Options;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes a task's message fit for the terminal and the journal, where no secret and no row's value
 * may stand.
 *
 * <p>A database quotes values cut short, in another case or escaped, so they cannot be searched
 * for. Of its text only the words stay that are known to be harmless: those of the plan's file, the
 * usual ones of error messages, and the names of tables, columns and constraints. Winnow's own text
 * holds values only as keys, and variables only whole.
 */
final class MessageFilter {
  private static final String HIDDEN = "...";
  private static final String OPENING = "[(\\[]?([\"'`])?";
  private static final Pattern CHUNK = Pattern.compile(OPENING + "(.*?)([\"'`])?[)\\]:;,.]{0,3}");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final Pattern NAME = Pattern.compile("[a-z_]\\w*");
  // A string may be a password or a row's value, unless it is the text of an error.
  private static final Pattern STRING =
      Pattern.compile("(?i)((?:exception|message_text\\s*=)\\s*'[^']*')|'[^']*'");
  // What MariaDB's client and H2 put around a message.
  private static final Pattern FRAMING = Pattern.compile("^\\(conn=\\d+\\)|; SQL statement:$");
  // A column and its value, unless it is a folder such as /day=4/, or the remedy for MyISAM.
  private static final Pattern KEY =
      Pattern.compile("(?<!\\w)(?!(?<=/)\\w+=[\\w${}-]*/|ENGINE=InnoDB)(\\w*)=");
  private static final Set<String> BEFORE_A_NAME =
      Set.of("column", "constraint", "field", "key", "relation", "table");
  private static final Set<String> USUAL_WORDS =
      Set.of(
          """
          a aborted access administrator allowed already ambiguous an and another are argument at
          attempt authentication available backend be because been block broken busy by can can't
          cancel canceled canceling cannot cast character check child clause clients closed column
          columns command commands communications concurrent conflict connect connection connections
          constraint conversion convert converting corresponds could count create current data
          database date datetime deadlock decimal default delete denied depend detected device disk
          division does doesn't double drop due duplicate empty end entry error exceeded execution
          exist exists expected expression expressions failed fails failure fatal field file for
          foreign format found from full function get has have i/o identifier ignored in incorrect
          index input insert inside integer integrity interrupted invalid is it key left length line
          link list lock locked long lost manual many match memory mismatch missing more must name named
          near no not not-null null number numeric object objects occurred of on only open operator
          or other out overflow owner parent parse password permission primary privilege procedure
          query range read read-only reference referenced referential refused relation request
          returned right rights role row rows run schema sending serialize server space specified
          sql statement subquery such syntax table target terminating than that the this time
          timeout timestamp to too transaction trigger truncate truncated try trying type unique
          unknown unrecognized until update use user valid value values varying version view
          violated violates violation wait was when where while with write you your zero"""
              .split("\\s+"));

  private final Variables variables;
  private final List<String> values;
  private final Set<String> planWords = new HashSet<>();

  MessageFilter(Plan plan) {
    this.variables = plan.variables();
    this.values = variables.used().values().stream().map(MessageFilter::lower).toList();
    plan.root()
        .all()
        .filter(
            step ->
                !(step.work() instanceof Work.Command || step.work() instanceof Work.Assignment))
        .flatMap(step -> step.written().stream())
        .flatMap(text -> WORD.matcher(STRING.matcher(text).replaceAll(" $1 ")).results())
        .map(word -> lower(word.group()))
        .filter(word -> !Character.isDigit(word.charAt(0)))
        .forEach(planWords::add);
  }

  /** What to say of a failure. */
  String of(Exception thrown) {
    String message = String.valueOf(Failure.of(thrown).getMessage());
    String state =
        thrown instanceof SQLException error
            ? Objects.toString(error.getSQLState(), "")
            : thrown instanceof DatabaseError error ? error.state() : "";
    // Whoever is to bring a missing file must be told its name.
    if (thrown instanceof NoSuchFileException) {
      return message;
    }
    if (state.startsWith("WN") || thrown instanceof Failure || thrown instanceof IOException) {
      return own(message);
    }
    StringJoiner codes = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (!state.isEmpty()) {
      codes.add("SQLState " + state);
    }
    if (thrown instanceof SQLException error && error.getErrorCode() != 0) {
      codes.add("code " + error.getErrorCode());
    }
    if (thrown instanceof RuntimeException) {
      codes.add(thrown.getClass().getName());
    }
    String kept = knownWords(message.lines().findFirst().orElse(""));
    String hint = kept.contains(HIDDEN) ? " With --show-values the whole message is printed." : "";
    return kept + codes + "." + hint;
  }

  /** A message of Winnow's own, less its keys and the values of variables. */
  String own(String message) {
    StringBuilder kept = new StringBuilder();
    Matcher key = KEY.matcher(message);
    int copied = 0;
    for (int at = 0; key.find(at); at = Math.max(key.end(), copied)) {
      if (!isOption(key.group(1)) || afterATable(message, key.start())) {
        kept.append(message, copied, key.end()).append(HIDDEN);
        copied = endOfKey(message, key.end());
      }
    }
    return variables.masked(kept + message.substring(copied));
  }

  /** A value may hold any text, so the last place at which the key can end is taken. */
  private static int endOfKey(String message, int from) {
    for (String end : List.of("): ", ")", ". ")) {
      int at = message.lastIndexOf(end);
      if (at >= from) {
        return at;
      }
    }
    return message.length();
  }

  /** A column may have the name of an option, as in {@code orders(run=7)}. */
  private static boolean afterATable(String message, int at) {
    return at > 1 && message.charAt(at - 1) == '(' && message.charAt(at - 2) != ' ';
  }

  private static boolean isOption(String name) {
    return !Options.spelling("winnow." + name).contains(".");
  }

  private String knownWords(String line) {
    List<String> kept = new ArrayList<>();
    String previous = "";
    boolean inQuotes = false;
    for (String chunk : FRAMING.matcher(line).replaceAll("").strip().split("\\s+", -1)) {
      Matcher parts = CHUNK.matcher(chunk);
      boolean known = parts.matches();
      if (known) {
        inQuotes |= parts.group(1) != null;
        known = isKnown(lower(parts.group(2)), inQuotes, previous);
        previous = inQuotes ? "" : lower(chunk);
        inQuotes &= parts.group(3) == null;
      }
      if (known || kept.isEmpty() || !kept.get(kept.size() - 1).equals(HIDDEN)) {
        kept.add(known ? chunk : HIDDEN);
      }
    }
    return String.join(" ", kept);
  }

  private boolean isKnown(String word, boolean quoted, String previous) {
    if (word.length() > 3 && values.stream().anyMatch(value -> value.contains(word))) {
      return false;
    }
    if (!quoted && (USUAL_WORDS.contains(word) || word.matches("sqlite_[a-z_]+"))) {
      return true;
    }
    boolean names = quoted && BEFORE_A_NAME.contains(previous);
    return Stream.of(word.split("\\.", -1))
        .allMatch(
            part ->
                planWords.contains(part)
                    || (names && NAME.matcher(part).matches() && !mayHoldAValue(part)));
  }

  /** A name may be made of a variable and other text, and then be cut short. */
  private boolean mayHoldAValue(String name) {
    return values.stream()
        .flatMap(value -> WORD.matcher(value).results())
        .map(MatchResult::group)
        .anyMatch(
            piece ->
                piece.contains(name)
                    || name.contains(piece.substring(0, Math.min(3, piece.length()))));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
