package dev.winnow.it.support;

import dev.winnow.it.servers.Database;

/**
 * Every way in which a case of the contract may expect something else through the proxy than
 * through the driver. A case cannot ask which front it runs on, only whether one of these applies.
 */
public enum FrontDifference {
  // Rules of the wire, which Winnow promises.

  /**
   * Under auto-commit a stop holds for the JDBC statements that were open. Through the proxy it
   * fails only its own statement, since a script cannot be told from a pool's next borrower.
   */
  STOP_FAILS_ONLY_ITS_STATEMENT(Wire.BOTH),

  /**
   * A wire client takes a failed COMMIT for the end of its transaction, so for a stop raised there
   * {@code leave} acts as {@code rollback}.
   */
  FAILED_COMMIT_ENDS_TRANSACTION(Wire.BOTH),

  /** On the wire a call is a statement, and MySQL's clients send one for each row of a batch. */
  BATCH_IS_MANY_CALLS(Wire.MYSQL),

  /**
   * Wire clients sort their keys, or count up from the first. So a skipped row uses up a real key
   * in its place, and is in its statement's count.
   */
  SKIPPED_ROWS_USE_UP_KEYS(Wire.BOTH),

  /** So one user's clients share a sliding {@code errorScope}, whatever else they set. */
  OPTIONS_ARE_NO_PART_OF_THE_URL(Wire.BOTH),

  // The JDBC API, which through the proxy is the vendor's and ends before the wire.

  /**
   * The connection, statements and exceptions are the vendor's. It checks how they are called, and
   * chooses what to send for them, if anything.
   */
  VENDOR_JDBC_OBJECTS(Wire.BOTH),

  /** The vendor's driver keeps and converts Java values, and the proxy sees only what it sends. */
  VENDOR_BINDS_VALUES(Wire.BOTH),

  /** JDBC's counts -2 and -3 do not exist on the wire, where a skipped row counts 0. */
  NO_NEGATIVE_COUNTS(Wire.BOTH),

  // What the proxy does otherwise, though nothing forces it to. Its pages in docs/ say so.

  /** A refusal by Winnow aborts the transaction, as the server's own errors do. */
  REFUSAL_ABORTS_TRANSACTION(Wire.POSTGRESQL),

  /** Rejects are always sent as warnings, the first 40 of them, and may name their values. */
  ALWAYS_WARNS(Wire.BOTH),

  /** Transaction control inside a text of several statements is followed, and not refused. */
  FOLLOWS_CONTROL_IN_SCRIPTS(Wire.BOTH);

  private enum Wire {
    MYSQL,
    POSTGRESQL,
    BOTH
  }

  private final Wire wire;

  FrontDifference(Wire wire) {
    this.wire = wire;
  }

  public boolean appliesTo(Setup setup) {
    Wire used = setup.kind() == Database.POSTGRESQL ? Wire.POSTGRESQL : Wire.MYSQL;
    return setup.proxied() && (wire == Wire.BOTH || wire == used);
  }
}
