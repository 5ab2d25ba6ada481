package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of the journal's rows must go, so that no kept row is left pointing to one that went. */
public final class DropPlan {
  private final Hierarchies hierarchies;
  private final boolean allDeferred;
  private final Set<Long> skipped = new HashSet<>();
  private final Set<Long> rejectedRows = new HashSet<>();
  // Those of them that a DELETE may take out, with the columns by which it finds each.
  private final Map<Long, KeySpace> orphans = new HashMap<>();
  // Rows that were sent before their owner, and so lie outside its hierarchy, but go with it.
  private final Set<Long> followingRows = new HashSet<>();
  private final Set<Long> lookups = new HashSet<>();
  private final Set<Long> noLookups = new HashSet<>();
  // A complete hierarchy's keys are forgotten, yet it goes if an earlier one that is open is cut.
  private final Map<List<Object>, Long> goneKeys = new HashMap<>();
  private long cut = Long.MAX_VALUE;
  private @Nullable HierarchyLabel movedCut;
  private long journalStart;
  private boolean changed;

  /**
   * Starts with nothing to drop.
   *
   * @param journalStart an ordinal before which no row of the hierarchies to skip lies
   * @param allDeferred whether the application has put off every check until commit
   */
  public DropPlan(Hierarchies hierarchies, long journalStart, boolean allDeferred) {
    this.allDeferred = allDeferred;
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

  /** Notes that a rejected row is an orphan, and that these of its columns single it out. */
  public void mayDelete(long position, KeySpace columns) {
    orphans.put(position, columns);
  }

  public boolean dropsOnlyOrphans() {
    return cut == Long.MAX_VALUE
        && skipped.isEmpty()
        && followingRows.isEmpty()
        && orphans.size() == rejectedRows.size();
  }

  /** Null unless the row is one to delete. */
  public @Nullable KeySpace orphanColumns(JournalEntry entry) {
    return orphans.get(entry.row().position());
  }

  public int rejectedRows() {
    return rejectedRows.size();
  }

  public boolean isEmpty() {
    return cut == Long.MAX_VALUE && skipped.isEmpty() && rejectedRows.isEmpty();
  }

  public long cut() {
    return cut;
  }

  /** The hierarchy that the cut moved up to; null if it is where it was put. */
  public @Nullable HierarchyLabel movedCut() {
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

  /** Whether the row is dropped whatever becomes of the cut, so that a restart need not send it. */
  public boolean skips(JournalEntry entry) {
    return records(entry)
        && (cut == Long.MAX_VALUE || (!entry.stray() && skipped.contains(entry.hierarchy())));
  }

  /** Follows the kept rows' links until none leads to a dropped row. */
  public void followLinks(Journal journal) throws DatabaseError {
    do {
      changed = false;
      goneKeys.clear();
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
      Object key = drops(entry) ? null : entry.row().parentKey(link);
      if (key == null) {
        continue;
      }
      Long completed = goneKeys.isEmpty() ? null : goneKeys.get(List.of(link.parent(), key));
      KeyHolder target = hierarchies.find(link.parent(), key);
      if (completed != null) {
        mend(entry, link, completed, false);
      } else if (target != null && willBeMissing(target, entry.row().defers(link))) {
        mend(entry, link, target.hierarchy().number(), isLookup(entry, target));
      }
    }
    if (entry.replaces() == null && drops(entry)) {
      noteIfComplete(entry);
    }
  }

  private void noteIfComplete(JournalEntry dropped) {
    for (KeySpace space : dropped.row().table().linkedKeys()) {
      Object key = dropped.row().key(space);
      KeyHolder holder = hierarchies.find(space, key);
      if (key != null
          && (holder == null || holder.position() != dropped.row().position())
          && !rejects(dropped)) {
        goneKeys.put(List.of(space, key), dropped.hierarchy());
      }
    }
  }

  private boolean willBeMissing(KeyHolder target, boolean deferred) {
    return switch (target.state()) {
      case ACCEPTED -> drops(target.position(), target.hierarchy().number(), target.stray());
      // A link that was checked at once has found a stored row with that key.
      case UNWRITTEN -> deferred || allDeferred;
      case MERGED, REJECTED -> false;
    };
  }

  private void mend(JournalEntry entry, Link link, long number, boolean lookup) {
    changed = true;
    if (link.equals(hierarchies.ownership().choose(entry.row().table()))) {
      followingRows.add(entry.row().position());
    } else if (number >= cut && lookup) {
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
  private boolean isLookup(JournalEntry entry, KeyHolder target) {
    Hierarchy hierarchy = target.hierarchy();
    // Past the cut, nobody has looked for the parents that it may be waiting for.
    boolean unjudged =
        hierarchies.deferred()
            && hierarchy.group().table().links().stream().anyMatch(Link::unenforced);
    return target.accepted()
        && !unjudged
        && hierarchies.log().rows(hierarchy.number()) == 1
        && !lookups.contains(hierarchy.number())
        && !noLookups.contains(hierarchy.number())
        && !hierarchy
            .group()
            .table()
            .id()
            .equals(hierarchies.ownership().root(entry.row().table().id()));
  }
}
