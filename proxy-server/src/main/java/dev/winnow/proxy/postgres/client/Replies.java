package dev.winnow.proxy.postgres.client;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.load.RejectWarnings;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.RowDescription;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The proxy's own messages to the client. Each is written under the lock of the writer, which the
 * relay of the server's answers shares.
 */
public final class Replies {
  private static final String WARNING_STATE = "01000";

  /** Writes whole messages. */
  public interface Writing {
    void to(MessageWriter out) throws IOException;
  }

  private final MessageWriter out;
  private final PostgresBackend backend;
  private final ClientLoad load;
  private StatementLocation location = StatementLocation.NONE;

  public Replies(MessageWriter out, PostgresBackend backend, ClientLoad load) {
    this.out = out;
    this.backend = backend;
    this.load = load;
  }

  /** The statement that an error would be about. */
  public StatementLocation location() {
    return location;
  }

  public void setLocation(StatementLocation statement) {
    location = statement;
  }

  public void write(Writing messages) throws IOException {
    synchronized (out) {
      messages.to(out);
    }
  }

  public void complete(String tag) throws IOException {
    write(to -> to.header('C', tag.length() + 1).name(tag));
  }

  public void row(List<byte @Nullable []> values) throws IOException {
    int length = Short.BYTES;
    for (byte[] value : values) {
      length += Integer.BYTES + (value == null ? 0 : value.length);
    }
    synchronized (out) {
      out.header('D', length).int16(values.size());
      for (byte[] value : values) {
        out.value(value);
      }
    }
  }

  /** A RowDescription, or NoData for null. */
  public static Writing description(@Nullable RowDescription shape, Formats formats) {
    return shape == null ? to -> to.message('n') : to -> shape.write(to, formats);
  }

  public static Writing parameterTypes(List<Integer> types) {
    return to -> to.header('t', Short.BYTES + Integer.BYTES * types.size()).types(types);
  }

  /** Asks for the data of a COPY. */
  public void copyIn(boolean binary, int columns) throws IOException {
    int format = binary ? 1 : 0;
    synchronized (out) {
      out.header('G', 1 + Short.BYTES * (1 + columns)).int8(format).int16(columns);
      for (int i = 0; i < columns; i++) {
        out.int16(format);
      }
      out.flush();
    }
  }

  private void notice(byte[] body) throws IOException {
    write(to -> to.message('N', body));
  }

  public void warning(String message) throws IOException {
    notice(own("WARNING", WARNING_STATE, message).body());
  }

  /** Passes on what triggers have said of rows, and tells of those that Winnow has left out. */
  public void rowNotices() throws IOException {
    if (backend.notices().any()) {
      write(backend.notices()::passTo);
    }
    for (RejectWarnings.Note note : load.takeNewNotes()) {
      String state = note.state();
      notice(
          own("WARNING", state == null || state.isEmpty() ? WARNING_STATE : state, note.text())
              .body());
    }
  }

  /** Sums up the rejects since the last summary, if there were any. */
  public void summary() throws IOException {
    rowNotices();
    RejectWarnings rejects = load.takeWarnings();
    if (rejects.count() > 0) {
      warning(rejects.summary());
    }
  }

  /** Gives an error, unless it has been relayed. The server's own keeps its fields. */
  public void error(DatabaseError error) throws IOException {
    rowNotices();
    ServerError sent = ServerError.behind(error);
    if (sent == null) {
      Diagnostic fields =
          own("ERROR", error.state().length() == 5 ? error.state() : "XX000", error.message());
      end(
          'E',
          (error.getCause() instanceof DatabaseError row
                  ? fields.with('D', encode(row.message()))
                  : fields)
              .body());
    } else if (sent.sql() != null) {
      int position = sent.diagnostic().position();
      end(
          'E',
          sent.diagnostic()
              .at(position == 0 ? 0 : location.positionOf(sent.sql(), position))
              .body());
    }
  }

  public void ready() throws IOException {
    end('Z', new byte[] {(byte) backend.server().status()});
  }

  private void end(int type, byte[] body) throws IOException {
    summary();
    synchronized (out) {
      out.message(type, body);
      out.flush();
    }
  }

  private Diagnostic own(String severity, String state, String message) {
    return Diagnostic.of(severity, state, encode(message));
  }

  /** A client may fail on bytes that are no text, and a zero would end the field. */
  private byte[] encode(String message) {
    return message.replace('\0', '?').getBytes(backend.server().charset().charset());
  }
}
