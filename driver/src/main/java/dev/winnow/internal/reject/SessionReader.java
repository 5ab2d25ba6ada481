package dev.winnow.internal.reject;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.SessionProfile;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a reject records of its session. A replay reads the same, to compare. */
public final class SessionReader {
  /**
   * A session at one moment.
   *
   * @param schema its default one; empty if it has none
   */
  public record Session(String server, String schema, Map<String, String> settings) {
    /** For one that failed before it could be asked. */
    public static final Session UNKNOWN = new Session("unknown", "", Map.of());

    /** For a row that has no value which its client would shift. */
    public Session withoutClientTimes() {
      if (!settings.containsKey(CLIENT_TIMES)) {
        return this;
      }
      Map<String, String> others = new LinkedHashMap<>(settings);
      others.remove(CLIENT_TIMES);
      return new Session(server, schema, others);
    }

    /**
     * Names the database for a row of this schema. The default schema is part of the name, as it
     * holds the tables that tell what is committed and replayed.
     */
    public String database(String rowSchema) {
      String own = schema.isEmpty() ? rowSchema : schema;
      return own.isEmpty() ? server : server + "/" + own;
    }
  }

  /** Among a record's settings: how its client sent two known timestamps. No statement sets it. */
  public static final String CLIENT_TIMES = "client_times";

  // Connector/J asks for one before each write.
  private static final Pattern VARIABLE = Pattern.compile("SELECT @@[a-z_.]+");

  private final Backend backend;
  private final Dialect dialect;
  private @Nullable SessionProfile profile;
  private @Nullable String server;
  private @Nullable String clientTimes;
  private SessionProfile.@Nullable State state;
  private boolean changedInTransaction;

  /** Sends nothing to the database. */
  public SessionReader(Backend backend, Dialect dialect) {
    this.backend = backend;
    this.dialect = dialect;
  }

  /**
   * After the first time it costs one query if the session {@link #mayChange}, and else none.
   *
   * @param withClientTimes whether to add {@link #CLIENT_TIMES}, where clients differ in that
   */
  public Session read(boolean withClientTimes) throws DatabaseError {
    profile = profile == null ? dialect.sessionProfile() : profile;
    server = server == null ? profile.database().read(backend) : server;
    if (withClientTimes && clientTimes == null) {
      String query = profile.momentQuery();
      clientTimes = query == null ? "" : backend.boundMoments(query);
    }
    state = state == null ? profile.read(backend) : state;
    Map<String, String> settings = new LinkedHashMap<>(state.settings());
    if (clientTimes != null && !clientTimes.isEmpty()) {
      settings.put(CLIENT_TIMES, clientTimes);
    }
    return new Session(server, state.schema(), settings);
  }

  /** The client runs something that is no load. */
  public void mayChange() {
    state = null;
    changedInTransaction = true;
  }

  /** The client runs a query. Its functions, and those of its views, may do anything. */
  public void mayChange(String query) {
    if (!VARIABLE.matcher(query).matches()) {
      mayChange();
    }
  }

  /** A rollback undoes a setting, and a commit ends a local one. */
  public void changesMayBeUndone(boolean transactionEnded) {
    if (changedInTransaction) {
      state = null;
      changedInTransaction = !transactionEnded;
    }
  }
}
