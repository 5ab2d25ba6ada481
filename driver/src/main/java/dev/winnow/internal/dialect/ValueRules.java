package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a database takes values, and how it refuses them. */
public interface ValueRules {

  /**
   * The zone in which a session reads a time that has no offset.
   *
   * @param zone null if Java does not know it
   * @param takesOffsets false if the database reads every time in that zone
   */
  record SessionZone(@Nullable ZoneId zone, boolean takesOffsets) {
    /** For a database that takes offsets, and whose query gives the name of the zone. */
    public static SessionZone named(CatalogSource source, String query) throws DatabaseError {
      List<CatalogRow> name = CatalogRow.query(source, query);
      return new SessionZone(name.isEmpty() ? null : zoneOrNull(name.get(0).text(0)), true);
    }

    public static @Nullable ZoneId zoneOrNull(String name) {
      try {
        return ZoneId.of(name);
      } catch (DateTimeException unknown) {
        return null;
      }
    }
  }

  /**
   * What a column's values mean.
   *
   * @param typeName as the client's metadata gives it, in lower case
   */
  default ValueKind kind(Column column, String typeName) {
    return ValueKind.of(column, typeName);
  }

  /** Whether a date, time or UUID of this kind must be sent as text. */
  default boolean takesAsText(ValueKind kind) {
    return false;
  }

  /** What the table's columns would change in silence, by column name. */
  default Map<String, Coercion> coercions(CatalogSource source, TableFacts table)
      throws DatabaseError {
    return Map.of();
  }

  default SessionZone sessionZone(CatalogSource source) throws DatabaseError {
    return new SessionZone(null, true);
  }

  /**
   * The statement that sets the session's zone to its one parameter; null if a new session follows
   * the default zone of this process anyway.
   */
  default @Nullable String setZoneStatement() {
    return null;
  }

  /** Spells a parameter whose text is to be read as JSON. */
  default String jsonParameter() {
    return "?";
  }

  /** What stands in a row for a column that is left to the database. */
  default String defaultKeyword() {
    return "DEFAULT";
  }

  /** Judges an error that is on no allow-list; null unless a row's value can cause it. */
  default @Nullable SuspectedError suspectedError(DatabaseError error) {
    return null;
  }

  /** Adds what a query needs in order to treat a row's values as this table or view does. */
  default void readExpressions(
      CatalogSource source, TableId table, List<Column> columns, TableExpressions expressions)
      throws DatabaseError {}

  /** Adds what only helps to name the field of a row error. Reading it may start a snapshot. */
  default void readConditions(CatalogSource source, TableId table, TableExpressions expressions)
      throws DatabaseError {}

  /** Whether the last query only warned of what an insert fails for with this error. */
  default boolean warnedOf(CatalogSource source, DatabaseError error) throws DatabaseError {
    return false;
  }

  /** Whether an upsert of several rows may have failed only because two of them have one key. */
  default boolean keyTwiceInUpsert(DatabaseError error) {
    return false;
  }
}
