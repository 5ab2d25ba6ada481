package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.Link;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of the journal's rows must go, so that no kept row is left pointing to one that went. */
public final class DropPlan {
  private final Hierarchies hierarchies;
  private final Set<Long> skipped = new HashSet<>();
  private final Set<Long> rejectedRows = new HashSet<>();
  // Rows that were sent before their owner, and so lie outside its hierarchy, but go with it.
  private final Set<Long> followingRows = new HashSet<>();
  private final Set<Long> lookups = new HashSet<>();
  private final Set<Long> noLookups = new HashSet<>();
  private long cut = Long.MAX_VALUE;
  private @Nullable Label movedCut;
  private long journalStart;
  private boolean changed;

  /**
   * Starts with nothing to drop.
   *
   * @param journalStart an ordinal before which no row of the hierarchies to skip lies
   */
  public DropPlan(Hierarchies hierarchies, long journalStart) {
    this.hierarchies = hierarchies;
    this.journalStart = journalStart;
  }

  /** Drops this hierarchy and all later ones. */
  public void cutAt(long hierarchy) {
    cut = hierarchy;
    journalStart = 0;
  }

  /** Drops these hierarchies, but not the strays that are counted with them. */
  public void skip(Collection<Long> numbers) {
    skipped.addAll(numbers);
  }

  /** Drops one row that was written, and has been rejected since. */
  public void reject(long position) {
    rejectedRows.add(position);
    journalStart = 0;
  }

  public boolean isEmpty() {
    return cut == Long.MAX_VALUE && skipped.isEmpty() && rejectedRows.isEmpty();
  }

  public long cut() {
    return cut;
  }

  /** The hierarchy that the cut moved up to; null if it is where it was put. */
  public @Nullable Label movedCut() {
    return movedCut;
  }

  public long journalStart() {
    return journalStart;
  }

  public boolean drops(JournalEntry entry) {
    return drops(entry.row().position(), entry.hierarchy(), entry.stray());
  }

  /** Whether the row is dropped for a fault of its own, and has been accounted for. */
  public boolean rejects(JournalEntry entry) {
    return !rejectedRows.isEmpty() && rejectedRows.contains(entry.row().position());
  }

  /** Whether a dropped row is recorded. Those after the cut are not: a rerun sends them again. */
  public boolean records(JournalEntry entry) {
    return entry.hierarchy() <= cut && drops(entry);
  }

  /** Follows the kept rows' links until none leads to a dropped row. */
  public void close(Journal journal) throws DatabaseError {
    do {
      changed = false;
      journal.scan(journalStart, (ordinal, entry) -> follow(entry));
    } while (changed);
  }

  private boolean drops(long position, long hierarchy, boolean stray) {
    if (hierarchy >= cut ? !lookups.contains(hierarchy) : !stray && skipped.contains(hierarchy)) {
      return true;
    }
    return (!followingRows.isEmpty() && followingRows.contains(position))
        || (!rejectedRows.isEmpty() && rejectedRows.contains(position));
  }

  private void follow(JournalEntry entry) {
    for (Link link : entry.row().table().links()) {
      if (drops(entry)) {
        return;
      }
      Holder target = hierarchies.find(link.parent(), entry.row().parentKey(link));
      if (target != null
          && target.state() != Holder.State.REJECTED
          && (!target.accepted() || drops(target.position(), target.hierarchy().number(), target.stray()))) {
        mend(entry, link, target);
        changed = true;
      }
    }
  }

  private void mend(JournalEntry entry, Link link, Holder target) {
    long number = target.hierarchy().number();
    if (link.equals(hierarchies.ownership().choose(entry.row().table()))) {
      followingRows.add(entry.row().position());
    } else if (number >= cut && isLookup(entry, target)) {
      lookups.add(number);
    } else if (entry.hierarchy() >= cut) {
      noLookups.add(entry.hierarchy());
      lookups.clear();
    } else if (number >= cut) {
      cut = entry.hierarchy();
      movedCut = entry.label();
      lookups.clear();
    } else if (entry.stray()) {
      followingRows.add(entry.row().position());
    } else {
      skipped.add(entry.hierarchy());
      // Its root may lie before the hierarchies that were skipped so far.
      journalStart = entry.hierarchy() < number ? 0 : journalStart;
    }
  }

  /** A lookup is a root of another table that stands alone, so keeping it leaves no half. */
  private boolean isLookup(JournalEntry entry, Holder target) {
    Hierarchy hierarchy = target.hierarchy();
    return target.accepted()
        && hierarchy.rows() == 1
        && !lookups.contains(hierarchy.number())
        && !noLookups.contains(hierarchy.number())
        && !hierarchy.round().table().id().equals(hierarchies.ownership().root(entry.row().table().id()));
  }
}
