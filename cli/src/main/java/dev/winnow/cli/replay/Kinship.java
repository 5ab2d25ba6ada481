package dev.winnow.cli.replay;

import dev.winnow.RejectKind;
import dev.winnow.cli.records.StoredReject;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, among the records, those that each row points to. */
final class Kinship {
  private record Address(KeySpace space, Object foldedKey) {}

  private final Map<Address, List<Entry>> byKey = new HashMap<>();
  private final boolean joinStoredParents;

  /**
   * Indexes the possible parents.
   *
   * @param loadedEarlier rows that are no longer among the records
   */
  Kinship(List<Entry> entries, List<Entry> loadedEarlier, boolean joinStoredParents) {
    this.joinStoredParents = joinStoredParents;
    Map<TableId, Set<KeySpace>> spaces = new HashMap<>();
    entries.stream()
        .filter(entry -> entry.table != null)
        .map(Entry::table)
        .distinct()
        .flatMap(table -> table.constraints().stream())
        .forEach(
            link ->
                spaces
                    .computeIfAbsent(link.parent().table(), table -> new HashSet<>())
                    .add(link.parent()));
    Stream.concat(entries.stream(), loadedEarlier.stream())
        // The children of a repeat belong to the row that survived.
        .filter(entry -> entry.fate != Fate.REPEAT || entry.given != null)
        .forEach(
            entry ->
                spaces.getOrDefault(entry.tableId, Set.of()).forEach(space -> index(entry, space)));
  }

  private void index(Entry entry, KeySpace space) {
    Stream.of(entry.keys.known(space), entry.keys.sent(space, space))
        .filter(Objects::nonNull)
        .map(KeyValues::folded)
        .distinct()
        .forEach(
            key ->
                byKey
                    .computeIfAbsent(new Address(space, key), address -> new ArrayList<>(1))
                    .add(entry));
  }

  /** Gives an entry its parents, and refuses it if one of its own cannot be told. */
  void adopt(Entry child, StoredReject reject) throws Unsendable {
    Set<String> blamed = new HashSet<>();
    reject.faults().stream()
        .filter(fault -> fault.code().equals("PARENT_REJECTED") && !fault.fields().isEmpty())
        .forEach(fault -> blamed.add(fault.fields()));
    boolean anyLink =
        child.kind == RejectKind.ROLLED_BACK
            || (child.kind == RejectKind.PARENT_REJECTED && blamed.isEmpty());
    Set<String> missing = new HashSet<>(blamed);
    List<Entry.Parent> parents = new ArrayList<>();
    for (Link link : child.table().constraints()) {
      String fields = String.join(",", link.child().names());
      List<String> key = child.keys.sent(link.child(), link.parent());
      Entry.Parent parent =
          key == null ? null : find(child, link, key, anyLink || blamed.contains(fields));
      if (parent != null) {
        parents.add(parent);
      }
      if ((parent != null && parent.own()) || (key == null && !computed(child, link))) {
        missing.remove(fields);
      }
    }
    child.parents = List.copyOf(parents);
    boolean ownsOne = parents.stream().anyMatch(Entry.Parent::own);
    // A rolled-back row of another table's hierarchy had a parent that was rolled back too.
    boolean needsOne =
        child.kind == RejectKind.PARENT_REJECTED
            ? blamed.isEmpty()
            : child.kind == RejectKind.ROLLED_BACK
                && !reject.text("hierarchy").isEmpty()
                && !reject.text("hierarchy").startsWith(reject.table() + "(");
    if (!joinStoredParents && (!missing.isEmpty() || (needsOne && !ownsOne))) {
      throw new Unsendable(
          "its parent was left out, and no record of the same load has the key that it points to. Restore or correct that record, give the load's -o hierarchy, or pass --join-stored-parents.");
    }
  }

  /** A parent is sent before its child, and recorded before it unless it is rolled back later. */
  private static boolean couldPrecede(Entry parent, Entry child) {
    return parent.position < child.position
        && (parent.stored < child.stored || parent.kind == RejectKind.ROLLED_BACK);
  }

  private static boolean computed(Entry child, Link link) {
    return link.child().names().stream()
        .map(child.keys.sent()::get)
        .anyMatch(value -> value != null && value.isObject());
  }

  /**
   * Chooses among the records that have the key.
   *
   * @param leftOut whether the child's record says that this parent was left out
   */
  private Entry.@Nullable Parent find(Entry child, Link link, List<String> key, boolean leftOut)
      throws Unsendable {
    KeySpace space = link.parent();
    List<Entry> alike =
        byKey.getOrDefault(new Address(space, KeyValues.folded(key)), List.of()).stream()
            .filter(entry -> !entry.equals(child))
            .toList();
    List<Entry> exact =
        alike.stream()
            .filter(
                entry ->
                    key.equals(entry.keys.known(space))
                        || key.equals(entry.keys.sent(space, space)))
            .toList();
    // Only the database knows whether it ignores case, but the child's record may show it.
    List<Entry> candidates = exact.isEmpty() && leftOut ? alike : exact;
    boolean guessed = child.load.startsWith(Entry.GUESSED_LOAD);
    List<Entry> own =
        candidates.stream()
            .filter(
                entry -> entry.load.equals(child.load) && (child.uncommitted || !entry.uncommitted))
            .filter(
                entry -> leftOut || entry.kind == RejectKind.ROLLED_BACK || entry.renumbers(space))
            .filter(entry -> !guessed || couldPrecede(entry, child))
            .toList();
    if (own.isEmpty()) {
      return candidates.stream()
          .filter(entry -> entry.fate == Fate.PENDING && key.equals(entry.keys.sent(space, space)))
          .findFirst()
          .map(entry -> new Entry.Parent(link, entry, false))
          .orElse(null);
    }
    if (guessed && own.size() > 1 && own.stream().anyMatch(entry -> entry.renumbers(space))) {
      throw new Unsendable(
          "%s and %s both have the generated key that it points to. Give the records of each load a \"load\" of their own."
              .formatted(own.get(0).place, own.get(1).place));
    }
    // The first row with a key is the one that held it. Of rejected ones, the last before the
    // child.
    Comparator<Entry> likeliest =
        Comparator.comparing(
                (Entry entry) ->
                    child.kind != RejectKind.PARENT_REJECTED
                        && entry.kind != RejectKind.ROLLED_BACK)
            .thenComparing(entry -> entry.position > child.position)
            .thenComparingLong(entry -> Math.abs(child.position - entry.position));
    return new Entry.Parent(link, Collections.min(own, likeliest), true);
  }
}
