package dev.winnow.internal.reject;

import com.google.gson.stream.JsonWriter;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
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
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table of rejects, in the format that docs/rejects.md describes. */
public final class RejectTable {
  private static final int MAX_ROWS_AT_ONCE = 100;
  private static final int CHARACTERS_AT_ONCE = 200_000;
  private static final int MAX_POSITIONS_AT_ONCE = 500;
  private static final int MAX_NAME_LENGTH = 200;
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  // No database stores these in text as they are.
  private static final Pattern UNSTORABLE = Pattern.compile("[\\x00\\x{D800}-\\x{DFFF}]");
  private static final Pattern NOT_ASCII = Pattern.compile("[^\\x01-\\x7F]");

  private interface Json {
    void write(JsonWriter json, Writer out) throws IOException;
  }

  private final Dialect dialect;
  private final OwnTable table;
  private final List<String> errorFields;
  private Pattern escaped = UNSTORABLE;

  public RejectTable(Dialect dialect, String name, Options.ErrorFieldNames names) {
    this.dialect = dialect;
    this.errorFields = List.of(names.count(), names.descriptions(), names.fields(), names.codes());
    List<String> columns =
        new ArrayList<>(
            List.of(
                "id <id> NOT NULL",
                "load_id <id> NOT NULL",
                "checkpoint_name <name>",
                "commit_id <id>",
                "kind <name> NOT NULL",
                "counted <flag> NOT NULL",
                "table_name <name> NOT NULL",
                "table_schema <name>",
                "row_position <number> NOT NULL",
                "hierarchy <text>",
                "row_values <text> NOT NULL",
                "generated_keys <text>",
                "value_types <text>",
                "time_zone <name>",
                "sql_state <name>",
                "vendor_code <number>",
                "constraint_name <name>",
                "rejected_at <time> NOT NULL",
                "row_source <text>"));
    for (int i = 0; i < errorFields.size(); i++) {
      String field = errorFields.get(i);
      if (!field.isEmpty()) {
        String column = PLAIN_NAME.matcher(field).matches() ? field : dialect.quote(field);
        columns.add(column + (i == 0 ? " <number>" : " <text>"));
      }
    }
    this.table =
        new OwnTable(
            dialect, name, columns, "PRIMARY KEY (id),\n  UNIQUE (format_version, load_id, id)");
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
      session.execute(table.insert(rows));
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
    List<String> ids =
        rejects.stream().limit(MAX_ROWS_AT_ONCE).map(reject -> reject.origin().id()).toList();
    delete(session, ids);
  }

  void delete(Backend session, List<String> ids) throws DatabaseError {
    session.execute(Sql.of("DELETE FROM " + table.name() + " WHERE id IN ").list(ids));
  }

  /** Deletes a checkpoint's rejects that are not final, as their rows are being sent again. */
  void deleteUnfinished(Backend session, String load, Receipts receipts) throws DatabaseError {
    for (List<@Nullable Object> row : session.select(ofLoad("SELECT DISTINCT commit_id", load))) {
      String commit = String.valueOf(row.get(0));
      Receipts.Receipt receipt = receipts.of(commit);
      List<Long> positions = receipt == null ? List.of() : List.copyOf(receipt.leftOver());
      if (receipt == null) {
        session.execute(ofCommit(load, commit));
      }
      for (int from = 0; from < positions.size(); from += MAX_POSITIONS_AT_ONCE) {
        int to = Math.min(positions.size(), from + MAX_POSITIONS_AT_ONCE);
        session.execute(
            ofCommit(load, commit).text(" AND row_position IN ").list(positions.subList(from, to)));
      }
    }
  }

  private Sql ofCommit(String load, String commit) {
    return ofLoad("DELETE", load).text(" AND commit_id = ").parameter(commit);
  }

  private Sql ofLoad(String verb, String load) {
    return Sql.of(verb + " FROM " + table.name() + " WHERE format_version = " + OwnTable.FORMAT)
        .text(" AND load_id = ")
        .parameter(load);
  }

  private List<@Nullable Object> row(RejectRecord reject) {
    RejectRecord.Origin origin = reject.origin();
    RowSource source = reject.source();
    Map<String, String> types = new LinkedHashMap<>();
    List<@Nullable Object> row =
        new ArrayList<>(
            Arrays.asList(
                origin.id(),
                origin.load(),
                origin.checkpoint(),
                origin.commit(),
                reject.kind().name(),
                reject.counted(),
                reject.table(),
                reject.schema(),
                reject.position(),
                escape(reject.hierarchy()),
                json((json, out) -> RejectJson.writeValues(json, out, reject.row(), types)),
                reject.generated().isEmpty()
                    ? null
                    : json(
                        (json, out) ->
                            RejectJson.writeValues(json, out, reject.generated(), types)),
                types.isEmpty() ? null : json((json, out) -> RejectJson.writeTypes(json, types)),
                origin.zone(),
                reject.sqlState(),
                (long) reject.vendorCode(),
                shortened(reject.constraint()),
                OwnTable.time(reject.time()),
                source == null ? null : json((json, out) -> RejectJson.writeSource(json, source))));
    List<List<String>> lists =
        List.of(reject.errorDescriptions(), reject.errorFields(), reject.errorCodes());
    if (!errorFields.get(0).isEmpty()) {
      row.add((long) reject.errorCodes().size());
    }
    for (int i = 0; i < lists.size(); i++) {
      List<String> texts = lists.get(i);
      if (!errorFields.get(i + 1).isEmpty()) {
        row.add(json((json, out) -> RejectJson.writeTexts(json, texts)));
      }
    }
    return row;
  }

  /** SQLite and MySQL call an unnamed constraint by its expression. */
  private static @Nullable String shortened(@Nullable String name) {
    return name == null ? null : name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH));
  }

  private String json(Json value) {
    StringWriter out = new StringWriter();
    try {
      value.write(new JsonWriter(out), out);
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
