package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.skipped.SkippedKeys;
import dev.winnow.proxy.postgres.backend.OwnStatement;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.copy.format.RecordSplitter;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Tries a COPY as the one statement that its table's triggers must see, when it is too large for
 * the engine to write so. To the load it is then an insert that is not intercepted.
 */
record WholeCopy(PostgresBackend backend, LoadSession session, Table table) {
  /** Whether the engine would do better. A deferred key shows no bad row until it is too late. */
  boolean fallsShort() {
    return needsEngine() || table.deferred();
  }

  /** Fails if the rows need something that only the engine does. */
  void checkPossible() throws DatabaseError {
    if (needsEngine()) {
      throw DatabaseError.tooLarge(
          "%s has a trigger FOR EACH STATEMENT, and Winnow cannot write so many rows as one statement and still follow them for a checkpoint, a hierarchy or a link that the database does not check. It stored none. Send several shorter COPYs, or name the table in excludeTables."
              .formatted(table.target().name()));
    }
  }

  /** Whether one of the records takes or points to the key of a row that was left out. */
  boolean meetsSkippedKey(RecordSplitter records, CopySender sender, LoginSource login)
      throws IOException, DatabaseError {
    SkippedKeys skipped = session.skippedKeys();
    skipped.loading(table, login);
    List<KeySpace> own = table.linkedKeys().stream().filter(skipped::holdsAny).toList();
    List<Link> links =
        table.links().stream().filter(link -> skipped.holdsAny(link.parent())).toList();
    if (own.isEmpty() && links.isEmpty()) {
      return false;
    }
    RowSource source = new RowSource(new RowSource.Feed("STDIN"), 0, 0, null, List.of());
    Layout layout = null;
    for (RecordSplitter.RawRecord cut = records.next(); cut != null; cut = records.next()) {
      CopyRow sent = new CopyRow(sender, sender.insert(), cut.bytes(), cut.breaks(), source, null);
      layout = layout == null ? session.schema().layout(sent) : layout;
      TableRow row = new TableRow(layout, sent, 0);
      if (own.stream().anyMatch(space -> isSkipped(space, row.key(space)))
          || links.stream().anyMatch(link -> isSkipped(link.parent(), row.parentKey(link)))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Runs it in the open transaction, and gives the count; empty if a row was refused, and nothing
   * of the try is left.
   */
  OptionalLong run(OwnStatement copy, Command command) throws DatabaseError {

    session.checkTakesRows();
    Savepoints.Mark before = session.setSavepoint(null);
    Ticket ticket = session.before(command);
    OptionalLong count = OptionalLong.empty();
    try {
      count = OptionalLong.of(backend.notices().keepUnlessRetried(true, () -> send(copy)));
      session.after(ticket, null);
    } catch (DatabaseError error) {
      if (error.origin() != DatabaseError.Origin.GUARD
          && backend.server().dialect().rowError(error) == null) {
        throw error;
      }
      session.rollBackTo(before);
    }
    session.release(before);

    return count;
  }

  private boolean needsEngine() {
    return session.options().checkpoint() != null
        // Children may follow, and take their parents with them.
        || (session.undoes() && table.pointedTo() && backend.inTransaction())
        || (session.options().run() != null && (table.pointedTo() || !table.links().isEmpty()))
        || table.links().stream().anyMatch(Link::unenforced)
        || table.uniqueKeys().stream()
            .anyMatch(key -> key.checked() == UniqueKey.Checked.BY_WINNOW);
  }

  private long send(OwnStatement copy) throws DatabaseError {
    try {
      return backend.statements().runForClient(copy, () -> {}).count();
    } catch (DatabaseError error) {
      throw ServerError.blameValue(error, backend.server().dialect());
    }
  }

  private boolean isSkipped(KeySpace space, @Nullable Object key) {
    return key != null && session.skippedKeys().standing(space, key) != SkippedKeys.Standing.FREE;
  }
}
