package dev.winnow.cli.rejects.replay;

/** What a replay has made of a record. */
enum ReplayStatus {
  LOADED("loaded"),
  MERGED("merged with a stored row, and recorded as repeats"),
  LOADED_EARLIER("loaded by an earlier replay"),
  REJECTED("still rejected, and recorded anew"),
  KEPT("not sent, for the reasons above"),
  UNREADABLE("unreadable"),
  NOT_SELECTED("not selected"),
  REPEAT("repeats that a load passed over (--include-repeats sends them)"),
  UNCOMMITTED("left to the restart of their load (--include-uncommitted sends them)"),
  PENDING("waiting to be sent");

  final String words;

  ReplayStatus(String words) {
    this.words = words;
  }

  /** Whether the record has served its purpose. */
  boolean done() {
    return this == LOADED || this == LOADED_EARLIER;
  }
}
