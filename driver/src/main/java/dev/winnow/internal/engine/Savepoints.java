package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All savepoints of one transaction, Winnow's and the application's. They form one stack in the
 * database, where releasing one destroys all later ones, so neither side may release on its own.
 */
final class Savepoints {
  // PostgreSQL holds a lock for each savepoint, and runs out of them.
  private static final int MAX_UNNEEDED = 32;

  private final Session session;
  private final Transaction transaction;
  private final List<SavepointMark> stack = new ArrayList<>();
  private int own;

  Savepoints(Session session, Transaction transaction) {
    this.session = session;
    this.transaction = transaction;
  }

  /** Oldest first. */
  List<SavepointMark> all() {
    return stack;
  }

  /** Whether Winnow holds a savepoint, so that rows written now may have to be written again. */
  boolean journaling() {
    return own > 0;
  }

  boolean applicationHoldsAny() {
    return stack.stream().anyMatch(mark -> mark.owner == SavepointMark.Owner.APPLICATION);
  }

  void setOwn(long position) throws DatabaseError {
    push(SavepointMark.Owner.WINNOW, null, position);
    own++;
  }

  SavepointMark setForApplication(@Nullable Identifier name) throws DatabaseError {
    SavepointMark replaced =
        name == null || session.dialect.traits().has(DatabaseTraits.Trait.SAVEPOINT_NAMES_NEST)
            ? null
            : named(name);
    if (replaced != null) {
      replaced.owner = SavepointMark.Owner.NOBODY;
      releaseUnneeded();
    }
    return push(SavepointMark.Owner.APPLICATION, name, session.nextPosition);
  }

  @Nullable SavepointMark named(Identifier name) {
    for (int i = stack.size() - 1; i >= 0; i--) {
      SavepointMark mark = stack.get(i);
      if (mark.owner == SavepointMark.Owner.APPLICATION
          && mark.applicationName != null
          && session.dialect.sameSavepoint(name, mark.applicationName)) {
        return mark;
      }
    }
    return null;
  }

  boolean heldByApplication(SavepointMark mark) {
    return mark.owner == SavepointMark.Owner.APPLICATION && stack.lastIndexOf(mark) >= 0;
  }

  void releaseForApplication(SavepointMark mark) throws DatabaseError {
    for (SavepointMark later : stack.subList(stack.lastIndexOf(mark), stack.size())) {
      if (later.owner == SavepointMark.Owner.APPLICATION) {
        later.owner = SavepointMark.Owner.NOBODY;
      }
    }
    releaseUnneeded();
  }

  /** Rolls back, and gives the later savepoints, which that destroys. */
  List<SavepointMark> rollBackTo(SavepointMark mark) throws DatabaseError {
    session.backend.rollBackTo(mark.name);
    transaction.otherWrites = mark.otherWrites;
    transaction.obstacles = mark.obstacles;
    return pop(stack.lastIndexOf(mark) + 1);
  }

  /** Sets a savepoint again that a rollback of Winnow's destroyed. */
  void restore(SavepointMark mark) throws DatabaseError {
    if (mark.owner != SavepointMark.Owner.NOBODY) {
      session.backend.savepoint(mark.name);
      mark.otherWrites = transaction.otherWrites;
      mark.obstacles = transaction.obstacles;
      stack.add(mark);
      own += mark.owner == SavepointMark.Owner.WINNOW ? 1 : 0;
    }
  }

  /** Notes that a row before some savepoints is gone, so that they count one fewer. */
  void dropped(long ordinal) {
    for (int i = stack.size() - 1; i >= 0 && stack.get(i).journalEnd > ordinal; i--) {
      stack.get(i).written--;
    }
  }

  /** Releases what nobody needs, and drops the journal once no replay can happen. */
  void releaseUnneeded() throws DatabaseError {
    int keep = stack.size();
    while (keep > 0 && !needed(keep - 1)) {
      keep--;
    }
    // Needed ones can bury the others for good. The oldest of Winnow's can then stand in for all.
    int oldest = -1;
    for (int i = keep - 1; i >= 0 && stack.get(i).owner != SavepointMark.Owner.APPLICATION; i--) {
      oldest = stack.get(i).owner == SavepointMark.Owner.WINNOW ? i : oldest;
    }
    if (oldest >= 0 && keep - oldest > MAX_UNNEEDED + transaction.hierarchies.groups().size()) {
      keep = oldest + 1;
    }
    if (keep < stack.size()) {
      session.backend.release(stack.get(keep).name);
      pop(keep);
    }
    if (own == 0) {
      transaction.journal.close();
    }
  }

  private boolean needed(int index) {
    SavepointMark mark = stack.get(index);
    if (mark.owner != SavepointMark.Owner.WINNOW) {
      return mark.owner == SavepointMark.Owner.APPLICATION;
    }
    if (transaction.deferred() || session.limits.cut() != null) {
      return true;
    }
    // No later savepoint is needed, so this one covers every open group that began after it.
    for (HierarchyGroup group : transaction.hierarchies.groups()) {
      if (group.firstNumber() >= mark.nextHierarchy) {
        return true;
      }
    }
    return false;
  }

  private SavepointMark push(
      SavepointMark.Owner owner, @Nullable Identifier applicationName, long position)
      throws DatabaseError {
    // Named by depth: few distinct texts, and a name is free again once its place is.
    int depth = stack.isEmpty() ? 0 : depth(stack.get(stack.size() - 1)) + 1;
    SavepointMark mark =
        new SavepointMark("winnow_" + depth, owner, applicationName, position, transaction);
    session.backend.savepoint(mark.name);
    stack.add(mark);
    return mark;
  }

  private static int depth(SavepointMark mark) {
    return Integer.parseInt(mark.name, "winnow_".length(), mark.name.length(), 10);
  }

  private List<SavepointMark> pop(int from) {
    List<SavepointMark> tail = stack.subList(from, stack.size());
    List<SavepointMark> popped = List.copyOf(tail);
    tail.clear();
    for (SavepointMark mark : popped) {
      own -= mark.owner == SavepointMark.Owner.WINNOW ? 1 : 0;
    }
    return popped;
  }
}
