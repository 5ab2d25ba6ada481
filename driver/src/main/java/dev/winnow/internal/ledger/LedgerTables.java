package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of checkpoints and runs, in the format that docs/reference/tables.md describes. */
public record LedgerTables(
    OwnTable checkpoints, OwnTable progress, OwnTable commits, OwnTable runs, OwnTable counts) {

  /** Those of the session's default schema. */
  public static LedgerTables of(Backend session, Dialect dialect) throws DatabaseError {
    String prefix = OwnTable.prefix(session, dialect);
    return new LedgerTables(
        ofNames(dialect, prefix + "checkpoints"),
        new OwnTable(
            dialect,
            prefix + "progress",
            List.of(
                "checkpoint_id <id> NOT NULL",
                "part <number> NOT NULL",
                "row_count <number> NOT NULL",
                "written_at <time> NOT NULL",
                "entries <bytes> NOT NULL"),
            "PRIMARY KEY (checkpoint_id, part)"),
        new OwnTable(
            dialect,
            prefix + "commits",
            List.of(
                "checkpoint_id <id> NOT NULL",
                "id <id> NOT NULL",
                "table_names <text>",
                "left_over <text>",
                "run_id <id>",
                "error_count <number> NOT NULL",
                "row_count <number> NOT NULL"),
            "PRIMARY KEY (checkpoint_id, id)"),
        ofNames(dialect, prefix + "runs", "stopped_at <time>", "stop_reason <name>"),
        new OwnTable(
            dialect,
            prefix + "run_counts",
            List.of(
                "run_id <id> NOT NULL",
                "writer_id <id> NOT NULL",
                "error_count <number> NOT NULL",
                "row_count <number> NOT NULL"),
            "PRIMARY KEY (run_id, writer_id)"));
  }

  /** The id of the checkpoint of this name. It and its tables are made if they are missing. */
  UUID checkpoint(Backend session, String name) throws DatabaseError {
    OwnTable.ensure(session, List.of(checkpoints, progress, commits));
    return findOrAdd(session, checkpoints, name);
  }

  /** The same for a run. */
  UUID run(Backend session, String name) throws DatabaseError {
    OwnTable.ensure(session, List.of(runs, counts));
    return findOrAdd(session, runs, name);
  }

  /** A table that gives each name an id. */
  public static OwnTable ofNames(Dialect dialect, String table, String... moreColumns) {
    Stream<String> first =
        Stream.of("name <name> NOT NULL", "id <id> NOT NULL", "created_at <time> NOT NULL");
    return new OwnTable(
        dialect,
        table,
        Stream.concat(first, Stream.of(moreColumns)).toList(),
        "PRIMARY KEY (name)");
  }

  /** The id for a name, in a table {@link #ofNames}. */
  public static @Nullable UUID find(Backend session, OwnTable table, String name)
      throws DatabaseError {
    List<List<@Nullable Object>> rows = table.select(session, "id", "name = ?", name);
    return rows.isEmpty() ? null : UUID.fromString(String.valueOf(rows.get(0).get(0)));
  }

  public static UUID findOrAdd(Backend session, OwnTable table, String name) throws DatabaseError {
    UUID id = find(session, table, name);
    if (id != null) {
      return id;
    }
    id = UUID.randomUUID();
    Object[] row = {name, id.toString(), OwnTable.time(Instant.now())};
    try {
      table.insertRow(session, Arrays.copyOf(row, table.columns().size()));
      return id;
    } catch (DatabaseError perhapsJustAdded) {
      id = find(session, table, name);
      if (id == null) {
        throw perhapsJustAdded;
      }
      return id;
    }
  }
}
