package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.Hierarchy;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.limit.Cut;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.ReturnedValues;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.skipped.SkippedRows.NamedKey;
import dev.winnow.internal.write.Fault;
import dev.winnow.internal.write.IdenticalRows;
import dev.winnow.internal.write.Refusal;
import dev.winnow.internal.write.StoredRows;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Enters the outcome of each row of one run in the hierarchies and the journal, and records it. */
final class OutcomeRecorder {
  /** Where a row that is not in its table is counted, and what a checkpoint keeps of it. */
  private record Absence(Hierarchy hierarchy, Entry.Fate fate) {}

  private final LoadContext context;
  private final Transaction transaction;
  private final Hierarchies hierarchies;
  private final Table table;
  private final LastKeys lastKeys;
  private final boolean mayHold;
  private final boolean detachedRoots;

  OutcomeRecorder(
      LoadContext context, Transaction transaction, List<TableRow> run, boolean mayHold) {
    this.context = context;
    this.transaction = transaction;
    this.hierarchies = transaction.hierarchies();
    this.lastKeys = new LastKeys(context, run.get(run.size() - 1));
    this.table = run.get(0).table();
    this.mayHold = mayHold;
    this.detachedRoots =
        table.leaf()
            || table.links().stream()
                .anyMatch(
                    link -> !link.self() && context.tablesSent().contains(link.parent().table()));
  }

  /** Notes that the rows settled next were written apart from those before. */
  void nextWrite() {
    lastKeys.nextWrite();
  }

  /**
   * Settles the next rows.
   *
   * @param group the group that each opens a hierarchy in, if they are roots
   */
  void settle(Route.Step step, @Nullable HierarchyGroup group) throws DatabaseError {
    if (step instanceof Route.Written written) {
      accept(written, group);
      return;
    }
    Route.Unwritten routed = (Route.Unwritten) step;
    Refusal refusal = routed.refusal();
    if (refusal == null) {
      Hierarchy hierarchy = leaveOut(routed, group, null).hierarchy();
      Cut cut = context.limits().cut();
      if (cut != null && routed.pointsPastCut()) {
        context.limits().cutAt(cut.movedUp(hierarchy.number(), hierarchy));
      }
      return;
    }
    if (routed.placement().stray()) {
      requireKnownKeys(routed.row(), false);
    }
    StoredRows.Match stored = context.identicalRows().of(routed.row());
    if (stored != null) {
      passOver(routed, stored, group);
    } else {
      refuse(routed, Verdict.of(context, routed.row(), refusal, mayHold), group);
    }
  }

  private void accept(Route.Written written, @Nullable HierarchyGroup group) throws DatabaseError {
    TableRows rows = written.rows();
    context.limits().admitted(rows.size());
    context.skippedRows().sent(rows);
    if (group != null
        && hierarchies.allComplete()
        && !transaction.savepoints().journaling()
        && context.limits().cut() == null
        && !context.limits().judgesShare()) {
      // Each is a whole hierarchy that nothing can take back or ask for.
      hierarchies.countWhole(rows.size(), detachedRoots);
    } else {
      for (int i = 0; i < rows.size(); i++) {
        enter(rows.get(i), written.placement(i), written.results()[i], group);
      }
    }
    context.outcomes().recordWritten(rows, written.results());
    context.skippedRows().stored(rows);
    for (int i = 0; i < rows.size(); i++) {
      lastKeys.accepted(rows.get(i), written.results()[i]);
    }
  }

  private void refuse(Route.Unwritten routed, Verdict verdict, @Nullable HierarchyGroup group)
      throws DatabaseError {
    TableRow row = routed.row();
    if (verdict.handling() == Verdict.Handling.HOLD) {
      context.generatedKeys().assignInsertId(row);
      transaction.heldRows().add(row);

      if (routed.placement().hierarchy() != null) {
        hierarchies.heldFrom(routed.placement().hierarchy());
      }
      lastKeys.skipped(row);
      return;
    }
    boolean counted = verdict.handling() == Verdict.Handling.COUNT;
    if (counted) {
      context.sharedLimit().beforeError();
    }
    Absence absence =
        verdict.handling() == Verdict.Handling.MERGE
            ? merge(routed, group, verdict)
            : leaveOut(routed, group, verdict);
    Hierarchy hierarchy = absence.hierarchy();
    if (verdict.replaced() != null) {
      context.outcomes().recordUpdated(row, hierarchy.number());
      return;
    }
    Rejection rejection =
        new Rejection(
            row,
            verdict.kind(),
            counted,
            verdict.why(),
            absence.fate(),
            hierarchy.number(),
            hierarchy,
            routed.placement().stray());
    context.outcomes().recordRejected(rejection);
    if (counted
        && context.skipsHierarchies()
        && !routed.placement().stray()
        && hierarchy.group().open()) {
      hierarchy.group().faulty().add(hierarchy.number());
    }
  }

  /** Lets the row stand for the stored one that it equals, with that one's generated keys. */
  private void passOver(
      Route.Unwritten routed, StoredRows.Match stored, @Nullable HierarchyGroup group)
      throws DatabaseError {
    TableRow row = routed.row();
    List<Column> generated = context.generatedKeys().asSent(row);
    row.reportedAs(lastKeys.skipped(row));
    context.generatedKeys().assignStored(row, stored);
    Hierarchy hierarchy = admit(routed, group);
    boolean stray = routed.placement().stray();
    AbsentRows absentRows = new AbsentRows(context, hierarchies);
    for (NamedKey named : absentRows.keys(row, generated, row.reportedKeys(), false)) {
      boolean ofStoredRow = absentRows.identical(row, generated, named);
      if (table.linkedKeys().contains(named.space())) {
        KeyHolder.State state = ofStoredRow ? KeyHolder.State.MERGED : KeyHolder.State.REJECTED;
        hierarchies.index(
            named.space(), named.key(), new KeyHolder(hierarchy, row.position(), state, stray));
      }
    }
    Refusal why = IdenticalRows.UNTRIED;
    context
        .outcomes()
        .recordIdentical(
            new Rejection(
                row,
                Verdict.kind(table, why),
                false,
                why,
                Entry.Fate.REJECTED,
                hierarchy.number(),
                hierarchy,
                stray));
  }

  private Hierarchy admit(Route.Unwritten routed, @Nullable HierarchyGroup group)
      throws DatabaseError {
    context.limits().admitted(1);
    context.skippedRows().sent(TableRows.of(routed.row()));
    return place(routed.row(), routed.placement(), group);
  }

  private Hierarchy place(
      TableRow row, Hierarchies.Placement placement, @Nullable HierarchyGroup group)
      throws DatabaseError {
    Hierarchy hierarchy = placement.hierarchy();
    if (hierarchy != null) {
      hierarchies.join(row, hierarchy, placement.stray());
      return hierarchy;
    }
    hierarchy =
        hierarchies.open(row, Objects.requireNonNull(group), context.limits().judgesShare());
    context.limits().opened(hierarchies.log());
    if (detachedRoots) {
      hierarchies.detached(hierarchy);
    }
    return hierarchy;
  }

  /** Places a row that is in its table, lets children find it, and keeps it for a replay. */
  private void enter(
      TableRow row,
      Hierarchies.Placement placement,
      WriteResult result,
      @Nullable HierarchyGroup group)
      throws DatabaseError {
    boolean stray = placement.stray();
    if (stray) {
      requireKnownKeys(row, true);
    }
    Hierarchy hierarchy = place(row, placement, group);
    if (stray || placement.ownerStays()) {
      hierarchies.detached(hierarchy);
    }
    for (KeySpace space : table.linkedKeys()) {
      Object key = row.key(space);
      if (key != null) {
        hierarchies.index(
            space, key, new KeyHolder(hierarchy, row.position(), KeyHolder.State.ACCEPTED, stray));

      } else if (hasUnknownKey(row, space)) {
        hierarchy.group().hides(space);
      }
    }
    if (transaction.savepoints().journaling()) {
      if (row.sent().insert().returnsRows()) {
        row.returned(ReturnedValues.of(row, context.backend().returned(row.sent(), result)));
      }
      transaction
          .journal()
          .append(new JournalEntry(row, hierarchy.number(), hierarchy, stray, null));
    }
  }

  /**
   * Lets the children of a repeat find the survivor: its hierarchy if that is open, else this one.
   */
  private Absence merge(Route.Unwritten routed, @Nullable HierarchyGroup group, Verdict verdict)
      throws DatabaseError {
    KeySpace replaced = verdict.replaced();
    Hierarchy hierarchy = admit(routed, group);
    TableRow row = routed.row();
    boolean stray = routed.placement().stray();
    if (replaced != null && transaction.savepoints().journaling()) {
      transaction
          .journal()
          .append(new JournalEntry(row, hierarchy.number(), hierarchy, stray, replaced));
    }
    for (KeySpace space : table.linkedKeys()) {
      Object sent = row.key(space);
      if (sent != null) {
        Object key = new KeySpellings(context, hierarchies).stored(row, space, sent);
        hierarchies.index(
            space, key, new KeyHolder(hierarchy, row.position(), KeyHolder.State.MERGED, stray));
        context.skippedRows().merged(row, new NamedKey(space, key));
      }
    }
    for (Fault fault : verdict.why().faults()) {
      KeySpace repeated = fault.repeats();
      Object key = repeated == null ? null : row.key(repeated);
      if (repeated != null && key != null) {
        context.skippedRows().merged(row, new NamedKey(repeated, key));
      }
    }
    lastKeys.skipped(row);
    context.generatedKeys().assignPlaceholders(row);
    return new Absence(hierarchy, Entry.Fate.MERGED);
  }

  /**
   * Makes every key by which a program could name the row lead to its absence.
   *
   * @param verdict null if the row was not tried
   */
  private Absence leaveOut(
      Route.Unwritten routed, @Nullable HierarchyGroup group, @Nullable Verdict verdict)
      throws DatabaseError {
    TableRow row = routed.row();
    List<Column> generated = context.generatedKeys().of(row);
    Map<Column, Object> reported = lastKeys.skipped(row);
    row.reportedAs(reported);
    context.generatedKeys().assignPlaceholders(row);
    Hierarchy hierarchy = admit(routed, group);
    List<NamedKey> keys =
        new AbsentRows(context, hierarchies).keys(row, generated, reported, verdict != null);
    List<NamedKey> skipped = keys;
    if (verdict == null) {
      context.skippedRows().unwritten(row, keys);
    } else {
      skipped =
          context.skippedRows().rejected(row, keys, verdict.why().has(ErrorCode.DUPLICATE_KEY));
    }
    KeyHolder.State state = verdict == null ? KeyHolder.State.UNWRITTEN : KeyHolder.State.REJECTED;
    KeyHolder holder = new KeyHolder(hierarchy, row.position(), state, routed.placement().stray());
    boolean behindOpenRow = false;
    for (NamedKey named : keys) {
      if (table.linkedKeys().contains(named.space())) {
        behindOpenRow |=
            !hierarchies.index(
                named.space(),
                named.key(),
                skipped.contains(named) ? holder : holder.as(KeyHolder.State.MERGED));
      }
    }
    if (verdict == null && holder.stray()) {
      hierarchies.detached(hierarchy);
    }
    return new Absence(
        hierarchy, behindOpenRow ? Entry.Fate.REJECTED_BEHIND_OPEN_ROW : Entry.Fate.REJECTED);
  }

  /** Whether a row that is in its table may have a key there which Winnow has not seen. */
  private static boolean hasUnknownKey(TableRow row, KeySpace space) {
    for (Column column : space.columns()) {
      Object value = row.value(column);
      boolean omitted = value instanceof Row.Keyword;
      if (column.nullable()
          && (value == null || (omitted && column.filling() == Column.Filling.NONE))) {
        return false;
      }
    }
    return row.key(space) == null;
  }

  /**
   * Refuses a child whose hierarchy cannot be told, because its own link or an open parent's key
   * has a value that only the database knows. Taken for a stray, it could be kept or dropped
   * without its parent.
   */
  private void requireKnownKeys(TableRow stray, boolean written) throws DatabaseError {
    Link owner = context.undoes() ? hierarchies.ownership().choose(stray.table()) : null;
    if (owner == null) {
      return;
    }
    if (stray.parentKey(owner) != null && hierarchies.hidesKeys(owner.parent())) {
      throw unknownKey(stray, owner.parent());
    }
    if (written && hierarchies.holdsAny(owner.parent()) && hasUnknownKey(stray, owner.child())) {
      throw unknownKey(stray, owner.child());
    }
  }

  private static DatabaseError unknownKey(TableRow child, KeySpace unknown) {
    return DatabaseError.refused(
            "Winnow cannot tell which hierarchy a row for %s is in, because it cannot learn the value of %s(%s). It has rolled back the transaction. Send that key as a parameter, or set hierarchy=none."
                .formatted(
                    child.table().id().name(),
                    unknown.table().name(),
                    String.join(", ", unknown.names())))
        .losingTransaction();
  }
}
