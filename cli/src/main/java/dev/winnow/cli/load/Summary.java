package dev.winnow.cli.load;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.Reject;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.wrapper.LoadConnection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints a load's result. */
final class Summary {
  private static final int MAX_DESCRIPTION_LENGTH = 200;

  private Summary() {}

  /**
   * For people: the counts by table and by cause.
   *
   * @param examples the first rejects of a dry run; null for a real one
   */
  static void print(LoadResult result, @Nullable List<Reject> examples, Terminal terminal) {
    LoadResult.OfTable total = result.total();
    Map<String, Function<LoadResult.OfTable, ?>> columns = new LinkedHashMap<>();
    columns.put("Table", LoadResult.OfTable::name);
    columns.put("Read", LoadResult.OfTable::read);
    if (total.changes() == null) {
      columns.put("Written", LoadResult.OfTable::written);
    } else {
      columns.put("Inserted", table -> Objects.requireNonNull(table.changes()).inserted());
      columns.put("Updated", table -> Objects.requireNonNull(table.changes()).updated());
      columns.put("Unchanged", table -> Objects.requireNonNull(table.changes()).unchanged());
    }
    columns.put("Rejected", LoadResult.OfTable::rejected);
    // The last two counts are shown only where there are any.
    if (total.dropped() != 0) {
      columns.put("Dropped", LoadResult.OfTable::dropped);
    }
    if (total.passedOver() != 0) {
      columns.put("Passed over", LoadResult.OfTable::passedOver);
    }
    List<List<?>> counts = new ArrayList<>();
    List<List<?>> causes = new ArrayList<>();
    counts.add(List.copyOf(columns.keySet()));
    causes.add(List.of("Table", "Kind", "Cause", "Rejected"));
    for (LoadResult.OfTable table : result.tables()) {
      counts.add(columns.values().stream().map(column -> column.apply(table)).toList());
      for (LoadResult.Cause cause : table.causes()) {
        causes.add(List.of(table.name(), cause.kind(), cause.code(), cause.rows()));
      }
    }
    terminal.table(counts);
    if (total.rejected() > 0) {
      terminal.say("");
      terminal.table(causes);
      terminal.say("");
    }
    if (examples != null) {
      examples.forEach(reject -> terminal.say(example(reject)));
      if (total.rejected() > examples.size() && result.rejectsIn() == null) {
        terminal.say("Add -o rejectFile=FILE to see all " + total.rejected() + " rejects.");
      }
      terminal.say("This was a dry run: nothing was stored in the database.");
    }
    if (result.recycled() > 0) {
      terminal.say(
          "Recycled " + Terminal.counted(result.recycled(), "reject") + " of earlier loads.");
    }
    if (total.rejected() > 0 && result.rejectsIn() != null) {
      terminal.say("Rejects are in " + result.rejectsIn() + ". See winnow rejects --help.");
    }
  }

  private static String example(Reject reject) {
    RowSource source = LoadConnection.sourceOf(reject);
    return source.feed().file()
        + ", line "
        + source.line()
        + ": "
        + Terminal.shortened(String.join("; ", reject.errorDescriptions()), MAX_DESCRIPTION_LENGTH);
  }

  /** For scripts: one JSON object on one line. */
  static void printJson(LoadResult result, boolean dryRun, Terminal terminal) {
    ObjectNode json = Json.object();
    json.put("status", result.stopped() ? "stopped" : "finished")
        .put("message", result.stopMessage())
        .put("dry_run", dryRun);
    putCounts(json, result.total())
        .put("recycled", result.recycled())
        .put("rejects_in", result.rejectsIn());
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

  static void printJson(Failure failure, long rowsStored, Terminal terminal) {
    terminal.say(
        Json.ascii(
            Json.object()
                .put("status", "failed")
                .put("message", failure.getMessage())
                .put("written", rowsStored)));
  }

  private static ObjectNode putCounts(ObjectNode json, LoadResult.OfTable counts) {
    LoadResult.Changes changes = counts.changes();
    if (changes != null) {
      json.put("inserted", changes.inserted())
          .put("updated", changes.updated())
          .put("unchanged", changes.unchanged());
    }
    return json.put("read", counts.read())
        .put("written", counts.written())
        .put("rejected", counts.rejected())
        .put("dropped", counts.dropped())
        .put("passed_over", counts.passedOver());
  }
}
