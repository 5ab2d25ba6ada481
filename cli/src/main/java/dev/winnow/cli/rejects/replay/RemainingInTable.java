package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.rejects.source.RejectTableSource;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.ledger.OwnTable;
import dev.winnow.internal.reject.RejectTable;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Deletes the loaded records from the reject table, and gives the others their new faults. */
final class RemainingInTable implements RemainingRecords {
  private static final Set<String> CHANGED_FIELDS =
      Set.of("kind", "counted", "sql_state", "vendor_code", "constraint", "time");

  private final RejectTableSource source;
  private final List<RejectTable.Column> columns = new ArrayList<>(RejectTable.COLUMNS);
  private final Dialect dialect;
  private final RecordSpool spool;

  RemainingInTable(RejectTableSource source, DirectConnection connection, RecordSpool spool)
      throws SQLException {
    this.source = source;
    this.dialect = connection.dialect();
    this.spool = spool;
    columns.removeIf(column -> !CHANGED_FIELDS.contains(column.field()));
    columns.addAll(source.errorColumns(connection));
  }

  @Override
  public void store(Connection transaction, List<ReplayEntry> entries)
      throws IOException, SQLException {
    Batches.run(
        transaction,
        "DELETE FROM " + source.table() + " WHERE id = ?",
        entries.stream().filter(entry -> entry.status().done()).toList(),
        entry -> List.of(entry.id()));
    StringJoiner assignments = new StringJoiner(" = ?, ", " SET ", " = ?");
    columns.forEach(column -> assignments.add(column.sql(dialect)));
    Batches.run(
        transaction,
        "UPDATE " + source.table() + assignments + " WHERE id = ?",
        entries.stream().filter(entry -> entry.newFaults() >= 0).toList(),
        this::changes);
  }

  private List<@Nullable Object> changes(ReplayEntry entry) throws IOException {
    JsonNode changed = spool.json(entry.newFaults());
    List<@Nullable Object> values = new ArrayList<>();
    for (RejectTable.Column column : columns) {
      JsonNode value = changed.path(column.field());
      values.add(
          switch (column.field()) {
            case "kind", "sql_state", "constraint" -> RejectTable.shortened(value.textValue());
            case "counted" -> value.booleanValue();
            case "time" -> OwnTable.time(Instant.parse(value.asText()));
            default -> column.holdsJson() ? Json.ascii(value) : (Object) value.longValue();
          });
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
