package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.backend.Exchange;
import dev.winnow.proxy.postgres.backend.OwnStatement;
import dev.winnow.proxy.postgres.backend.OwnStatements;
import dev.winnow.proxy.postgres.backend.PendingResponse;
import dev.winnow.proxy.postgres.backend.PendingResponses;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.backend.ServerParameters;
import dev.winnow.proxy.postgres.copy.CopyDataStream;
import dev.winnow.proxy.postgres.copy.CopyIn;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.Field;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.FrontendWriter;
import dev.winnow.proxy.postgres.message.MalformedMessage;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.server.MemoryShare;
import dev.winnow.proxy.text.WireCharset;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One COPY: intercepted, or relayed with its data. */
public final class Copying implements CopyChannel {
  private static final String PORTAL = OwnStatements.SCRATCH;
  private static final int PATIENCE_MILLIS = 100;

  private final ClientSession session;
  private final MessageReader client;

  public Copying(ClientSession session) {
    this.session = session;
    this.client = session.near.in();
  }

  /**
   * Runs a COPY FROM STDIN, and answers it.
   *
   * @param last whether an implicit transaction ends with it
   */
  public void run(ClientStatement.Copy copy, boolean last) throws IOException, DatabaseError {
    long count;
    if (!last) {
      session.transactions.openImplicit();
    }

    try {
      count = CopyIn.run(copy.statement(), this, session.clientLoad);
    } catch (Failed given) {
      throw DatabaseError.own("57014", "COPY from stdin failed: " + given.getMessage());
    }
    if (count == CopyIn.NOT_TAKEN) {
      session.runner.pass(copy.plain(), List.of(), () -> forward(copy.plain().sql()));
      session.server.settle();
    } else {
      restartIdleTimers();
      session.tellOfRows();
      session.replies.complete("COPY " + count);
    }
  }

  /** Relays the client's data for as long as the server asks for it. */
  public void relayData(PendingResponse answer) throws IOException, DatabaseError {
    PendingResponses pending = session.server.pending;
    session.server.await();
    while (pending.awaitsData(answer)) {
      // After the server's error a client may send nothing more, and wait to be told it is ready.
      if (!session.near.awaitMessage(PATIENCE_MILLIS)) {
        continue;
      }
      int type = client.next();
      if (type < 0) {
        throw vanished();
      }
      if (!pending.awaitsData(answer)) {
        client.keep();
      } else if (type == 'd') {
        client.passTo(session.server.out);
      } else if (type == 'c' || type == 'f') {
        pending.awaitsData(answer, false);
        client.passTo(session.server.out);
      } else if (type != 'S' && type != 'H') {
        throw unexpected(type);
      }
    }
    session.server.await();
  }

  @Override
  public @Nullable String setting(String name) {
    return session.server.parameters.value(name);
  }

  @Override
  public WireCharset charset() {
    return session.wire.charset();
  }

  @Override
  public MemoryShare memory() {
    return session.memory.share();
  }

  @Override
  public Backend backend() {
    return session.wire;
  }

  @Override
  public WireCharset charset(String encoding) {
    return ServerParameters.charset(encoding);
  }

  @Override
  public InputStream receive(boolean binary, int columns) throws IOException {
    int format = binary ? 1 : 0;
    session.replies.write(
        out -> {
          out.header('G', 1 + Short.BYTES * (1 + columns)).int8(format).int16(columns);
          for (int i = 0; i < columns; i++) {
            out.int16(format);
          }
          out.flush();
        });
    awaitClient();
    return new CopyDataStream(client, charset());
  }

  @Override
  public void warn(String message) throws IOException {
    session.replies.notice(Diagnostic.of("WARNING", "01000", charset().encode(message)).body());
  }

  /** Any message stops the server's idle timers, and only a ReadyForQuery starts them again. */
  @Override
  public void awaitClient() throws IOException {
    session.server.out.message('H');
    session.server.out.flush();
  }

  /** The last rows may have needed no statement. */
  private void restartIdleTimers() throws IOException, DatabaseError {
    session.server.send('S', new byte[0], new PendingResponse(PendingResponse.Kind.SYNC).hidden());
    session.server.await();
  }

  @Override
  public long copy(String sql, List<ByteBuffer> data, Runnable meanwhile) throws DatabaseError {
    return run(new OwnStatement(sql, false, List.of(), null, data), meanwhile).count();
  }

  @Override
  public Result run(String sql, List<Argument> arguments) throws DatabaseError {
    Exchange.Answer answer = run(OwnStatement.query(sql, false, arguments), () -> {});
    return new Result(answer.count(), fields(answer.shape), answer.rows);
  }

  @Override
  public DatabaseError withContext(DatabaseError error, String context) {
    Diagnostic sent = ServerError.fields(error, session.location);
    if (sent == null) {
      return error;
    }
    DatabaseError restated =
        ServerError.of(sent.at(0).with('W', charset().encode(context)), charset(), "");
    return error.transactionLost() ? restated.losingTransaction() : restated;
  }

  public static EOFException vanished() {
    return new EOFException("The client left in the middle of a COPY.");
  }

  public static MalformedMessage unexpected(int type) {
    return new MalformedMessage("a message of type " + type + " came in the middle of a COPY");
  }

  private Exchange.Answer run(OwnStatement request, Runnable meanwhile) throws DatabaseError {
    session.wire.checkCancelled();
    Exchange exchange = session.wire.statements.run(List.of(request), meanwhile);
    session.wire.keepNotices(exchange);
    return exchange.complete.get(0);
  }

  private List<Field> fields(@Nullable RowDescription shape) {
    return shape == null ? List.of() : shape.fields(charset());
  }

  /** The server has not seen the client's own messages for this statement. */
  private PendingResponse forward(String sql) throws IOException {
    ServerConnection server = session.server;
    FrontendWriter frontend = new FrontendWriter(server.out);
    PendingResponse answer = new PendingResponse(PendingResponse.Kind.EXECUTE);
    answer.shift = session.location.before();
    for (char kind : new char[] {'P', 'S'}) {
      if (server.expect(new PendingResponse(PendingResponse.Kind.CLOSE).hidden())) {
        frontend.close(kind, PORTAL);
      }
    }
    if (server.expect(new PendingResponse(PendingResponse.Kind.PARSE).hidden())) {
      frontend.parse(PORTAL, charset().encode(sql), List.of());
    }
    if (server.expect(new PendingResponse(PendingResponse.Kind.BIND).hidden())) {
      frontend.bind(PORTAL, PORTAL, List.of(), Formats.TEXT);
    }
    if (server.expect(answer)) {
      frontend.execute(PORTAL);
    }
    return answer;
  }
}
