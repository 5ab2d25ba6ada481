package dev.winnow.internal.hierarchy;

import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The hierarchies of one root table that are open together, and the keys that lead to them. */
public final class HierarchyGroup {
  private final Table table;
  private final long firstNumber;
  private final long firstPosition;
  private final long journalStart;
  private final KeyHolders holders;
  private final Set<Long> faulty = new HashSet<>(0);
  private final List<KeySpace> hiddenKeys = new ArrayList<>(0);
  private @Nullable Hierarchy first;
  private boolean open;
  private boolean sawChild;

  HierarchyGroup(
      Table table, HierarchyLog log, long firstPosition, long journalStart, boolean open) {
    this.holders = new KeyHolders(this, log);
    this.open = open;
    this.table = table;
    this.firstNumber = log.end();
    this.firstPosition = firstPosition;
    this.journalStart = journalStart;
  }

  public Table table() {
    return table;
  }

  public long firstNumber() {
    return firstNumber;
  }

  long firstPosition() {
    return firstPosition;
  }

  /** Where in the journal its rows begin. */
  public long journalStart() {
    return journalStart;
  }

  public boolean open() {
    return open;
  }

  /** Whether a child row has come since its roots, so that another root completes it. */
  public boolean sawChild() {
    return sawChild;
  }

  /** Notes that one of its rows has a key which Winnow could not learn. */
  public void hides(KeySpace space) {
    if (!hiddenKeys.contains(space)) {
      hiddenKeys.add(space);
    }
  }

  /** The numbers of its hierarchies that have an error of their own. */
  public Set<Long> faulty() {
    return faulty;
  }

  boolean hidesKeys(KeySpace space) {
    return hiddenKeys.contains(space);
  }

  /** Null until a root has come. */
  @Nullable Hierarchy first() {
    return first;
  }

  void rootCame(Hierarchy hierarchy) {
    first = first == null ? hierarchy : first;
  }

  void childCame() {
    sawChild = true;
  }

  /** Ends its hierarchies. Its keys still lead to them until they are cleared. */
  public void complete() {
    open = false;
  }

  KeyHolders holders() {
    return holders;
  }
}
