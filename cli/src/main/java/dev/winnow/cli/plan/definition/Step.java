package dev.winnow.cli.plan.definition;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node of a plan's tree. A task is a step that has work in place of children.
 *
 * @param path its place in the tree, such as {@code 1.2.1}; its error tasks are {@code 1.2.1.e1}
 * @param work a task's, with a stand-in for each value that another task gives
 * @param written a task's work as the file has it, with the names of its variables
 * @param onError the tasks to run when it fails
 */
public record Step(
    String path,
    int line,
    String name,
    Kind kind,
    Restart restart,
    boolean restartNamed,
    List<Step> children,
    @Nullable Work work,
    List<String> written,
    @Nullable Duration timeout,
    int maxFailedChildren,
    List<Step> onError,
    boolean ignoresError,
    Late late) {
  /**
   * What is known only when the step runs, as it may depend on variables that tasks set.
   *
   * @param choice the child that a case runs; -1 for none
   */
  public record Late(
      Supplier<Boolean> enabled, Supplier<@Nullable Work> work, Supplier<Integer> choice) {}

  /** What a step is, by the key that lists its children. */
  public enum Kind {
    SERIAL,
    PARALLEL,
    SCENARIO,
    /** It runs one of its children. */
    CASE,
    /** A step of a scenario. */
    TASKS,
    TASK;

    /** The restart types that it may have, the default first. */
    public List<Restart> restarts() {
      return switch (this) {
        case SERIAL -> List.of(Restart.FROM_FAILURE, Restart.ALL_CHILDREN);
        case PARALLEL -> List.of(Restart.ALL_CHILDREN, Restart.FAILED_CHILDREN);
        case SCENARIO -> List.of(Restart.NEW_SESSION, Restart.FAILED_STEP, Restart.FAILED_TASK);
        case CASE -> List.of(Restart.FROM_FAILURE);
        case TASKS, TASK -> List.of(Restart.AS_SCENARIO);
      };
    }

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What a restart makes of a step in error. */
  public enum Restart {
    FROM_FAILURE("fromFailure"),
    ALL_CHILDREN("allChildren"),
    FAILED_CHILDREN("failedChildren"),
    NEW_SESSION("newSession"),
    FAILED_STEP("failedStep"),
    FAILED_TASK("failedTask"),
    AS_SCENARIO("");

    public final String spelling;

    Restart(String spelling) {
      this.spelling = spelling;
    }
  }

  /** This step and all below it, error tasks included, in the order of the file. */
  public Stream<Step> all() {
    return Stream.concat(
        Stream.of(this), Stream.concat(children.stream(), onError.stream()).flatMap(Step::all));
  }

  /** Whether the path is that of an error task. */
  public static boolean handlesError(String path) {
    return path.contains("e");
  }
}
