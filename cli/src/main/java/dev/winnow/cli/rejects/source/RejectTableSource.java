package dev.winnow.cli.rejects.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.RejectTable;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.io.Reader;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A reject table, whose rows are read as the file's records.
 *
 * @param table a name that is safe in SQL as it is
 */
public record RejectTableSource(
    DatabaseOptions database, String table, Options.ErrorFieldNames names) implements RejectSource {
  private static final int FETCH_SIZE = 100;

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
        List<RejectTable.Column> columns = new ArrayList<>(RejectTable.COLUMNS);
        columns.addAll(present(RejectTable.NEWER_COLUMNS, rows));
        errorColumns(rows).stream().filter(RejectTable.Column::holdsJson).forEach(columns::add);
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

  @Override
  public boolean exists() throws SQLException {
    try (DirectConnection direct = database.connect()) {
      try {
        errorColumns(direct);
        return true;
      } catch (SQLException yetToBeMade) {
        return false;
      }
    }
  }

  /** The mark goes where all fields go that have no column. A loaded record is deleted instead. */
  @Override
  public void setState(RejectState state, List<String> ids) throws SQLException {
    try (DirectConnection direct = database.connect();
        PreparedStatement query =
            direct.jdbc().prepareStatement("SELECT row_source FROM " + table + " WHERE id = ?");
        PreparedStatement update =
            direct
                .jdbc()
                .prepareStatement("UPDATE " + table + " SET row_source = ? WHERE id = ?")) {
      direct.jdbc().setAutoCommit(false);
      for (String id : ids) {
        query.setString(1, id);
        try (ResultSet row = query.executeQuery()) {
          String stored = row.next() ? row.getString(1) : null;
          ObjectNode source =
              stored != null && Json.parse(stored) instanceof ObjectNode own ? own : Json.object();
          update.setString(1, Json.ascii(source.put("dismissed", state == RejectState.DISMISSED)));
        } catch (UnreadableRecord editedMeanwhile) {
          throw Failure.fatal(
              name() + ": id " + id + " has a row_source that is no JSON. Nothing was changed.");
        }
        update.setString(2, id);
        update.executeUpdate();
      }
      direct.jdbc().commit();
    }
  }

  /** The columns that the table has for these error fields. */
  public List<RejectTable.Column> errorColumns(DirectConnection connection) throws SQLException {
    try (Statement query = connection.jdbc().createStatement();
        ResultSet none = query.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
      return errorColumns(none);
    }
  }

  private List<RejectTable.Column> errorColumns(ResultSet rows) throws SQLException {
    return present(RejectTable.errorColumns(names), rows);
  }

  private static List<RejectTable.Column> present(List<RejectTable.Column> columns, ResultSet rows)
      throws SQLException {
    Set<String> present = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    ResultSetMetaData shape = rows.getMetaData();
    for (int i = 1; i <= shape.getColumnCount(); i++) {
      present.add(shape.getColumnLabel(i));
    }
    return columns.stream().filter(column -> present.contains(column.name())).toList();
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

  private static ObjectNode asRecord(ResultSet row, List<RejectTable.Column> columns)
      throws SQLException, UnreadableRecord {
    ObjectNode record = Json.object().put("format", row.getInt("format_version"));
    for (RejectTable.Column column : columns) {
      String field = column.field();
      String label = column.name();
      switch (field) {
        case "counted" -> record.put(field, row.getBoolean(label));
        case "position", "vendor_code" -> record.put(field, row.getLong(label));
        case "time" ->
            record.put(
                field,
                row.getObject(label, LocalDateTime.class).toInstant(ZoneOffset.UTC).toString());
        default -> put(record, column, row.getString(label));
      }
    }
    unfold(record);
    return record;
  }

  /**
   * Takes the fields that have no column, the newer ones in a table that was made for format 1
   * among them.
   */
  private static void unfold(ObjectNode record) {
    if (record.path("source") instanceof ObjectNode source) {
      Stream.of("stray", "dismissed")
          .filter(source::has)
          .forEach(field -> record.set(field, source.remove(field)));
      if (source.isEmpty()) {
        record.remove("source");
      }
    }
    if (record.path("source") instanceof ObjectNode source && source.has("database")) {
      for (RejectTable.Column column : RejectTable.NEWER_COLUMNS) {
        if (source.has(column.field())) {
          record.set(column.field(), source.remove(column.field()));
        }
      }
      if (source.isEmpty()) {
        record.remove("source");
      }
      if (!record.hasNonNull("checkpoint")) {
        record.set("commit_status", record.remove("commit"));
      }
    }
  }

  private static void put(ObjectNode record, RejectTable.Column column, @Nullable String text)
      throws UnreadableRecord {
    try {
      if (!column.holdsJson()) {
        record.put(column.field(), text);
      } else if (text != null) {
        record.set(column.field(), Json.parse(text));
      }
    } catch (UnreadableRecord why) {
      throw new UnreadableRecord("has text in " + column.name() + " that " + why.getMessage());
    }
  }
}
