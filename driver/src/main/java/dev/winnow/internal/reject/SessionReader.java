package dev.winnow.internal.reject;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.SessionProfile;
import java.util.Map;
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

    /**
     * Names the database for a row of this schema. The default schema is part of the name, as it
     * holds the tables that tell what is committed and replayed.
     */
    public String database(String rowSchema) {
      String own = schema.isEmpty() ? rowSchema : schema;
      return own.isEmpty() ? server : server + "/" + own;
    }
  }

  private final Backend backend;
  private final Dialect dialect;
  private @Nullable String server;

  /** Sends nothing to the database. */
  public SessionReader(Backend backend, Dialect dialect) {
    this.backend = backend;
    this.dialect = dialect;
  }

  /** After the first time it costs at most one query. */
  public Session read() throws DatabaseError {
    SessionProfile profile = dialect.sessionProfile();
    server = server == null ? profile.database().read(backend) : server;
    SessionProfile.State state = profile.read(backend);
    return new Session(server, state.schema(), state.settings());
  }
}
