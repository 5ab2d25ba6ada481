package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * How to learn what an insert means beyond its text: which database a session is in, and the
 * settings by which it reads values. A reject records both, and a replay compares and restores
 * them.
 *
 * @param database names the database alike for every user and front, and without a password
 * @param schema the SQL for the default schema; null to ask the client, where there are no settings
 * @param momentQuery spells two bound timestamps to the minute, in one value; null if no setting of
 *     the client changes how it sends them
 */
public record SessionProfile(
    Naming database,
    @Nullable String schema,
    List<Setting> settings,
    @Nullable String momentQuery) {
  public SessionProfile(Naming database, @Nullable String schema, List<Setting> settings) {
    this(database, schema, settings, null);
  }

  /** Asks for a name. */
  public interface Naming {
    String read(CatalogSource source) throws DatabaseError;
  }

  /**
   * A setting of the session.
   *
   * @param expression the SQL for its value
   * @param assignment the statement that sets it to its one parameter
   */
  public record Setting(String name, String expression, String assignment) {}

  /**
   * What a session says now.
   *
   * @param schema empty if it has no default one
   */
  public record State(String schema, Map<String, String> settings) {}

  /** Costs at most one query. */
  public State read(Backend session) throws DatabaseError {
    if (schema == null) {
      return new State(session.defaultSchema(), Map.of());
    }
    StringJoiner query = new StringJoiner(", ", "SELECT ", "").add(schema);
    settings.forEach(setting -> query.add(setting.expression()));
    CatalogRow row = CatalogRow.query(session, query.toString()).get(0);
    Map<String, String> values = new LinkedHashMap<>();
    settings.forEach(setting -> values.put(setting.name(), row.text(values.size() + 1)));
    return new State(row.text(0), values);
  }

  /** The naming that a query gives in its first value. */
  public static Naming byQuery(String query) {
    return source -> CatalogRow.query(source, query).get(0).text(0);
  }
}
