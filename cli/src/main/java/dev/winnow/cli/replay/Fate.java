package dev.winnow.cli.replay;

/** What a replay has made of a record. */
enum Fate {
  LOADED("loaded"),
  MERGED("merged with a stored row, and recorded as repeats"),
  LOADED_EARLIER("loaded by an earlier replay"),
  REJECTED("still rejected, and recorded anew"),
  KEPT("not sent, for the reasons above"),
  SPOILED("unreadable"),
  NOT_SELECTED("not selected"),
  REPEAT("repeats that a load passed over (--include-repeats sends them)"),
  UNCOMMITTED("left to the restart of their load (--include-uncommitted sends them)"),
  PENDING("waiting to be sent");

  final String words;

  Fate(String words) {
    this.words = words;
  }

  /** Whether the record has served its purpose. */
  boolean done() {
    return this == LOADED || this == LOADED_EARLIER;
  }
}
