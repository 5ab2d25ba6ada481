package dev.winnow.proxy.postgres.client;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.load.RejectWarnings;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.backend.ServerParameters;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.RowDescription;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The proxy's own messages to the client. */
public final class Replies {
  private static final int MAX_NOTES = 40;

  /** Writes whole messages. */
  public interface Writing {
    void to(MessageWriter out) throws IOException;
  }

  private final MessageWriter out;
  private final ServerParameters parameters;
  private long rejects;
  private int shown;

  public Replies(MessageWriter out, ServerParameters parameters) {
    this.out = out;
    this.parameters = parameters;
  }

  public void write(Writing messages) throws IOException {
    synchronized (out) {
      messages.to(out);
    }
  }

  public void message(int type) throws IOException {
    synchronized (out) {
      out.message(type);
    }
  }

  public void complete(String tag) throws IOException {
    byte[] text = tag.getBytes(StandardCharsets.ISO_8859_1);
    synchronized (out) {
      out.header('C', text.length + 1).text(text);
    }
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
  public void describe(@Nullable RowDescription shape, Formats formats) throws IOException {
    if (shape == null) {
      message('n');
    } else {
      write(to -> shape.write(to, formats));
    }
  }

  public void parameterTypes(List<Integer> types) throws IOException {
    synchronized (out) {
      out.header('t', Short.BYTES + Integer.BYTES * types.size()).int16(types.size());
      for (int type : types) {
        out.int32(type);
      }
    }
  }

  public void notice(byte[] body) throws IOException {
    write(to -> to.message('N', body));
  }

  void warning(String state, String message) throws IOException {
    notice(own("WARNING", state, message).body());
  }

  /** Tells of the first rejects since the last summary. */
  public void notes(RejectWarnings notes) throws IOException {
    rejects += notes.count();
    for (RejectWarnings.Note note : notes.first()) {
      if (shown < MAX_NOTES) {
        shown++;
        String state = note.state();
        warning(state == null || state.isEmpty() ? "01000" : state, note.text());
      }
    }
  }

  public void summary() throws IOException {
    if (rejects > 0) {
      warning("01000", RejectWarnings.summary(rejects, shown));
      rejects = 0;
      shown = 0;
    }
  }

  /** Gives an error as the server gave it, if it did. */
  public void error(DatabaseError error, StatementLocation location) throws IOException {
    Diagnostic fields = ServerError.fields(error, location);
    if (fields == null) {
      fields = own("ERROR", error.state().length() == 5 ? error.state() : "XX000", error.message());
      if (error.getCause() instanceof DatabaseError row) {
        fields.with('D', encode(row.message()));
      }
    }
    summary();
    end('E', fields.body());
  }

  public void ready(char status) throws IOException {
    summary();
    end('Z', new byte[] {(byte) status});
  }

  public void fatal(Diagnostic reason) throws IOException {
    end('E', reason.body());
  }

  public void flush() throws IOException {
    write(MessageWriter::flush);
  }

  private void end(int type, byte[] body) throws IOException {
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
    return message.replace('\0', '?').getBytes(parameters.charset().charset());
  }
}
