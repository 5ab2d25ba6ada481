package dev.winnow.proxy.load;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.session.FrontTraits;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.SessionControl;
import dev.winnow.proxy.server.Client;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One client's {@link LoadSession}, from its login on, with what both protocols add to it: the
 * options that the client has set, its scope's results, and the rejects that it has yet to be told
 * of.
 */
public final class ClientLoad implements AutoCloseable {
  private static final String POOL_MODE = "poolMode";
  private static final String TRANSACTION = "transaction";

  private final LoadSession session;
  private final UpdateCounts counts;
  private final LoginSource login;
  private final ClientOptions options;
  private final ScopeResults results;
  private final MigrationWatch migrations;
  private RejectWarnings warnings = new RejectWarnings();

  // Whether a pooler gives each transaction to another client.
  private boolean pooled;

  /**
   * Sends nothing to the server.
   *
   * @param backend on which a lost connection is an error of class 08
   * @param jdbcClient whether its login shows the client to be a JDBC driver
   */
  public ClientLoad(
      Backend backend,
      SessionControl control,
      Dialect dialect,
      Client client,
      LoginSource login,
      boolean jdbcClient)
      throws DatabaseError {
    this.counts = new UpdateCounts(jdbcClient);

    this.login = () -> client.targetAddress() + "\n" + login.key();
    this.session =
        new LoadSession(
            new LoadSession.Front(
                FrontTraits.WIRE,
                backend,
                control,
                dialect,
                client.sideSessions(dialect),
                client.heap(),
                this.login,
                () -> jdbcClient),
            ClientOptions.parseLeniently(client.options(), client.errorCeiling()));
    this.options = new ClientOptions(session, client.options(), client.errorCeiling());
    this.results = new ScopeResults(session, client.heap());
    this.migrations = new MigrationWatch(client, login);
    session.listeners().add(results::add);
    session.listeners().add(reject -> warnings.add(reject));
    client.loadStarted(session);
  }

  public LoadSession session() {
    return session;
  }

  /** As the session knows it. */
  public LoginSource login() {
    return login;
  }

  /**
   * Makes Winnow's own tables, if an option needs any. It comes right after the login, and the
   * options that are set by then are the connection's defaults.
   */
  public void start() throws DatabaseError {
    options.start();
  }

  /** Fails if the client has set half of a percentage. It comes before any rows. */
  public void checkOptionsComplete() throws DatabaseError {
    options.checkComplete();
  }

  /** The count to report for the rows of one statement, from one index up to another. */
  public long updateCount(InsertResult result, int from, int to) {
    return counts.of(result, from, to, session.options().skippedRowCount());
  }

  public ClientOptions options() {
    return options;
  }

  /** Sets an option for the connection, or says that it is a pooler's. Null means the default. */
  public void set(String name, @Nullable String value) throws DatabaseError {
    if (!name.equalsIgnoreCase(POOL_MODE)) {
      options.set(Collections.singletonMap(name, value));
    } else if (TRANSACTION.equalsIgnoreCase(value)) {
      pooled = true;
    } else {
      throw DatabaseError.misconfigured(
          "poolMode can only be set to 'transaction', and then holds until the connection ends.");
    }
  }

  /**
   * The client has its answers, and is in no transaction. A pooler may now hand the connection on.
   */
  public void idle() throws DatabaseError {
    migrations.transactionEnded();
    if (pooled) {
      options.share();
      migrations.share();
      reset();
    }
  }

  /** Goes on under these options until the open transaction ends. */
  public void openScope(Map<String, @Nullable String> values) throws DatabaseError {
    results.scopeOpened(options.setLocal(values));
  }

  public boolean inScope() {
    return options.openScope() != null;
  }

  public MigrationWatch migrations() {
    return migrations;
  }

  /** Whether inserts must be strict for a migration's sake. A scope says for itself what it is. */
  public boolean inMigration() throws DatabaseError {
    return !inScope() && migrations.inMigration();
  }

  /** Ends the borrowing. The transaction, if one is open, has had no rows. */
  public void reset() throws DatabaseError {
    session.reset();
    results.clear();
    migrations.borrowingEnded();
    options.reset();
  }

  /** Answers {@code SHOW winnow.name}, for a result of the latest scope or for an option. */
  public ShownTable show(String name) throws DatabaseError {
    if (name.equalsIgnoreCase(ShownTable.REPORT)) {
      return results.report();
    }
    if (name.equalsIgnoreCase(ShownTable.REJECTS)) {
      return results.rejects();
    }
    if (name.equalsIgnoreCase(POOL_MODE)) {
      return new ShownTable(List.of(List.of(pooled ? TRANSACTION : "session")), null);
    }
    ClientOptions.checkSettable(name);
    return new ShownTable(List.of(List.of(Objects.toString(options.value(name), ""))), null);
  }

  /** For a protocol that tells of each reject as it comes. They stay in the count. */
  public List<RejectWarnings.Note> takeNewNotes() {
    return warnings.takeNew();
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
    migrations.release();
    session.closeAfterLoss();
  }
}
