package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.rejects.source.RejectTableSource;
import dev.winnow.internal.ledger.OwnTable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deletes the loaded records from the reject table, and gives the others their new faults. */
final class RemainingInTable implements RemainingRecords {
  private static final int MAX_NAME_LENGTH = 200;

  private final RejectTableSource source;
  private final Map<String, String> errorColumns;
  private final RecordSpool spool;

  /**
   * Works on the table that was read.
   *
   * @param errorColumns as {@link RejectTableSource#errorColumns} gives them
   */
  RemainingInTable(RejectTableSource source, Map<String, String> errorColumns, RecordSpool spool) {
    this.source = source;
    this.errorColumns = errorColumns;
    this.spool = spool;
  }

  @Override
  public void store(Connection transaction, List<ReplayEntry> entries)
      throws IOException, SQLException {
    Batches.run(
        transaction,
        "DELETE FROM " + source.table() + " WHERE id = ?",
        entries.stream().filter(entry -> entry.status().done()).toList(),
        entry -> List.of(entry.id()));
    String assignments =
        Stream.concat(
                Stream.of(
                    "kind",
                    "counted",
                    "sql_state",
                    "vendor_code",
                    "constraint_name",
                    "rejected_at"),
                errorColumns.values().stream())
            .collect(Collectors.joining(" = ?, ", " SET ", " = ?"));
    Batches.run(
        transaction,
        "UPDATE " + source.table() + assignments + " WHERE id = ?",
        entries.stream().filter(entry -> entry.newFaults() >= 0).toList(),
        this::changes);
  }

  private List<@Nullable Object> changes(ReplayEntry entry) throws IOException {
    JsonNode changed = spool.json(entry.newFaults());
    String constraint = changed.path("constraint").textValue();
    List<@Nullable Object> values = new ArrayList<>();
    values.add(changed.path("kind").textValue());
    values.add(changed.path("counted").booleanValue());
    values.add(changed.path("sql_state").textValue());
    values.add(changed.path("vendor_code").longValue());
    values.add(
        constraint == null
            ? null
            : constraint.substring(0, Math.min(constraint.length(), MAX_NAME_LENGTH)));
    values.add(OwnTable.time(Instant.parse(changed.path("time").asText())));
    for (String field : errorColumns.keySet()) {
      JsonNode value = changed.path(field);
      values.add(value.isNumber() ? (Object) value.longValue() : Json.ascii(value));
    }
    values.add(entry.id());
    return values;
  }

  @Override
  public String committed(long count) {
    return "Left in " + source.name() + ": " + Terminal.counted(count, "record") + ".";
  }

  @Override
  public void close() {
    // The transaction holds all that was done.
  }
}
