package dev.winnow.internal.reject;

/** One client's share of a place for rejects that many clients have in common. */
public interface RejectShare {
  /** Every transaction may store this much. */
  long LEAST_BYTES = 64 << 10;

  /** The most bytes that its open transaction may store, where there is room for so many more. */
  long allowed(long room);

  /** The bytes that its open transaction has stored. */
  long held();

  void stored(long bytes);

  /** The transaction that stored so many has ended. */
  void ended(long bytes, boolean committed);
}
