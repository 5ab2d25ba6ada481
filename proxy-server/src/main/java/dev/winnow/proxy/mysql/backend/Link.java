package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.Command;
import dev.winnow.proxy.mysql.packet.Ending;
import dev.winnow.proxy.mysql.packet.Errors;
import dev.winnow.proxy.mysql.packet.Fields;
import dev.winnow.proxy.mysql.packet.Malformed;
import dev.winnow.proxy.mysql.packet.Packets;
import dev.winnow.proxy.mysql.packet.Payload;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The connection to the target: commands out, answers in, and the status that they show. */
public final class Link {
  // The protocol's own limit.
  private static final int LARGEST_PACKET = 1 << 30;

  // Shutdown, an oversized packet, KILL and the idle limit: the server then closes the connection.
  private static final Set<Integer> LAST_WORDS = Set.of(1053, 1153, 1927, 4031);

  private final Packets server;
  private int status;
  private boolean statusKnown = true;
  private @Nullable DatabaseError loss;
  private WireCharset messages = WireCharset.UTF8;

  public Link(Packets server, int status) {
    this.server = server;
    this.status = status;
  }

  public Packets packets() {
    return server;
  }

  /** Why nothing more can be sent; null while the connection lives. */
  public @Nullable DatabaseError loss() {
    return loss;
  }

  /** Gives the connection up, so that the server rolls back. */
  public DatabaseError lose(String reason) {
    if (loss == null) {
      loss = Errors.fatal(Errors.CONNECTION_KILLED, reason);
    }
    return loss;
  }

  void messagesIn(WireCharset charset) {
    messages = charset;
  }

  public WireCharset messages() {
    return messages;
  }

  /** An error does not carry the status, so after one the server is asked. */
  int status() throws DatabaseError {
    if (!statusKnown) {
      ask(new byte[] {Command.PING}, RowFormat.TEXT);
    }
    return status;
  }

  /** Sends a command, and leaves its answer to be read. */
  public void send(byte[] command) throws IOException, DatabaseError {
    if (loss != null) {
      throw loss;
    }
    server.sequence(0);
    server.send(command);
  }

  public byte[] read() throws IOException {
    return server.read(LARGEST_PACKET);
  }

  /** Reads the OK, EOF or error whose header gave this length. */
  public Ending ending(int length) throws IOException {
    return noted(Ending.of(server.rest(length, LARGEST_PACKET)));
  }

  public DatabaseError error(Ending.Refusal refusal) throws Malformed {
    return Errors.of(refusal, messages);
  }

  /** Sends a command that has no answer. */
  public void tell(byte[] command) throws DatabaseError {
    try {
      send(command);
    } catch (IOException failure) {
      throw lose(String.valueOf(failure.getMessage()));
    }
  }

  /** Sends a command, and reads its whole answer. */
  Result ask(byte[] command, RowFormat format) throws DatabaseError {
    tell(command);
    try {
      Result result = result(format);
      readComments(result.done());
      return result;
    } catch (IOException failure) {
      throw lose(String.valueOf(failure.getMessage()));
    }
  }

  /** Prepares a statement, and gives its id. */
  int prepare(byte[] sql) throws DatabaseError {
    tell(Payload.of(Command.PREPARE, sql));
    try {
      byte[] first = read();
      Fields fields = new Fields(first);
      if (fields.number(1) == Ending.ERROR) {
        done(first);
      }
      int id = fields.number(4);
      for (int left = definitionsAfter(first); left > 0; left--) {
        read();
      }
      return id;
    } catch (IOException failure) {
      throw lose(String.valueOf(failure.getMessage()));
    }
  }

  /** How many packets follow the first of a good answer to PREPARE. */
  public static int definitionsAfter(byte[] first) throws Malformed {
    Fields fields = new Fields(first).skip(5);
    int columns = fields.number(2);
    int parameters = fields.number(2);
    return columns + parameters + Integer.signum(columns) + Integer.signum(parameters);
  }

  /** A comment after a statement's semicolon gets an OK of its own. Nothing else may follow. */
  private void readComments(Ending.Done first) throws IOException {
    for (Ending.Done done = first; done.has(Ending.MORE_RESULTS); ) {
      byte[] next = read();
      if (new Fields(next).number(1) != Ending.OK
          || !(noted(Ending.of(next)) instanceof Ending.Done ok)
          || ok.rows() != 0) {
        throw new Malformed("The database ran more statements than the proxy saw in the text.");
      }
      done = ok;
    }
  }

  private Result result(RowFormat format) throws IOException, DatabaseError {
    byte[] first = read();
    int kind = new Fields(first).number(1);
    if (kind == Ending.OK || kind == Ending.ERROR) {
      return new Result(done(first), format, List.of(), List.of());
    }
    List<ColumnDefinition> columns = new ArrayList<>();
    for (long left = new Fields(first).counted(); left > 0; left--) {
      columns.add(ColumnDefinition.of(read()));
    }
    done(read());
    List<List<byte @Nullable []>> rows = new ArrayList<>();
    byte[] row = read();
    for (; !Ending.endsRows(new Fields(row).number(1), row.length); row = read()) {
      rows.add(format.read(row, columns));
    }
    return new Result(done(row), format, columns, rows);
  }

  private Ending.Done done(byte[] payload) throws Malformed, DatabaseError {
    Ending ending = noted(Ending.of(payload));
    if (ending instanceof Ending.Refusal refusal) {
      throw error(refusal);
    }
    return (Ending.Done) ending;
  }

  public Ending noted(Ending ending) throws Malformed {
    if (ending instanceof Ending.Refusal refusal && LAST_WORDS.contains(error(refusal).code())) {
      lose("The database closed the connection.");
    }
    statusKnown = ending instanceof Ending.Done;
    if (ending instanceof Ending.Done done) {
      status = done.status();
    }
    return ending;
  }
}
