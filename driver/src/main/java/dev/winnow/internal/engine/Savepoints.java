package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.hierarchy.Journal;
import dev.winnow.internal.ledger.EntryPosition;
import dev.winnow.internal.outcome.RowOutcomes;
import dev.winnow.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All savepoints of one transaction, Winnow's and the application's. They form one stack in the
 * database, where releasing one destroys all later ones, so neither side may release on its own.
 */
public final class Savepoints {
  /** A savepoint, and how far the transaction had come when it was set. */
  public static final class Mark {
    private final int depth;
    private final @Nullable Identifier applicationName;
    private final long journalEnd;
    private final long heldEnd;
    private int deletions;
    private final long nextHierarchy;
    private final EntryPosition checkpointPosition;
    private Owner owner;
    private RowOutcomes.Progress rows;
    private OtherWork.Counts otherWork;

    private Mark(
        Savepoints of,
        Owner owner,
        @Nullable Identifier applicationName,
        EntryPosition checkpointPosition) {
      // Named by depth: few distinct texts, and a name is free again once its place is.
      this.depth = of.stack.isEmpty() ? 0 : of.stack.get(of.stack.size() - 1).depth + 1;
      this.owner = owner;
      this.applicationName = applicationName;
      this.checkpointPosition = checkpointPosition;
      this.journalEnd = of.journal.end();
      this.heldEnd = of.heldRows.journal().end();
      this.nextHierarchy = of.hierarchies.nextNumber();
      this.rows = of.context.outcomes().progress();
      this.otherWork = of.otherWork.counts();
      this.deletions = of.deleted.size();
    }

    public EntryPosition checkpointPosition() {
      return checkpointPosition;
    }

    long journalEnd() {
      return journalEnd;
    }

    long nextHierarchy() {
      return nextHierarchy;
    }

    private String name() {
      return "winnow_" + depth;
    }
  }

  private enum Owner {
    WINNOW,
    APPLICATION,
    /** The application has released it, but one of Winnow's that is still needed lies after it. */
    NOBODY
  }

  // PostgreSQL holds a lock for each savepoint, and runs out of them.
  private static final int MAX_UNNEEDED = 32;

  private LoadContext context;
  private final Hierarchies hierarchies;
  private final Journal journal;
  private final HeldRows heldRows;
  private final OtherWork otherWork;
  private final List<Mark> stack = new ArrayList<>();
  private final DeletedOrphans deleted = new DeletedOrphans();
  private int own;

  Savepoints(
      LoadContext context,
      Hierarchies hierarchies,
      Journal journal,
      HeldRows heldRows,
      OtherWork otherWork) {
    this.context = context;
    this.hierarchies = hierarchies;
    this.journal = journal;
    this.heldRows = heldRows;
    this.otherWork = otherWork;
  }

  /** Goes on under other options. */
  public void use(LoadContext next) {
    context = next;
  }

  /** The latest savepoint that fits, or else Winnow's oldest, where the journal begins. */
  Mark latest(Predicate<Mark> fits) {
    Mark latest = null;
    for (Mark mark : stack) {
      if (latest == null ? mark.owner == Owner.WINNOW : fits.test(mark)) {
        latest = mark;
      }
    }
    return Objects.requireNonNull(latest);
  }

  /** Whether a rollback to it would undo work of the application's. */
  boolean obstructed(Mark mark) throws DatabaseError {
    return otherWork.anySince(mark.otherWork, context.probes());
  }

  /** Whether Winnow holds a savepoint, so that rows written now may have to be written again. */
  public boolean journaling() {
    return own > 0;
  }

  public boolean applicationHoldsAny() {
    return stack.stream().anyMatch(mark -> mark.owner == Owner.APPLICATION);
  }

  DeletedOrphans deleted() {
    return deleted;
  }

  void setOwn() throws DatabaseError {
    push(new Mark(this, Owner.WINNOW, null, EntryPosition.START));
    own++;
  }

  /** Sets one, with or without a name by which SQL text can mean it. */
  public Mark setForApplication(@Nullable Identifier name, EntryPosition checkpointPosition)
      throws DatabaseError {
    Mark replaced =
        name == null || context.dialect().has(Trait.SAVEPOINT_NAMES_NEST) ? null : named(name);
    if (replaced != null) {
      replaced.owner = Owner.NOBODY;
      releaseUnneeded();
    }
    return push(new Mark(this, Owner.APPLICATION, name, checkpointPosition));
  }

  /** The application's latest with this name; null if there is none. */
  public @Nullable Mark named(Identifier name) {
    for (int i = stack.size() - 1; i >= 0; i--) {
      Mark mark = stack.get(i);
      if (mark.owner == Owner.APPLICATION
          && mark.applicationName != null
          && context.dialect().sameSavepoint(name, mark.applicationName)) {
        return mark;
      }
    }
    return null;
  }

  public boolean heldByApplication(Mark mark) {
    return mark.owner == Owner.APPLICATION && stack.lastIndexOf(mark) >= 0;
  }

  /** Releases one that is still set, and all the application's later ones. */
  public void releaseForApplication(Mark mark) throws DatabaseError {
    for (Mark later : stack.subList(stack.lastIndexOf(mark), stack.size())) {
      if (later.owner == Owner.APPLICATION) {
        later.owner = Owner.NOBODY;
      }
    }
    releaseUnneeded();
  }

  /** Rolls back to one that is still set, and forgets the rows since. */
  public void rollBackForApplication(Mark mark) throws DatabaseError {
    rollBackTo(mark);
    RowOutcomes.Progress now = context.outcomes().progress();
    context.outcomes().recordRolledBackTo(mark.rows);
    if (now.held() > mark.rows.held()) {
      heldRows.journal().removeFrom(mark.heldEnd);
    }
    journal.removeFrom(mark.journalEnd);
    hierarchies.undo(mark.rows.nextPosition(), now.nextPosition());
    if (!journaling()) {
      hierarchies.endDeferral();
    }
  }

  /** Rolls back, and gives the later savepoints, which that destroys. */
  List<Mark> rollBackTo(Mark mark) throws DatabaseError {
    context.backend().rollBackTo(mark.name());
    // That may have let go of the locks that kept the tables as they were.
    context.writer().invalidateTables();
    otherWork.rolledBackTo(mark.otherWork);
    deleted.deleteAgain(mark.deletions, mark.journalEnd, context);
    return pop(stack.lastIndexOf(mark) + 1);
  }

  /** Sets a savepoint again that a rollback of Winnow's destroyed. */
  void restore(Mark mark) throws DatabaseError {
    if (mark.owner != Owner.NOBODY) {
      context.backend().savepoint(mark.name());
      mark.otherWork = otherWork.counts();
      mark.deletions = deleted.size();
      stack.add(mark);
      own += mark.owner == Owner.WINNOW ? 1 : 0;
    }
  }

  /** Notes that a row before some savepoints is gone, so that they count one fewer. */
  void dropped(long ordinal) {
    for (int i = stack.size() - 1; i >= 0 && stack.get(i).journalEnd > ordinal; i--) {
      stack.get(i).rows = stack.get(i).rows.lessOne();
    }
  }

  /** Releases what nobody needs, and drops the journal once no replay can happen. */
  public void releaseUnneeded() throws DatabaseError {
    int keep = stack.size();
    while (keep > 0 && !needed(keep - 1)) {
      keep--;
    }
    // Needed ones can bury the others for good. The oldest of Winnow's can then stand in for all.
    int oldest = -1;
    for (int i = keep - 1; i >= 0 && stack.get(i).owner != Owner.APPLICATION; i--) {
      oldest = stack.get(i).owner == Owner.WINNOW ? i : oldest;
    }
    if (oldest >= 0 && keep - oldest > MAX_UNNEEDED + hierarchies.groups().size()) {
      keep = oldest + 1;
    }
    if (keep < stack.size()) {
      context.backend().release(stack.get(keep).name());
      pop(keep);
    }
    if (own == 0) {
      journal.close();
    }
    if (stack.isEmpty()) {
      deleted.forget();
    }
  }

  private boolean needed(int index) {
    Mark mark = stack.get(index);
    if (mark.owner != Owner.WINNOW) {
      return mark.owner == Owner.APPLICATION;
    }
    if (hierarchies.deferred() || context.limits().cut() != null) {
      return true;
    }
    // No later savepoint is needed, so this one covers every open group that began after it.
    for (HierarchyGroup group : hierarchies.groups()) {
      if (group.firstNumber() >= mark.nextHierarchy) {
        return true;
      }
    }
    return false;
  }

  private Mark push(Mark mark) throws DatabaseError {
    context.backend().savepoint(mark.name());
    stack.add(mark);
    return mark;
  }

  private List<Mark> pop(int from) {
    List<Mark> tail = stack.subList(from, stack.size());
    List<Mark> popped = List.copyOf(tail);
    tail.clear();
    for (Mark mark : popped) {
      own -= mark.owner == Owner.WINNOW ? 1 : 0;
    }
    return popped;
  }
}
