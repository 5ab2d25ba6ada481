package dev.winnow.internal.reject;

import com.google.gson.stream.JsonWriter;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.OwnTableSyntax;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.ledger.OwnTable;
import dev.winnow.internal.ledger.Receipts;
import dev.winnow.internal.options.Options;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table of rejects, in the format that docs/reference/records.md describes.
 *
 * <p>One that was made for format 1 is used as it is, since its user may lack the right to alter
 * it, and DDL could wait for the load's own transaction. The newer fields then go into {@code
 * row_source}, and the status into {@code commit_id}, which only a checkpoint needs.
 */
public final class RejectTable {
  /** The format that this release writes, and the latest that it reads. */
  public static final int FORMAT = RejectJson.FORMAT;

  private static final int MAX_ROWS_AT_ONCE = 100;
  private static final int CHARACTERS_AT_ONCE = 200_000;
  private static final int MAX_POSITIONS_AT_ONCE = 500;
  private static final int MAX_NAME_LENGTH = 200;
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  // No database stores these in text as they are.
  private static final Pattern UNSTORABLE = Pattern.compile("[\\x00\\x{D800}-\\x{DFFF}]");
  private static final Pattern NOT_ASCII = Pattern.compile("[^\\x01-\\x7F]");

  /** The columns that every reject table has. Those of the error fields follow them. */
  public static final List<Column> COLUMNS =
      List.of(
          new Column("id", "id", "<id> NOT NULL"),
          new Column("load", "load_id", "<id> NOT NULL"),
          new Column("checkpoint", "checkpoint_name", "<name>"),
          new Column("commit", "commit_id", "<id>"),
          new Column("kind", "kind", "<name> NOT NULL"),
          new Column("counted", "counted", "<flag> NOT NULL"),
          new Column("table", "table_name", "<name> NOT NULL"),
          new Column("schema", "table_schema", "<name>"),
          new Column("position", "row_position", "<number> NOT NULL"),
          new Column("hierarchy", "hierarchy", "<text>"),
          new Column("row", "row_values", "<text> NOT NULL"),
          new Column("generated", "generated_keys", "<text>"),
          new Column("types", "value_types", "<text>"),
          new Column("zone", "time_zone", "<name>"),
          new Column("sql_state", "sql_state", "<name>"),
          new Column("vendor_code", "vendor_code", "<number>"),
          new Column("constraint", "constraint_name", "<name>"),
          new Column("time", "rejected_at", "<time> NOT NULL"),
          new Column("source", "row_source", "<text>"));

  /** The columns that a table which was made for format 1 lacks. */
  public static final List<Column> NEWER_COLUMNS =
      List.of(
          new Column("commit_status", "commit_status", "<name>"),
          new Column("database", "database_name", "<text>"),
          new Column("job", "job_name", "<name>"),
          new Column("upsert", "upsert_clause", "<text>"),
          new Column("settings", "session_settings", "<text>"));

  /**
   * Where the table keeps one field of a record.
   *
   * @param type as {@link OwnTable#definition} takes it
   */
  public record Column(String field, String name, String type) {
    /** Its name as SQL spells it. */
    public String sql(Dialect dialect) {
      return PLAIN_NAME.matcher(name).matches() ? name : dialect.quote(name);
    }

    public boolean holdsJson() {
      return type.startsWith("<text>") && !List.of("hierarchy", "database").contains(field);
    }
  }

  private final Dialect dialect;
  private final Options options;
  private OwnTable table;
  private boolean older;
  private final List<Column> columns = new ArrayList<>(COLUMNS);
  private Pattern escaped = UNSTORABLE;

  public RejectTable(Dialect dialect, String name, Options options) {
    this.dialect = dialect;
    this.options = options;
    columns.addAll(NEWER_COLUMNS);
    columns.addAll(errorColumns(options.errorFields()));
    this.table = ownTable(name);
  }

  private OwnTable ownTable(String name) {
    return new OwnTable(
        dialect,
        name,
        columns.stream().map(column -> column.sql(dialect) + " " + column.type).toList(),
        "PRIMARY KEY (id),\n  UNIQUE (format_version, load_id, id)",
        FORMAT);
  }

  /** Makes the table or learns its columns, in a session that is outside any transaction. */
  void ensure(Backend session) throws DatabaseError {
    table.ensure(session);
    try {
      table.select(session, "commit_status", "1 = 0");
    } catch (DatabaseError failure) {
      if (!dialect.badStatement(failure)) {
        throw failure;
      }
      older = true;
      columns.removeAll(NEWER_COLUMNS);
      table = ownTable(table.name());
    }
  }

  /** Fails unless the session may store rejects. It makes the table, and stores nothing. */
  public void check(Backend session) throws DatabaseError {
    ensure(session);
    session.execute(
        Sql.of("INSERT INTO %1$s (id) SELECT id FROM %1$s WHERE 1 = 0".formatted(table.name())));
  }

  /** The columns of the error fields that have a name. */
  public static List<Column> errorColumns(Options.ErrorFieldNames names) {
    return Stream.of(names.count(), names.descriptions(), names.fields(), names.codes())
        .filter(field -> !field.isEmpty())
        .map(field -> new Column(field, field, field.equals(names.count()) ? "<number>" : "<text>"))
        .toList();
  }

  public OwnTable table() {
    return table;
  }

  /**
   * Inserts the first of these rejects.
   *
   * @return how many it took, at least one
   */
  public int insert(Backend session, List<RejectRecord> rejects) throws DatabaseError {
    int most =
        dialect.ownTableSyntax().secondWriter() == OwnTableSyntax.SecondWriter.FREE
            ? MAX_ROWS_AT_ONCE
            : 1;
    List<List<@Nullable Object>> rows = new ArrayList<>();
    long characters = 0;
    while (rows.size() < Math.min(most, rejects.size()) && characters < CHARACTERS_AT_ONCE) {
      List<@Nullable Object> row = row(rejects.get(rows.size()));
      for (Object value : row) {
        characters += value instanceof String text ? text.length() : 0;
      }
      rows.add(row);
    }
    try {
      table.insert(session, rows);
    } catch (DatabaseError failure) {
      // A row may be a reject just because the database's encoding lacks one of its characters.
      RowError refusal = dialect.rowError(failure);
      if (refusal != null && refusal.code() == ErrorCode.BAD_VALUE) {
        escaped = NOT_ASCII;
      }
      throw failure;
    }
    return rows.size();
  }

  /** Deletes those of the rejects that one {@link #insert} may have stored. */
  void deleteFirst(Backend session, List<RejectRecord> rejects) throws DatabaseError {
    delete(
        session, rejects.stream().limit(MAX_ROWS_AT_ONCE).map(each -> each.origin().id()).toList());
  }

  void delete(Backend session, List<String> ids) throws DatabaseError {
    table.delete(session, "id IN ?", ids);
  }

  /** As {@link RejectSink#mark}, for as many ids as one statement takes. */
  void mark(
      Backend session,
      List<String> ids,
      CommitStatus from,
      CommitStatus to,
      @Nullable LongPredicate spared)
      throws DatabaseError {
    List<?> chosen =
        spared == null
            ? ids
            : table.select(session, "id, row_position", "id IN ?", ids).stream()
                .filter(row -> !spared.test(OwnTable.number(row.get(1))))
                .map(row -> row.get(0))
                .toList();
    if (!chosen.isEmpty()) {
      String clauses =
          "%1$s = ? WHERE %1$s = ? AND id IN ?".formatted(older ? "commit_id" : "commit_status");
      table.update(session, clauses, to.word(), from.word(), chosen);
    }
  }

  /** Deletes a checkpoint's rejects that are not final, as their rows are being sent again. */
  void deleteUnfinished(Backend session, String load, Receipts receipts) throws DatabaseError {
    String ofLoad = "format_version IN (1, " + FORMAT + ") AND load_id = ?";
    String ofCommit = ofLoad + " AND commit_id = ?";
    for (List<@Nullable Object> row : table.select(session, "DISTINCT commit_id", ofLoad, load)) {
      String commit = String.valueOf(row.get(0));
      Receipts.Receipt receipt = receipts.of(commit);
      List<Long> positions = receipt == null ? List.of() : List.copyOf(receipt.leftOver());
      if (receipt == null) {
        table.delete(session, ofCommit, load, commit);
      }
      for (List<Long> some : Sql.slices(positions, MAX_POSITIONS_AT_ONCE)) {
        table.delete(session, ofCommit + " AND row_position IN ?", load, commit, some);
      }
    }
  }

  private List<@Nullable Object> row(RejectRecord reject) {
    Map<String, @Nullable Object> fields = new HashMap<>();
    RejectJson.visit(reject, options, fields::put);
    if (reject.stray()) {
      foldIntoSource(fields, Stream.of("stray"));
    }
    if (older) {
      Object status = fields.remove("commit_status");
      fields.putIfAbsent("commit", status);
      foldIntoSource(fields, NEWER_COLUMNS.stream().map(Column::field));
    }
    fields.put("hierarchy", escape(reject.hierarchy()));
    fields.put("constraint", shortened(reject.constraint()));
    fields.put("time", OwnTable.time(reject.time()));
    List<@Nullable Object> row = new ArrayList<>(columns.size());
    for (Column column : columns) {
      Object value = fields.get(column.field);
      row.add(value != null && column.holdsJson() ? json(value) : value);
    }
    return row;
  }

  /** Finds a place for fields that have no column. */
  private static void foldIntoSource(Map<String, @Nullable Object> fields, Stream<String> names) {
    Map<Object, @Nullable Object> source = new LinkedHashMap<>();
    if (fields.get("source") instanceof Map<?, ?> own) {
      source.putAll(own);
    }
    names.filter(fields::containsKey).forEach(field -> source.put(field, fields.get(field)));
    fields.put("source", source);
  }

  /** SQLite and MySQL call an unnamed constraint by its expression. */
  public static @Nullable String shortened(@Nullable String name) {
    return name == null ? null : name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH));
  }

  private String json(Object value) {
    StringWriter out = new StringWriter();
    try {
      RejectJson.writeField(new JsonWriter(out), out, value);
    } catch (IOException unreadableLargeValue) {
      throw new UncheckedIOException(unreadableLargeValue);
    }
    return escape(out.toString());
  }

  /** Uses JSON's escapes, so JSON keeps its meaning. */
  private String escape(String text) {
    return escaped
        .matcher(text)
        .replaceAll(
            found ->
                found
                    .group()
                    .chars()
                    .mapToObj(unit -> "\\\\u" + HexFormat.of().toHexDigits((char) unit))
                    .collect(Collectors.joining()));
  }
}
