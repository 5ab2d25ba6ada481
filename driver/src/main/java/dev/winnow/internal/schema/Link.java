package dev.winnow.internal.schema;

import dev.winnow.internal.backend.TableFacts.Enforcement;

/**
 * Joins a child table to a parent table.
 *
 * @param constraint the foreign key's name; empty for a link that is only declared
 */
public record Link(KeySpace child, KeySpace parent, String constraint, Enforcement enforcement) {
  public boolean self() {
    return child.table().equals(parent.table());
  }

  /** Whether the parent need not exist until commit. */
  public boolean deferred() {
    return enforcement == Enforcement.DEFERRED || enforcement == Enforcement.NONE_DEFERRED;
  }

  /** Whether Winnow must look for the parent after each write, as the database does not. */
  public boolean unenforced() {
    return enforcement == Enforcement.NONE;
  }
}
