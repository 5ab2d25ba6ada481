package dev.winnow.internal.backend;

import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.ReturningList;
import dev.winnow.internal.sql.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the rows of one INSERT text have in common. Rows that share the object share the text. */
public interface InsertShape {
  /** The table's name, as the statement spells it. */
  List<Identifier> table();

  /** The columns that the values are for; null if the statement names none. */
  @Nullable List<Identifier> columns();

  /** Whether the statement itself says what to do with a duplicate. */
  boolean upsert();

  /** Whether it says to leave out a row that conflicts: by IGNORE, or by DO NOTHING. */
  default boolean passesOverRows() {
    return false;
  }

  /** Whether identity columns generate their values though the row gives some. */
  boolean ignoresIdentityValues();

  /** Whether the application asked for generated keys or wrote RETURNING. */
  boolean returnsRows();

  /** Null without RETURNING. */
  default @Nullable ReturningList returning() {
    return null;
  }

  /** Whether what the application gets back may include this column. */
  boolean mayReturn(Column column);

  /** Whether the text is one row with parameters, so that its constants are the program's own. */
  boolean template();

  /** The lexical rules of the expressions in its rows. */
  default Syntax syntax() {
    return Syntax.of();
  }

  /** Hears which columns the values go to, before any value is asked for. */
  default void fills(List<Column> columns) {}
}
