package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.message.Field;
import dev.winnow.proxy.server.MemoryShare;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a COPY FROM STDIN needs of the client's connection and of the server's. */
public interface CopyChannel {
  /** The client sent CopyFail. The message is the reason that it gave. */
  final class Failed extends IOException {
    private static final long serialVersionUID = 1L;

    public Failed(String reason) {
      super(reason);
    }
  }

  /** A setting that the server reports, such as client_encoding, DateStyle or TimeZone. */
  @Nullable String setting(String name);

  /** The session, for queries of the proxy's own. */
  Backend backend();

  /** The client's character set. */
  WireCharset charset();

  /** The character set of an encoding, by the server's own name for it. */
  WireCharset charset(String encoding);

  /** The client's share of memory. What a COPY takes is given back after it. */
  MemoryShare memory();

  /**
   * Asks the client for its data. The stream ends at CopyDone. It throws {@link Failed} at
   * CopyFail, and any other IOException if the client is gone. What is left unread is passed over.
   */
  InputStream receive(boolean binary, int columns) throws IOException;

  /** Sends the client a warning, in ASCII. */
  void warn(String message) throws IOException;

  /** Keeps the server from taking the session for idle, until its next statement. */
  void awaitClient() throws IOException;

  /**
   * Runs a COPY FROM STDIN on the server, in one round trip with any savepoint that is due.
   *
   * @param data the pieces of its input, in order; they are read from position to limit, not moved
   * @param meanwhile runs once all is sent, before the answer is read; it may read the client's
   *     data
   * @return the count in the command tag
   * @throws DatabaseError whose CONTEXT {@link ServerError#context} gives
   */
  long copy(String sql, List<ByteBuffer> data, Runnable meanwhile) throws DatabaseError;

  /** One of the server's errors, with another CONTEXT. */
  DatabaseError withContext(DatabaseError error, String context);

  /** Runs a statement whose {@code $n} parameters are given as they go on the wire. */
  Result run(String sql, List<Argument> arguments) throws DatabaseError;

  /**
   * A statement's answer.
   *
   * @param rows each value in text format, in the client's encoding
   */
  record Result(long count, List<Field> fields, List<List<byte @Nullable []>> rows) {}
}
