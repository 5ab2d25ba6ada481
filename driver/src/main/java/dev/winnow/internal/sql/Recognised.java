package dev.winnow.internal.sql;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a statement's text is, as far as Winnow must know. */
public sealed interface Recognised permits InsertText, Recognised.Control, Recognised.PassThrough {

  /**
   * Transaction control sent as text.
   *
   * @param savepoint the savepoint's name, for the three actions that have one
   */
  record Control(Action action, @Nullable Identifier savepoint) implements Recognised {}

  /** The forms of transaction control. */
  enum Action {
    BEGIN,
    COMMIT,
    COMMIT_AND_CHAIN,
    ROLLBACK,
    ROLLBACK_AND_CHAIN,
    SAVEPOINT,
    RELEASE_SAVEPOINT,
    ROLLBACK_TO_SAVEPOINT,
    AUTO_COMMIT_ON,
    AUTO_COMMIT_OFF,
    /** XA statements and PREPARE TRANSACTION. */
    TWO_PHASE,
    /** Control that cannot be followed, such as a COMMIT among other statements in one text. */
    UNTRACEABLE
  }

  /**
   * Text that goes to the database as it is.
   *
   * @param effect the strongest effect of any statement in the text
   * @param strictInserts how many of its statements insert rows in a form that is not intercepted
   * @param openings the first few words of each of its statements, in upper case
   */
  record PassThrough(
      Effect effect,
      int strictInserts,
      List<List<String>> openings,
      Set<SideEffect> sideEffects,
      StatementWork work,
      Syntax syntax)
      implements Recognised {

    public boolean may(SideEffect sideEffect) {
      return sideEffects.contains(sideEffect);
    }
  }

  /** What a statement may do, weakest first. */
  enum Effect {
    READ,
    /** Changes the session: SET, USE, PRAGMA, RESET, DISCARD. */
    SETTING,
    /** Changes rows, or is not known not to. */
    WRITE,
    /** Changes the schema. */
    DEFINITION
  }
}
