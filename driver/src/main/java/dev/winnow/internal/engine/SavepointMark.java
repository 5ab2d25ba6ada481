package dev.winnow.internal.engine;

import dev.winnow.internal.ledger.EntryPosition;
import dev.winnow.internal.sql.Identifier;
import org.jspecify.annotations.Nullable;

/** A savepoint, and how far the transaction had come when it was set. */
public final class SavepointMark {
  /** Whose savepoint it is. */
  enum Owner {
    WINNOW,
    APPLICATION,
    /** The application has released it, but one of Winnow's that is still needed lies after it. */
    NOBODY
  }

  final String name;
  final @Nullable Identifier applicationName;
  final long position;
  final long journalEnd;
  final long heldEnd;
  final long nextHierarchy;
  final long held;
  EntryPosition place = EntryPosition.START;
  Owner owner;
  long written;
  long otherWrites;
  long obstacles;

  SavepointMark(
      String name,
      Owner owner,
      @Nullable Identifier applicationName,
      long position,
      Transaction transaction) {
    this.name = name;
    this.owner = owner;
    this.applicationName = applicationName;
    this.position = position;
    this.journalEnd = transaction.journal.end();
    this.heldEnd = transaction.heldRows.end();
    this.nextHierarchy = transaction.hierarchies.nextNumber();
    this.held = transaction.held;
    this.written = transaction.written;
    this.otherWrites = transaction.otherWrites;
    this.obstacles = transaction.obstacles;
  }
}
