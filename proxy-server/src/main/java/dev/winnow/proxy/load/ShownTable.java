package dev.winnow.proxy.load;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code SHOW winnow.name}, for either protocol to encode.
 *
 * @param rows of strings and whole numbers, as the columns say
 * @param warning null unless rows are missing
 */
public record ShownTable(List<List<@Nullable Object>> rows, @Nullable String warning) {
  /** What the names of options and results begin with. */
  public static final String PREFIX = "winnow.";

  static final String REPORT = "report";
  static final String REJECTS = "rejects";

  /** One column, of whole numbers or else of text. */
  public record Column(String name, boolean numeric) {}

  /** The columns for a name without its prefix. They are known before the statement runs. */
  public static List<Column> columns(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return switch (lower) {
      case REPORT -> ScopeResults.REPORT_COLUMNS;
      case REJECTS -> ScopeResults.REJECT_COLUMNS;
      default -> List.of(new Column(PREFIX + lower, false));
    };
  }
}
