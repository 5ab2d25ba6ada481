package dev.winnow.cli.rejects.replay;

import dev.winnow.RejectKind;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, among the records, those that each row points to. Where a generated key may have been more
 * than one row's, it leaves the choice to the user.
 */
final class ParentMatcher {
  private final KeyIndex index;
  private final ReplayOutcomes outcomes;
  // Whether the database gives a rolled-back row's key to a later row.
  private final boolean reusesKeys;
  private final boolean joinStoredParents;

  ParentMatcher(
      KeyIndex index, ReplayOutcomes outcomes, Dialect dialect, boolean joinStoredParents) {
    this.outcomes = outcomes;
    this.reusesKeys = dialect.has(Trait.REUSES_KEYS);
    this.index = index;
    this.joinStoredParents = joinStoredParents;
  }

  /** Gives an entry its parents, and refuses it if one of its own cannot be told. */
  void matchParents(ReplayEntry child, StoredReject reject) throws UnsendableRecord {
    Set<String> blamed = new HashSet<>();
    reject.faults().stream()
        .filter(fault -> fault.code().equals("PARENT_REJECTED") && !fault.fields().isEmpty())
        .forEach(fault -> blamed.add(fault.fields()));
    boolean anyLink = child.origin().kind() == RejectKind.PARENT_REJECTED && blamed.isEmpty();
    Set<String> missing = new HashSet<>(blamed);
    List<ReplayEntry.Parent> parents = new ArrayList<>();
    for (Link link : child.target().table().constraints()) {
      String fields = String.join(",", link.child().names());
      List<String> key = child.keys().sent(link.child(), link.parent());
      boolean leftOut = anyLink || blamed.contains(fields);
      ReplayEntry.Parent parent = key == null ? null : find(child, link, key, leftOut);
      if (key != null && parent != null && !leftOut && !confirm(child, reject, parent, key)) {
        parent = null;
      }
      if (parent != null) {
        parents.add(parent);
      }
      if ((parent != null && parent.own()) || (key == null && !computed(child, link))) {
        missing.remove(fields);
      }
    }
    child.setParents(parents);
    boolean ownsOne = parents.stream().anyMatch(ReplayEntry.Parent::own);
    // A rolled-back row of another table's hierarchy had a parent that was rolled back too.
    boolean needsOne =
        anyLink
            || ((child.origin().kind() == RejectKind.ROLLED_BACK || mayMeetReusedKey(child))
                && !reject.text("hierarchy").isEmpty()
                && !reject.text("hierarchy").startsWith(reject.table() + "("));
    if (!joinStoredParents && (!missing.isEmpty() || (needsOne && !ownsOne))) {
      throw new UnsendableRecord(
          "its parent was left out, and no record of the same load has the key that it points to. Restore or correct that record, give the load's -o hierarchy, or pass --join-stored-parents.");
    }
  }

  /** A parent that the application rolled back has no record, and its key may be another row's. */
  private boolean mayMeetReusedKey(ReplayEntry child) {
    return reusesKeys
        && child.origin().uncommitted()
        && child.target().table().constraints().stream()
            .anyMatch(link -> link.parent().columns().stream().anyMatch(Column::identity));
  }

  /** A parent is sent before its child, and recorded before it unless it is rolled back later. */
  private static boolean couldPrecede(ReplayEntry parent, ReplayEntry child) {
    return parent.origin().position() < child.origin().position()
        && (parent.stored() < child.stored() || parent.origin().kind() == RejectKind.ROLLED_BACK);
  }

  private static boolean computed(ReplayEntry child, Link link) {
    return link.child().names().stream()
        .map(child.keys().sent()::get)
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
                    key.equals(entry.keys().known(space))
                        || key.equals(entry.keys().sent(space, space)))
            .toList();
    // Only the database knows whether it ignores case, but the child's record may show it.
    List<ReplayEntry> candidates =
        exact.isEmpty() && (leftOut || child.origin().kind() == RejectKind.ROLLED_BACK)
            ? alike
            : exact;
    boolean guessed = child.origin().load().startsWith(ReplayEntry.GUESSED_LOAD);
    List<ReplayEntry> own =
        candidates.stream()
            .filter(entry -> child.origin().uncommitted() || !entry.origin().uncommitted())
            // Any other child was accepted under the row that held the key, not under its repeat.
            .filter(
                entry ->
                    leftOut
                        || entry.origin().kind() == RejectKind.ROLLED_BACK
                        || entry.newKeys() != null
                        || entry.renumbers(space))
            .filter(entry -> !guessed || couldPrecede(entry, child))
            .toList();
    if (own.isEmpty()) {
      ReplayEntry pending = index.aboutToSend(space, key);
      return pending == null || pending.equals(child)
          ? null
          : new ReplayEntry.Parent(link, pending, false);
    }
    boolean keysRepeat = guessed || own.stream().anyMatch(entry -> reusable(entry, key));
    if (keysRepeat && own.size() > 1 && own.stream().anyMatch(entry -> entry.renumbers(space))) {
      throw new UnsendableRecord(
          "%s and %s both have the generated key that it points to. Give the records of each load a \"load\" of their own."
              .formatted(own.get(0).place(), own.get(1).place()));
    }
    // The first row with a key is the one that held it. Of rejected ones, the last before the
    // child.
    Comparator<ReplayEntry> likeliest =
        Comparator.comparing(
                (ReplayEntry entry) ->
                    child.origin().kind() != RejectKind.PARENT_REJECTED
                        && entry.origin().kind() != RejectKind.ROLLED_BACK)
            .thenComparing(entry -> entry.origin().position() > child.origin().position())
            .thenComparingLong(
                entry -> Math.abs(child.origin().position() - entry.origin().position()));
    return new ReplayEntry.Parent(link, Collections.min(own, likeliest), true);
  }

  /**
   * Checks a tie that the child's own record does not vouch for.
   *
   * @return false if it is in doubt, and the user wants such a child sent with its key as it is
   */
  private boolean confirm(
      ReplayEntry child, StoredReject reject, ReplayEntry.Parent parent, List<String> key)
      throws UnsendableRecord {
    Link link = parent.link();
    ReplayEntry likely = parent.entry();
    if (!parent.own() || !likely.renumbers(link.parent())) {
      return true;
    }
    // Through a pool, a child may have come on another connection than its parent.
    ReplayEntry rival =
        foundNoParent(reject, link) ? index.ofAnotherLoad(child, link.parent(), key) : null;
    // A bad child is recorded before its parent is rolled back. A later one had another parent.
    boolean late =
        reusable(likely, key)
            && child.origin().kind() != RejectKind.ROLLED_BACK
            && child.stored() > likely.stored();
    if (rival == null && !late) {
      return true;
    }
    if (joinStoredParents) {
      return false;
    }
    // These wait too: once they are loaded, the next replay would no longer see the doubt.
    UnsendableRecord undecided =
        new UnsendableRecord("it may be the parent of " + child.place() + ". Decide that first.");
    Stream.of(likely, rival)
        .filter(Objects::nonNull)
        .forEach(entry -> outcomes.keep(entry, undecided));
    throw new UnsendableRecord(
        "its parent may be %s, or %s. %s"
            .formatted(
                likely.place(),
                rival == null
                    ? "a later row that got the same key"
                    : rival.place() + ", which got the same key",
                rival == null
                    ? "For the first, change its kind to PARENT_REJECTED; for the second, pass --join-stored-parents."
                    : "Give it its parent's load, and change its kind to PARENT_REJECTED."));
  }

  /** Whether a later row may have been given this rolled-back row's key. */
  private boolean reusable(ReplayEntry parent, List<String> key) {
    return reusesKeys
        && parent.newKeys() == null
        && parent.origin().kind() == RejectKind.ROLLED_BACK
        && !key.get(0).startsWith("-");
  }

  private static boolean foundNoParent(StoredReject reject, Link link) {
    String fields = String.join(",", link.child().names());
    return reject.faults().stream()
        .anyMatch(
            fault ->
                fault.fields().isEmpty()
                    ? reject.kind() == RejectKind.ORPHAN
                    : fault.fields().equals(fields)
                        && List.of("MISSING_PARENT", "ORPHAN").contains(fault.code()));
  }
}
