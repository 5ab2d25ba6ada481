package dev.winnow.cli.rejects.replay;

/** What a replay has made of a record. */
enum ReplayStatus {
  LOADED("loaded"),
  UNCHANGED("sent, and passed over by their own upsert clause or found stored"),
  MERGED("merged with a stored row, and recorded as repeats"),
  LOADED_EARLIER("loaded by an earlier replay"),
  DISMISSED("dismissed"),
  SUPERSEDED("earlier records of rows that were recorded again"),
  LOADED_AS_ANOTHER("further records of rows that are loaded"),
  REJECTED("still rejected, and recorded anew"),
  KEPT("not sent, for the reasons above"),
  UNREADABLE("unreadable"),
  NOT_SELECTED("not selected"),
  REPEAT("repeats that a load passed over (--include-repeats sends them)"),
  LEFT_TO_RESTART("left to the restart of their load (--include-uncommitted sends them)"),
  UNCOMMITTED("of work that did not commit (--include-uncommitted sends them)"),
  STOPPED("of a load that stopped, and may have been run again (--include-stopped sends them)"),
  OTHER_DATABASE("of another database (--other-database sends them here)"),
  PENDING("waiting to be sent");

  final String words;

  ReplayStatus(String words) {
    this.words = words;
  }

  /** Whether a later replay may have to send it. */
  boolean left() {
    return !done() && this != DISMISSED && this != SUPERSEDED;
  }

  /** Whether the record has served its purpose. */
  boolean done() {
    return this == LOADED
        || this == UNCHANGED
        || this == LOADED_EARLIER
        || this == LOADED_AS_ANOTHER;
  }
}
