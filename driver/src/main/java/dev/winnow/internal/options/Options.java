package dev.winnow.internal.options;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One connection's options, checked and with their defaults filled in.
 *
 * @param given the values that were given, by the usual spelling of their names
 * @param declared whether they say that the work is a load
 * @param limitNamed whether any limit is given, even the 0 that stands for none
 * @param errorLimit the most errors tolerated; empty for no limit
 * @param errorLimitSpelling the limit as the user would write it, such as {@code stopOnErrors=5}
 * @param declaredLinks null to use the foreign keys; empty for no links at all
 * @param hierarchyEnd always {@code COMMIT} where orphans are held
 * @param window null unless the error scope is a sliding time
 * @param rejectFileSize in bytes, like the cap
 * @param rejectFile null if rejects go to the table alone
 * @param rejectTable a name that is safe in SQL as it is
 */
public record Options(
    Map<String, String> given,
    boolean declared,
    boolean limitNamed,
    Tolerate tolerate,
    DependentWrites dependentWrites,
    OptionalLong errorLimit,
    String errorLimitSpelling,
    @Nullable PercentLimit percentLimit,
    Duplicates duplicates,
    Orphans orphans,
    boolean ignoresIdenticalRows,
    OnHierarchyError onHierarchyError,
    OnStop onStop,
    @Nullable List<DeclaredLink> declaredLinks,
    HierarchyEnd hierarchyEnd,
    LinkChecks linkChecks,
    ErrorScope errorScope,
    @Nullable Duration window,
    TolerantTables tables,
    OptionalInt skippedRowCount,
    boolean warnings,
    @Nullable Path rejectFile,
    long rejectFileSize,
    long rejectFileCap,
    @Nullable String rejectTable,
    @Nullable String job,
    @Nullable String run,
    @Nullable String checkpoint,
    ErrorFieldNames errorFields,
    WritePath writePath) {

  /** The largest share of errors tolerated, from 0 to 100, judged from {@code minRows} rows on. */
  public record PercentLimit(BigDecimal percent, long minRows) {}

  /** The names of a reject's four error fields. An empty name leaves its field out. */
  public record ErrorFieldNames(String count, String descriptions, String fields, String codes) {}

  /** Which inserts leave out bad rows. */
  public enum Tolerate {
    BATCHES,
    ALL,
    NONE
  }

  /** What becomes of a write that may count on a skipped row. */
  public enum DependentWrites {
    REFUSE,
    ALLOW
  }

  /** What becomes of a parent row that repeats a key. */
  public enum Duplicates {
    ERROR,
    FIRST_ROW,
    LAST_ROW
  }

  /** What becomes of a row whose parent is missing. */
  public enum Orphans {
    ERROR,
    IGNORE,
    HOLD,
    FAIL
  }

  /** How much a bad row takes with it. */
  public enum OnHierarchyError {
    SKIP_ROW,
    SKIP_HIERARCHY
  }

  /** What becomes of the hierarchies before a stop. */
  public enum OnStop {
    LEAVE,
    COMMIT,
    ROLLBACK
  }

  /** When open hierarchies are complete. */
  public enum HierarchyEnd {
    NEXT_ROOT,
    COMMIT
  }

  /** Who looks for the parents of a batch's rows. */
  public enum LinkChecks {
    DATABASE,
    BATCH
  }

  /** What one error count spans. */
  public enum ErrorScope {
    CONNECTION,
    TRANSACTION,
    WINDOW
  }

  /** Checks options that come without a URL, and so with no vendor's settings among them. */
  public static Options of(Map<String, String> given) throws SQLException {
    OptionValues values = new OptionValues();
    for (Map.Entry<String, String> entry : given.entrySet()) {
      values.put(OptionNames.require(entry.getKey()), entry.getValue());
    }
    return values.toOptions();
  }

  /** These options under others. Either spelling of the limit replaces both. */
  public Options with(Map<String, String> overrides) throws SQLException {
    Map<String, String> merged = new HashMap<>(given);
    List<String> limits = List.of(Option.STOP_ON_ERRORS.spelling(), Option.MAX_ERRORS.spelling());
    for (String name : overrides.keySet()) {
      String usual = spelling(name);
      merged.keySet().removeAll(limits.contains(usual) ? limits : List.of(usual));
    }
    merged.putAll(overrides);
    return of(merged);
  }

  /** Whether writes that may count on a skipped row are let through. */
  public boolean allowsDependentWrites() {
    return dependentWrites == DependentWrites.ALLOW;
  }

  /**
   * Whether a connection without Winnow could store a row that one with these options would not.
   */
  public boolean stricterThanDatabase() {
    return checkpoint != null || run != null || (declaredLinks != null && !declaredLinks.isEmpty());
  }

  /** The usual spelling of an option's name, or else the name as it is. */
  public static String spelling(String name) {
    Option option = OptionNames.exact(name);
    return option == null ? name : option.spelling();
  }
}
