package dev.winnow.proxy.mysql.restore;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.session.Arrival;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.MySqlBackend;
import dev.winnow.proxy.rows.WireRow;
import java.util.List;

/**
 * Takes orphans out of their tables and sends them in again with the checks on, so that the engine
 * rejects, records and counts them as any others. Either all go, or none.
 */
final class OrphanRemoval {
  /** Chooses the keys whose orphans may go, inside the transaction that removes them. */
  interface Choice {
    List<OrphanRows> make() throws DatabaseError;
  }

  private final MySqlBackend wire;
  private final LoadSession load;
  private final boolean own;

  /** With {@code own}, the client has no transaction under way, and the removal commits itself. */
  OrphanRemoval(ClientLoad clientLoad, MySqlBackend wire, boolean own) {

    this.wire = wire;
    this.load = clientLoad.session();
    this.own = own;
  }

  /** False if no key was chosen. */
  boolean of(Choice choice) throws DatabaseError {
    if (own) {
      wire.run("START TRANSACTION");
    }
    List<OrphanRows> links = choice.make();
    if (links.isEmpty()) {
      return false;
    }
    Savepoints.Mark before = load.setSavepoint(null);
    try {
      load.after(load.before(dev.winnow.internal.session.Command.WRITE), null);
      removeAll(links);
      load.completeHierarchies();
      if (own) {
        end(Recognised.Action.COMMIT);
      } else {
        load.release(before);
      }
      return true;
    } catch (DatabaseError failure) {
      undo(before);
      throw failure.state().equals(SqlStates.STOPPED)
          ? DatabaseError.own(
              SqlStates.STOPPED,
              "Winnow stopped: the rows that were loaded without foreign_key_checks hold more orphans than the limit allows. None was removed; the rejects show the first.")
          : failure;
    }
  }

  /** A row that goes may leave orphans of its own. */
  private void removeAll(List<OrphanRows> links) throws DatabaseError {
    for (boolean any = true; any; ) {
      any = false;
      for (OrphanRows link : links) {
        for (List<WireRow> rows = link.deleteSome(); !rows.isEmpty(); rows = link.deleteSome()) {
          any = true;
          InsertResult call = load.insert(RowBatch.of(rows), Arrival.LAST).orThrow();
          // A stop that is due must come now, as it would leave later rows unrecorded.
          load.completeHierarchies();
          if (call.storedRows() > 0) {
            throw DatabaseError.own(
                SqlStates.REFUSED,
                "A trigger changes the orphans of "
                    + link.child().name()
                    + ", so none was removed.");
          }
        }
      }
    }
  }

  private void undo(Savepoints.Mark before) throws DatabaseError {
    if (own) {
      end(Recognised.Action.ROLLBACK);
    } else if (load.holds(before)) {
      load.rollBackTo(before);
      load.release(before);
    }
  }

  private void end(Recognised.Action action) throws DatabaseError {
    Ticket ticket = load.before(dev.winnow.internal.session.Command.of(action));
    wire.run(action + " AND NO CHAIN NO RELEASE");
    load.after(ticket, null);
  }
}
