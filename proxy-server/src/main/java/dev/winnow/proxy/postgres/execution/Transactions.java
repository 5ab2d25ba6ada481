package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.StatementWork;
import dev.winnow.proxy.postgres.backend.Exchange;
import dev.winnow.proxy.postgres.backend.Notices;
import dev.winnow.proxy.postgres.backend.OwnStatements;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerFlavor;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Translates between PostgreSQL's transactions and the load's. What a client sends up to a Sync, or
 * in one Query, is one implicit transaction. The proxy's own statements would end it, so the load
 * makes a real one of it. And an error of the proxy's must abort a transaction as the server's
 * does.
 */
public final class Transactions {
  private static final int MAX_KINDS_OF_WORK = 100;

  private static final Pattern PLAIN_BEGIN = Pattern.compile("(?i)BEGIN;?");
  private static final String ABORT =
      "SELECT 'the Winnow proxy aborts this transaction for an error of its own'::pg_catalog.int4";

  private final ServerConnection server;
  private final OwnStatements statements;
  private final Notices notices;
  private final LoadSession load;
  private final Replies replies;
  // What the implicit transaction has done, for as long as the load does not know of it.
  private final Set<StatementWork> implicitWork = new HashSet<>();

  public Transactions(PostgresBackend backend, LoadSession load, Replies replies) {
    this.notices = backend.notices();
    this.server = backend.server();
    this.statements = backend.statements();
    this.load = load;
    this.replies = replies;
  }

  /** Waits for the client's earlier messages, and keeps what they did open. */
  public void beforeOwnWork() throws DatabaseError {
    server.settle();
    if (server.unsyncedWork()) {
      openImplicit();
    }
  }

  /** Makes sure that what follows is in a transaction. */
  void openImplicit() throws DatabaseError {
    if (load.beginOwn() && server.unsyncedWork()) {
      for (StatementWork work : implicitWork) {
        load.after(load.before(Command.of(work)), null);
      }
    }
    implicitWork.clear();
  }

  /** Notes a statement that is forwarded outside any transaction that the load knows of. */
  void sentOutside(Command command) {
    implicitWork.add(
        implicitWork.size() < MAX_KINDS_OF_WORK ? command.work() : StatementWork.ANY_WRITE);
  }

  /** A pipeline or a Query has ended, and its implicit transaction with it. */
  void clientIdle() {
    implicitWork.clear();
  }

  /**
   * Ends the implicit transaction, which has failed if any of its statements has.
   *
   * @param more whether the client has sent more already, with which its BEGIN can go
   */
  public void endImplicit(boolean failed, boolean more) throws IOException, DatabaseError {
    if (!more) {
      statements.catchUp();
    }
    // This gets the server out of skipping, and tells the transaction's status.
    if (server.unsynced()) {
      server.sendSync(true);
    }
    server.await();
    if (failed || server.status() == 'E') {
      load.rollBackOwn();
    } else {
      load.commitOwn();
    }
  }

  /** Does to the transaction what an error does on the server, though the proxy raised this one. */
  public void failed(DatabaseError error) {
    if (server.skipping()) {
      return;
    }
    try {
      beforeOwnWork();
      if (load.ownsTransaction()) {
        load.rollBackOwn();
      } else if (server.status() == 'T'
          && !error.state().equals(SqlStates.STOPPED)
          && server.dialect().has(Trait.ERROR_ABORTS_TRANSACTION)) {
        statements.run(ABORT);
      }
    } catch (DatabaseError aborted) {
      load.failed(aborted);
    }
  }

  /** Whether this ends a transaction or a part of one, and so may run in one that is aborted. */
  static boolean recovers(ClientStatement statement) {
    return statement instanceof ClientStatement.Control control
        && switch (control.meaning().action()) {
          case BEGIN, SAVEPOINT, RELEASE_SAVEPOINT -> false;
          default -> true;
        };
  }

  /** Runs transaction control, and answers it. */
  void control(ClientStatement.Control control) throws IOException, DatabaseError {
    Recognised.Action action = control.meaning().action();
    boolean implicit = load.ownsTransaction();
    if (implicit
        && (control.meaning().savepoint() != null
            || action == Recognised.Action.COMMIT_AND_CHAIN
            || action == Recognised.Action.ROLLBACK_AND_CHAIN)) {
      throw DatabaseError.own("25P01", "This statement can only be used in transaction blocks.");
    }
    Ticket ticket = load.before(control.command());
    if (!ticket.forwards()) {
      statements.run(List.of());
      replies.complete(tag(action));
      return;
    }
    if (!implicit
        && PLAIN_BEGIN.matcher(control.command().sql()).matches()
        && statements.deferBegin()) {
      load.after(ticket, null);
      replies.complete(tag(action));
      return;
    }
    // The server would warn of a transaction in progress, of which the client knows nothing.
    boolean adopts = action == Recognised.Action.BEGIN && load.ownsTransaction();
    Exchange exchange;
    try {
      Notices.Work<Exchange> run = () -> statements.run(control.command().sql());
      exchange = adopts ? run.run() : notices.keep(run);
    } catch (DatabaseError failure) {
      load.after(ticket, failure);
      throw failure;
    }
    load.after(ticket, null);
    replies.rowNotices();

    replies.complete(
        server.flavor().has(ServerFlavor.Feature.CONTROL_TAGS)
            ? exchange.answers().get(0).tag()
            : tag(action));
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
