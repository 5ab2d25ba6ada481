package dev.winnow.internal.engine;

import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.StatementWork;
import dev.winnow.internal.sql.Syntax;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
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
    String sql,
    Recognised.@Nullable Control control,
    Set<SideEffect> effects,
    int strictInserts,
    StatementWork work,
    Syntax syntax) {

  private Command(
      String sql,
      Recognised.@Nullable Control control,
      Set<SideEffect> effects,
      int strictInserts) {
    this(
        sql,
        control,
        effects,
        strictInserts,
        effects.contains(SideEffect.WRITES) ? StatementWork.ANY_WRITE : StatementWork.NONE,
        Syntax.of());
  }

  /** A query that changes nothing that Winnow follows. */
  public static final Command READ = new Command("", null, Set.of(), 0);

  /** A change of rows that Winnow knows no more of. */
  public static final Command WRITE = new Command("", null, Set.of(SideEffect.WRITES), 0);

  /** A change of the default schema or database. */
  public static final Command CHANGE_SCHEMA =
      new Command("", null, Set.of(SideEffect.CHANGES_SETTING, SideEffect.CHANGES_SCHEMA), 0);

  /** A method call at which the database commits. */
  public static final Command IMPLICIT_COMMIT =
      new Command("", null, Set.of(SideEffect.COMMITS), 0);

  /** An insert that Winnow does not understand. */
  public static final Command STRICT_INSERT = new Command("", null, Set.of(SideEffect.WRITES), 1);

  private static final Set<SideEffect> OF_PLAIN_WRITES =
      EnumSet.of(SideEffect.WRITES, SideEffect.REMOVES_ROWS, SideEffect.LOCKS_TABLES);

  /** An insert that Winnow understands, but whose rows go straight to the database. */
  public static Command of(InsertText insert) {
    return new Command(
        insert.sql(),
        null,
        Set.of(SideEffect.WRITES),
        0,
        StatementWork.ofInsert(insert.table(), insert.upsert()),
        insert.syntax());
  }

  /** Stands for statements that have run already, of which only this is still known. */
  public static Command of(StatementWork work) {
    return new Command(
        "",
        null,
        work.targets().isEmpty() ? Set.of() : Set.of(SideEffect.WRITES),
        0,
        work,
        Syntax.of());
  }

  /** Transaction control that comes as a method call. */
  public static Command of(Recognised.Action action) {
    return new Command("", new Recognised.Control(action, null), Set.of(), 0);
  }

  public static Command of(String sql, Recognised meaning, Dialect dialect) {
    if (meaning instanceof Recognised.Control control) {
      boolean untraceable = control.action() == Recognised.Action.UNTRACEABLE;
      return new Command(
          sql, control, untraceable ? Set.of(SideEffect.CHANGES_SYNTAX) : Set.of(), 0);
    }
    return meaning instanceof Recognised.PassThrough other
        ? new Command(
            sql,
            null,
            effects(sql, other, dialect),
            other.strictInserts(),
            other.work(),
            other.syntax())
        : STRICT_INSERT;
  }

  public boolean has(SideEffect effect) {
    return effects.contains(effect);
  }

  /** Whether it is a query that needs no ticket. */
  public boolean plainRead() {
    return control == null && effects.isEmpty();
  }

  /** Whether it is one statement that changes rows and nothing else. */
  public boolean plainWrite() {
    return has(SideEffect.WRITES) && OF_PLAIN_WRITES.containsAll(effects);
  }

  /** The words, in upper case, that may name a table from which it removes rows. */
  public List<String> removalTargets() {
    return Mentions.removalTargets(sql, syntax);
  }

  /** The same insert, whose rows turn out not to be understood. */
  public Command strict() {
    return new Command(sql, control, effects, 1, work, syntax);
  }

  /** The same, run so many times by a batch. */
  public Command times(int executions) {
    return strictInserts == 0
        ? this
        : new Command(sql, control, effects, strictInserts * executions, work, syntax);
  }

  private static Set<SideEffect> effects(
      String sql, Recognised.PassThrough other, Dialect dialect) {
    if (other.effect() == Recognised.Effect.READ
        || other.openings().stream().noneMatch(dialect::commitsImplicitly)
        || dialect.avoidsCommit(sql, other.syntax())) {
      return other.sideEffects();
    }
    Set<SideEffect> effects = EnumSet.of(SideEffect.COMMITS);
    effects.addAll(other.sideEffects());
    // Where a lock commits, it also hides all other tables from the catalog.
    if (other.may(SideEffect.LOCKS_TABLES)) {
      effects.add(SideEffect.CHANGES_SCHEMA);
    }
    return effects;
  }
}
