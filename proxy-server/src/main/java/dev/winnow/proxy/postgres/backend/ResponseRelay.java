package dev.winnow.proxy.postgres.backend;

import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.FatalError;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.PgStream;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Reads all that the server sends, on a thread of its own, so that an idle client hears of it and
 * no pipeline can block both ways. Whoever writes to the client holds the lock of its writer.
 */
final class ResponseRelay implements Runnable {
  static final String CANCELED = "57014";

  // Larger ones are passed on unread.
  private static final int MAX_ERROR_BYTES = 1 << 20;

  private final MessageReader server;
  private final MessageWriter client;
  private final Socket clientSocket;
  private final ServerParameters parameters;
  private final PendingResponses pending;
  private final AtomicBoolean cancelled;
  private volatile char status = 'I';
  private volatile boolean ended;
  private volatile boolean expectsEnd;
  private boolean explained;
  private boolean unflushed;

  /** The socket is the client's without TLS, whose input can be ended. */
  ResponseRelay(
      PgStream server,
      PgStream client,
      Socket clientSocket,
      ServerParameters parameters,
      PendingResponses pending,
      AtomicBoolean cancelled) {
    this.server = server.in();
    this.client = client.out();
    this.clientSocket = clientSocket;
    this.parameters = parameters;
    this.pending = pending;
    this.cancelled = cancelled;
  }

  /** The transaction's status in the server's latest ReadyForQuery. */
  char status() {
    return status;
  }

  /** The next ReadyForQuery will follow a BEGIN. No answer may be owed. */
  void assumeBegun() {
    status = 'T';
  }

  boolean ended() {
    return ended;
  }

  /** The proxy is about to close the connection itself. */
  void expectEnd() {
    expectsEnd = true;
  }

  @Override
  public void run() {
    server.beforeWaiting(this::flush);
    try {
      for (int type = server.next(); type >= 0; type = server.next()) {
        take(type);
      }
    } catch (IOException lost) {
      // Whichever side it was, the session is over.
    } finally {
      end();
    }
  }

  private void take(int type) throws IOException {
    PendingResponse first = pending.first();
    Exchange own = first == null ? null : first.exchange;
    if (type == 'S') {
      byte[] body = server.body();
      parameters.update(body);
      write(type, body);
    } else if (type == 'E') {
      error(first);
    } else if (first == null || type == 'A') {
      pass();
    } else if (type == 'Z') {
      byte[] body = server.body();
      status = (char) new MessageBody(body).int8();
      if (!first.hidden) {
        write(type, body);
      }
      pending.answered();
    } else if (own != null) {
      own.take(type, server);
    } else {
      boolean last = first.endsWith(type);
      if (type == 'N' && first.shift > 0 && server.left() <= MAX_ERROR_BYTES) {
        write(type, Diagnostic.read(server.body()).shifted(first.shift).body());
      } else if (!last || !first.hidden) {
        pass();
      }
      if (last) {
        pending.answered();
      } else if (type == 'G') {
        first.mustAsk = false;
        pending.awaitsData(first, true);
      }
    }
  }

  private void error(@Nullable PendingResponse first) throws IOException {
    Exchange own = first == null ? null : first.exchange;
    if (own == null && server.left() > MAX_ERROR_BYTES) {
      pass();
      if (first != null) {
        pending.failed(Diagnostic.of("ERROR", "XX000", new byte[0]));
      }
      return;
    }
    Diagnostic error = Diagnostic.read(server.body());
    if (first == null || error.endsSession()) {
      write('E', error.body());
      explained = error.endsSession();
    } else if (own != null) {
      own.failed(error);
    } else {
      if (error.state().equals(CANCELED)) {
        // The request is spent, and must not stop an insert that waits behind this statement.
        cancelled.set(false);
      }
      // Under the lock, so that the client's thread cannot answer ahead of the error.
      synchronized (client) {
        pending.failed(error);
        if (first.mustAsk) {
          // Text, in no columns.
          write('G', new byte[3]);
        }
        write('E', error.shifted(first.shift).body());
      }
    }
  }

  private void pass() throws IOException {
    synchronized (client) {
      // Nothing can follow half a message.
      explained = true;
      server.passTo(client);
      unflushed = true;
      explained = false;
    }
  }

  private void write(int type, byte[] body) throws IOException {
    synchronized (client) {
      client.message(type, body);
      unflushed = true;
    }
  }

  private void flush() throws IOException {
    if (unflushed) {
      unflushed = false;
      synchronized (client) {
        client.flush();
      }
    }
  }

  private void end() {
    try {
      if (!explained && !expectsEnd) {
        write('E', Diagnostic.fatal("08006", FatalError.SERVER_LOST).body());
      }
      flush();
    } catch (IOException gone) {
      // There is nobody to tell.
    }
    ended = true;
    pending.connectionLost();
    try {
      if (!expectsEnd) {
        clientSocket.shutdownInput();
      }
    } catch (IOException closed) {
      // Its reader has stopped already.
    }
  }
}
