package dev.winnow.internal.ledger;

import java.util.List;

/**
 * Rows before an entry that were sent but did not last.
 *
 * @param openers for each transaction that ended within the gap, the fingerprint of its first row
 *     there
 */
public record Gap(boolean present, List<Long> openers) {
  static final Gap NONE = new Gap(false, List.of());
  static final Gap WITHIN_TRANSACTION = new Gap(true, List.of());
}
