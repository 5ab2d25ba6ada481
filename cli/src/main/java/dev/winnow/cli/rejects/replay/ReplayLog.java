package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.ledger.OwnTable;
import dev.winnow.internal.schema.Table;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table {@code winnow_replays}: one row for each record that a replay has loaded. */
final class ReplayLog {
  private static final String NAME = "winnow_replays";
  private static final String LOCK = "lock";
  private static final int BATCH_SIZE = 500;

  private interface MarkReader {
    void take(ResultSet mark) throws SQLException;
  }

  private final Connection connection;

  /** Works in the transaction that takes the rows. */
  ReplayLog(Connection connection) {
    this.connection = connection;
  }

  /** Makes the table, and the row that replays lock. The session is under auto-commit. */
  static void ensure(Backend session, Dialect dialect) throws DatabaseError {
    List<String> columns =
        List.of(
            "id <id> NOT NULL",
            "load_id <id>",
            "table_schema <name>",
            "table_name <name>",
            "row_position <number>",
            "row_keys <text>",
            "replayed_at <time>");
    new OwnTable(dialect, NAME, columns, "PRIMARY KEY (id)").ensure(session);
    Sql lockRow = Sql.of("SELECT id FROM " + NAME + " WHERE id = ").parameter(LOCK);
    try {
      if (session.select(lockRow).isEmpty()) {
        session.execute(
            Sql.of(
                "INSERT INTO "
                    + NAME
                    + " (format_version, id) VALUES ("
                    + OwnTable.FORMAT
                    + ", '"
                    + LOCK
                    + "')"));
      }
    } catch (DatabaseError failure) {
      // Another replay may have just made it.
      if (session.select(lockRow).isEmpty()) {
        throw failure;
      }
    }
  }

  /**
   * Waits for any other replay to end. It must come first, so that a snapshot sees that one's work.
   */
  void lock() {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "UPDATE " + NAME + " SET format_version = format_version WHERE id = '" + LOCK + "'");
    } catch (SQLException failure) {
      throw Failure.fatal(
          "Cannot lock %s (%s). If another replay is running, try again when it has ended."
              .formatted(
                  NAME, String.valueOf(failure.getMessage()).lines().findFirst().orElse("")));
    }
  }

  /**
   * Notes which entries are loaded already.
   *
   * @return entries for the other loaded rows of the same loads, which may be parents of these
   */
  List<ReplayEntry> recall(List<ReplayEntry> entries) throws SQLException {
    Map<String, ReplayEntry> byId = new HashMap<>();
    entries.stream()
        .filter(entry -> !entry.id.isEmpty())
        .forEach(entry -> byId.put(entry.id, entry));
    read(
        "id",
        List.copyOf(byId.keySet()),
        mark -> recall(Objects.requireNonNull(byId.get(mark.getString("id"))), mark));
    List<ReplayEntry> others = new ArrayList<>();
    List<String> loads = byId.values().stream().map(entry -> entry.load).distinct().toList();
    read(
        "row_keys IS NOT NULL AND load_id",
        loads,
        mark -> {
          if (!byId.containsKey(mark.getString("id"))) {
            ReplayEntry entry = new ReplayEntry("a record of an earlier replay", -1);
            entry.load = mark.getString("load_id");
            entry.position = mark.getLong("row_position");
            recall(entry, mark);
            others.add(entry);
          }
        });
    return others;
  }

  /** Marks the entries that this replay has loaded or merged. */
  void write(List<ReplayEntry> entries) throws SQLException, IOException {
    String columns =
        "format_version, id, load_id, table_schema, table_name, row_position, row_keys, replayed_at";
    LocalDateTime now = OwnTable.time(Instant.now());
    Batches.run(
        connection,
        "INSERT INTO "
            + NAME
            + " ("
            + columns
            + ") VALUES ("
            + OwnTable.FORMAT
            + ", ?, ?, ?, ?, ?, ?, ?)",
        entries.stream()
            .filter(entry -> entry.fate == ReplayStatus.LOADED || entry.fate == ReplayStatus.MERGED)
            .toList(),
        entry ->
            Arrays.asList(
                entry.id,
                entry.load,
                entry.table().id().schema(),
                entry.table().id().name(),
                entry.position,
                keysOf(entry),
                now));
  }

  private static @Nullable String keysOf(ReplayEntry entry) {
    Table table = entry.table();
    if (!table.pointedTo() && table.facts().referencedBy().isEmpty()) {
      return null;
    }
    ObjectNode keys = Json.object();
    keys.putObject("row").setAll(entry.keys.sent());
    keys.putObject("generated").setAll(entry.keys.generated());
    ObjectNode given = keys.putObject("given");
    ObjectNode types = keys.putObject("types");
    Objects.requireNonNullElse(entry.given, Map.<String, RecordedValue>of())
        .forEach(
            (column, value) -> {
              given.set(column, value.json());
              types.put(column, value.type());
            });
    return Json.ascii(keys);
  }

  private static void recall(ReplayEntry entry, ResultSet mark) throws SQLException {
    if (entry.fate != ReplayStatus.REPEAT) {
      entry.fate = ReplayStatus.LOADED_EARLIER;
    }
    Map<String, RecordedValue> given = new HashMap<>();
    String text = mark.getString("row_keys");
    if (text != null) {
      try {
        JsonNode keys = Json.parse(text);
        keys.path("given")
            .forEachEntry(
                (column, value) ->
                    given.put(
                        column,
                        new RecordedValue(value, keys.path("types").path(column).asText(""))));
        // As they were when the row was loaded, whatever this copy of its record says.
        entry.keys = new RecordedKeys(fields(keys.path("row")), fields(keys.path("generated")));
        entry.tableId =
            new TableId(
                Objects.requireNonNullElse(mark.getString("table_schema"), ""),
                mark.getString("table_name"));
      } catch (UnreadableRecord damaged) {
        throw Failure.fatal(
            "In "
                + NAME
                + ", row_keys of id "
                + mark.getString("id")
                + " "
                + damaged.getMessage()
                + ". Restore it, or set it to NULL.");
      }
    }
    entry.given = Map.copyOf(given);
  }

  private static Map<String, JsonNode> fields(JsonNode object) {
    return object
        .propertyStream()
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private void read(String column, List<String> values, MarkReader reader) throws SQLException {
    for (int from = 0; from < values.size(); from += BATCH_SIZE) {
      List<String> some = values.subList(from, Math.min(values.size(), from + BATCH_SIZE));
      String places = String.join(", ", Collections.nCopies(some.size(), "?"));
      try (PreparedStatement query =
          connection.prepareStatement(
              "SELECT * FROM " + NAME + " WHERE " + column + " IN (" + places + ")")) {
        for (int i = 0; i < some.size(); i++) {
          query.setString(i + 1, some.get(i));
        }
        try (ResultSet marks = query.executeQuery()) {
          while (marks.next()) {
            reader.take(marks);
          }
        }
      }
    }
  }
}
