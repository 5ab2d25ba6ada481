package dev.winnow.internal.options;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which tables have their bad rows left out. Names are compared whatever their case. */
public record TolerantTables(List<Name> included, List<Name> excluded) {
  /** A row that went missing from one of these would corrupt the tool that keeps it. */
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "flyway_schema_history|databasechangelog(lock|history)?|qrtz_.*|winnow_.*"
              + "|batch_(job_instance|job_execution|step_execution|job)_seq|batch_job_instance"
              + "|batch_(job|step)_execution(_context)?|batch_job_execution_params",
          Pattern.CASE_INSENSITIVE);

  private static final String PART = "(\"[^\"]+\"|`[^`]+`|[^\"`'.,;\\s]+)";
  private static final Pattern ITEM =
      Pattern.compile("\\G\\s*(?:" + PART + "\\.)?" + PART + "\\s*(?:,(?!\\s*$)|$)");

  /** One item of a list, in lower case. */
  public record Name(@Nullable String schema, String table) {
    boolean covers(String inSchema, String name) {
      return (schema == null || matches(schema, inSchema)) && matches(table, name);
    }
  }

  static TolerantTables of(String included, @Nullable String excluded) throws SQLException {
    return new TolerantTables(
        names(Option.TABLES, included),
        excluded == null || excluded.isEmpty()
            ? List.of()
            : names(Option.EXCLUDE_TABLES, excluded));
  }

  /** Whether the table is strict whatever the options say. */
  public static boolean bookkeeping(String table) {
    return BOOKKEEPING.matcher(table).matches();
  }

  /** Whether the answer of {@link #includes} for this table can depend on its schema. */
  public boolean needsSchema(String table) {
    return Stream.concat(included.stream(), excluded.stream())
        .anyMatch(name -> name.schema() != null && matches(name.table(), table));
  }

  public boolean includes(String schema, String table) {
    return included.stream().anyMatch(name -> name.covers(schema, table))
        && excluded.stream().noneMatch(name -> name.covers(schema, table));
  }

  private static List<Name> names(Option option, String list) throws SQLException {
    List<Name> names = new ArrayList<>();
    Matcher item = ITEM.matcher(list);
    int end = 0;
    while (item.find()) {
      names.add(new Name(item.group(1) == null ? null : bare(item.group(1)), bare(item.group(2))));
      end = item.end();
    }
    if (names.isEmpty() || end < list.length()) {
      throw option.error(
          "has a bad value; give names such as claims, staging.* or claim_* with commas between them");
    }
    return List.copyOf(names);
  }

  private static String bare(String part) {
    return (part.startsWith("\"") || part.startsWith("`")
            ? part.substring(1, part.length() - 1)
            : part)
        .toLowerCase(Locale.ROOT);
  }

  /** Not a regular expression, whose time would multiply with each wildcard. */
  private static boolean matches(String pattern, String name) {
    if (pattern.equals("*")) {
      return true;
    }
    String text = name.toLowerCase(Locale.ROOT);
    String[] pieces = pattern.split("\\*", -1);
    if (pieces.length == 1 || !text.startsWith(pieces[0])) {
      return text.equals(pattern);
    }
    int at = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      int found = text.indexOf(pieces[i], at);
      if (found < 0) {
        return false;
      }
      at = found + pieces[i].length();
    }
    String last = pieces[pieces.length - 1];
    return text.length() - last.length() >= at && text.endsWith(last);
  }
}
