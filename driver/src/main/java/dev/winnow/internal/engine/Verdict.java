package dev.winnow.internal.engine;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Fault;
import dev.winnow.internal.write.Refusal;
import dev.winnow.internal.write.RowQuery;
import dev.winnow.internal.write.SoughtKey;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the options make of a row that was refused. */
record Verdict(RejectKind kind, Handling handling, Refusal why, @Nullable KeySpace replaced) {
  /** What happens to the row. */
  enum Handling {
    COUNT,
    IGNORE,
    /** It is not counted, and its children belong to the row whose key it repeats. */
    MERGE,
    HOLD
  }

  /** Judges a row. With {@code lastRow}, this also puts its values in the survivor's place. */
  static Verdict of(LoadContext context, TableRow row, Refusal why, boolean mayHold)
      throws DatabaseError {
    RejectKind kind = kind(row.table(), why);
    if (kind == RejectKind.DUPLICATE_PARENT
        && context.options().duplicates() != Options.Duplicates.ERROR) {
      return ofRepeat(context, row, why);
    }
    return ofFinal(context, row, why, kind, mayHold);
  }

  /** Judges a row that no stored row can stand in for. */
  static Verdict ofFinal(
      LoadContext context, TableRow row, Refusal why, RejectKind kind, boolean mayHold)
      throws DatabaseError {
    if (kind == RejectKind.ORPHAN && context.options().orphans() == Options.Orphans.FAIL) {
      DatabaseError error = why.error() != null ? why.error() : missingParent(row, why);
      // The engine will send the whole call again, so none of its other rows may stay.
      throw context.outcomes().call().size() == 1 ? error : error.losingTransaction();
    }
    Handling handling = Handling.COUNT;
    if (kind == RejectKind.ORPHAN || kind == RejectKind.PARENT_REJECTED) {
      // A held row could not be given the key that its caller waits for.
      boolean awaited =
          row.sent().insert().returnsRows() && !context.generatedKeys().of(row).isEmpty();
      handling =
          switch (context.options().orphans()) {
            case ERROR, FAIL -> Handling.COUNT;
            case IGNORE -> Handling.IGNORE;
            case HOLD -> mayHold && !awaited ? Handling.HOLD : Handling.COUNT;
          };
    }
    return new Verdict(kind, handling, why, null);
  }

  /** The order is fixed, as databases differ in which of several faults they report. */
  static RejectKind kind(Table table, Refusal why) {
    if (why.has(ErrorCode.PARENT_REJECTED)) {
      return RejectKind.PARENT_REJECTED;
    }
    for (Fault fault : why.faults()) {
      if (fault.code() != ErrorCode.DUPLICATE_KEY && fault.code() != ErrorCode.MISSING_PARENT) {
        return RejectKind.INVALID;
      }
    }
    if (why.has(ErrorCode.DUPLICATE_KEY)) {
      return table.leaf() ? RejectKind.DUPLICATE_CHILD : RejectKind.DUPLICATE_PARENT;
    }
    return RejectKind.ORPHAN;
  }

  /** For a link that only Winnow checks. */
  private static DatabaseError missingParent(TableRow row, Refusal why) {
    return DatabaseError.own(
        "23503",
        "Row %d, for %s, has no parent: %s. Under orphanRowHandling=fail that fails the call. Send the row again once its parent is stored."
            .formatted(row.position(), row.table().id().name(), why.faults().get(0).description()));
  }

  private static Verdict ofRepeat(LoadContext context, TableRow row, Refusal why)
      throws DatabaseError {
    Verdict error = new Verdict(RejectKind.DUPLICATE_PARENT, Handling.COUNT, why, null);
    if (!survivorHasLinkedKeys(context, row, why)) {
      return error;
    }
    if (context.options().duplicates() == Options.Duplicates.FIRST_ROW) {
      return new Verdict(RejectKind.DUPLICATE_PARENT, Handling.MERGE, why, null);
    }
    KeySpace survivor = survivorsKey(row.table(), why);
    if (survivor == null
        || !updateFindsIt(context, row, survivor)
        || context.writer().replace(row, survivor) != null) {
      return error;
    }
    return new Verdict(RejectKind.DUPLICATE_PARENT, Handling.MERGE, why, survivor);
  }

  /**
   * The repeated key that finds the row to update. The primary key comes first: it is never set, so
   * only then does the update fail for a row that repeats two stored ones. Next comes a key by
   * which children will find the row.
   */
  private static @Nullable KeySpace survivorsKey(Table table, Refusal why) {
    return why.faults().stream()
        .map(Fault::repeats)
        .filter(Objects::nonNull)
        .min(
            Comparator.comparing((KeySpace key) -> !key.equals(table.primaryKey()))
                .thenComparing(key -> !table.linkedKeys().contains(key)))
        .orElse(null);
  }

  /**
   * A policy or a view may keep an UPDATE from the survivor, and an heir's row may have its key.
   */
  private static boolean updateFindsIt(LoadContext context, TableRow row, KeySpace survivor)
      throws DatabaseError {
    KeySpace updated = new KeySpace(row.table().target(), survivor.columns());
    SoughtKey key =
        survivor.filtered() || !updated.equals(survivor) ? SoughtKey.own(row, survivor) : null;
    List<?> found =
        key == null
            ? null
            : new RowQuery(context.probes())
                .locked(RowQuery.Rows.having(updated), List.of(key.values()));
    return found == null || found.size() == 1;
  }

  private static boolean survivorHasLinkedKeys(LoadContext context, TableRow row, Refusal why)
      throws DatabaseError {
    List<Column> generated = context.generatedKeys().of(row);
    for (KeySpace space : row.table().linkedKeys()) {
      SoughtKey sought = SoughtKey.own(row, space);
      if (space.columns().stream().anyMatch(generated::contains)) {
        return false;
      }
      boolean unreachable = space.columns().stream().anyMatch(column -> row.value(column) == null);
      boolean repeated = why.faults().stream().anyMatch(fault -> space.equals(fault.repeats()));
      if (!unreachable
          && !repeated
          && (sought == null || context.keys().find(space, List.of(sought)).isEmpty())) {
        return false;
      }
    }
    return true;
  }
}
