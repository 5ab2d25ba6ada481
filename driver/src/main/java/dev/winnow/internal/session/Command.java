package dev.winnow.internal.session;

import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.SideEffect;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Anything that a client does apart from a tolerant insert, and what that means for a load. It
 * holds no state, so a prepared statement can keep one.
 *
 * @param sql empty for what comes as a method call
 * @param control null unless it is transaction control
 * @param strictInserts how many of its statements insert rows that are not intercepted
 */
public record Command(
    String sql, Recognised.@Nullable Control control, Set<Effect> effects, int strictInserts) {

  /** What a statement may do. Each errs towards yes. */
  public enum Effect {
    WRITES,
    REMOVES_ROWS,
    CHANGES_SETTING,
    /** Tables, or what their names mean, may change. */
    CHANGES_SCHEMA,
    CHANGES_SYNTAX,
    DEFERS_CONSTRAINTS,
    /** The database checks what it has deferred, as it would at commit. */
    CHECKS_CONSTRAINTS,
    /** It is a framework's note of progress, between a chunk's rows and their commit. */
    ENDS_CHUNK,
    /** The database commits before it runs. */
    COMMITS,
    /** The text has several statements. */
    SEVERAL
  }

  /** A query that changes nothing that Winnow follows. */
  public static final Command READ = new Command("", null, Set.of(), 0);

  /** A change of rows that Winnow knows no more of. */
  public static final Command WRITE = new Command("", null, Set.of(Effect.WRITES), 0);

  /** A change of the default schema or database. */
  public static final Command CHANGE_SCHEMA =
      new Command("", null, Set.of(Effect.CHANGES_SETTING, Effect.CHANGES_SCHEMA), 0);

  /** A method call at which the database commits. */
  public static final Command IMPLICIT_COMMIT = new Command("", null, Set.of(Effect.COMMITS), 0);

  /** An insert that Winnow does not understand. */
  public static final Command STRICT_INSERT = new Command("", null, Set.of(Effect.WRITES), 1);

  private static final Set<Effect> OF_PLAIN_WRITES = EnumSet.of(Effect.WRITES, Effect.REMOVES_ROWS);
  private static final Pattern STEP_UPDATE =
      Pattern.compile("(?i)\\s*UPDATE\\s+(\\w+\\.)?batch_step_execution(_context)?\\s");

  /** Transaction control that comes as a method call. */
  public static Command of(Recognised.Action action) {
    return new Command("", new Recognised.Control(action, null), Set.of(), 0);
  }

  public static Command of(String sql, Recognised meaning, Dialect dialect) {
    if (meaning instanceof Recognised.Control control) {
      boolean untraceable = control.action() == Recognised.Action.UNTRACEABLE;
      return new Command(sql, control, untraceable ? Set.of(Effect.CHANGES_SYNTAX) : Set.of(), 0);
    }
    return meaning instanceof Recognised.PassThrough other
        ? new Command(sql, null, effects(sql, other, dialect), other.strictInserts())
        : STRICT_INSERT;
  }

  public boolean has(Effect effect) {
    return effects.contains(effect);
  }

  /** Whether the session need hear of it only if it fails. */
  public boolean plainRead() {
    return control == null && effects.isEmpty();
  }

  /** Whether it is one statement that changes rows and nothing else. */
  public boolean plainWrite() {
    return has(Effect.WRITES) && OF_PLAIN_WRITES.containsAll(effects);
  }

  /** The same, run so many times by a batch. */
  public Command times(int executions) {
    return strictInserts == 0
        ? this
        : new Command(sql, control, effects, strictInserts * executions);
  }

  private static Set<Effect> effects(String sql, Recognised.PassThrough other, Dialect dialect) {
    Set<Effect> effects = EnumSet.noneOf(Effect.class);
    boolean reads = other.effect() == Recognised.Effect.READ;
    boolean setting = other.effect() == Recognised.Effect.SETTING;
    boolean several = other.openings().size() > 1;
    if (reads ? SideEffect.setsInQuery(sql) : setting || several) {
      effects.add(Effect.CHANGES_SETTING);
      addIf(effects, Effect.CHANGES_SCHEMA, SideEffect.CHANGES_NAMES_OR_KEYS.possibleIn(sql));
      addIf(effects, Effect.CHANGES_SYNTAX, SideEffect.CHANGES_SYNTAX.possibleIn(sql));
      addIf(effects, Effect.DEFERS_CONSTRAINTS, SideEffect.DEFERS_CONSTRAINTS.possibleIn(sql));
      addIf(effects, Effect.CHECKS_CONSTRAINTS, SideEffect.CHECKS_CONSTRAINTS.possibleIn(sql));
    }
    if (!reads) {
      boolean commits = other.openings().stream().anyMatch(dialect::commitsImplicitly);
      addIf(effects, Effect.WRITES, !setting);
      addIf(effects, Effect.REMOVES_ROWS, other.mayRemoveRows());
      addIf(effects, Effect.COMMITS, commits);
      addIf(effects, Effect.SEVERAL, several);
      addIf(effects, Effect.ENDS_CHUNK, STEP_UPDATE.matcher(sql).lookingAt());
      addIf(
          effects,
          Effect.CHANGES_SCHEMA,
          other.effect() == Recognised.Effect.DEFINITION
              || (commits && SideEffect.LOCKS_TABLES.possibleIn(sql)));
    }
    return effects;
  }

  private static void addIf(Set<Effect> effects, Effect effect, boolean possible) {
    if (possible) {
      effects.add(effect);
    }
  }
}
