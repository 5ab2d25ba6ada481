package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.proxy.postgres.ClientSession;
import dev.winnow.proxy.postgres.backend.Exchange;
import dev.winnow.proxy.postgres.backend.OwnStatement;
import dev.winnow.proxy.postgres.backend.PendingResponse;
import dev.winnow.proxy.postgres.backend.ServerFlavor;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import java.io.IOException;
import java.util.List;

/**
 * Keeps PostgreSQL's rules for transactions. What a client sends up to a Sync, or in one Query, is
 * one implicit transaction. The proxy's own statements would end it, so it becomes a real one that
 * the proxy opens and ends.
 */
public final class Transactions {
  private static final String IN_PROGRESS = "25001";
  private static final String ABORT =
      "SELECT 'the Winnow proxy aborts this transaction for an error of its own'::pg_catalog.int4";

  private final ClientSession session;
  private boolean unsyncedWrite;

  public Transactions(ClientSession session) {
    this.session = session;
  }

  /** Waits for the client's earlier messages, and keeps what they did open. */
  public void beforeOwnWork() throws DatabaseError {
    session.server.settle();
    if (session.server.unsyncedWork()) {
      openImplicit();
    }
  }

  /** Makes sure that what follows is in a transaction. */
  public void openImplicit() throws DatabaseError {
    LoadSession load = session.clientLoad.session();
    if (load.beginOwn() && unsyncedWrite && session.server.unsyncedWork()) {
      load.after(load.before(dev.winnow.internal.session.Command.WRITE), null);
    }
    unsyncedWrite = false;
  }

  /** A statement that may write goes to the server, perhaps before any transaction is open. */
  void forwardingWrite() {
    unsyncedWrite = true;
  }

  /** A Sync or a Query goes to the server, and ends what is implicit. */
  public void forwardingEnd() {
    unsyncedWrite = false;
  }

  /** Fails as the server would if an error has aborted the transaction. */
  void checkUsable() throws DatabaseError {
    if (session.server.status() == 'E') {
      throw DatabaseError.own(
          "25P02",
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  /** Whether this may run in an aborted transaction. */
  static boolean recovers(ClientStatement command) {
    return command instanceof ClientStatement.Control control
        && switch (control.meaning().action()) {
          case BEGIN, SAVEPOINT, RELEASE_SAVEPOINT -> false;
          default -> true;
        };
  }

  void control(ClientStatement.Control command) throws IOException, DatabaseError {
    Recognised.Action action = command.meaning().action();
    boolean implicit = session.wire.ownTransaction();
    boolean needsBlock =
        command.meaning().savepoint() != null
            || action == Recognised.Action.COMMIT_AND_CHAIN
            || action == Recognised.Action.ROLLBACK_AND_CHAIN;
    if (implicit && needsBlock) {
      throw DatabaseError.own("25P01", "This statement can only be used in transaction blocks.");
    }
    try {
      Ticket ticket =
          session
              .clientLoad
              .session()
              .before(
                  dev.winnow.internal.session.Command.of(
                      command.sql(), command.meaning(), session.flavor.dialect()));
      if (ticket.forwards()) {
        send(command, ticket);
      } else {
        session.wire.statements.run(List.of());
        session.replies.complete(tag(action));
      }
    } finally {
      if (recovers(command)) {
        session.wire.tablesMayChange();
      }

      if (!session.wire.inTransaction()) {
        session.portals.clear();
      }
    }
  }

  /** Ends the implicit transaction, which has failed if any of its statements has. */
  public void endImplicit(boolean failed) throws IOException, DatabaseError {
    resync();
    if (failed || session.server.status() == 'E') {
      session.clientLoad.session().rollBackOwn();
    } else {
      session.clientLoad.session().commitOwn();
    }
  }

  /** Does to the transaction what an error does on the server, though the proxy raised this one. */
  public void failed(DatabaseError error) throws IOException {
    try {
      if (session.server.pending.skipsAfter() != null) {
        return;
      }
      beforeOwnWork();
      if (session.wire.ownTransaction()) {
        session.clientLoad.session().rollBackOwn();
      } else if (session.server.status() == 'T'
          && !error.state().equals(SqlStates.STOPPED)
          && session.flavor == ServerFlavor.POSTGRESQL) {
        session.wire.statements.run(OwnStatement.command(ABORT));
      }
    } catch (DatabaseError aborted) {
      session.clientLoad.session().failed(aborted);
    }
  }

  private void send(ClientStatement.Control command, Ticket ticket)
      throws IOException, DatabaseError {
    Recognised.Action action = command.meaning().action();
    boolean adopts = action == Recognised.Action.BEGIN && session.wire.ownTransaction();
    Exchange exchange;
    try {
      exchange = session.wire.statements.run(List.of(OwnStatement.command(command.sql())));
    } catch (DatabaseError failure) {
      session.clientLoad.session().after(ticket, failure);
      throw failure;
    }
    session.clientLoad.session().after(ticket, null);
    session.tellOfRows();
    for (byte[] notice : exchange.notices) {
      if (!adopts || !Diagnostic.read(notice).state().equals(IN_PROGRESS)) {
        session.replies.notice(notice);
      }
    }
    session.replies.complete(
        session.flavor == ServerFlavor.H2 ? tag(action) : exchange.complete.get(0).tag);
  }

  /** Gets the server out of skipping, and learns the transaction's status. */
  private void resync() throws IOException, DatabaseError {
    if (session.server.unsynced()) {
      session.server.send(
          'S', new byte[0], new PendingResponse(PendingResponse.Kind.SYNC).hidden());
    }
    session.server.await();
  }

  private static String tag(Recognised.Action action) {
    return switch (action) {
      case BEGIN, SAVEPOINT, COMMIT -> action.name();
      case RELEASE_SAVEPOINT -> "RELEASE";
      case ROLLBACK, ROLLBACK_TO_SAVEPOINT -> "ROLLBACK";
      default -> "SET";
    };
  }
}
