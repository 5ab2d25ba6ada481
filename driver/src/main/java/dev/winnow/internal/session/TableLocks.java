package dev.winnow.internal.session;

import dev.winnow.internal.engine.Command;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.SideEffect;

/** Knows whether LOCK TABLES is in force, since only then does UNLOCK TABLES commit. */
final class TableLocks {
  private boolean held;

  /** Follows a command, and says whether it is an UNLOCK TABLES that does nothing. */
  boolean unlocksNothing(Command command) {
    if (!command.has(SideEffect.LOCKS_TABLES) || !command.has(SideEffect.COMMITS)) {
      return false;
    }
    boolean wasHeld = held;
    held =
        command.has(SideEffect.SEVERAL)
            || !new Cursor(command.sql(), command.syntax()).take("UNLOCK");
    return !held && !wasHeld;
  }

  /** BEGIN releases them. */
  void released() {
    held = false;
  }
}
