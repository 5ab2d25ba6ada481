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

  private static final String OF_TASK = "t:";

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

  /** The line of a step that a restart does not run. */
  JournalLine kept(Step step, StepState newState) {
    return new JournalLine(path, label, digest(step), newState, session, checkpoint, outcome);
  }

  /** Whether this is the line of that step. A restart type may be named where there was none. */
  boolean describes(Step step) {
    return digest.equals(digest(step))
        || digest.equals(
            step.work() == null
                ? digest(step, step.kind().restarts().get(0))
                : "t" + sha256(withValues(step.work())));
  }

  /** Whether it is a task's from 0.1.0, whose digest covers the values of its variables too. */
  public boolean digestsValues() {
    return digest.startsWith("t") && !digest.startsWith(OF_TASK);
  }

  /** It covers no variable's value, which a quick digest would give away. */
  private static String digest(Step step) {
    Work work = step.work();
    return work == null
        ? digest(step, step.restart())
        : OF_TASK + sha256(Stream.concat(withValues(work).limit(1), step.written().stream()));
  }

  private static String digest(Step step, Step.Restart restart) {
    return "s" + sha256(Stream.of(step.kind().key(), restart.spelling, step.name()));
  }

  private static String sha256(Stream<String> parts) {
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      parts.forEach(
          part -> sha.update((part.length() + ":" + part).getBytes(StandardCharsets.UTF_8)));
      return HexFormat.of().formatHex(sha.digest());
    } catch (NoSuchAlgorithmException everyJavaHasIt) {
      throw new IllegalStateException(everyJavaHasIt);
    }
  }

  /** The kind of the work, and then its texts. */
  private static Stream<String> withValues(Work work) {
    if (work instanceof Work.Sql sql) {
      return Stream.of("sql", sql.text());
    }
    if (work instanceof Work.Assignment || work instanceof Work.Refresh) {
      return Stream.of(work instanceof Work.Refresh ? "refresh" : "set");
    }
    return work instanceof Work.Load load
        ? Stream.concat(Stream.of("load"), load.names().stream())
        : Stream.concat(Stream.of("command"), ((Work.Command) work).arguments().stream());
  }
}
