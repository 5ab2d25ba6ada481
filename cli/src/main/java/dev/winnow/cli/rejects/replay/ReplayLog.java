package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.RejectKind;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.ledger.OwnTable;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.LoadConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table {@code winnow_replays}: one row for each record that a replay has loaded. */
final class ReplayLog {
  private static final String NAME = "winnow_replays";
  private static final String LOCK = "lock";
  private static final int BATCH_SIZE = 500;
  private static final List<String> COLUMNS =
      List.of(
          "id <id> NOT NULL",
          "load_id <id>",
          "table_schema <name>",
          "table_name <name>",
          "row_position <number>",
          "row_keys <text>",
          "replayed_at <time>");

  private record Loaded(
      String id, ReplayEntry.Origin origin, TableId table, @Nullable String keys) {}

  private final OwnTable table;
  private final LoadConnection connection;

  /**
   * Makes the table, and the row that replays lock.
   *
   * @param idle a session under auto-commit
   * @param connection the one whose transaction takes the rows
   */
  ReplayLog(DirectConnection idle, LoadConnection connection) throws DatabaseError {
    this.table = new OwnTable(idle.dialect(), NAME, COLUMNS, "PRIMARY KEY (id)");
    this.connection = connection;
    Backend session = idle.backend();
    table.ensure(session);
    try {
      if (!table.has(session, "id = ?", LOCK)) {
        session.execute(
            Sql.of(
                "INSERT INTO %s (format_version, id) VALUES (%s, '%s')"
                    .formatted(NAME, OwnTable.FORMAT, LOCK)));
      }
    } catch (DatabaseError failure) {
      // Another replay may have just made it.
      if (!table.has(session, "id = ?", LOCK)) {
        throw failure;
      }
    }
  }

  /**
   * Waits for any other replay to end. It must come first, so that a snapshot sees that one's work.
   */
  void lock() {
    try (Statement statement = connection.jdbc().createStatement()) {
      statement.executeUpdate(
          "UPDATE " + NAME + " SET format_version = format_version WHERE id = '" + LOCK + "'");
    } catch (SQLException failure) {
      throw Failure.fatal(
          "Cannot lock %s (%s). If another replay is running, try again when it has ended."
              .formatted(NAME, Failure.firstLine(failure)));
    }
  }

  /**
   * Notes which entries are loaded already.
   *
   * @return entries for the other loaded rows of the same loads, which may be parents of these
   */
  List<ReplayEntry> readLoaded(List<ReplayEntry> entries) throws DatabaseError {
    Map<String, ReplayEntry> byId = new HashMap<>();
    entries.stream()
        .filter(entry -> !entry.id().isEmpty())
        .forEach(entry -> byId.put(entry.id(), entry));
    read(
        "id",
        List.copyOf(byId.keySet()),
        row -> readLoaded(Objects.requireNonNull(byId.get(row.id)), row));
    List<ReplayEntry> others = new ArrayList<>();
    List<String> loads =
        byId.values().stream().map(entry -> entry.origin().load()).distinct().toList();
    read(
        "row_keys IS NOT NULL AND load_id",
        loads,
        row -> {
          if (!byId.containsKey(row.id)) {
            ReplayEntry entry =
                new ReplayEntry(
                    "a record of an earlier replay", -1, row.origin, ReplayStatus.PENDING);
            readLoaded(entry, row);
            others.add(entry);
          }
        });
    return others;
  }

  /** Notes the entries that this replay has loaded or merged. */
  void write(List<ReplayEntry> entries) throws SQLException, IOException {
    Set<ReplayStatus> stored =
        Set.of(ReplayStatus.LOADED, ReplayStatus.UNCHANGED, ReplayStatus.MERGED);
    LocalDateTime now = OwnTable.time(Instant.now());
    Batches.run(
        connection.jdbc(),
        table.insertInto() + "(" + OwnTable.FORMAT + ", ?".repeat(COLUMNS.size()) + ")",
        entries.stream().filter(entry -> stored.contains(entry.status())).toList(),
        entry ->
            Arrays.asList(
                entry.id(),
                entry.origin().load(),
                entry.target().table().target().schema(),
                entry.target().table().target().name(),
                entry.origin().position(),
                keysOf(entry),
                now));
  }

  private static @Nullable String keysOf(ReplayEntry entry) {
    Table table = entry.target().table();
    if (!table.pointedTo() && table.facts().referencedBy().isEmpty()) {
      return null;
    }
    ObjectNode keys = Json.object();
    keys.putObject("row").setAll(entry.keys().sent());
    keys.putObject("generated").setAll(entry.keys().generated());
    ObjectNode given = keys.putObject("given");
    ObjectNode types = keys.putObject("types");
    Objects.requireNonNullElse(entry.newKeys(), Map.<String, RecordedValue>of())
        .forEach(
            (column, value) -> {
              given.set(column, value.json());
              types.put(column, value.type());
            });
    return Json.ascii(keys);
  }

  private static void readLoaded(ReplayEntry entry, Loaded row) {
    if (row.keys == null) {
      entry.loadedEarlier(null, Map.of());
      return;
    }
    JsonNode keys;
    try {
      keys = Json.parse(row.keys);
    } catch (UnreadableRecord damaged) {
      throw Failure.fatal(
          "In %s, row_keys of id %s %s. Restore it, or set it to NULL."
              .formatted(NAME, row.id, damaged.getMessage()));
    }
    Map<String, RecordedValue> given = new HashMap<>();
    for (Map.Entry<String, JsonNode> key : keys.path("given").properties()) {
      given.put(key.getKey(), RecordedValue.of(key, keys.path("types")));
    }
    entry.loadedEarlier(
        new RecordedKeys(row.table, fields(keys.path("row")), fields(keys.path("generated"))),
        given);
  }

  private static Map<String, JsonNode> fields(JsonNode object) {
    return object
        .propertyStream()
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private void read(String column, List<String> values, Consumer<Loaded> reader)
      throws DatabaseError {
    Backend session = connection.direct().backend();
    String columns = "id, load_id, row_position, table_schema, table_name, row_keys";
    for (List<String> some : Sql.slices(values, BATCH_SIZE)) {
      for (List<@Nullable Object> row : table.select(session, columns, column + " IN ?", some)) {
        long position = OwnTable.number(row.get(2));
        reader.accept(
            new Loaded(
                String.valueOf(row.get(0)),
                new ReplayEntry.Origin(
                    String.valueOf(row.get(1)), position, RejectKind.INVALID, false, Map.of()),
                new TableId(Objects.toString(row.get(3), ""), String.valueOf(row.get(4))),
                (String) row.get(5)));
      }
    }
  }
}
