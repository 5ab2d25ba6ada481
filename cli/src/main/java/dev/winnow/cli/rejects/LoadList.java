package dev.winnow.cli.rejects;

import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.RejectFileSource;
import dev.winnow.cli.rejects.source.RejectHistory;
import dev.winnow.cli.rejects.source.RejectSource;
import java.io.IOException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The last loads that have used a reject file, with a row for each of their tables, oldest first.
 */
record LoadList(List<List<?>> rows) {
  static final List<?> HEADINGS =
      List.of("When", "Input", "Database", "Table", "Read", "Written", "Rejected", "Rate");
  private static final int MAX_LOADS = 10;
  private static final int MAX_INPUTS_LENGTH = 60;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm xxx", Locale.ROOT);

  static LoadList of(RejectSource source) throws IOException {
    Deque<RejectHistory.Load> last = new ArrayDeque<>();
    if (source instanceof RejectFileSource file) {
      file.history()
          .readLoads(
              load -> {
                last.add(load);
                if (last.size() > MAX_LOADS) {
                  last.remove();
                }
              });
    }
    List<List<?>> rows = new ArrayList<>();
    for (RejectHistory.Load load : last) {
      for (RejectHistory.TableCounts table : load.tables()) {
        rows.add(
            List.of(
                TIME.format(load.time().atZone(ZoneId.systemDefault()))
                    + (load.stopped() ? ", stopped" : ""),
                Terminal.shortened(
                    table.inputs().stream()
                        .map(input -> input.substring(input.lastIndexOf('/') + 1))
                        .collect(Collectors.joining(", ")),
                    MAX_INPUTS_LENGTH),
                load.database(),
                table.table(),
                table.read(),
                table.written(),
                table.rejected(),
                String.format(
                    Locale.ROOT, "%.2f%%", 100.0 * table.rejected() / Math.max(1, table.read()))));
      }
    }
    return new LoadList(rows);
  }
}
