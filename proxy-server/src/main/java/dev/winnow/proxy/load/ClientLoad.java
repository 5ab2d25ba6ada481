package dev.winnow.proxy.load;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.options.Option;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.session.FrontTraits;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.LoginSource;
import dev.winnow.internal.session.SessionControl;
import dev.winnow.proxy.server.Client;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One client's {@link LoadSession}, from its login on, with what both protocols add to it: the
 * options that the client has set, and the rejects that it has yet to be told of.
 */
public final class ClientLoad implements AutoCloseable {
  // Nothing that names a file, a table or a run, or changes the form of shared records.
  private static final List<Option> FOR_CLIENTS =
      List.of(
          Option.STOP_ON_ERRORS,
          Option.MAX_ERRORS,
          Option.MAX_ERROR_PERCENT,
          Option.MIN_ROWS_FOR_PERCENT,
          Option.DUPLICATE_PARENT_ROW_HANDLING,
          Option.ORPHAN_ROW_HANDLING,
          Option.ON_HIERARCHY_ERROR,
          Option.ON_STOP,
          Option.HIERARCHY,
          Option.HIERARCHY_END,
          Option.ERROR_SCOPE,
          Option.SKIPPED_ROW_COUNT,
          Option.CHECKPOINT);
  private static final List<String> LIMITS =
      List.of(Option.STOP_ON_ERRORS.spelling(), Option.MAX_ERRORS.spelling());
  private static final List<String> PERCENT =
      List.of(Option.MAX_ERROR_PERCENT.spelling(), Option.MIN_ROWS_FOR_PERCENT.spelling());

  private final LoadSession session;
  // The operator's options, under those that the client gave as it logged in.
  private Map<String, String> defaults;
  // Those, under all that it has set since.
  private Map<String, String> options;
  private RejectWarnings warnings = new RejectWarnings();
  private boolean started;

  /**
   * Sends nothing to the server.
   *
   * @param backend on which a lost connection is an error of class 08
   */
  public ClientLoad(
      Backend backend, SessionControl control, Dialect dialect, Client client, LoginSource login)
      throws DatabaseError {
    this.defaults = client.options();
    this.options = defaults;
    this.session =
        new LoadSession(
            new LoadSession.Front(
                FrontTraits.WIRE,
                backend,
                control,
                dialect,
                client.sideSessions(dialect),
                client.heap(),
                () -> client.targetAddress() + "\n" + login.key()),
            parseLeniently(options));
    session.listeners().add(reject -> warnings.add(reject));
    client.loadStarted(session);
  }

  public LoadSession session() {
    return session;
  }

  /**
   * Makes Winnow's own tables, if an option needs any. It comes right after the login, and the
   * options that are set by then are the connection's defaults.
   */
  public void start() throws DatabaseError {
    defaults = options;
    if (!started) {
      session.start();
      started = true;
    }
  }

  /** Fails if the client has set half of a percentage. It comes before any rows. */
  public void checkOptionsComplete() throws DatabaseError {
    if (halfSet(options)) {
      parse(options);
    }
  }

  /** Fails unless a client may set this option. */
  public void checkSettable(String name) throws DatabaseError {
    String spelling = Options.spelling(name);
    if (settable(spelling) == null) {
      if (Arrays.stream(Option.values()).noneMatch(option -> option.spelling().equals(spelling))) {
        // This fails, and names the nearest option.
        parse(Map.of(name, ""));
      }
      throw DatabaseError.misconfigured(
          "A client cannot set " + spelling + ". Give it when the proxy is started.");
    }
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
   * @param values by name; null brings back the default
   */
  public void setOptions(Map<String, @Nullable String> values) throws DatabaseError {
    Map<String, String> changed = new HashMap<>(options);
    for (Map.Entry<String, @Nullable String> entry : values.entrySet()) {
      checkSettable(entry.getKey());
      String spelling = Options.spelling(entry.getKey());
      String value = entry.getValue();
      for (String replaced : LIMITS.contains(spelling) ? LIMITS : List.of(spelling)) {
        changed.compute(replaced, (name, old) -> value == null ? defaults.get(name) : null);
      }
      if (value != null) {
        changed.put(spelling, value);
        parseLeniently(changed);
      }
    }
    change(changed);
  }

  /** Brings back all defaults. */
  public void resetOptions() throws DatabaseError {
    change(defaults);
  }

  /** The value in force of an option that clients may set; null if there is none. */
  public @Nullable String option(String name) {
    Option option = settable(Options.spelling(name));
    return option == null ? null : options.getOrDefault(option.spelling(), option.defaultValue());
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
    session.closeAfterLoss();
  }

  private void change(Map<String, String> changed) throws DatabaseError {
    if (!changed.equals(options)) {
      session.changeOptions(parseLeniently(changed));
      options = changed;
      started = true;
    }
  }

  private static @Nullable Option settable(String spelling) {
    return FOR_CLIENTS.stream()
        .filter(option -> option.spelling().equals(spelling))
        .findFirst()
        .orElse(null);
  }

  private static boolean halfSet(Map<String, String> values) {
    return values.containsKey(PERCENT.get(0)) != values.containsKey(PERCENT.get(1));
  }

  /** The two halves of a percentage may be set one after the other, so one alone passes here. */
  private static Options parseLeniently(Map<String, String> values) throws DatabaseError {
    Map<String, String> complete = new HashMap<>(values);
    if (halfSet(values)) {
      PERCENT.forEach(name -> complete.putIfAbsent(name, "100"));
    }
    return parse(complete);
  }

  private static Options parse(Map<String, String> values) throws DatabaseError {
    try {
      return Options.of(values);
    } catch (SQLException wrong) {
      throw DatabaseError.misconfigured(String.valueOf(wrong.getMessage()));
    }
  }
}
