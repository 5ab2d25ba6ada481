package dev.winnow.cli.plan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.journal.JournalLine;
import dev.winnow.cli.plan.journal.StepState;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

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
      if (message(line) != null) {
        terminal.say("");
        terminal.say(line.label() + " (" + word(line.state()) + "): " + line.outcome().message());
      }
    }
  }

  /** The run's own word: that of its top step. */
  String state() {
    return word(lines.get(0));
  }

  /** 0 once the run has finished, 4 while it runs, and else 1. */
  int exitCode() {
    StepState state = lines.get(0).state();
    return state.finished()
        ? 0
        : state == StepState.RUNNING && live ? Failure.RUNNING : Failure.FATAL;
  }

  /** For a list of runs. */
  List<?> summary(long run) {
    JournalLine top = lines.get(0);
    return List.of(
        run,
        state(),
        Objects.toString(started(top), ""),
        sum(JournalLine.Outcome::rows),
        sum(JournalLine.Outcome::rejects),
        elapsed(top));
  }

  /**
   * For scripts. A task's rows and rejects are its own, and are not in those of the steps above it.
   */
  ObjectNode json(String plan, long run) {
    ObjectNode json =
        Json.object()
            .put("plan", plan)
            .put("run", run)
            .put("state", state())
            .put("rows", sum(JournalLine.Outcome::rows))
            .put("rejects", sum(JournalLine.Outcome::rejects));
    ArrayNode steps = json.putArray("steps");
    for (JournalLine line : lines) {
      steps
          .addObject()
          .put("path", line.path())
          .put("name", line.label())
          .put("state", word(line))
          .put("started", started(line))
          .put("millis", line.outcome().millis())
          .put("rows", line.outcome().rows())
          .put("rejects", line.outcome().rejects())
          .put("message", message(line));
    }
    return json;
  }

  private long sum(ToLongFunction<JournalLine.Outcome> count) {
    return lines.stream().map(JournalLine::outcome).mapToLong(count).sum();
  }

  private String word(JournalLine line) {
    return line.state() == StepState.RUNNING && !live ? "killed" : word(line.state());
  }

  private static @Nullable String started(JournalLine line) {
    LocalDateTime started = line.outcome().started();
    return started == null
        ? null
        : started.toInstant(ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static @Nullable String message(JournalLine line) {
    String message = line.outcome().message();
    return message == null || RefreshedValues.isNote(message) ? null : message;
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
            word(line),
            line.session() == 0 ? "" : "" + line.session(),
            sums[0],
            sums[1],
            killed ? "" : elapsed(line)));
    return sums;
  }

  private static String elapsed(JournalLine line) {
    LocalDateTime started = line.outcome().started();
    if (started == null || line.state() == StepState.SKIPPED) {
      return "";
    }
    return time(
        line.state() == StepState.RUNNING
            ? Math.max(
                0, Duration.between(started.toInstant(ZoneOffset.UTC), Instant.now()).toMillis())
            : line.outcome().millis());
  }
}
