package dev.winnow.cli.rejects.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.io.Reader;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * A reject table, whose rows are read as the file's records.
 *
 * @param table a name that is safe in SQL as it is
 */
public record RejectTableSource(
    DatabaseOptions database, String table, Options.ErrorFieldNames names) implements RejectSource {
  private static final int FETCH_SIZE = 100;
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final Map<String, String> TEXT_FIELDS =
      Map.ofEntries(
          Map.entry("id", "id"),
          Map.entry("load_id", "load"),
          Map.entry("checkpoint_name", "checkpoint"),
          Map.entry("commit_id", "commit"),
          Map.entry("kind", "kind"),
          Map.entry("table_name", "table"),
          Map.entry("table_schema", "schema"),
          Map.entry("hierarchy", "hierarchy"),
          Map.entry("time_zone", "zone"),
          Map.entry("sql_state", "sql_state"),
          Map.entry("constraint_name", "constraint"));
  private static final Map<String, String> JSON_FIELDS =
      Map.of(
          "row_values",
          "row",
          "generated_keys",
          "generated",
          "value_types",
          "types",
          "row_source",
          "source");

  @Override
  public String name() {
    return "table " + table;
  }

  @Override
  public void read(Reader reader) throws IOException, SQLException {
    try (DirectConnection direct = database.connect();
        Connection connection = direct.jdbc();
        Statement query = connection.createStatement()) {
      requireKnownFormat(query);
      // Otherwise the clients of PostgreSQL and MySQL hold the whole result.
      connection.setAutoCommit(false);
      String client = connection.getMetaData().getDriverName();
      query.setFetchSize(direct.dialect().streamingFetchSize(client, FETCH_SIZE));
      try (ResultSet rows =
          query.executeQuery(
              "SELECT * FROM " + table + " ORDER BY rejected_at, load_id, row_position")) {
        Set<String> columns = columnsOf(rows);
        while (rows.next()) {
          String place = "id " + rows.getString("id");
          try {
            reader.record(StoredReject.of(asRecord(rows, columns), place, names));
          } catch (UnreadableRecord why) {
            reader.unreadable(name() + ": " + place + " " + why.getMessage() + ".", new byte[0]);
          }
        }
      }
      connection.rollback();
    }
  }

  /** The columns that the table has for these error fields, by field, as SQL spells them. */
  public Map<String, String> errorColumns(DirectConnection connection) throws SQLException {
    Dialect dialect = connection.dialect();
    Map<String, String> spelled = new LinkedHashMap<>();
    try (Statement query = connection.jdbc().createStatement();
        ResultSet none = query.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
      Set<String> columns = columnsOf(none);
      for (String field :
          List.of(names.count(), names.descriptions(), names.fields(), names.codes())) {
        if (columns.contains(field)) {
          spelled.put(field, PLAIN_NAME.matcher(field).matches() ? field : dialect.quote(field));
        }
      }
    }
    return spelled;
  }

  private void requireKnownFormat(Statement query) {
    try (ResultSet newest = query.executeQuery("SELECT MAX(format_version) FROM " + table)) {
      newest.next();
      StoredReject.requireKnownFormat(BigInteger.valueOf(newest.getLong(1)), "a row of " + name());
    } catch (SQLException failure) {
      throw Failure.fatal(
          "Cannot read %s as a reject table (%s). Check its name and this user's privileges."
              .formatted(table, Failure.firstLine(failure)));
    }
  }

  private static Set<String> columnsOf(ResultSet rows) throws SQLException {
    Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    ResultSetMetaData shape = rows.getMetaData();
    for (int i = 1; i <= shape.getColumnCount(); i++) {
      columns.add(shape.getColumnLabel(i));
    }
    return columns;
  }

  private ObjectNode asRecord(ResultSet row, Set<String> columns)
      throws SQLException, UnreadableRecord {
    ObjectNode record = Json.object();
    record.put("format", row.getInt("format_version"));
    record.put("counted", row.getBoolean("counted"));
    record.put("position", row.getLong("row_position"));
    record.put("vendor_code", row.getLong("vendor_code"));
    record.put(
        "time",
        row.getObject("rejected_at", LocalDateTime.class).toInstant(ZoneOffset.UTC).toString());
    for (Map.Entry<String, String> column : TEXT_FIELDS.entrySet()) {
      record.put(column.getValue(), row.getString(column.getKey()));
    }
    for (Map.Entry<String, String> column : JSON_FIELDS.entrySet()) {
      putJson(record, column.getValue(), row, column.getKey());
    }
    for (String field : List.of(names.descriptions(), names.fields(), names.codes())) {
      if (columns.contains(field)) {
        putJson(record, field, row, field);
      }
    }
    return record;
  }

  private static void putJson(ObjectNode record, String field, ResultSet row, String column)
      throws SQLException, UnreadableRecord {
    String text = row.getString(column);
    try {
      if (text != null) {
        record.set(field, Json.parse(text));
      }
    } catch (UnreadableRecord why) {
      throw new UnreadableRecord("has text in " + column + " that " + why.getMessage());
    }
  }
}
