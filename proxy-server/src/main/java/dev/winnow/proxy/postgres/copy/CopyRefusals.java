package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.message.CopyDataStream;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.statement.CopyReader;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Keeps a COPY's data from being run. psql takes the lines after a COPY for SQL unless it is asked
 * for them, so the proxy asks before any refusal that a direct connection might not give as early.
 */
public final class CopyRefusals {
  /** How much of a Query's end is searched for a COPY. */
  public static final int END_BYTES = 64 << 10;

  private static final String ABORTED = "25P02";

  private static final Pattern COPY_BEGINS = Pattern.compile("(?i)(?:;|\\*/)\\s*+(?=COPY\\b)");

  private final MessageReader client;
  private final Replies replies;
  private final ServerConnection server;

  // The statements of the client's message, from the running one on, less a COPY that has asked.
  private List<String> statements = List.of();
  private boolean mustAsk;
  private boolean binary;
  private int columns;
  private boolean anyOwnError;

  public CopyRefusals(MessageReader client, Replies replies, ServerConnection server) {
    this.client = client;
    this.replies = replies;
    this.server = server;
  }

  /** Names the statement that runs next, and those that its failure would skip. */
  public void expect(List<String> next) {
    statements = next;
    askFirst(false, false, 0);
  }

  /** The same for a Query that is too large to be read, by how it ends. */
  public void expectEndOf(byte[] end) {

    int from = Math.max(0, end.length - END_BYTES);
    String text = server.charset().decode(end, from, Math.max(from, end.length - 1));
    String last =
        COPY_BEGINS
            .matcher(text)
            .results()
            .reduce((earlier, later) -> later)
            .map(begins -> text.substring(begins.end()))
            .orElse("");
    // Such words inside a string leave its quote open.
    boolean quoted = new Cursor(last, server.parameters().textRules().syntax()).malformed();
    expect(quoted ? List.of() : List.of(last));
  }

  /** The running COPY has asked for its data. */
  public void asked() {
    expect(statements.isEmpty() ? statements : statements.subList(1, statements.size()));
  }

  /**
   * Whether even the server's early refusals must wait. They may follow from an error of Winnow's,
   * which has aborted the transaction or rolled back the table's creation.
   */
  public boolean alwaysAsks() {
    return anyOwnError;
  }

  /** Comes before the client is given an error. It takes the data, and drops it. */
  public void before(DatabaseError error) throws IOException {
    ServerError sent = ServerError.behind(error);
    anyOwnError |= sent == null && !error.state().equals(ABORTED);
    if ((mustAsk || anyOwnError) && (sent == null || sent.sql() != null)) {
      for (String sql : statements) {
        if (CopyReader.takesData(sql, server.parameters().textRules().syntax())) {
          replies.copyIn(binary, columns);
          try {
            new CopyDataStream(client, server.charset())
                .transferTo(OutputStream.nullOutputStream());
          } catch (CopyDataStream.CopyFailed givenUp) {
            break;
          }
        }
      }
    }
    expect(List.of());
  }

  /** Says whether a failure of the running COPY must wait, and how to ask for its data. */
  void askFirst(boolean wanted, boolean inBinary, int width) {
    mustAsk = wanted;
    binary = inBinary;
    columns = width;
  }
}
