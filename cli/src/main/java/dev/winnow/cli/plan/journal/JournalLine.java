package dev.winnow.cli.plan.journal;

import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the journal holds of one step in one run.
 *
 * @param digest of what must not change before a restart
 * @param session a scenario's id; 0 for other steps
 * @param checkpoint a load's; null for other steps
 */
public record JournalLine(
    String path,
    String label,
    String digest,
    StepState state,
    long session,
    @Nullable String checkpoint,
    Outcome outcome) {

  /**
   * What came of its last try.
   *
   * @param started null if it has not
   */
  public record Outcome(
      long rows,
      long rejects,
      @Nullable LocalDateTime started,
      long millis,
      @Nullable String message) {
    static final Outcome NONE = new Outcome(0, 0, null, 0, null);
  }

  static JournalLine waiting(Step step, long session, @Nullable String checkpoint) {
    return new JournalLine(
        step.path(),
        step.name(),
        digest(step),
        StepState.WAITING,
        session,
        checkpoint,
        Outcome.NONE);
  }

  JournalLine with(StepState newState) {
    return new JournalLine(path, label, digest, newState, session, checkpoint, outcome);
  }

  /** Its first letter tells a task from a step. */
  static String digest(Step step) {
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      identity(step)
          .forEach(
              part -> sha.update((part.length() + ":" + part).getBytes(StandardCharsets.UTF_8)));
      return (step.work() != null ? "t" : "s") + HexFormat.of().formatHex(sha.digest());
    } catch (NoSuchAlgorithmException everyJavaHasIt) {
      throw new IllegalStateException(everyJavaHasIt);
    }
  }

  /** Text that differs if the step or its work does, apart from the driver's options. */
  private static Stream<String> identity(Step step) {
    if (step.work() instanceof Work.Sql sql) {
      return Stream.of("sql", sql.text());
    }
    if (step.work() instanceof Work.Load load) {
      return Stream.concat(Stream.of("load"), load.written().stream());
    }
    if (step.work() instanceof Work.Command command) {
      return Stream.concat(Stream.of("command"), command.arguments().stream());
    }
    return Stream.of(step.kind().key(), step.restart().spelling, step.name());
  }
}
