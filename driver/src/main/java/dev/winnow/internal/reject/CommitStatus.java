package dev.winnow.internal.reject;

import java.util.Locale;

/**
 * What became of the work that a reject belongs to. A record is stored as tentative, and changed in
 * place once its transaction has committed, so a rollback and a killed process both leave it on the
 * safe side. The words have one length: a change moves no byte, and a torn one is still JSON.
 */
public enum CommitStatus {
  /** Its transaction is open or was rolled back, or nobody saw it commit. */
  TENTATIVE,
  COMMITTED,
  /** Committed, but its load then stopped without a checkpoint, and may have been run again. */
  ABANDONED;

  /** As a record spells it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
