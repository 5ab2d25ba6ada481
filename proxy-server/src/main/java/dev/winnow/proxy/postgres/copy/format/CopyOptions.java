package dev.winnow.proxy.postgres.copy.format;

import dev.winnow.internal.dialect.Dialect;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a COPY's data is spelled.
 *
 * @param defaultText null if no text stands for a column's default
 * @param encoding null for the client's own
 */
public record CopyOptions(
    Format format,
    char delimiter,
    String nullText,
    @Nullable String defaultText,
    Header header,
    char quote,
    char escape,
    Forced notNull,
    Forced toNull,
    @Nullable String encoding,
    boolean freeze) {
  /** The three formats. */
  public enum Format {
    TEXT,
    CSV,
    BINARY
  }

  /** What the first line is. */
  public enum Header {
    NONE,
    SKIPPED,
    MATCHED
  }

  /** The columns of FORCE_NULL or FORCE_NOT_NULL. */
  public record Forced(boolean all, List<String> names) {
    public static final Forced NONE = new Forced(false, List.of());

    boolean covers(String column) {
      return all || names.contains(column);
    }
  }

  /**
   * The options for a part of the rows. A part has no header, and cannot be frozen because it lies
   * under a savepoint.
   *
   * @param columns those for which the client sends values
   */
  public String sql(List<String> columns, Dialect dialect) {
    StringJoiner sql = new StringJoiner(", ", "(", ")").add("FORMAT " + format);
    if (format == Format.BINARY) {
      return sql.toString();
    }
    sql.add("DELIMITER " + literal(String.valueOf(delimiter))).add("NULL " + literal(nullText));
    if (defaultText != null) {
      sql.add("DEFAULT " + literal(defaultText));
    }
    if (encoding != null) {
      sql.add("ENCODING " + literal(encoding));
    }
    if (format == Format.CSV) {
      sql.add("QUOTE " + literal(String.valueOf(quote)));
      sql.add("ESCAPE " + literal(String.valueOf(escape)));
      addForced(sql, "FORCE_NOT_NULL", columns.stream().filter(notNull::covers), dialect);
      addForced(sql, "FORCE_NULL", columns.stream().filter(toNull::covers), dialect);
    }
    return sql.toString();
  }

  private static void addForced(
      StringJoiner sql, String option, Stream<String> columns, Dialect dialect) {
    String list = columns.map(dialect::quote).collect(Collectors.joining(", "));
    if (!list.isEmpty()) {
      sql.add(option + " (" + list + ")");
    }
  }

  /** In the form that means the same whatever standard_conforming_strings is. */
  private static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
