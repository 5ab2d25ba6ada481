package dev.winnow.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of one table. Column names are in the catalog's spelling throughout.
 *
 * @param columns in the table's order
 * @param uniqueKeys the primary key first, if there is one
 * @param foreignKeys the keys by which this table points to others, or to itself
 * @param referencedBy the keys that point to this table, its own included
 * @param engineWithoutRollback the storage engine's name, if it cannot roll back
 */
public record TableFacts(
    TableId id,
    List<Column> columns,
    List<UniqueKey> uniqueKeys,
    List<ForeignKey> foreignKeys,
    List<ForeignKey> referencedBy,
    List<Check> checks,
    @Nullable String engineWithoutRollback,
    KeyChecks keyChecks) {

  /** For a table whose keys are checked as a query would check them. */
  public TableFacts(
      TableId id,
      List<Column> columns,
      List<UniqueKey> uniqueKeys,
      List<ForeignKey> foreignKeys,
      List<ForeignKey> referencedBy,
      List<Check> checks,
      @Nullable String engineWithoutRollback) {
    this(
        id,
        columns,
        uniqueKeys,
        foreignKeys,
        referencedBy,
        checks,
        engineWithoutRollback,
        KeyChecks.NONE);
  }

  public TableFacts with(KeyChecks others) {
    return new TableFacts(
        id, columns, uniqueKeys, foreignKeys, referencedBy, checks, engineWithoutRollback, others);
  }

  /**
   * A primary key, unique constraint or unique index.
   *
   * @param name the name that the database's error gives it; empty if it has none
   * @param plain whether equal values in these columns are certain to collide: false for a partial
   *     index, and for one on prefixes or expressions
   * @param deferred whether it is checked only at commit
   */
  public record UniqueKey(
      String name, List<String> columns, boolean primary, boolean plain, boolean deferred) {}

  /**
   * A foreign key.
   *
   * @param name empty if it has none
   * @param cascades whether deleting the parent deletes the child
   */
  public record ForeignKey(
      String name,
      TableId child,
      List<String> childColumns,
      TableId parent,
      List<String> parentColumns,
      boolean cascades,
      Enforcement enforcement) {}

  /** When the database checks a foreign key. */
  public enum Enforcement {
    IMMEDIATE,
    /** At commit. */
    DEFERRED,
    /** Never, as on SQLite by default. */
    NONE,
    /** Never, though it is declared to be checked at commit. */
    NONE_DEFERRED
  }

  /**
   * A CHECK constraint.
   *
   * @param name what the database's error calls it
   * @param columns the columns that it reads
   */
  public record Check(String name, List<String> columns) {}
}
