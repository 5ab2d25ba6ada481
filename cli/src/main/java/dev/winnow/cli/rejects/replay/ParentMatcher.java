package dev.winnow.cli.rejects.replay;

import dev.winnow.RejectKind;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds, among the records, those that each row points to. */
final class ParentMatcher {
  private final KeyIndex index;
  private final Doubts doubts;
  private final boolean joinStoredParents;

  ParentMatcher(KeyIndex index, Doubts doubts, boolean joinStoredParents) {
    this.doubts = doubts;
    this.index = index;
    this.joinStoredParents = joinStoredParents;
  }

  /** Gives an entry its parents, and refuses it if one of its own cannot be told. */
  void matchParents(ReplayEntry child, StoredReject reject) throws UnsendableRecord {
    Set<String> blamed = new HashSet<>();
    reject.faults().stream()
        .filter(fault -> fault.code().equals("PARENT_REJECTED") && !fault.fields().isEmpty())
        .forEach(fault -> blamed.add(fault.fields()));
    boolean anyLink = child.kind == RejectKind.PARENT_REJECTED && blamed.isEmpty();
    Set<String> missing = new HashSet<>(blamed);
    List<ReplayEntry.Parent> parents = new ArrayList<>();
    for (Link link : child.table().constraints()) {
      String fields = String.join(",", link.child().names());
      List<String> key = child.keys.sent(link.child(), link.parent());
      boolean leftOut = anyLink || blamed.contains(fields);
      ReplayEntry.Parent parent = key == null ? null : find(child, link, key, leftOut);
      if (key != null
          && parent != null
          && !leftOut
          && !doubts.confirm(child, reject, parent, key)) {
        parent = null;
      }
      if (parent != null) {
        parents.add(parent);
      }
      if ((parent != null && parent.own()) || (key == null && !computed(child, link))) {
        missing.remove(fields);
      }
    }
    child.parents = List.copyOf(parents);
    boolean ownsOne = parents.stream().anyMatch(ReplayEntry.Parent::own);
    // A rolled-back row of another table's hierarchy had a parent that was rolled back too.
    boolean needsOne =
        anyLink
            || (child.kind == RejectKind.ROLLED_BACK
                && !reject.text("hierarchy").isEmpty()
                && !reject.text("hierarchy").startsWith(reject.table() + "("));
    if (!joinStoredParents && (!missing.isEmpty() || (needsOne && !ownsOne))) {
      throw new UnsendableRecord(
          "its parent was left out, and no record of the same load has the key that it points to. Restore or correct that record, give the load's -o hierarchy, or pass --join-stored-parents.");
    }
  }

  /** A parent is sent before its child, and recorded before it unless it is rolled back later. */
  private static boolean couldPrecede(ReplayEntry parent, ReplayEntry child) {
    return parent.position < child.position
        && (parent.stored < child.stored || parent.kind == RejectKind.ROLLED_BACK);
  }

  private static boolean computed(ReplayEntry child, Link link) {
    return link.child().names().stream()
        .map(child.keys.sent()::get)
        .anyMatch(value -> value != null && value.isObject());
  }

  /**
   * Chooses among the records that have the key.
   *
   * @param leftOut whether the child's record says that this parent was rejected
   */
  private ReplayEntry.@Nullable Parent find(
      ReplayEntry child, Link link, List<String> key, boolean leftOut) throws UnsendableRecord {
    KeySpace space = link.parent();
    List<ReplayEntry> alike = index.near(child, space, key);
    List<ReplayEntry> exact =
        alike.stream()
            .filter(
                entry ->
                    key.equals(entry.keys.known(space))
                        || key.equals(entry.keys.sent(space, space)))
            .toList();
    // Only the database knows whether it ignores case, but the child's record may show it.
    List<ReplayEntry> candidates =
        exact.isEmpty() && (leftOut || child.kind == RejectKind.ROLLED_BACK) ? alike : exact;
    boolean guessed = child.load.startsWith(ReplayEntry.GUESSED_LOAD);
    List<ReplayEntry> own =
        candidates.stream()
            .filter(entry -> child.uncommitted || !entry.uncommitted)
            // Any other child was accepted under the row that held the key, not under its repeat.
            .filter(
                entry ->
                    leftOut
                        || entry.kind == RejectKind.ROLLED_BACK
                        || entry.given != null
                        || entry.renumbers(space))
            .filter(entry -> !guessed || couldPrecede(entry, child))
            .toList();
    if (own.isEmpty()) {
      ReplayEntry bringer = index.bringing(space, key);
      return bringer == null || bringer.equals(child)
          ? null
          : new ReplayEntry.Parent(link, bringer, false);
    }
    boolean keysRepeat = guessed || own.stream().anyMatch(entry -> doubts.reusable(entry, key));
    if (keysRepeat && own.size() > 1 && own.stream().anyMatch(entry -> entry.renumbers(space))) {
      throw new UnsendableRecord(
          "%s and %s both have the generated key that it points to. Give the records of each load a \"load\" of their own."
              .formatted(own.get(0).place, own.get(1).place));
    }
    // The first row with a key is the one that held it. Of rejected ones, the last before the
    // child.
    Comparator<ReplayEntry> likeliest =
        Comparator.comparing(
                (ReplayEntry entry) ->
                    child.kind != RejectKind.PARENT_REJECTED
                        && entry.kind != RejectKind.ROLLED_BACK)
            .thenComparing(entry -> entry.position > child.position)
            .thenComparingLong(entry -> Math.abs(child.position - entry.position));
    return new ReplayEntry.Parent(link, Collections.min(own, likeliest), true);
  }
}
