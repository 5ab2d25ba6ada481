package dev.winnow.internal.skipped;

/** What the last row that had a key has made of it. A run stores the ordinals. */
enum KeyState {
  /** No row that was left out has it, or one that was inserted has taken it since. */
  FREE,
  /** Whatever stored row has it is not the row that the program sent. */
  SKIPPED,
  /** The row was left out, but equals the stored one. Its children may be stored already too. */
  RESENT,
  /** The row was meant for the stored one, as an upsert is. */
  MEANT;

  private static final KeyState[] ALL = values();

  static KeyState of(long code) {
    return ALL[(int) code];
  }

  @SuppressWarnings("EnumOrdinal")
  int code() {
    return ordinal();
  }

  boolean holdsBack() {
    return this == SKIPPED || this == RESENT;
  }
}
