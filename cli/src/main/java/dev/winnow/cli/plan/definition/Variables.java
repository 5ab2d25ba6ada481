package dev.winnow.cli.plan.definition;

import dev.winnow.cli.command.Failure;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts values in place of {@code ${NAME}}. {@code $${NAME}} stays, less one dollar. A variable is
 * the environment's, has a default in the plan, or is given its values by the plan's tasks.
 */
public final class Variables {
  private static final Pattern VARIABLE = Pattern.compile("(\\$?)\\$\\{([A-Za-z_]\\w*)}");
  private static final Pattern OF_SHELL = Pattern.compile("\\$\\{?([A-Za-z_]\\w*)");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_.]+");
  // What opens a string, a quoted name, a comment or a quoted body.
  private static final Pattern OPENING =
      Pattern.compile("['\"`#\\[]|--|//|/\\*|\\$(?:[A-Za-z_]\\w*)?\\$(?!\\{[A-Za-z_])");

  private static final Pattern NEGATIVE = Pattern.compile("-[0-9][0-9.]*");
  // What all databases read as one comment, whatever quotes it has.
  private static final Pattern SURE_COMMENT =
      Pattern.compile("(?s)--\\s[^\\r]*\\r?\\n|/\\*(?![!M])(?!.*/\\*).*");
  private static final Pattern ANY_QUOTE = Pattern.compile("['\"`\\\\]|/\\*");
  private static final int MIN_MASKED_LENGTH = 4;

  private final Map<String, String> environment;
  private final Map<String, String> used = new TreeMap<>();

  private final Set<String> ofTasks = new HashSet<>();
  private final Map<String, String> assigned = new ConcurrentHashMap<>();
  // Whether what is being read is read again when its step runs.
  private boolean late;
  private volatile boolean running;

  private interface Spelling {
    String of(String name, String value, int at);
  }

  public Variables(Map<String, String> environment) {
    this.environment = new HashMap<>(environment);
  }

  /** From now on, a task's variable that has no value yet is a mistake. */
  public void begin() {
    running = true;
  }

  /** Gives the values that a task has worked out to the later ones. */
  public void assign(Map<String, String> values) {
    assigned.putAll(values);
  }

  void setDefault(String name, String value) {
    environment.putIfAbsent(name, value);
  }

  /** Notes that a task gives this variable its value. */
  void declare(String name) {
    ofTasks.add(name);
  }

  /** The characters of all the values that tasks have given. */
  long assignedLength() {
    return assigned.values().stream().mapToLong(String::length).sum();
  }

  /** The length of a text and of the values that it takes, found without putting them in. */
  long filledLength(String written) {
    return written.length()
        + namesIn(written).stream()
            .mapToLong(name -> Objects.requireNonNullElse(value(name), "").length())
            .sum();
  }

  /** Reads it with a stand-in for each value that a task is yet to give. */
  <T> T checked(Supplier<T> reading) {
    late = true;
    try {
      return reading.get();
    } finally {
      late = false;
    }
  }

  /** Whether the text's value is known only when its step runs. */
  boolean waitsForTask(String written) {
    return !running && namesIn(written).stream().anyMatch(ofTasks::contains);
  }

  /** The names of the variables that a text takes. */
  public static List<String> namesIn(String written) {
    return VARIABLE
        .matcher(written)
        .results()
        .filter(found -> found.group(1).isEmpty())
        .map(found -> found.group(2))
        .toList();
  }

  /** The variables that the work of the tasks uses, with their values. */
  public Map<String, String> used() {
    return Collections.unmodifiableMap(used);
  }

  /** Puts their names in place of the values that stand whole in a message. */
  public String masked(String message) {
    // The longest first, as one value may hold another.
    List<Map.Entry<String, String>> longEnough =
        used.entrySet().stream()
            .filter(variable -> variable.getValue().length() >= MIN_MASKED_LENGTH)
            .sorted(Comparator.comparingInt(variable -> -variable.getValue().length()))
            .toList();
    String masked = message;
    for (Map.Entry<String, String> variable : longEnough) {
      masked =
          Pattern.compile(
                  variable.getValue(),
                  Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
              .matcher(masked)
              .replaceAll(Matcher.quoteReplacement("${" + variable.getKey() + "}"));
    }
    return masked;
  }

  void noteUse(String written) {
    namesIn(written).stream()
        .filter(name -> !ofTasks.contains(name))
        .forEach(name -> used.put(name, environment.getOrDefault(name, "")));
  }

  /** A command's argument may be a script that reads the environment itself. */
  void noteUseByShell(String written) {
    OF_SHELL
        .matcher(written)
        .results()
        .filter(found -> !ofTasks.contains(found.group(1)))
        .forEach(found -> used.put(found.group(1), environment.getOrDefault(found.group(1), "")));
  }

  String inText(String text, Function<String, Failure> mistake) {
    return fill(text, mistake, (name, value, at) -> value);
  }

  /** A value stays text: it is escaped in a string, and must be a word or number elsewhere. */
  public String inSql(String sql, Function<String, Failure> mistake) {
    BitSet strings = strings(sql);
    boolean escapesQuotes = sql.contains("\\'");
    return fill(
        sql,
        mistake,
        (name, value, at) -> {
          if (!strings.get(at) && NEGATIVE.matcher(value).matches()) {
            // After a minus it would start a comment.
            return " " + value;
          }
          if (WORD.matcher(value).matches()) {
            return value;
          }
          if (!strings.get(at)) {
            throw mistake.apply(
                "the value of %s is more than a word or number, so write it in single quotes: '${%s}'. No quote may come before it in brackets, a body or an unusual comment."
                    .formatted(name, name));
          }
          if (value.contains("\\") || escapesQuotes || sql.charAt(at - 1) == '\\') {
            throw mistake.apply(
                "databases differ on backslashes, so the value of %s cannot be put safely into this SQL. Do without them."
                    .formatted(name));
          }
          return value.replace("'", "''");
        });
  }

  private @Nullable String value(String name) {
    return running && assigned.containsKey(name) ? assigned.get(name) : environment.get(name);
  }

  private String fill(String text, Function<String, Failure> mistake, Spelling spelling) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            found -> {
              if (!found.group(1).isEmpty()) {
                return Matcher.quoteReplacement(found.group().substring(1));
              }
              String name = found.group(2);
              String value = value(name);
              if (value == null && ofTasks.contains(name)) {
                if (running || !late) {
                  throw mistake.apply(
                      running
                          ? name
                              + " has no value, as the task that sets it has not run. Give it a default in variables."
                          : name
                              + " is set by a task, so only tasks, case and enabled can use it.");
                }
                value = "0";
              }
              if (value == null) {
                throw mistake.apply(
                    "the environment has no %s. Set it, or write $${%s} for the text itself."
                        .formatted(name, name));
              }
              return Matcher.quoteReplacement(spelling.of(name, value, found.start()));
            });
  }

  /** The places within single quotes, up to the first quote on which databases may differ. */
  private static BitSet strings(String sql) {
    BitSet strings = new BitSet();
    Matcher opening = OPENING.matcher(sql);
    for (int at = 0; at < sql.length() && opening.find(at); ) {
      String closing =
          switch (opening.group()) {
            case "--", "#", "//" -> "\n";
            case "[" -> "]";
            case "/*" -> "*/";
            default -> opening.group();
          };
      int end = sql.indexOf(closing, opening.end());
      if (end < 0) {
        break;
      }
      at = end + closing.length();
      if (closing.equals("'")) {
        strings.set(opening.end(), end);
      } else if (ANY_QUOTE.matcher(sql).region(opening.end(), end).find()
          && !SURE_COMMENT.matcher(sql).region(opening.start(), at).matches()) {
        break;
      }
    }
    return strings;
  }
}
