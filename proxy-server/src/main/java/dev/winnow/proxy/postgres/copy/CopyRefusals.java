package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.message.CopyDataStream;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.statement.CopyReader;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Keeps a COPY's data from being run. psql takes the lines after a COPY for SQL unless it is asked
 * for them, so the proxy asks before any refusal that a direct connection might not give as early.
 */
public final class CopyRefusals {
  private static final String OWN_STATES = "WN";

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
    anyOwnError |= error.state().startsWith(OWN_STATES);
    ServerError sent = ServerError.behind(error);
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
