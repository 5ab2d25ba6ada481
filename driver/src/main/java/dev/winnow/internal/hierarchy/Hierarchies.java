package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One transaction's open hierarchies. Rows find theirs by key value. */
public final class Hierarchies implements AutoCloseable {
  private final Ownership ownership = new Ownership();
  private final HierarchyLog log = new HierarchyLog();
  private final List<HierarchyGroup> groups = new ArrayList<>();
  // Ranges of positions that the application rolled back, so that their keys lead nowhere.
  private final TreeMap<Long, Long> undone = new TreeMap<>();
  private @Nullable Hierarchy lastChild;

  // The first hierarchy that may break a constraint which shows only at commit; 0 if none may.
  private long deferredFrom;
  private long lastDetached;

  public Ownership ownership() {
    return ownership;
  }

  /** The open groups, oldest first. */
  public List<HierarchyGroup> groups() {
    return groups;
  }

  public @Nullable HierarchyGroup group(TableId table) {
    for (HierarchyGroup group : groups) {
      if (group.table().id().equals(table)) {
        return group;
      }
    }
    return null;
  }

  /**
   * Starts a group of roots.
   *
   * @param open false for roots that are complete as soon as they are written
   */
  public HierarchyGroup begin(TableRow firstRoot, long journalStart, boolean open) {
    HierarchyGroup group =
        new HierarchyGroup(firstRoot.table(), log, firstRoot.position(), journalStart, open);
    if (open) {
      groups.add(group);
    }
    return group;
  }

  /** Ends all hierarchies, though the transaction may go on. */
  public void forgetAll() {
    List.copyOf(groups).forEach(this::forget);
    endDeferral();
  }

  public void forget(HierarchyGroup group) {
    group.complete();
    group.holders().close();
    groups.remove(group);
  }

  /** Forgets the complete hierarchies' names and sizes, if no key leads to any. */
  public void forgetComplete() {
    if (allComplete()) {
      log.clear();
    }
  }

  /** Whether no hierarchy is open, or waits for the commit to be judged. */
  public boolean allComplete() {
    return groups.isEmpty() && !deferred();
  }

  /**
   * While {@link #allComplete}, only counts so many more that are complete at once.
   *
   * @param detached as for {@link #detached}
   */
  public void countWhole(int count, boolean detached) {
    log.skip(count);
    lastDetached = detached ? nextNumber() - 1 : lastDetached;
  }

  public HierarchyLog log() {
    return log;
  }

  /** Deletes its temporary files. */
  @Override
  public void close() {
    groups.forEach(group -> group.holders().close());
    log.close();
  }

  /** The number of the first open hierarchy, or that of the next one if none is open. */
  public long firstOpen() {
    Hierarchy first = firstOpenHierarchy();
    return first == null ? nextNumber() : first.number();
  }

  /** The number of the first hierarchy that can still get rows or errors. */
  public long firstUnsettled() {
    return deferred() ? Math.min(deferredFrom, firstOpen()) : firstOpen();
  }

  /** Whether any hierarchy may break a constraint which shows only at commit. */
  public boolean deferred() {
    return deferredFrom > 0;
  }

  /** From the first open hierarchy on, none is settled before the commit. */
  public void beginDeferral() {
    deferredFrom = firstOpen();
  }

  public void endDeferral() {
    deferredFrom = 0;
  }

  /** Notes that a hierarchy has a row whose parent would stay if the hierarchy were dropped. */
  public void detached(Hierarchy hierarchy) {
    lastDetached = Math.max(lastDetached, hierarchy.number());
  }

  /** Whether this hierarchy or a later one has such a row. */
  public boolean detachedFrom(long number) {
    return lastDetached >= number;
  }

  public HierarchyLabel firstOpenLabel() {
    Hierarchy first = firstOpenHierarchy();
    return first == null ? () -> "the next hierarchy" : first;
  }

  public boolean anyOpen() {
    return firstOpenHierarchy() != null;
  }

  public long nextNumber() {
    return log.end();
  }

  /** The hierarchy of the child row that was sent last. */
  public @Nullable Hierarchy lastChild() {
    return lastChild;
  }

  /**
   * Says where a row of an owned table would go, while some hierarchy is open.
   *
   * @param previousChild the hierarchy of the child row before it
   */
  public Placement place(TableRow row, Link owner, @Nullable Hierarchy previousChild) {
    KeyHolder holder = find(owner.parent(), row.parentKey(owner));
    if (holder != null) {
      return new Placement(
          holder.hierarchy(), holder.stray(), holder.state() == KeyHolder.State.MERGED);
    }
    boolean followsOpenChild = previousChild != null && previousChild.group().open();
    return new Placement(followsOpenChild ? previousChild : firstOpenHierarchy(), true, true);
  }

  /**
   * Opens a hierarchy for a root row.
   *
   * @param judgedLater whether the log must know its name even if no key will lead to it
   */
  public Hierarchy open(TableRow root, HierarchyGroup group, boolean judgedLater)
      throws DatabaseError {
    Hierarchy hierarchy = new Hierarchy(nextNumber(), group, RootName.of(root));
    log.add(root, judgedLater || group.open() ? hierarchy.name().key() : null);
    group.rootCame(hierarchy);
    return hierarchy;
  }

  /** Counts a child row with a hierarchy. */
  public void join(TableRow child, Hierarchy hierarchy, boolean stray) {
    log.addRow(hierarchy.number());
    lastChild = hierarchy;
    HierarchyGroup family = stray ? group(ownership.root(child.table().id())) : hierarchy.group();
    if (family != null) {
      family.childCame();
    }
  }

  /**
   * Notes where a child row would have gone, had it not been held. A stray that follows goes there.
   */
  public void heldFrom(Hierarchy hierarchy) {
    lastChild = hierarchy;
  }

  /**
   * Lets later rows find a row by one of its keys.
   *
   * @return false if an accepted row has the key, and keeps it
   */
  public boolean index(KeySpace space, Object key, KeyHolder holder) throws DatabaseError {
    KeyHolder present = find(space, key);
    if (present != null && present.accepted()) {
      return false;
    }
    overwrite(space, key, holder);
    return true;
  }

  /** Makes a key lead to this holder, whatever it led to before. */
  public void overwrite(KeySpace space, Object key, KeyHolder holder) throws DatabaseError {
    HierarchyGroup home = holder.hierarchy().group();
    for (HierarchyGroup group : groups) {
      if (group == home) {
        group.holders().put(space, key, holder);
      } else {
        group.holders().remove(space, key);
      }
    }
  }

  public @Nullable KeyHolder find(KeySpace space, @Nullable Object key) {
    if (key == null) {
      return null;
    }
    for (int i = 0; i < groups.size(); i++) {
      KeyHolder holder = groups.get(i).holders().get(space, key);
      if (holder != null && !wasUndone(holder.position())) {
        return holder;
      }
    }
    return null;
  }

  /** Whether an open row has a key of this kind that is not known. */
  public boolean hidesKeys(KeySpace space) {
    return groups.stream().anyMatch(group -> group.hidesKeys(space));
  }

  /** Whether any open hierarchy holds a key of this kind. */
  public boolean holdsAny(KeySpace space) {
    return groups.stream().anyMatch(group -> group.holders().holdsAny(space));
  }

  /**
   * Forgets the rows in a range of positions, which the application rolled back.
   *
   * @param to the position after the last
   */
  public void undo(long from, long to) {
    for (HierarchyGroup group : List.copyOf(groups)) {
      if (group.firstPosition() >= from) {
        forget(group);
      }
    }
    undone.tailMap(from).clear();
    if (groups.isEmpty()) {
      undone.clear();
    } else if (from < to) {
      undone.put(from, to);
    }
  }

  private boolean wasUndone(long position) {
    Map.Entry<Long, Long> range = undone.isEmpty() ? null : undone.floorEntry(position);
    return range != null && position < range.getValue();
  }

  private @Nullable Hierarchy firstOpenHierarchy() {
    Hierarchy first = null;
    for (int i = 0; i < groups.size(); i++) {
      Hierarchy own = groups.get(i).open() ? groups.get(i).first() : null;
      if (own != null && (first == null || own.number() < first.number())) {
        first = own;
      }
    }
    return first;
  }

  /**
   * Where a row goes.
   *
   * @param hierarchy the one that it joins; null if it opens its own
   * @param stray whether it has no open owner, and is only counted with that hierarchy
   * @param ownerStays whether its owner, if it has one, would stay if that hierarchy were dropped
   */
  public record Placement(@Nullable Hierarchy hierarchy, boolean stray, boolean ownerStays) {
    public static final Placement ROOT = new Placement(null, false, false);
  }
}
