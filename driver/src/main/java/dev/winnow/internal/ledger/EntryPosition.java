package dev.winnow.internal.ledger;

/**
 * A place among a checkpoint's entries.
 *
 * @param part with an offset of 0, it means the first part that has this number or a higher one
 */
public record EntryPosition(long part, int offset) {
  public static final EntryPosition START = new EntryPosition(1, 0);
}
