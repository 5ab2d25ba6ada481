package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.proxy.postgres.message.CopyDataStream;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.FatalError;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.PgStream;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The connection to the server, as the client's thread uses it. That thread only writes: each
 * message is queued with its {@link PendingResponse} first, and a {@link ResponseRelay} reads the
 * answers. So the client's pipeline stays one, and nobody waits unless they need an outcome.
 */
public final class ServerConnection {
  private static final int COPY_POLL_MILLIS = 100;

  private final MessageWriter out;
  private final PgStream client;
  private final ServerParameters parameters;
  private final Dialect dialect;
  private final AtomicBoolean cancelled = new AtomicBoolean();
  private final PendingResponses pending = new PendingResponses();
  private final ResponseRelay relay;
  private final Notices notices;
  private boolean unsynced;
  private boolean unsyncedWork;

  /** Starts the relay. The socket is the client's without TLS, whose input can be ended. */
  public ServerConnection(
      PgStream server, PgStream client, Socket clientSocket, ServerParameters parameters) {
    this.out = server.out();
    this.client = client;
    this.parameters = parameters;
    this.dialect = parameters.flavor().dialect();
    this.notices = new Notices(dialect);

    this.relay = new ResponseRelay(server, client, clientSocket, parameters, pending, cancelled);
    client.in().beforeWaiting(out);
    Thread thread = new Thread(relay, Thread.currentThread().getName() + "-relay");
    thread.setDaemon(true);
    thread.start();
  }

  public ServerParameters parameters() {
    return parameters;
  }

  public ServerFlavor flavor() {
    return parameters.flavor();
  }

  public Dialect dialect() {
    return dialect;
  }

  public WireCharset charset() {
    return parameters.charset();
  }

  /** I, T or E. A statement that is under way can only turn T into E. */
  public char status() {
    return relay.status();
  }

  public boolean ended() {
    return relay.ended();
  }

  /** Whether an error makes the server skip all until it is sent a Sync. */
  public boolean skipping() {
    return pending.skipsAfter() != null;
  }

  /** Whether the server has had messages of the extended protocol since its last Sync. */
  public boolean unsynced() {
    return unsynced;
  }

  /** Whether a Sync would commit something, or close a portal, outside a transaction block. */
  public boolean unsyncedWork() {
    return unsyncedWork;
  }

  /** Sends the message that asks for this answer, unless the server would skip it. */
  public PendingResponse send(PendingResponse answer, byte[] body) throws IOException {
    if (expect(answer)) {
      out.message(answer.request, body);
    }
    return answer;
  }

  /** Sends a Sync, whose answer goes to the client unless it is hidden. */
  public void sendSync(boolean hidden) throws IOException {
    send(new PendingResponse('S').hidden(hidden), new byte[0]);
  }

  /** Has the server send the answers that it holds back. */
  public void sendFlush() throws IOException {
    if (unsynced) {
      out.message('H');
    }
    out.flush();
  }

  /**
   * Any message stops the server's idle timers, and takes a pooler's session, until the next Sync.
   */
  public void keepBusy() throws IOException {
    unsynced = true;
    sendFlush();
  }

  /** Waits for all answers, or until the server asks for a COPY's data. */
  public void await() throws DatabaseError {
    try {
      if (pending.heldBack()) {
        out.message('H');
      }
      out.flush();
      if (!pending.await()) {
        throw lost();
      }
    } catch (IOException broken) {
      throw lost();
    }
    undoFailed();
  }

  /** Waits for all answers, and fails if the client's pipeline has. */
  public void settle() throws DatabaseError {
    await();
    failIfRelayed(pending.skipsAfter());
  }

  /** Waits for all answers, and fails if this one has. */
  public void settle(PendingResponse answer) throws DatabaseError {
    await();
    failIfRelayed(answer.error);
  }

  /** Takes back what was noted of messages that are known to have failed or been skipped. */
  public void undoFailed() {
    pending.undo();
  }

  /** Relays the client's data for as long as the server asks for it. */
  public void relayCopyData(PendingResponse answer) throws IOException, DatabaseError {
    await();
    while (pending.awaitsData(answer)) {
      // After the server's error a client may send nothing more, and wait to be told it is ready.
      if (client.awaitMessage(COPY_POLL_MILLIS)
          && (client.in().peek() < 0 || pending.awaitsData(answer))) {
        int type = client.in().next();
        if (type == 'c' || type == 'f') {
          pending.awaitsData(answer, false);
        }
        if (type == 'd' || type == 'c' || type == 'f') {
          client.in().passTo(out);
        } else if (type != 'S' && type != 'H') {
          throw CopyDataStream.unexpected(type);
        }
      }
    }
    await();
  }

  /** Any thread may say whether the client wants the proxy's next statement cancelled. */
  public void setCancelled(boolean wanted) {
    cancelled.set(wanted);
  }

  /** Tells the server that the session is over, which rolls back what is not committed. */
  public void terminate() {
    relay.expectEnd();
    notices.clear();
    try {
      // In the middle of a message or of a COPY, only closing the socket is safe.
      if (!ended() && pending.first() == null) {
        out.message('X');
        out.flush();
      }
    } catch (IOException gone) {
      // The session is over already.
    }
  }

  void assumeBegun() {
    relay.assumeBegun();
  }

  Notices notices() {
    return notices;
  }

  MessageWriter out() {
    return out;
  }

  /** Announces a message that is about to be written; false if it must not be. */
  boolean expect(PendingResponse answer) {
    boolean due = pending.add(answer);
    if (due) {
      unsynced = answer.extended() || (unsynced && answer.request != 'S');
      unsyncedWork =
          answer.request == 'B' || answer.request == 'E' || (unsyncedWork && answer.extended());
    }
    return due;
  }

  /** The same for one that cannot fail, and so needs no Sync. */
  boolean expectAside(PendingResponse answer) {
    return pending.add(answer);
  }

  void checkCancelled() throws DatabaseError {
    if (cancelled.getAndSet(false)) {
      throw DatabaseError.own(ResponseRelay.CANCELED, "canceling statement due to user request");
    }
  }

  static DatabaseError lost() {
    return DatabaseError.own("08006", FatalError.SERVER_LOST).losingTransaction();
  }

  private void failIfRelayed(@Nullable Diagnostic error) throws DatabaseError {
    if (error != null) {
      throw ServerError.of(error, parameters, null);
    }
  }
}
