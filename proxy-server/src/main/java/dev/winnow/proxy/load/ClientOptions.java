package dev.winnow.proxy.load;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.options.Option;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.LocalScope;
import dev.winnow.proxy.server.settings.ErrorCeiling;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The options that one client has set, in three layers: the defaults of its login, what it has set
 * for the connection, and what it has set for a scope.
 */
public final class ClientOptions {
  // Nothing that names a file, a table or a run, or changes the form of shared records.
  private static final List<Option> FOR_CLIENTS =
      List.of(
          Option.TOLERATE,
          Option.DEPENDENT_WRITES,
          Option.STOP_ON_ERRORS,
          Option.MAX_ERRORS,
          Option.MAX_ERROR_PERCENT,
          Option.MIN_ROWS_FOR_PERCENT,
          Option.DUPLICATE_PARENT_ROW_HANDLING,
          Option.ORPHAN_ROW_HANDLING,
          Option.IDENTICAL_ROWS,
          Option.ON_HIERARCHY_ERROR,
          Option.ON_STOP,
          Option.HIERARCHY,
          Option.HIERARCHY_END,
          Option.LINK_CHECKS,
          Option.ERROR_SCOPE,
          Option.SKIPPED_ROW_COUNT,
          Option.JOB,
          Option.CHECKPOINT);
  private static final List<String> LIMITS =
      List.of(Option.STOP_ON_ERRORS.spelling(), Option.MAX_ERRORS.spelling());
  private static final List<String> PERCENT =
      List.of(Option.MAX_ERROR_PERCENT.spelling(), Option.MIN_ROWS_FOR_PERCENT.spelling());

  private final LoadSession session;
  private final @Nullable ErrorCeiling ceiling;
  private final Map<LocalScope, Map<String, String>> ofScopes = new HashMap<>(0);
  // The operator's options, under those that the client gave as it logged in.
  private Map<String, String> defaults;
  private Map<String, String> ofConnection;
  private boolean started;
  private boolean shared;

  ClientOptions(LoadSession session, Map<String, String> defaults, @Nullable ErrorCeiling ceiling) {
    this.session = session;
    this.ceiling = ceiling;
    this.defaults = defaults;
    this.ofConnection = defaults;
  }

  /** Takes what has been set so far for the defaults. */
  void start() throws DatabaseError {
    defaults = ofConnection;
    if (!started) {
      session.start();
      started = true;
    }
  }

  /**
   * Changes options for the connection, all or none. That starts a new count.
   *
   * @param values by name; null brings back the default
   */
  public void set(Map<String, @Nullable String> values) throws DatabaseError {
    Map<String, String> changed = merged(ofConnection, values);
    if (!values.isEmpty() && openScope() != null) {
      throw DatabaseError.refused(
          "The connection's options cannot change inside a scope. Set this one for the scope too, or end the transaction first.");
    }
    if (shared && !changed.equals(ofConnection)) {
      throw DatabaseError.refused(
          "A pooler gives this connection to another client after each transaction, so its options cannot change. Use SET LOCAL in the load's transaction. A checkpoint needs a connection of its own.");
    }
    change(changed);
  }

  /** Fixes the connection's options as they are, since many clients will have it. */
  void share() {
    defaults = ofConnection;
    shared = true;
  }

  /** The same in a new scope, which keeps the other options of the one before it. */
  LocalScope setLocal(Map<String, @Nullable String> values) throws DatabaseError {
    Map<String, String> changed = merged(inForce(), values);
    LocalScope scope = session.openLocalScope(parseLeniently(changed, ceiling));
    ofScopes.keySet().removeIf(earlier -> !earlier.isOpen());
    ofScopes.put(scope, changed);
    return scope;
  }

  /** Fails unless all defaults are in force, or {@link #reset} can bring them back now. */
  public void checkResettable() throws DatabaseError {
    if (!(inForce().equals(defaults) && ofConnection.equals(defaults))
        && !session.mayChangeOptions()) {
      throw DatabaseError.refused(
          "Winnow's options cannot be reset while the transaction holds rows, a savepoint or a scope. Commit or roll back first.");
    }
  }

  /** Brings back all defaults. */
  public void reset() throws DatabaseError {
    change(defaults);
  }

  /** The value in force of an option that clients may set; null if there is none. */
  public @Nullable String value(String name) {
    Option option = settable(Options.spelling(name));
    if (option == Option.MAX_ERRORS && ceiling != null) {
      return session.options().given().get(option.spelling());
    }
    return option == null ? null : inForce().getOrDefault(option.spelling(), option.defaultValue());
  }

  /** Fails if the client has set half of a percentage. */
  void checkComplete() throws DatabaseError {
    Map<String, String> values = inForce();
    if (halfSet(values)) {
      parse(values);
    }
  }

  /** Fails unless a client may set this option. */
  static void checkSettable(String name) throws DatabaseError {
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

  /** The two halves of a percentage may be set one after the other, so one alone passes here. */
  static Options parseLeniently(Map<String, String> values, @Nullable ErrorCeiling ceiling)
      throws DatabaseError {
    Map<String, String> complete = new HashMap<>(values);
    if (halfSet(values)) {
      PERCENT.forEach(name -> complete.putIfAbsent(name, "100"));
    }
    Options asked = parse(complete);
    try {
      return ceiling == null ? asked : ceiling.impose(asked);
    } catch (SQLException tooLax) {
      throw DatabaseError.misconfigured(String.valueOf(tooLax.getMessage()));
    }
  }

  /** Null outside any scope. */
  @Nullable LocalScope openScope() {
    LocalScope scope = session.localScope();
    return scope != null && scope.isOpen() ? scope : null;
  }

  private Map<String, String> inForce() {
    LocalScope scope = openScope();
    return scope == null ? ofConnection : Objects.requireNonNull(ofScopes.get(scope));
  }

  private Map<String, String> merged(Map<String, String> base, Map<String, @Nullable String> values)
      throws DatabaseError {
    Map<String, String> changed = new HashMap<>(base);
    for (Map.Entry<String, @Nullable String> entry : values.entrySet()) {
      checkSettable(entry.getKey());
      String spelling = Options.spelling(entry.getKey());
      String value = entry.getValue();
      for (String replaced : LIMITS.contains(spelling) ? LIMITS : List.of(spelling)) {
        changed.compute(replaced, (name, old) -> value == null ? defaults.get(name) : null);
      }
      if (value != null) {
        changed.put(spelling, value);
        parseLeniently(changed, ceiling);
      }
    }
    return changed;
  }

  private void change(Map<String, String> changed) throws DatabaseError {
    if (!changed.equals(ofConnection)) {
      session.changeOptions(parseLeniently(changed, ceiling));
      ofConnection = changed;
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

  private static Options parse(Map<String, String> values) throws DatabaseError {
    try {
      return Options.of(values);
    } catch (SQLException wrong) {
      throw DatabaseError.misconfigured(String.valueOf(wrong.getMessage()));
    }
  }
}
