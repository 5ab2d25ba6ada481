package dev.winnow.cli.rejects.replay;

import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds records by the keys that other rows may point to. */
final class KeyIndex {
  // A key may repeat without end, and each child would then look at every repeat.
  private static final int MAX_NEIGHBOURS = 20;
  private static final Comparator<ReplayEntry> BY_POSITION =
      Comparator.comparingLong((ReplayEntry entry) -> entry.origin().position())
          .thenComparingLong(entry -> entry.stored());

  private record Address(KeySpace space, Object key, String load) {}

  private final Map<Address, List<ReplayEntry>> byFoldedKey = new HashMap<>();
  private final Map<Address, List<ReplayEntry>> byGeneratedKey = new HashMap<>();
  private final Map<Address, ReplayEntry> firstToSend = new HashMap<>();

  /**
   * Indexes the possible parents.
   *
   * @param loadedEarlier rows that are no longer among the records
   */
  KeyIndex(List<ReplayEntry> entries, List<ReplayEntry> loadedEarlier) {
    Map<TableId, Set<KeySpace>> spaces =
        entries.stream()
            .filter(ReplayEntry::matched)
            .map(entry -> entry.target().table())
            .distinct()
            .flatMap(table -> table.constraints().stream().map(Link::parent))
            .collect(Collectors.groupingBy(KeySpace::table, Collectors.toSet()));
    Stream.concat(entries.stream(), loadedEarlier.stream())
        // The children of a repeat belong to the row that survived.
        .filter(entry -> entry.status() != ReplayStatus.REPEAT || entry.newKeys() != null)
        .sorted(BY_POSITION)
        .forEach(entry -> add(entry, spaces.getOrDefault(entry.keys().table(), Set.of())));
  }

  /** Of the records of the child's load with a key like this, the first and those nearest to it. */
  List<ReplayEntry> near(ReplayEntry child, KeySpace space, List<String> key) {
    List<ReplayEntry> all =
        byFoldedKey.getOrDefault(
            new Address(space, KeyValues.folded(key), child.origin().load()), List.of());
    int at = Math.abs(Collections.binarySearch(all, child, BY_POSITION) + 1);
    List<ReplayEntry> nearest =
        all.subList(Math.max(0, at - MAX_NEIGHBOURS), Math.min(all.size(), at + MAX_NEIGHBOURS));
    return Stream.concat(all.stream().limit(MAX_NEIGHBOURS), nearest.stream())
        .distinct()
        .filter(entry -> !entry.equals(child))
        .toList();
  }

  /** A record of another load than the child's that was given this generated key. */
  @Nullable ReplayEntry ofAnotherLoad(ReplayEntry child, KeySpace space, List<String> key) {
    return byGeneratedKey.getOrDefault(new Address(space, key, ""), List.of()).stream()
        .filter(entry -> !entry.origin().load().equals(child.origin().load()))
        .findFirst()
        .orElse(null);
  }

  /** A record of any load that is about to be sent with exactly this key. */
  @Nullable ReplayEntry aboutToSend(KeySpace space, List<String> key) {
    return firstToSend.get(new Address(space, key, ""));
  }

  private void add(ReplayEntry entry, Set<KeySpace> spaces) {
    for (KeySpace space : spaces) {
      List<String> sent = entry.keys().sent(space, space);
      if (sent != null && entry.status() == ReplayStatus.PENDING) {
        firstToSend.putIfAbsent(new Address(space, sent, ""), entry);
      }
      List<String> known = entry.keys().known(space);
      if (known != null && entry.renumbers(space)) {
        add(byGeneratedKey, new Address(space, known, ""), entry);
      }
      Stream.of(known, sent)
          .filter(Objects::nonNull)
          .map(key -> new Address(space, KeyValues.folded(key), entry.origin().load()))
          .distinct()
          .forEach(address -> add(byFoldedKey, address, entry));
    }
  }

  private static void add(Map<Address, List<ReplayEntry>> index, Address at, ReplayEntry entry) {
    index.computeIfAbsent(at, same -> new ArrayList<>(1)).add(entry);
  }
}
