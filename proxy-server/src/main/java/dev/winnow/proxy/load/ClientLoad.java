package dev.winnow.proxy.load;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.session.FrontTraits;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.SessionControl;
import dev.winnow.proxy.server.Client;
import java.util.HashSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One client's {@link LoadSession}, from its login on, with what both protocols add to it: the
 * options that the client has set, and the rejects that it has yet to be told of.
 */
public final class ClientLoad implements AutoCloseable {
  private final LoadSession session;
  private ClientOptions clientOptions;
  private RejectWarnings warnings = new RejectWarnings();
  private boolean started;

  /** Sends nothing to the server. */
  public ClientLoad(WireBackend wire, Dialect dialect, Client client) throws DatabaseError {
    this(wire, wire, dialect, client);
  }

  /**
   * Sends nothing to the server.
   *
   * @param backend on which a lost connection is an error of class 08
   */
  public ClientLoad(Backend backend, SessionControl control, Dialect dialect, Client client)
      throws DatabaseError {
    this.clientOptions = new ClientOptions(client.options());
    this.session =
        new LoadSession(
            new LoadSession.Front(
                FrontTraits.WIRE,
                backend,
                control,
                dialect,
                client.sideSessions(dialect),
                client.heap()),
            clientOptions.options());
    session.listeners().add(reject -> warnings.add(reject));
    client.loadStarted(session);
  }

  public LoadSession session() {
    return session;
  }

  /** Makes Winnow's own tables, if an option needs any. It comes right after the login. */
  public void start() throws DatabaseError {
    if (!started) {
      session.start(new HashSet<>());
      started = true;
    }
  }

  /** Fails if the client has set half of a percentage. It comes before any rows. */
  public void checkOptionsComplete() throws DatabaseError {
    clientOptions.checkComplete();
  }

  /** Fails unless a client may set this option. */
  public void checkSettable(String name) throws DatabaseError {
    clientOptions.with(name, null);
  }

  /** Whether setting one of these options, by their usual spellings, replaces the other. */
  public static boolean sameOption(String one, String other) {
    return ClientOptions.replacedBy(one).contains(other);
  }

  /**
   * The count to report for the rows of one statement, from one index up to another. No protocol
   * has a negative one.
   */
  public long updateCount(InsertResult result, int from, int to) {
    return Math.max(0, result.updateCount(from, to, session.options().skippedRowCount().orElse(0)));
  }

  /**
   * Changes options for this connection, all or none. That starts a new count.
   *
   * @param values by name; null brings back the operator's value
   */
  public void setOptions(Map<String, @Nullable String> values) throws DatabaseError {
    ClientOptions chosen = clientOptions;
    for (Map.Entry<String, @Nullable String> value : values.entrySet()) {
      chosen = chosen.with(value.getKey(), value.getValue());
    }
    if (!chosen.sameAs(clientOptions)) {
      session.changeOptions(chosen.options());
      clientOptions = chosen;
      started = true;
    }
  }

  /** The value in force of an option that clients may set; null if there is none. */
  public @Nullable String option(String name) {
    return clientOptions.value(name);
  }

  /** The rejects since this was last called. */
  public RejectWarnings takeWarnings() {
    RejectWarnings taken = warnings;
    if (taken.count() > 0) {
      warnings = new RejectWarnings();
    }
    return taken;
  }

  /** Closes the accounts of a session that is about to end or be reset. It sends nothing to it. */
  @Override
  public void close() {
    session.closeAfterLoss();
  }
}
