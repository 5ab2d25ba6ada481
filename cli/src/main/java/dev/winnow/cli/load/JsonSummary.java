package dev.winnow.cli.load;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;

/** Prints a result for scripts, as one JSON object on one line. */
final class JsonSummary {
  private JsonSummary() {}

  static void print(LoadResult result, boolean dryRun, Terminal terminal) {
    ObjectNode json = Json.object();
    json.put("status", result.stopped() ? "stopped" : "finished")
        .put("message", result.stopMessage())
        .put("dry_run", dryRun);
    putCounts(json, result.total()).put("rejects_in", result.rejectsIn());
    ArrayNode tables = json.putArray("tables");
    for (LoadResult.OfTable table : result.tables()) {
      ArrayNode causes =
          putCounts(tables.addObject().put("table", table.name()), table).putArray("causes");
      for (LoadResult.Cause cause : table.causes()) {
        causes
            .addObject()
            .put("kind", cause.kind().name())
            .put("code", cause.code())
            .put("rows", cause.rows());
      }
    }
    result.notes().forEach(json.putArray("notes")::add);
    terminal.say(Json.ascii(json));
  }

  static void print(Failure failure, long rowsStored, Terminal terminal) {
    terminal.say(
        Json.ascii(
            Json.object()
                .put("status", "failed")
                .put("message", failure.getMessage())
                .put("written", rowsStored)));
  }

  private static ObjectNode putCounts(ObjectNode json, LoadResult.OfTable counts) {
    return json.put("read", counts.read())
        .put("written", counts.written())
        .put("rejected", counts.rejected())
        .put("dropped", counts.dropped())
        .put("passed_over", counts.passedOver());
  }
}
