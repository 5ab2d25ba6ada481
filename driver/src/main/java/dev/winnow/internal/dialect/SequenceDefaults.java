package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.Syntax;
import org.jspecify.annotations.Nullable;

/** Column defaults that draw on a sequence. */
public final class SequenceDefaults {
  public static final String STANDARD_QUERY =
      "SELECT COLUMN_DEFAULT FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND COLUMN_NAME = ?";

  private SequenceDefaults() {}

  /**
   * Works out such a default once, which moves the sequence on; null if the column has none.
   *
   * @param query gives the default's text for a schema, a table and a column
   */
  public static @Nullable Object useOnce(
      Backend backend, String query, TableId table, Column column) throws DatabaseError {
    for (String text :
        CatalogRow.texts(
            CatalogRow.query(backend, query, table.schema(), table.name(), column.name()), 0)) {
      Mentions mentions = Mentions.of(text, Syntax.of(Syntax.Feature.BACKTICK_NAMES));
      if (mentions.hasSequence("NEXTVAL", "(") || mentions.hasSequence("NEXT", "VALUE", "FOR")) {
        return backend.select(Sql.of("SELECT " + text)).get(0).get(0);
      }
    }
    return null;
  }
}
