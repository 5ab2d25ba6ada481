package dev.winnow.proxy.postgres.statement;

import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a COPY, with its options in brackets or in the older form. The server judges whether they
 * fit.
 */
public final class CopyReader {
  private static final Set<String> WITH_VALUES =
      Set.of(
          "format",
          "freeze",
          "delimiter",
          "null",
          "default",
          "header",
          "quote",
          "escape",
          "encoding");

  private final Cursor cursor;
  private final Map<String, String> values = new HashMap<>();
  private CopyOptions.Forced notNull = CopyOptions.Forced.NONE;
  private CopyOptions.Forced toNull = CopyOptions.Forced.NONE;
  private boolean understood = true;

  private CopyReader(Cursor cursor) {
    this.cursor = cursor;
  }

  /**
   * Null unless it is a COPY FROM STDIN that is understood. One with WHERE or ON_ERROR is not, as
   * the server leaves its rows out by rules of its own.
   */
  public static @Nullable CopyStatement read(String sql, Syntax syntax) {
    Cursor cursor = new Cursor(sql, syntax);
    return cursor.malformed() || !cursor.take("COPY")
        ? null
        : new CopyReader(cursor).statement(sql);
  }

  /** Whether it is a COPY FROM STDIN, understood or not. */
  public static boolean takesData(String sql, Syntax syntax) {
    return Mentions.spells(sql, "COPY") && takeToOptions(new Cursor(sql, syntax));
  }

  /** A COPY FROM STDIN without FREEZE, which the server refuses under a savepoint of Winnow's. */
  public static String withoutFreeze(String sql, Syntax syntax) {
    Cursor cursor = new Cursor(sql, syntax);
    takeToOptions(cursor);
    cursor.take("WITH");
    boolean bracketed = cursor.take('(');
    while (!cursor.done() && !cursor.take("WHERE")) {
      int from = cursor.offset();
      boolean freeze = cursor.take("FREEZE");
      while (bracketed && !cursor.done() && !cursor.sees(',') && !cursor.sees(')')) {
        cursor.skip();
      }
      if (freeze) {
        int to = bracketed ? cursor.offset() : from + "FREEZE".length();
        return sql.substring(0, from) + (bracketed ? "FREEZE false" : "") + sql.substring(to);
      }
      if (!cursor.done()) {
        cursor.takeToken();
      }
    }
    return sql;
  }

  private static boolean takeToOptions(Cursor cursor) {
    if (!cursor.take("COPY")) {
      return false;
    }
    while (!cursor.done() && !cursor.take("TO")) {
      if (cursor.take("FROM")) {
        return cursor.takeAny("STDIN", "STDOUT");
      }
      cursor.skip();
    }
    return false;
  }

  private @Nullable CopyStatement statement(String sql) {
    if (cursor.take("BINARY")) {
      put("format", "binary");
    }
    List<Identifier> table = cursor.takeQualifiedName();
    boolean listed = cursor.sees('(');
    List<String> columns = listed ? namesInBrackets() : null;
    // The server takes either word for the client's side.
    boolean fromClient = cursor.take("FROM") && cursor.takeAny("STDIN", "STDOUT");
    CopyOptions options =
        table.isEmpty() || (listed && columns == null) || !fromClient ? null : rest();
    return options == null ? null : new CopyStatement(sql, table, columns, options);
  }

  private @Nullable List<String> namesInBrackets() {
    List<String> names = cursor.take('(') ? names() : null;
    return cursor.take(')') ? names : null;
  }

  /** Reads all that follows STDIN; null unless it is understood. */
  private @Nullable CopyOptions rest() {
    if (cursor.take("USING", "DELIMITERS") || cursor.take("DELIMITERS")) {
      put("delimiter", cursor.takeString());
    }
    cursor.take("WITH");
    if (cursor.take('(')) {
      do {
        bracketed();
      } while (understood && cursor.take(','));
      understood &= cursor.take(')');
    } else {
      while (understood && !cursor.done()) {
        older();
      }
    }
    CopyOptions options = options();
    return understood && cursor.done() ? options : null;
  }

  private void bracketed() {
    String name = name();
    if ("force_not_null".equals(name)) {
      notNull = forced(true);
    } else if ("force_null".equals(name)) {
      toNull = forced(true);
    } else if (name == null || !WITH_VALUES.contains(name)) {
      understood = false;
    } else if (cursor.sees(',') || cursor.sees(')')) {
      put(name, name.equals("header") || name.equals("freeze") ? "true" : null);
    } else {
      String value = cursor.takeString();
      value = value == null ? cursor.takeNumber() : value;
      put(name, value == null ? name() : value);
    }
  }

  private void older() {
    if (cursor.take("FORCE", "NOT", "NULL")) {
      notNull = forced(false);
      return;
    }
    if (cursor.take("FORCE", "NULL")) {
      toNull = forced(false);
      return;
    }
    String name = Objects.requireNonNullElse(name(), "");
    switch (name) {
      case "binary", "csv" -> put("format", name);
      case "freeze", "header" -> put(name, "true");
      case "delimiter", "null", "quote", "escape", "encoding" -> {
        cursor.take("AS");
        put(name, cursor.takeString());
      }
      default -> understood = false;
    }
  }

  private CopyOptions.Forced forced(boolean bracketed) {
    if (cursor.take('*')) {
      return new CopyOptions.Forced(true, List.of());
    }
    List<String> names = bracketed ? namesInBrackets() : names();
    understood &= names != null;
    return names == null ? CopyOptions.Forced.NONE : new CopyOptions.Forced(false, names);
  }

  private @Nullable List<String> names() {
    List<String> names = new ArrayList<>();
    do {
      String name = name();
      if (name == null) {
        return null;
      }
      names.add(name);
    } while (cursor.take(','));
    return names;
  }

  /** The server folds only ASCII letters. */
  private @Nullable String name() {
    Identifier name = cursor.takeName();
    if (name == null || name.quoted()) {
      return name == null ? null : name.text();
    }
    StringBuilder folded = new StringBuilder();
    name.text().chars().forEach(c -> folded.append((char) (c >= 'A' && c <= 'Z' ? c + 32 : c)));
    return folded.toString();
  }

  private void put(String name, @Nullable String value) {
    understood &= value != null && values.put(name, value) == null;
  }

  private CopyOptions options() {
    String named = values.getOrDefault("format", "text");
    understood &= List.of("text", "csv", "binary").contains(named);
    boolean csv = named.equals("csv");
    // The server must see the options that its format has no use for, since it refuses them.
    understood &=
        csv
            || (!values.containsKey("quote")
                && !values.containsKey("escape")
                && notNull.equals(CopyOptions.Forced.NONE)
                && toNull.equals(CopyOptions.Forced.NONE));
    understood &=
        !named.equals("binary")
            || (Stream.of("delimiter", "null", "default").noneMatch(values::containsKey)
                && !values.getOrDefault("header", "").equalsIgnoreCase("match")
                && !truth("header"));
    char quote = character("quote", '"');
    return new CopyOptions(
        understood
            ? CopyOptions.Format.valueOf(named.toUpperCase(Locale.ROOT))
            : CopyOptions.Format.TEXT,
        character("delimiter", csv ? ',' : '\t'),
        values.getOrDefault("null", csv ? "" : "\\N"),
        values.get("default"),
        "match".equalsIgnoreCase(values.get("header"))
            ? CopyOptions.Header.MATCHED
            : truth("header") ? CopyOptions.Header.SKIPPED : CopyOptions.Header.NONE,
        quote,
        character("escape", quote),
        notNull,
        toNull,
        values.get("encoding"),
        truth("freeze"));
  }

  /** Any other character may be several bytes in the data. */
  private char character(String name, char otherwise) {
    String value = values.getOrDefault(name, String.valueOf(otherwise));
    boolean ascii = value.length() == 1 && value.charAt(0) > 0 && value.charAt(0) < 0x80;
    understood &= ascii && !value.equals("\n") && !value.equals("\r");
    return ascii ? value.charAt(0) : otherwise;
  }

  private boolean truth(String name) {
    String value = values.getOrDefault(name, "false").toLowerCase(Locale.ROOT);
    understood &= List.of("true", "on", "1", "false", "off", "0").contains(value);
    return List.of("true", "on", "1").contains(value);
  }
}
