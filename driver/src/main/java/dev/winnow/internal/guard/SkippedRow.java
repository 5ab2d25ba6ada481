package dev.winnow.internal.guard;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.TableRow;

/** Names a row that was left out, for a refusal. It holds none of the row's values. */
record SkippedRow(TableId table, long position, RejectKind kind, String place) {
  /** The place is where its record goes. */
  static SkippedRow of(Rejection rejection, LoadContext context) {
    TableRow row = rejection.row();
    return new SkippedRow(
        row.table().id(), row.position(), rejection.kind(), context.outcomes().rejects().place());
  }

  String text() {
    return "a row for %s (%s, position %d in %s)".formatted(table.name(), kind, position, place);
  }
}
