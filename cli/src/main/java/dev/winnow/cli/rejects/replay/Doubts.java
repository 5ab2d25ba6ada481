package dev.winnow.cli.rejects.replay;

import dev.winnow.RejectKind;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.schema.Link;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Leaves it to the user where a generated key may have been more than one row's.
 *
 * @param reusesKeys whether the database gives a rolled-back row's key to a later row
 */
record Doubts(
    KeyIndex index, ReplayOutcomes outcomes, boolean reusesKeys, boolean joinStoredParents) {
  /**
   * Checks a tie that the child's own record does not vouch for.
   *
   * @return false if it is in doubt, and the user wants such a child sent with its key as it is
   */
  boolean confirm(
      ReplayEntry child, StoredReject reject, ReplayEntry.Parent parent, List<String> key)
      throws UnsendableRecord {
    Link link = parent.link();
    ReplayEntry likely = parent.entry();
    if (!parent.own() || !likely.renumbers(link.parent())) {
      return true;
    }
    // Through a pool, a child may have come on another connection than its parent.
    ReplayEntry rival = foundNoParent(reject, link) ? index.rival(child, link.parent(), key) : null;
    // A bad child is recorded before its parent is rolled back. A later one had another parent.
    boolean late =
        reusable(likely, key)
            && child.kind != RejectKind.ROLLED_BACK
            && child.stored > likely.stored;
    if (rival == null && !late) {
      return true;
    }
    if (joinStoredParents) {
      return false;
    }
    // These wait too: once they are loaded, the next replay would no longer see the doubt.
    UnsendableRecord undecided =
        new UnsendableRecord("it may be the parent of " + child.place + ". Decide that first.");
    Stream.of(likely, rival)
        .filter(Objects::nonNull)
        .forEach(entry -> outcomes.keep(entry, undecided));
    throw new UnsendableRecord(
        "its parent may be %s, or %s. %s"
            .formatted(
                likely.place,
                rival == null
                    ? "a later row that got the same key"
                    : rival.place + ", which got the same key",
                rival == null
                    ? "For the first, change its kind to PARENT_REJECTED; for the second, pass --join-stored-parents."
                    : "Give it its parent's load, and change its kind to PARENT_REJECTED."));
  }

  /** Whether a later row may have been given this rolled-back row's key. */
  boolean reusable(ReplayEntry parent, List<String> key) {
    return reusesKeys
        && parent.given == null
        && parent.kind == RejectKind.ROLLED_BACK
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
