package dev.winnow.cli.rejects.replay;

import dev.winnow.RejectKind;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a replay keeps in memory of one record: its keys, its parents, and what has become of it.
 * The record itself is in the {@link RecordSpool}.
 *
 * <p>A child never joins another row than its own parent: it follows a parent that is stored, under
 * that parent's new key, and stays behind with one that is not.
 */
final class ReplayEntry {
  /** Starts the {@code load} of records that had none, and may be of several connections. */
  static final String GUESSED_LOAD = "unknown-";

  /**
   * A record that this one points to.
   *
   * @param own whether it is this row's parent, and not just a row with the parent's key
   */
  record Parent(Link link, ReplayEntry entry, boolean own) {
    /**
     * A stored row that has a generated key of the parent's is another row, whatever the flag says.
     */
    private boolean missing(boolean joinStoredParents) {
      return own && entry.newKeys == null && (!joinStoredParents || entry.renumbers(link.parent()));
    }
  }

  /**
   * Where a row stood in its load.
   *
   * @param uncommitted whether its work did not commit, or a restart would send it again
   * @param settings those of its session
   */
  record Origin(
      String load,
      long position,
      RejectKind kind,
      boolean uncommitted,
      Map<String, String> settings) {
    static final Origin UNKNOWN = new Origin("", 0, RejectKind.INVALID, false, Map.of());
  }

  private final String place;
  private final long stored;
  private final Origin origin;
  private ReplayStatus status;
  private String id = "";
  private @Nullable TargetTable target;
  private RecordedKeys keys = RecordedKeys.NONE;
  private List<Parent> parents = List.of();
  private @Nullable Map<String, RecordedValue> newKeys;
  private long newFaults = -1;

  /**
   * Starts without a row.
   *
   * @param place where people find the record
   * @param stored where the spool has it
   */
  ReplayEntry(String place, long stored, Origin origin, ReplayStatus status) {
    this.place = place;
    this.stored = stored;
    this.origin = origin;
    this.status = status;
  }

  String place() {
    return place;
  }

  long stored() {
    return stored;
  }

  Origin origin() {
    return origin;
  }

  ReplayStatus status() {
    return status;
  }

  /** Empty if the record has no usable identity. */
  String id() {
    return id;
  }

  /** Whether the record was matched with the catalog, and so has a {@link #target}. */
  boolean matched() {
    return target != null;
  }

  TargetTable target() {
    return Objects.requireNonNull(target);
  }

  RecordedKeys keys() {
    return keys;
  }

  List<Parent> parents() {
    return parents;
  }

  /**
   * The keys that the stored row has in place of those that its children know; null if it is not
   * stored. A NULL value is a key that could not be learned.
   */
  @Nullable Map<String, RecordedValue> newKeys() {
    return newKeys;
  }

  /** Where the spool has the fields that change, if it is recorded anew; else -1. */
  long newFaults() {
    return newFaults;
  }

  void identify(String recordId) {
    id = recordId;
  }

  void match(RecordedRow row) {
    target = row.target();
    keys = RecordedKeys.of(row);
  }

  /** A later record with the same id stands for this one. */
  void supersede() {
    id = "";
    target = null;
    keys = RecordedKeys.NONE;
  }

  void setParents(List<Parent> found) {
    parents = List.copyOf(found);
  }

  /** Leaves the record as it is, and says whether it was to be sent. */
  boolean keep() {
    boolean pending = status == ReplayStatus.PENDING;
    status = pending ? ReplayStatus.KEPT : status;
    return pending;
  }

  /** Its row is not stored, or not as a row of its own. */
  void recordAnew(ReplayStatus now, long faults) {
    status = now;
    newKeys = null;
    newFaults = faults;
  }

  /**
   * Its batch has ended well. Unless it was rejected, its row or the one that it repeats is stored.
   *
   * @param taken its status if the driver has recorded nothing
   */
  void sent(ReplayStatus taken, Map<String, RecordedValue> learned) {
    if (status != ReplayStatus.REJECTED) {
      status = status == ReplayStatus.PENDING ? taken : status;
      Map<String, RecordedValue> all = new HashMap<>(learned);
      keys.generated().keySet().forEach(column -> all.putIfAbsent(column, RecordedValue.NULL));
      newKeys = Map.copyOf(all);
    }
  }

  /**
   * An earlier replay has stored its row.
   *
   * @param keysThen as they were then, whatever this copy of the record says; null if no row can
   *     point to it
   */
  void loadedEarlier(@Nullable RecordedKeys keysThen, Map<String, RecordedValue> learned) {
    status = status == ReplayStatus.REPEAT ? status : ReplayStatus.LOADED_EARLIER;
    keys = keysThen == null ? keys : keysThen;
    newKeys = Map.copyOf(learned);
  }

  /** The links by which the row points to a parent that this replay has rejected. */
  List<Link> linksToRejected(boolean joinStoredParents) {
    return parents.stream()
        .filter(parent -> parent.missing(joinStoredParents) && parent.entry.newFaults >= 0)
        .map(Parent::link)
        .toList();
  }

  /** Its parents' new keys, which take the place of the row's own values, by column. */
  Map<String, RecordedValue> inheritedKeys(boolean joinStoredParents) throws UnsendableRecord {
    Map<String, RecordedValue> inherited = new HashMap<>();
    for (Parent parent : parents) {
      Link link = parent.link;
      ReplayEntry entry = parent.entry;
      // One that is yet to be sent is in a cycle with this row, which a deferred key allows.
      if (parent.missing(joinStoredParents)
          && (entry.status != ReplayStatus.PENDING || entry.renumbers(link.parent()))) {
        throw new UnsendableRecord(
            "its parent, " + entry.place + ", is not loaded. Replay that first, or with it.");
      }
      for (int i = 0; parent.own && entry.newKeys != null && i < link.child().names().size(); i++) {
        RecordedValue key = entry.newKeys.get(link.parent().names().get(i));
        if (key != null && key.json().isNull()) {
          throw new UnsendableRecord(
              "the key of its parent, %s, is not known. Write the stored key into it, and pass --join-stored-parents."
                  .formatted(entry.place));
        }
        if (key != null) {
          inherited.put(link.child().names().get(i), key);
        }
      }
    }
    return inherited;
  }

  /** The last guard: a parent can still fail after its child, in a cycle or at a deferred check. */
  void requireParentsLoaded(boolean joinStoredParents) {
    for (Parent parent : parents) {
      if (status == ReplayStatus.LOADED && parent.missing(joinStoredParents)) {
        throw Failure.fatal(
            "Nothing was stored: %s would have joined another row than its parent, %s, which cannot be loaded. Mend or remove that record."
                .formatted(place, parent.entry.place));
      }
    }
  }

  /** Whether the stored row has, or will have, another key than its children know. */
  boolean renumbers(KeySpace space) {
    return space.names().stream().anyMatch(column -> renumbers(column, new HashSet<>()));
  }

  private boolean renumbers(String column, Set<ReplayEntry> seen) {
    if (keys.generated().containsKey(column) || (newKeys != null && newKeys.containsKey(column))) {
      return true;
    }
    // A key may be made of a parent's.
    for (Parent parent : seen.add(this) ? parents : List.<Parent>of()) {
      int at = parent.link().child().names().indexOf(column);
      if (parent.own()
          && at >= 0
          && parent.entry().renumbers(parent.link().parent().names().get(at), seen)) {
        return true;
      }
    }
    return false;
  }
}
