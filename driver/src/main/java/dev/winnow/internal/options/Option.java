package dev.winnow.internal.options;

import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every option. Parsing, {@code getPropertyInfo} and the table in the docs all read this list. */
public enum Option {
  TOLERATE(
      "tolerate",
      null,
      "Says which inserts leave out bad rows, which is otherwise all in a declared load and batches elsewhere.",
      "batches",
      "all",
      "none"),
  DEPENDENT_WRITES(
      "dependentWrites",
      "refuse",
      "Says whether writes that may count on a skipped row are refused or let through.",
      "refuse",
      "allow"),
  STOP_ON_ERRORS(
      "stopOnErrors",
      null,
      "Stops the load once there are more errors than this, with 0 meaning no limit."),
  MAX_ERRORS(
      "maxErrors",
      null,
      "Sets the same limit in place of stopOnErrors, but here 0 stops at the first error."),
  MAX_ERROR_PERCENT(
      "maxErrorPercent",
      null,
      "Stops the load once errors are more than this percentage of the rows, and needs minRowsForPercent."),
  MIN_ROWS_FOR_PERCENT(
      "minRowsForPercent",
      null,
      "Says how many rows must arrive before maxErrorPercent is judged."),
  DUPLICATE_PARENT_ROW_HANDLING(
      "duplicateParentRowHandling",
      "error",
      "Says whether a parent that repeats a key is an error, yields to the first row, or replaces that row's values.",
      "error",
      "firstRow",
      "lastRow"),
  ORPHAN_ROW_HANDLING(
      "orphanRowHandling",
      "error",
      "Says whether a row without its parent is an error, is left out uncounted, is tried again at commit, or fails the call.",
      "error",
      "ignore",
      "hold",
      "fail"),
  IDENTICAL_ROWS(
      "identicalRows",
      "error",
      "Says whether a row that equals a stored one in every column sent is a duplicate, or is passed over as already loaded.",
      "error",
      "ignore"),
  ON_HIERARCHY_ERROR(
      "onHierarchyError",
      "skipRow",
      "Says whether a bad row takes only its descendants with it, or its whole hierarchy.",
      "skipRow",
      "skipHierarchy"),
  ON_STOP(
      "onStop",
      "leave",
      "Says whether the hierarchies before a stop are left in the open transaction, committed or rolled back.",
      "leave",
      "commit",
      "rollback"),
  HIERARCHY(
      "hierarchy",
      null,
      "Lists links such as lines(claim_id)->claims(id) to use in place of the foreign keys, or is none for no links."),
  HIERARCHY_END(
      "hierarchyEnd",
      "nextRoot",
      "Says whether hierarchies are complete when a new root row follows a child row, or only at commit, which orphanRowHandling=hold implies.",
      "nextRoot",
      "commit"),
  LINK_CHECKS(
      "linkChecks",
      "database",
      "Says whether PostgreSQL checks each row's parents, or Winnow checks and locks them once for each batch, which is faster and needs a privilege.",
      "database",
      "batch"),
  ERROR_SCOPE(
      "errorScope",
      "connection",
      "Says what one error count spans: the connection, a transaction, or a sliding time such as 10m."),
  TABLES(
      "tables",
      "*",
      "Lists the tables whose bad rows are left out, with commas between them and * as a wildcard."),
  EXCLUDE_TABLES("excludeTables", null, "Lists tables that stay strict, written in the same way."),
  SKIPPED_ROW_COUNT(
      "skippedRowCount",
      null,
      "Sets the update count of a one-row statement whose row was not written, which is otherwise -2 in a batch and 0 elsewhere.",
      "0",
      "1",
      "-2",
      "-3"),
  WARNINGS(
      "warnings",
      "false",
      "Says whether rejects are also reported as SQLWarnings.",
      "false",
      "true"),
  REJECT_FILE(
      "rejectFile",
      "winnow-rejects.jsonl",
      "Names the file that takes the rejected rows, one JSON object a line, unless only rejectTable is given."),
  REJECT_FILE_SIZE(
      "rejectFileSize",
      "1GB",
      "Sets the size at which the reject file is renamed and a new one begins."),
  REJECT_FILE_CAP(
      "rejectFileCap",
      "100GB",
      "Sets the size of all the reject files together at which a bad row fails the load."),
  REJECT_TABLE(
      "rejectTable", null, "Names a table in the target database that takes the rejected rows."),
  JOB("job", null, "Names the work in its reject records."),
  RUN("run", null, "Names a run, whose connections share one count and one stop, in any process."),
  CHECKPOINT(
      "checkpoint",
      null,
      "Names the progress of one ordered input, so that the same name again goes on from a failure."),
  ERROR_COUNT_FIELD(
      "errorCountField",
      "error_count",
      "Names the reject field that holds the number of faults, or is empty to leave it out."),
  ERROR_DESCRIPTIONS_FIELD(
      "errorDescriptionsField",
      "error_descriptions",
      "Names the reject field that describes the faults, or is empty to leave it out."),
  ERROR_FIELDS_FIELD(
      "errorFieldsField",
      "error_fields",
      "Names the reject field that lists the columns at fault, or is empty to leave it out."),
  ERROR_CODES_FIELD(
      "errorCodesField",
      "error_codes",
      "Names the reject field that holds the faults' codes, or is empty to leave it out."),
  WRITE_PATH(
      "internal.writePath",
      "automatic",
      "Forces one way of writing rows. It is for Winnow's own tests, and is not shown to users.",
      "automatic",
      "rowByRow",
      "vendorBatch",
      "merged",
      "copy",
      "screened",
      "filtered");

  private final String spelling;
  private final @Nullable String defaultValue;
  private final String meaning;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> choices;

  Option(String spelling, @Nullable String defaultValue, String meaning, String... choices) {
    this.spelling = spelling;
    this.defaultValue = defaultValue;
    this.meaning = meaning;
    this.choices = List.of(choices);
  }

  /** The options that users are told of. */
  public static List<Option> documented() {
    return Arrays.stream(values()).filter(option -> option != WRITE_PATH).toList();
  }

  /** The name as users write it. */
  public String spelling() {
    return spelling;
  }

  /** The value that holds when none is given; null if the option is then not in force. */
  public @Nullable String defaultValue() {
    return defaultValue;
  }

  public String meaning() {
    return meaning;
  }

  /** The values allowed; empty if the value is free. */
  public List<String> choices() {
    return choices;
  }

  DriverPropertyInfo propertyInfo(@Nullable String given) {
    DriverPropertyInfo info =
        new DriverPropertyInfo(spelling, given == null ? defaultValue : given);
    info.description = meaning;
    info.choices = choices.isEmpty() ? null : choices.toArray(String[]::new);
    return info;
  }

  /** Fails a connection. A message never quotes the URL or a value: either may hold a password. */
  static SQLException failure(String message) {
    return new SQLException(message, "WN002");
  }

  SQLException error(String complaint) {
    return failure("Winnow's option " + spelling + " " + complaint + ".");
  }
}
