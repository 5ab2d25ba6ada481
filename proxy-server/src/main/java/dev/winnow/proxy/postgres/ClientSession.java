package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.backend.PendingResponse;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.backend.ServerFlavor;
import dev.winnow.proxy.postgres.client.ClientMemory;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.execution.Descriptions;
import dev.winnow.proxy.postgres.execution.InsertPipeline;
import dev.winnow.proxy.postgres.execution.NameRegistry;
import dev.winnow.proxy.postgres.execution.NamedStatement;
import dev.winnow.proxy.postgres.execution.Portal;
import dev.winnow.proxy.postgres.execution.SessionOptions;
import dev.winnow.proxy.postgres.execution.StatementRunner;
import dev.winnow.proxy.postgres.execution.Transactions;
import dev.winnow.proxy.postgres.extended.ExtendedProtocol;
import dev.winnow.proxy.postgres.message.MalformedMessage;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.PgStream;
import dev.winnow.proxy.postgres.simple.SimpleProtocol;
import dev.winnow.proxy.server.Client;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;

/** One client from its login on: the parts that serve it, and the loop over its messages. */
public final class ClientSession {
  // A client that stops within a large message holds memory that others may need.
  private static final int LARGE_BYTES = 1 << 20;
  private static final int MILLIS_TO_GO_ON = 20_000;

  final PgStream near;
  public final Replies replies;
  public final ServerConnection server;
  public final ServerFlavor flavor;
  public final ClientMemory memory;
  public final PostgresBackend wire;
  public final ClientLoad clientLoad;
  public final SessionOptions options;
  public final Descriptions descriptions;
  public final Transactions transactions = new Transactions(this);
  public final StatementRunner runner = new StatementRunner(this);
  public final InsertPipeline inserts = new InsertPipeline(this);
  public final ExtendedProtocol extended = new ExtendedProtocol(this);
  public final NameRegistry<NamedStatement> statements =
      new NameRegistry<>("statements", NamedStatement::weight);
  public final NameRegistry<Portal> portals = new NameRegistry<>("portals", Portal::weight);

  /** The statement that an error would be about. */
  public StatementLocation location = StatementLocation.NONE;

  private final MessageReader in;
  private final SimpleProtocol simple = new SimpleProtocol(this);
  private final AtomicBoolean cancelled;
  private final int mostBytes;
  private boolean skipping;
  private boolean idle = true;

  public ClientSession(
      Client client, PgStream near, ServerConnection server, AtomicBoolean cancelled)
      throws DatabaseError {
    this.near = near;
    this.in = near.in();
    this.replies = new Replies(near.out(), server.parameters);
    this.server = server;
    this.flavor = server.flavor;
    this.memory = new ClientMemory(client.memory());
    this.cancelled = cancelled;
    this.mostBytes = client.maxPacketBytes();
    Dialect dialect = flavor.dialect();
    this.wire = new PostgresBackend(server, dialect, transactions::beforeOwnWork, cancelled);
    this.clientLoad = new ClientLoad(wire, dialect, client);
    this.options = new SessionOptions(clientLoad);
    this.descriptions = new Descriptions(wire, dialect);
  }

  /** Serves until either side leaves; true if the client said that it would. */
  public boolean serve() throws IOException {
    in.beforeWaiting(server.out);
    int type = in.next();
    for (; type >= 0 && type != 'X' && !server.ended(); type = in.next()) {
      if (idle) {
        cancelled.set(false);
      }
      idle = type == 'S' || type == 'Q' || type == 'F';
      server.pending.undo();
      take(type);
      if (inserts.empty()) {
        memory.release();
      }
    }
    return type == 'X';
  }

  /**
   * Whether the client's next message is a Bind. It owes one, a Flush or a Sync, so this may wait.
   */
  public boolean runsNext() throws IOException {
    int type = in.next();
    if (type >= 0) {
      in.keep();
    }
    return type == 'B';
  }

  /** Passes on what triggers said, and what Winnow left out. */
  public void tellOfRows() throws IOException {
    for (byte[] notice : wire.takeNotices()) {
      replies.notice(notice);
    }
    replies.notes(clientLoad.takeWarnings());
  }

  private void take(int type) throws IOException {
    if (type == 'S') {
      end();
    } else if ("QFPBDECH".indexOf(type) < 0) {
      // The rest of a COPY that has failed.
      if ("dcf".indexOf(type) < 0) {
        throw new MalformedMessage("a message has the unknown type " + type);
      }
    } else if (!skipping && server.pending.skipsAfter() == null) {
      boolean simpleQuery = type == 'Q' || type == 'F';
      if (simpleQuery && pipelineFails()) {
        return;
      }
      boolean unanswered = true;
      try {
        unanswered = answer(type);
      } catch (DatabaseError error) {
        fail(error);
      }
      if (unanswered && simpleQuery) {
        end();
      } else if (!unanswered) {
        letGo();
      }
    }
  }

  /**
   * Finishes a pipeline that a Query cuts short. If it fails, the Query is skipped with the rest.
   */
  private boolean pipelineFails() throws IOException {
    try {
      if (server.unsynced()) {
        server.settle();
      }
      inserts.run(false);
    } catch (DatabaseError error) {
      fail(error);
    }
    return skipping;
  }

  /** False if the server will say when it is ready. */
  private boolean answer(int type) throws IOException, DatabaseError {
    if (in.left() > mostBytes) {
      throw DatabaseError.own(
          SqlStates.TOO_LARGE,
          "A message of %d bytes is past the proxy's limit of %d. Send less at once, or raise --max-packet."
              .formatted(in.left(), mostBytes));
    }
    memory.holdMessage(in.left());
    byte[] message = in.left() < LARGE_BYTES ? in.body() : near.bodyWithin(MILLIS_TO_GO_ON);
    if (type == 'Q' || type == 'P') {
      memory.holdText(message);
    }
    switch (type) {
      case 'Q' -> {
        return simple.run(message);
      }
      case 'F' -> {
        return simple.callFunction(message);
      }
      case 'P' -> extended.parse(message);
      case 'B' -> extended.bind(message);
      case 'D' -> extended.describe(message);
      case 'E' -> extended.execute(message);
      case 'C' -> extended.close(message);
      default -> {
        inserts.run(false);
        server.out.message('H');
        replies.flush();
      }
    }
    if (flavor == ServerFlavor.H2) {
      server.await();
    }
    return true;
  }

  /**
   * Gives the client an error, after the answers to its earlier messages, unless one of those
   * fails.
   */
  private void fail(DatabaseError error) throws IOException {
    DatabaseError first = error;
    StatementLocation at = location;
    try {
      server.settle();
      inserts.run(false);
    } catch (DatabaseError earlier) {
      first = earlier;
      at = location;
    }
    skipping = true;
    transactions.failed(first);
    if (server.ended()) {
      throw new EOFException(ServerConnection.LOST);
    }
    tellOfRows();
    if (!ServerError.relayed(first)) {
      replies.error(first, at);
    }
  }

  /** Ends a pipeline or a Query, and any implicit transaction with it. */
  private void end() throws IOException {
    try {
      inserts.run(true);
    } catch (DatabaseError error) {
      fail(error);
    }
    if (!wire.ownTransaction() && server.unsynced()) {
      replies.summary();
      transactions.forwardingEnd();
      server.send('S', new byte[0], new PendingResponse(PendingResponse.Kind.SYNC));
    } else {
      try {
        transactions.endImplicit(skipping);
      } catch (DatabaseError error) {
        fail(error);
      }
      tellOfRows();
      replies.ready(server.status());
    }
    skipping = false;
    letGo();
  }

  /** An idle client must not keep its last rows in memory. */
  private void letGo() {
    location = StatementLocation.NONE;
    Portal unnamed = portals.get("");
    if (!wire.inTransaction()) {
      portals.clear();
      wire.tablesMayChange();
    } else if (unnamed != null && unnamed.spent()) {
      portals.remove("");
    }
  }
}
