package dev.winnow.internal.session;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.engine.Savepoints;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The scopes that end with the client's transaction, or with a rollback to an earlier savepoint. A
 * new one replaces the last, unless a savepoint lies between them to which the client may go back.
 * So there is at most one more than there are savepoints.
 */
final class LocalScopes {
  private final Load load;
  // Innermost first.
  private final Deque<LocalScope> open = new ArrayDeque<>(0);
  private @Nullable LocalScope latest;

  LocalScopes(Load load) {
    this.load = load;
  }

  /**
   * The innermost, or else the one that was when they ended; null if the borrowing has had none.
   */
  @Nullable LocalScope latest() {
    return latest;
  }

  /** All hierarchies must be complete. */
  LocalScope open(LoadContext next) throws DatabaseError {
    while (!open.isEmpty() && open.element().savepoints().stream().noneMatch(this::held)) {
      endInnermost();
    }
    long position = next.outcomes().progress().nextPosition();
    LocalScope scope = new LocalScope(load.openScope(next, false), next.options(), position);
    open.push(scope);
    latest = scope;
    return scope;
  }

  void savepointSet(Savepoints.Mark mark) {
    if (!open.isEmpty()) {
      open.element().savepoints().removeIf(earlier -> !held(earlier));
      open.element().savepoints().add(mark);
    }
  }

  /** The rows of the scopes that this ends are gone, so there is nothing to complete. */
  void rolledBackTo(Savepoints.Mark mark) {
    while (!open.isEmpty() && !open.element().savepoints().contains(mark)) {
      endInnermost();
    }
    latest = open.isEmpty() ? latest : open.element();
  }

  void transactionEnded() {
    while (!open.isEmpty()) {
      endInnermost();
    }
  }

  void borrowingEnded() {
    transactionEnded();
    latest = null;
  }

  private boolean held(Savepoints.Mark mark) {
    return load.transaction().savepoints().heldByApplication(mark);
  }

  private void endInnermost() {
    LocalScope innermost = open.pop();
    innermost.ended();
    try {
      while (load.isOpen(innermost.scope())) {
        load.closeScope();
      }
    } catch (DatabaseError impossible) {
      throw new IllegalStateException("Only a checkpoint's end needs the database.", impossible);
    }
  }
}
