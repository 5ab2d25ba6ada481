package dev.winnow.proxy.mysql.restore;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.engine.Call;
import dev.winnow.internal.engine.Load;
import dev.winnow.internal.engine.SavepointMark;
import dev.winnow.proxy.load.Conversation;
import dev.winnow.proxy.mysql.backend.MySqlWire;
import dev.winnow.proxy.rows.WireRow;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Takes orphans out of their tables and sends them in again with the checks on, so that the engine
 * rejects, records and counts them as any others. Either all go, or none.
 */
final class Removal {
  /** Chooses the keys whose orphans may go, inside the transaction that removes them. */
  interface Choice {
    List<Orphans> make() throws DatabaseError;
  }

  private final Conversation conversation;
  private final MySqlWire wire;
  private final Load load;
  private final boolean own;

  /** With {@code own}, the client has no transaction under way, and the removal commits itself. */
  Removal(Conversation conversation, MySqlWire wire, boolean own) {
    this.conversation = conversation;
    this.wire = wire;
    this.load = conversation.load();
    this.own = own;
  }

  /** False if no key was chosen. */
  boolean of(Choice choice) throws DatabaseError {
    if (own) {
      wire.run("START TRANSACTION");
    }
    List<Orphans> links = choice.make();
    if (links.isEmpty()) {
      return false;
    }
    SavepointMark before = load.savepoints().set(null);
    try {
      load.other().write();
      removeAll(links);
      load.completeHierarchies();
      if (own) {
        load.saveBeforeCommit();
        wire.run("COMMIT AND NO CHAIN NO RELEASE");
        conversation.ended(true);
      } else {
        load.savepoints().release(before);
      }
      return true;
    } catch (DatabaseError failure) {
      undo(before);
      throw failure.state().equals(SqlStates.STOPPED)
          ? DatabaseError.own(
              SqlStates.STOPPED,
              "Winnow stopped: the rows that were loaded without foreign_key_checks hold more orphans than the limit allows. None was removed; the rejects show the first.")
          : failure;
    } finally {
      load.endCall();
    }
  }

  /** A row that goes may leave orphans of its own. */
  private void removeAll(List<Orphans> links) throws DatabaseError {
    for (boolean any = true; any; ) {
      any = false;
      for (Orphans link : links) {
        for (List<WireRow> rows = link.takeOut(); !rows.isEmpty(); rows = link.takeOut()) {
          any = true;
          Call call = new Call(rows);
          conversation.insert(call);
          // A stop that is due must come now, as it would leave later rows unrecorded.
          load.completeHierarchies();
          if (IntStream.range(0, call.size()).anyMatch(call::stored)) {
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

  private void undo(SavepointMark before) throws DatabaseError {
    if (own) {
      wire.run("ROLLBACK AND NO CHAIN NO RELEASE");
      conversation.ended(false);
    } else if (load.savepoints().holds(before)) {
      load.savepoints().rollBackTo(before);
      load.savepoints().release(before);
    }
  }
}
