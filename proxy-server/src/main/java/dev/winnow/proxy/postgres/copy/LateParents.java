package dev.winnow.proxy.postgres.copy;

import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.WinnowListener;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;

/**
 * Notices a row that was left out for a parent in its own table, which a later part might bring.
 */
final class LateParents implements WinnowListener {
  private final Table table;
  private long line;

  LateParents(Table table) {
    this.table = table;
  }

  @Override
  public void onReject(Reject reject) {
    RowSource source = reject instanceof RejectRecord record ? record.source() : null;
    if (line == 0 && source != null && reject.kind() == RejectKind.ORPHAN && lacksOwn(reject)) {
      line = source.line();
    }
  }

  private boolean lacksOwn(Reject reject) {
    return table.constraints().stream()
        .filter(Link::self)
        .anyMatch(link -> reject.errorFields().contains(String.join(",", link.child().names())));
  }

  /** Comes before each part but the first. */
  void check() throws DatabaseError {
    if (line > 0) {
      throw DatabaseError.own(
          SqlStates.TOO_LARGE,
          "The row on line %d points to a row of %s that has not come yet, and this COPY is too long for Winnow to wait for it. Winnow stored none of its rows. Sort parents first, or set orphanRowHandling=hold."
              .formatted(line, table.id().name()));
    }
  }
}
