package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SettingOverride;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to judge rows in a session that has been told to store bad values changed. */
public interface LaxMode {
  /** Makes the session refuse what it would change. */
  SettingOverride strict();

  /** Makes it report every duplicate. */
  SettingOverride uniqueChecks();

  /** Whether an error of strict mode only says that the row leaves a column to the database. */
  boolean leftToDatabase(DatabaseError error);

  /** The column of which an error says that it has no such value, as an ENUM does; else null. */
  @Nullable String columnWithoutValue(DatabaseError error);

  /**
   * The errors that strict mode would have raised for the last statement, in order.
   *
   * @throws DatabaseError an unaligned one, if the session has not kept them all
   */
  List<DatabaseError> overlooked(CatalogSource source) throws DatabaseError;

  /** What strict mode says of text that is too long for this column. */
  DatabaseError tooLong(String column);
}
