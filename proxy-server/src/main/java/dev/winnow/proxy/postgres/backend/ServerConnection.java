package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.MessageWriter;
import java.io.IOException;

/** The way to the server, as the client's thread uses it. */
public final class ServerConnection {
  public static final String LOST =
      "The proxy lost its connection to the database, which rolls back what was not committed.";

  public final MessageWriter out;
  public final ServerParameters parameters;
  public final PendingResponses pending;
  public final ServerFlavor flavor;
  private final ResponseRelay relay;
  private boolean unsynced;
  private boolean unsyncedWork;

  public ServerConnection(
      MessageWriter out,
      ServerParameters parameters,
      PendingResponses pending,
      ResponseRelay relay) {
    this.out = out;
    this.parameters = parameters;
    this.pending = pending;
    this.flavor = ServerFlavor.of(parameters);
    this.relay = relay;
  }

  static DatabaseError lost() {
    return DatabaseError.own("08006", LOST).losingTransaction();
  }

  /** Sends a message, unless the server would skip it. */
  public void send(int type, byte[] body, PendingResponse answer) throws IOException {
    if (expect(answer)) {
      out.message(type, body);
    }
  }

  /** Announces a message that is about to be written; false if it must not be. */
  public boolean expect(PendingResponse answer) {
    boolean due = pending.add(answer);
    if (due) {
      unsynced = answer.kind.extended() || (unsynced && answer.kind == PendingResponse.Kind.QUERY);
      unsyncedWork =
          answer.kind == PendingResponse.Kind.BIND
              || answer.kind == PendingResponse.Kind.EXECUTE
              || (unsyncedWork && answer.kind.extended());
    }
    return due;
  }

  /** Whether the server has had messages of the extended protocol since its last Sync. */
  public boolean unsynced() {
    return unsynced;
  }

  /** Whether a Sync would commit something, or close a portal, outside a transaction block. */
  public boolean unsyncedWork() {
    return unsyncedWork;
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
    pending.undo();
  }

  /** Waits for all answers, and fails if the client's pipeline has. */
  public void settle() throws DatabaseError {
    await();
    Diagnostic error = pending.skipsAfter();
    if (error != null) {
      throw ServerError.of(error, parameters.charset(), null);
    }
  }

  /** Lets the answers to a departing client's last messages reach it. */
  public void finish() throws DatabaseError {
    if (!ended()) {
      await();
    }
  }

  /** Tells the server that the session is over, which rolls back what is not committed. */
  public void terminate() {
    relay.expectEnd();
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

  /** I, T or E. A statement that is under way can only turn T into E. */
  public char status() {
    return relay.status();
  }

  public boolean ended() {
    return relay.ended();
  }
}
