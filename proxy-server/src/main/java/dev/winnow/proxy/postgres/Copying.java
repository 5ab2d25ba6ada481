package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.backend.Result;
import dev.winnow.proxy.postgres.copy.CopyIn;
import dev.winnow.proxy.server.MemoryShare;
import dev.winnow.proxy.text.WireCharset;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One COPY: intercepted, or relayed with its data. */
final class Copying implements CopyChannel {
  private static final String PORTAL = OwnStatements.SCRATCH;
  private static final int PATIENCE_MILLIS = 100;

  private final Session session;
  private final MessageReader client;

  Copying(Session session) {
    this.session = session;
    this.client = session.near.in();
  }

  /**
   * Runs a COPY FROM STDIN, and answers it.
   *
   * @param last whether an implicit transaction ends with it
   */
  void run(Command.Copy copy, boolean last) throws IOException, DatabaseError {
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
      session.actions.pass(copy.plain(), List.of(), () -> forward(copy.plain().sql()));
      session.link.settle();
    } else {
      restartIdleTimers();
      session.tellOfRows();
      session.replies.complete("COPY " + count);
    }
  }

  /** Relays the client's data for as long as the server asks for it. */
  void relayData(Expected answer) throws IOException, DatabaseError {
    Owed owed = session.link.owed;
    session.link.await();
    while (owed.awaitsData(answer)) {
      // After the server's error a client may send nothing more, and wait to be told it is ready.
      if (!session.near.speaksWithin(PATIENCE_MILLIS)) {
        continue;
      }
      int type = client.next();
      if (type < 0) {
        throw vanished();
      }
      if (!owed.awaitsData(answer)) {
        client.keep();
      } else if (type == 'd') {
        client.passTo(session.link.out);
      } else if (type == 'c' || type == 'f') {
        owed.awaitsData(answer, false);
        client.passTo(session.link.out);
      } else if (type != 'S' && type != 'H') {
        throw unexpected(type);
      }
    }
    session.link.await();
  }

  @Override
  public @Nullable String setting(String name) {
    return session.link.reported.value(name);
  }

  @Override
  public WireCharset charset() {
    return session.wire.charset();
  }

  @Override
  public MemoryShare memory() {
    return session.room.share();
  }

  @Override
  public Backend backend() {
    return session.wire;
  }

  @Override
  public WireCharset charset(String encoding) {
    return Reported.charset(encoding);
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
    return new CopyData(client, charset());
  }

  @Override
  public void warn(String message) throws IOException {
    session.replies.notice(Diagnostic.of("WARNING", "01000", charset().encode(message)).body());
  }

  /** Any message stops the server's idle timers, and only a ReadyForQuery starts them again. */
  @Override
  public void awaitClient() throws IOException {
    session.link.out.message('H');
    session.link.out.flush();
  }

  /** The last rows may have needed no statement. */
  private void restartIdleTimers() throws IOException, DatabaseError {
    session.link.send('S', new byte[0], new Expected(Expected.Kind.SYNC).hidden());
    session.link.await();
  }

  @Override
  public long copy(String sql, List<ByteBuffer> data, Runnable meanwhile) throws DatabaseError {
    return run(new Request(sql, false, List.of(), null, data), meanwhile).count();
  }

  @Override
  public Result run(String sql, List<Argument> arguments) throws DatabaseError {
    Exchange.Answer answer = run(Request.query(sql, false, arguments), () -> {});
    return new Result(answer.count(), fields(answer.shape), answer.rows);
  }

  @Override
  public DatabaseError withContext(DatabaseError error, String context) {
    Diagnostic sent = ServerError.fields(error, session.place);
    if (sent == null) {
      return error;
    }
    DatabaseError restated =
        ServerError.of(sent.at(0).with('W', charset().encode(context)), charset(), "");
    return error.transactionLost() ? restated.losingTransaction() : restated;
  }

  static EOFException vanished() {
    return new EOFException("The client left in the middle of a COPY.");
  }

  static MalformedMessage unexpected(int type) {
    return new MalformedMessage("a message of type " + type + " came in the middle of a COPY");
  }

  private Exchange.Answer run(Request request, Runnable meanwhile) throws DatabaseError {
    session.wire.checkCancelled();
    Exchange exchange = session.wire.statements.run(List.of(request), meanwhile);
    session.wire.keepNotices(exchange);
    return exchange.complete.get(0);
  }

  private List<Field> fields(@Nullable Shape shape) {
    return shape == null ? List.of() : shape.fields(charset());
  }

  /** The server has not seen the client's own messages for this statement. */
  private Expected forward(String sql) throws IOException {
    Link link = session.link;
    Frontend server = new Frontend(link.out);
    Expected answer = new Expected(Expected.Kind.EXECUTE);
    answer.shift = session.place.before();
    for (char kind : new char[] {'P', 'S'}) {
      if (link.expect(new Expected(Expected.Kind.CLOSE).hidden())) {
        server.close(kind, PORTAL);
      }
    }
    if (link.expect(new Expected(Expected.Kind.PARSE).hidden())) {
      server.parse(PORTAL, charset().encode(sql), List.of());
    }
    if (link.expect(new Expected(Expected.Kind.BIND).hidden())) {
      server.bind(PORTAL, PORTAL, List.of(), Formats.TEXT);
    }
    if (link.expect(answer)) {
      server.execute(PORTAL);
    }
    return answer;
  }
}
