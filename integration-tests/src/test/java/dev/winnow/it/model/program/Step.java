package dev.winnow.it.model.program;

import java.util.List;

/** One thing that a program does. */
sealed interface Step {
  /** How an insert's rows are sent. */
  enum Form {
    BATCH,
    PREPARED,
    LITERAL
  }

  /** One call, with rows of one table. An upsert sets the amount of the claim that has its id. */
  record Insert(List<Row> rows, Form form, boolean asksForKeys, boolean upsert) implements Step {
    Table table() {
      return rows.get(0).table();
    }
  }

  /** What a write does with the row that it names. */
  enum Action {
    UPDATE,
    DELETE,
    UPDATE_LINES,
    DELETE_LINES,
    /** By INSERT … SELECT. */
    ADD_LINE
  }

  /**
   * A write that names one row by a key.
   *
   * @param means who that row is to the program
   * @param serial the new amount, or the new line's id
   */
  record Write(Action action, Key key, int means, int serial, Form form) implements Step {
    Table table() {
      return action == Action.UPDATE || action == Action.DELETE ? key.table() : Table.CLAIM_LINES;
    }
  }

  record UpdateNotes(int amount) implements Step {}

  record Empty(Table table) implements Step {}

  record Read(Table table) implements Step {}

  record OpenScope(String option, String value) implements Step {}

  enum Control implements Step {
    COMMIT,
    ROLLBACK,
    SAVEPOINT,
    ROLLBACK_TO_SAVEPOINT,
    TOGGLE_AUTO_COMMIT,
    CLOSE_SCOPE,
    /** Gives the connection back, with any open transaction, and borrows one again. */
    NEXT_BORROWER,
    /** Goes on as the other of two borrowers, which hold their connections side by side. */
    OTHER_BORROWER
  }
}
