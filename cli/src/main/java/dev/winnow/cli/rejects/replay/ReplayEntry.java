package dev.winnow.cli.rejects.replay;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a replay keeps in memory of one record. The record itself is in the {@link RecordSpool}. */
final class ReplayEntry {
  /**
   * A record that this one points to.
   *
   * @param own whether it is this row's parent, and not just a row with the parent's key
   */
  record Parent(Link link, ReplayEntry entry, boolean own) {}

  /** Starts the {@code load} of records that had none, and may be of several connections. */
  static final String GUESSED_LOAD = "unknown-";

  final String place;
  final long stored;
  ReplayStatus fate = ReplayStatus.PENDING;

  /** Empty if the record has no usable identity. */
  String id = "";

  String load = "";
  long position;
  RejectKind kind = RejectKind.INVALID;
  boolean uncommitted;
  @Nullable TableId tableId;

  /** Null if the record cannot be matched with the catalog. */
  @Nullable Table table;

  RecordedKeys keys = RecordedKeys.NONE;
  List<Parent> parents = List.of();

  /**
   * The keys that the stored row has in place of those that its children know; null if it is not
   * stored. A NULL value is a key that could not be learned.
   */
  @Nullable Map<String, RecordedValue> given;

  /** Where the spool has the fields that change, if it is recorded anew; else -1. */
  long verdict = -1;

  /**
   * Starts as one that is to be sent.
   *
   * @param stored where the spool has the record
   */
  ReplayEntry(String place, long stored) {
    this.place = place;
    this.stored = stored;
  }

  Table table() {
    return Objects.requireNonNull(table);
  }

  /** Whether the stored row has, or will have, another key than its children know. */
  boolean renumbers(KeySpace space) {
    return space.names().stream().anyMatch(column -> renumbers(column, new HashSet<>()));
  }

  private boolean renumbers(String column, Set<ReplayEntry> seen) {
    if (keys.generated().containsKey(column) || (given != null && given.containsKey(column))) {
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
