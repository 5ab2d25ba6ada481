package dev.winnow.internal.options;

import dev.winnow.internal.options.Options.Duplicates;
import dev.winnow.internal.options.Options.ErrorFieldNames;
import dev.winnow.internal.options.Options.ErrorScope;
import dev.winnow.internal.options.Options.HierarchyEnd;
import dev.winnow.internal.options.Options.OnHierarchyError;
import dev.winnow.internal.options.Options.OnStop;
import dev.winnow.internal.options.Options.Orphans;
import dev.winnow.internal.options.Options.PercentLimit;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options that were given, as text, and the checks that turn them into {@link Options}. */
final class OptionValues {
  private static final Pattern COUNT = Pattern.compile("[0-9]{1,18}");
  private static final Pattern PERCENT = Pattern.compile("[0-9]{1,3}(\\.[0-9]{1,20})?");
  private static final Pattern SCOPE =
      Pattern.compile("(?i)connection|transaction|([1-9][0-9]{0,4})([smhd])");
  private static final Pattern SIZE = Pattern.compile("(?i)([1-9][0-9]{0,5}) ?([KMGT])B");
  private static final List<Option> WITH_UNITS =
      List.of(Option.ERROR_SCOPE, Option.REJECT_FILE_SIZE, Option.REJECT_FILE_CAP);
  private static final List<String> FIXED_FIELDS =
      List.of(
          """
          format kind counted table schema position hierarchy row types generated sql_state
          vendor_code constraint time zone source id load checkpoint commit
          database job upsert settings commit_status
          """
              .split("\\s"));
  private static final Pattern TABLE =
      Pattern.compile("([A-Za-z_]\\w{0,62}\\.)?[A-Za-z_]\\w{0,62}");
  private static final Pattern NAME = Pattern.compile("\\P{Cc}{1,100}");

  // Beside a limit and tolerate=all, these make sense only for a load.
  private static final List<Option> DECLARING =
      List.of(
          Option.DUPLICATE_PARENT_ROW_HANDLING,
          Option.ORPHAN_ROW_HANDLING,
          Option.ON_HIERARCHY_ERROR,
          Option.RUN,
          Option.CHECKPOINT);

  private final Map<Option, String> given = new EnumMap<>(Option.class);

  /** Adds a value. Within one source, such as the URL, no value outranks another. */
  void put(Option option, String text) throws SQLException {
    String value = text.strip();
    String earlier = given.put(option, value);
    boolean anyCase = !option.choices().isEmpty() || WITH_UNITS.contains(option);
    boolean same = anyCase ? value.equalsIgnoreCase(earlier) : value.equals(earlier);
    if (earlier != null && !same) {
      throw option.error("is given twice with different values; keep one");
    }
  }

  void fallBackOn(OptionValues weaker) {
    weaker.given.forEach(given::putIfAbsent);
  }

  @Nullable String given(Option option) {
    return given.get(option);
  }

  Map<String, String> bySpelling() {
    Map<String, String> values = new HashMap<>();
    given.forEach((option, value) -> values.put(option.spelling(), value));
    return values;
  }

  Options toOptions() throws SQLException {
    boolean zeroIsLimit = given.containsKey(Option.MAX_ERRORS);
    if (zeroIsLimit && given.containsKey(Option.STOP_ON_ERRORS)) {
      throw Option.MAX_ERRORS.error("sets the same limit as stopOnErrors; keep one of them");
    }
    Option limitOption = zeroIsLimit ? Option.MAX_ERRORS : Option.STOP_ON_ERRORS;
    long limit = given.containsKey(limitOption) ? count(limitOption) : 0;
    Options.Tolerate tolerate =
        given.containsKey(Option.TOLERATE)
            ? choice(Option.TOLERATE, Options.Tolerate.values())
            : null;
    boolean limitNamed =
        given.containsKey(limitOption) || given.containsKey(Option.MAX_ERROR_PERCENT);
    boolean declared =
        limitNamed
            || tolerate == Options.Tolerate.ALL
            || DECLARING.stream().anyMatch(given::containsKey);
    Orphans orphans = choice(Option.ORPHAN_ROW_HANDLING, Orphans.values());
    HierarchyEnd hierarchyEnd = choice(Option.HIERARCHY_END, HierarchyEnd.values());
    Duration window = window();
    ErrorScope errorScope =
        window != null
            ? ErrorScope.WINDOW
            : ErrorScope.valueOf(value(Option.ERROR_SCOPE).toUpperCase(Locale.ROOT));
    if (errorScope == ErrorScope.TRANSACTION && given.containsKey(Option.RUN)) {
      throw Option.RUN.error("keeps one count for the whole run; remove errorScope=transaction");
    }
    if (tolerate == Options.Tolerate.NONE && given.containsKey(Option.CHECKPOINT)) {
      throw Option.CHECKPOINT.error("follows only the rows of a load; remove tolerate=none");
    }
    return new Options(
        Map.copyOf(bySpelling()),
        declared,
        limitNamed,
        tolerate != null ? tolerate : declared ? Options.Tolerate.ALL : Options.Tolerate.BATCHES,
        choice(Option.DEPENDENT_WRITES, Options.DependentWrites.values()),
        limit > 0 || zeroIsLimit ? OptionalLong.of(limit) : OptionalLong.empty(),
        limitOption.spelling() + "=" + limit,
        percentLimit(),
        choice(Option.DUPLICATE_PARENT_ROW_HANDLING, Duplicates.values()),
        orphans,
        choice(Option.IDENTICAL_ROWS).equals("ignore"),
        choice(Option.ON_HIERARCHY_ERROR, OnHierarchyError.values()),
        choice(Option.ON_STOP, OnStop.values()),
        given.containsKey(Option.HIERARCHY) ? LinkReader.read(value(Option.HIERARCHY)) : null,
        orphans == Orphans.HOLD ? HierarchyEnd.COMMIT : hierarchyEnd,
        choice(Option.LINK_CHECKS, Options.LinkChecks.values()),
        errorScope,
        window,
        TolerantTables.of(value(Option.TABLES), given.get(Option.EXCLUDE_TABLES)),
        given.containsKey(Option.SKIPPED_ROW_COUNT)
            ? OptionalInt.of(Integer.parseInt(choice(Option.SKIPPED_ROW_COUNT)))
            : OptionalInt.empty(),
        Boolean.parseBoolean(choice(Option.WARNINGS)),
        given.containsKey(Option.REJECT_TABLE) && !given.containsKey(Option.REJECT_FILE)
            ? null
            : rejectFile(),
        bytes(Option.REJECT_FILE_SIZE),
        bytes(Option.REJECT_FILE_CAP),
        matching(
            Option.REJECT_TABLE,
            TABLE,
            "a name such as rejects or audit.rejects, of letters, digits and underscores"),
        name(Option.JOB),
        name(Option.RUN),
        name(Option.CHECKPOINT),
        errorFields(),
        choice(Option.WRITE_PATH, WritePath.values()));
  }

  private String value(Option option) {
    return Objects.requireNonNull(given.getOrDefault(option, option.defaultValue()));
  }

  private @Nullable String name(Option option) throws SQLException {
    return matching(option, NAME, "a name of 1 to 100 printable characters");
  }

  private @Nullable String matching(Option option, Pattern form, String wanted)
      throws SQLException {
    String value = given.get(option);
    if (value != null && !form.matcher(value).matches()) {
      throw option.error("has a bad value; give " + wanted);
    }
    return value;
  }

  private long count(Option option) throws SQLException {
    if (!COUNT.matcher(value(option)).matches()) {
      throw option.error("has a bad value; give a whole number, 0 or more, of up to 18 digits");
    }
    return Long.parseLong(value(option));
  }

  private @Nullable Duration window() throws SQLException {
    Matcher scope = SCOPE.matcher(value(Option.ERROR_SCOPE));
    if (!scope.matches()) {
      throw Option.ERROR_SCOPE.error(
          "has a bad value; give connection, transaction, or a time such as 30s, 10m, 2h or 1d");
    }
    if (scope.group(1) == null) {
      return null;
    }
    return Duration.parse((scope.group(2).equalsIgnoreCase("d") ? "P" : "PT") + scope.group());
  }

  private long bytes(Option option) throws SQLException {
    Matcher size = SIZE.matcher(value(option));
    if (!size.matches()) {
      throw option.error("has a bad value; give a size such as 64KB, 500MB, 2GB or 1TB");
    }
    int power = "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
    return Long.parseLong(size.group(1)) << (10 * power);
  }

  private <E extends Enum<E>> E choice(Option option, E[] constants) throws SQLException {
    String choice = choice(option);
    return Arrays.stream(constants)
        .filter(constant -> constant.name().replace("_", "").equalsIgnoreCase(choice))
        .findFirst()
        .orElseThrow();
  }

  private String choice(Option option) throws SQLException {
    for (String choice : option.choices()) {
      if (choice.equalsIgnoreCase(value(option))) {
        return choice;
      }
    }
    throw option.error("has a bad value; give one of " + String.join(", ", option.choices()));
  }

  private @Nullable PercentLimit percentLimit() throws SQLException {
    boolean hasPercent = given.containsKey(Option.MAX_ERROR_PERCENT);
    if (hasPercent != given.containsKey(Option.MIN_ROWS_FOR_PERCENT)) {
      throw Option.failure(
          "Winnow's options maxErrorPercent and minRowsForPercent work only together; give both or neither.");
    }
    if (!hasPercent) {
      return null;
    }
    String percent = value(Option.MAX_ERROR_PERCENT);
    if (!PERCENT.matcher(percent).matches()
        || new BigDecimal(percent).compareTo(BigDecimal.valueOf(100)) > 0) {
      throw Option.MAX_ERROR_PERCENT.error(
          "has a bad value; give a number from 0 to 100, such as 2.5");
    }
    return new PercentLimit(new BigDecimal(percent), count(Option.MIN_ROWS_FOR_PERCENT));
  }

  private Path rejectFile() throws SQLException {
    String path = value(Option.REJECT_FILE);
    if (path.isEmpty()) {
      throw Option.REJECT_FILE.error("is empty; give the path of a file");
    }
    try {
      return Path.of(path);
    } catch (InvalidPathException e) {
      // Not kept as the cause, because its message quotes the value.
      throw Option.REJECT_FILE.error("is no path on this system; give the path of a file");
    }
  }

  private ErrorFieldNames errorFields() throws SQLException {
    Map<String, Option> taken = new HashMap<>();
    return new ErrorFieldNames(
        fieldName(Option.ERROR_COUNT_FIELD, taken),
        fieldName(Option.ERROR_DESCRIPTIONS_FIELD, taken),
        fieldName(Option.ERROR_FIELDS_FIELD, taken),
        fieldName(Option.ERROR_CODES_FIELD, taken));
  }

  private String fieldName(Option option, Map<String, Option> taken) throws SQLException {
    String name = value(option);
    String key = name.toLowerCase(Locale.ROOT);
    if (FIXED_FIELDS.contains(key)) {
      throw option.error(
          "names a field that every reject has already; avoid " + String.join(", ", FIXED_FIELDS));
    }
    Option other = name.isEmpty() ? null : taken.put(key, option);
    if (other != null) {
      throw option.error(
          "names the same field as " + other.spelling() + "; give each its own name");
    }
    return name;
  }
}
