package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.command.Failure;
import dev.winnow.internal.schema.Link;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides, once its parents have been tried, whether a row may follow them, and by which keys. */
final class Inheritance {
  private final boolean joinStoredParents;

  Inheritance(boolean joinStoredParents) {
    this.joinStoredParents = joinStoredParents;
  }

  /** The links by which the row points to a parent that this replay has rejected. */
  List<Link> broken(ReplayEntry child) {
    return child.parents.stream()
        .filter(
            parent -> needed(parent) && parent.entry().given == null && parent.entry().verdict >= 0)
        .map(ReplayEntry.Parent::link)
        .toList();
  }

  /** The values that take the place of the row's own, by column. */
  Map<String, RecordedValue> newKeys(ReplayEntry child) throws UnsendableRecord {
    Map<String, RecordedValue> keys = new HashMap<>();
    for (ReplayEntry.Parent parent : child.parents) {
      Link link = parent.link();
      ReplayEntry entry = parent.entry();
      Map<String, RecordedValue> given = entry.given;
      if (given == null) {
        // One that is yet to be sent is in a cycle with this row, which a deferred key allows.
        if (needed(parent)
            && (entry.fate != ReplayStatus.PENDING || entry.renumbers(link.parent()))) {
          throw new UnsendableRecord(
              "its parent, " + entry.place + ", is not loaded. Replay that first, or with it.");
        }
      } else if (parent.own()) {
        for (int i = 0; i < link.child().names().size(); i++) {
          RecordedValue key = given.get(link.parent().names().get(i));
          if (key != null && key.json().isNull()) {
            throw new UnsendableRecord(
                "the key of its parent, "
                    + entry.place
                    + ", is not known. Write the stored key into it, and pass --join-stored-parents.");
          }
          if (key != null) {
            keys.put(link.child().names().get(i), key);
          }
        }
      }
    }
    return keys;
  }

  /** The last guard: a parent can still fail after its child, in a cycle or at a deferred check. */
  void requireParentsLoaded(ReplayEntry child) {
    for (ReplayEntry.Parent parent : child.parents) {
      if (child.fate == ReplayStatus.LOADED && needed(parent) && parent.entry().given == null) {
        throw Failure.fatal(
            "Nothing was stored: %s would have joined another row than its parent, %s, which cannot be loaded. Mend or remove that record."
                .formatted(child.place, parent.entry().place));
      }
    }
  }

  /**
   * A stored row that has a generated key of the parent's is another row, whatever the flag says.
   */
  private boolean needed(ReplayEntry.Parent parent) {
    return parent.own() && (!joinStoredParents || parent.entry().renumbers(parent.link().parent()));
  }
}
