package dev.winnow.it.model.program;

import java.sql.SQLException;

/**
 * The grounds on which a call may fail, each with the SQLState and the remedy that it must give.
 */
enum Refusal {
  // The database's own answers, to a row that is no load or to a delete.
  NULL_VALUE,
  DUPLICATE,
  NO_PARENT,
  HAS_CHILDREN,

  /** Every row of the transaction is bad, so it fails with the first one's own error. */
  ALL_BAD,
  MOSTLY_BAD("WN001", "name a limit"),
  /** A row that is no load points to a skipped key. It fails as an orphan does. */
  SKIPPED_PARENT("23000", "load"),
  OTHER_WORK("WN003", "tolerate=none"),
  IDEMPOTENCY_KEY("WN003", "excludeTables"),
  SHIFTED_KEYS("WN003", "ask for the generated keys"),
  OTHER_BORROWING("WN003", "through one connection"),
  SKIPPED_KEY("WN003", "dependentWrites=allow");

  private final String state;
  private final String remedy;

  Refusal() {
    this(null, null);
  }

  Refusal(String state, String remedy) {
    this.state = state;
    this.remedy = remedy;
  }

  /** Whether it leaves the rest of the transaction to the program. */
  boolean isOfOneStatement() {
    return (state == null && this != ALL_BAD) || this == SKIPPED_PARENT;
  }

  boolean explains(SQLException failure, ProgramTables tables) {
    if (this == ALL_BAD) {
      return NULL_VALUE.explains(failure, tables) || NO_PARENT.explains(failure, tables);
    }
    if (state == null) {
      return tables.isOwnAnswer(this, failure);
    }
    String message = failure.getMessage();
    return state.equals(failure.getSQLState())
        && message.contains(remedy)
        && message.matches("(?is).*(claim|notes).*");
  }
}
