package dev.winnow.internal.backend;

import dev.winnow.internal.sql.Identifier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a dialect needs in order to read a database's catalog and session settings. */
public interface CatalogSource {
  /**
   * Runs a query whose {@code ?} parameters are all text.
   *
   * @return each row's values as text, as the database spells them
   */
  List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError;

  /**
   * Describes a table from the client's standard metadata, without CHECK constraints.
   *
   * @param name the table's name as a statement spells it, qualified or not
   * @return null if the client knows no such table, or has no such metadata
   */
  default @Nullable TableFacts standardMetadata(List<Identifier> name) throws DatabaseError {
    return null;
  }

  /** Whether the client's standard metadata calls it a view. */
  default boolean listsAsView(TableId table) throws DatabaseError {
    return false;
  }

  /** Takes the present value of MySQL's {@code sql_select_limit}, which queries must not obey. */
  default void noteSelectLimit(String value) {}

  /** The user who has logged in; null if that is not known. */
  default @Nullable String user() throws DatabaseError {
    return null;
  }

  /** Names the database as its client does, without a password; empty if that cannot. */
  default String databaseName() throws DatabaseError {
    return "";
  }

  /**
   * Runs a query with a winter's and a summer's timestamp for its two parameters, to show how the
   * client sends them.
   *
   * @return its one value; empty if the client binds no timestamps itself
   */
  default String boundMoments(String query) throws DatabaseError {
    return "";
  }
}
