package dev.winnow.cli.plan;

import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.journal.JournalLine;
import dev.winnow.cli.plan.journal.StepState;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws a run's steps. */
final class StatusTree {
  private final List<JournalLine> lines;
  private final Map<String, List<JournalLine>> children = new HashMap<>();
  private final boolean live;
  private final List<List<?>> rows = new ArrayList<>();

  /** A run that is not live has no running steps: those were killed. */
  StatusTree(Collection<JournalLine> journal, boolean live) {
    this.lines =
        journal.stream()
            .filter(line -> !Step.handlesError(line.path()) || line.state() != StepState.WAITING)
            .toList();
    this.live = live;
    for (JournalLine line : lines) {
      String parent = line.path().substring(0, Math.max(0, line.path().lastIndexOf('.')));
      children.computeIfAbsent(parent, same -> new ArrayList<>()).add(line);
    }
  }

  void print(Terminal terminal) {
    rows.add(List.of("Step", "State", "Session", "Rows", "Rejects", "Time"));
    add(lines.get(0), "", "");
    terminal.table(rows);
    for (JournalLine line : lines) {
      if (line.outcome().message() != null) {
        terminal.say("");
        terminal.say(line.label() + " (" + word(line.state()) + "): " + line.outcome().message());
      }
    }
  }

  static String word(StepState state) {
    return state.name().toLowerCase(Locale.ROOT);
  }

  static String time(long millis) {
    long seconds = millis / 1_000;
    return seconds < 60
        ? String.format(Locale.ROOT, "%.1f s", millis / 1_000.0)
        : String.format(
            Locale.ROOT, "%d:%02d:%02d", seconds / 3_600, seconds / 60 % 60, seconds % 60);
  }

  /** Adds the rows of a step and those below it, and gives the sums of its rows and rejects. */
  private long[] add(JournalLine line, String branch, String indent) {
    int place = rows.size();
    rows.add(List.of());
    long[] sums = {line.outcome().rows(), line.outcome().rejects()};
    List<JournalLine> below = children.getOrDefault(line.path(), List.of());
    for (int i = 0; i < below.size(); i++) {
      boolean last = i == below.size() - 1;
      long[] theirs =
          add(below.get(i), indent + (last ? "`- " : "|- "), indent + (last ? "   " : "|  "));
      Arrays.setAll(sums, column -> sums[column] + theirs[column]);
    }
    boolean killed = line.state() == StepState.RUNNING && !live;
    rows.set(
        place,
        List.of(
            branch + (Step.handlesError(line.path()) ? "on error: " : "") + line.label(),
            killed ? "killed" : word(line.state()),
            line.session() == 0 ? "" : "" + line.session(),
            sums[0],
            sums[1],
            killed ? "" : elapsed(line)));
    return sums;
  }

  private static String elapsed(JournalLine line) {
    LocalDateTime started = line.outcome().started();
    if (started == null) {
      return "";
    }
    return time(
        line.state() == StepState.RUNNING
            ? Math.max(
                0, Duration.between(started.toInstant(ZoneOffset.UTC), Instant.now()).toMillis())
            : line.outcome().millis());
  }
}
