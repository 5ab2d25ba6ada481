package dev.winnow.cli.load;

import dev.winnow.Reject;
import dev.winnow.cli.command.Terminal;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.wrapper.LoadConnection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a result for people. */
final class TextSummary {
  private static final int MAX_DESCRIPTION_LENGTH = 200;

  private TextSummary() {}

  /**
   * Prints the counts by table and by cause.
   *
   * @param examples the first rejects of a dry run; null for a real one
   */
  static void print(LoadResult result, @Nullable List<Reject> examples, Terminal terminal) {
    List<List<?>> counts = new ArrayList<>();
    List<List<?>> causes = new ArrayList<>();
    counts.add(cells(result, "Table", "Read", "Written", "Rejected", "Dropped", "Passed over"));
    causes.add(List.of("Table", "Kind", "Cause", "Rejected"));
    for (LoadResult.OfTable table : result.tables()) {
      counts.add(
          cells(
              result,
              table.name(),
              table.read(),
              table.written(),
              table.rejected(),
              table.dropped(),
              table.passedOver()));
      for (LoadResult.Cause cause : table.causes()) {
        causes.add(List.of(table.name(), cause.kind(), cause.code(), cause.rows()));
      }
    }
    terminal.table(counts);
    if (result.rejected() > 0) {
      terminal.say("");
      terminal.table(causes);
      terminal.say("");
    }
    if (examples != null) {
      examples.forEach(reject -> terminal.say(example(reject)));
      if (result.rejected() > examples.size() && result.rejectsIn() == null) {
        terminal.say("Add -o rejectFile=FILE to see all " + result.rejected() + " rejects.");
      }
      terminal.say("This was a dry run: nothing was stored in the database.");
    }
    if (result.rejected() > 0 && result.rejectsIn() != null) {
      terminal.say("Rejects are in " + result.rejectsIn() + ". See winnow rejects --help.");
    }
  }

  /** The last two counts are shown only where there are any. */
  private static List<Object> cells(LoadResult result, Object... all) {
    List<Object> cells = new ArrayList<>(List.of(all));
    if (result.passedOver() == 0) {
      cells.remove(all.length - 1);
    }
    if (result.dropped() == 0) {
      cells.remove(all.length - 2);
    }
    return cells;
  }

  private static String example(Reject reject) {
    RowSource source = LoadConnection.sourceOf(reject);
    return source.feed().file()
        + ", line "
        + source.line()
        + ": "
        + Terminal.shortened(String.join("; ", reject.errorDescriptions()), MAX_DESCRIPTION_LENGTH);
  }
}
