package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;

/**
 * Refuses a child whose hierarchy cannot be told, because its own link or an open parent's key has
 * a value that only the database knows. Taken for a stray, it could be kept or dropped without its
 * parent.
 */
final class UnknownKeys {
  private UnknownKeys() {}

  /** Whether a row that is in its table may have a key there which Winnow has not seen. */
  static boolean hides(TableRow row, KeySpace space) {
    for (Column column : space.columns()) {
      Object value = row.value(column);
      boolean omitted = value instanceof Row.Keyword;
      if (column.nullable()
          && (value == null || (omitted && column.filling() == Column.Filling.NONE))) {
        return false;
      }
    }
    return row.key(space) == null;
  }

  static void check(LoadContext context, Hierarchies hierarchies, TableRow stray, boolean written)
      throws DatabaseError {
    Link owner = context.undoes() ? hierarchies.ownership().choose(stray.table()) : null;
    if (owner == null) {
      return;
    }
    if (stray.parentKey(owner) != null && hierarchies.hidesKeys(owner.parent())) {
      throw refusal(stray, owner.parent());
    }
    if (written && hierarchies.holdsAny(owner.parent()) && hides(stray, owner.child())) {
      throw refusal(stray, owner.child());
    }
  }

  private static DatabaseError refusal(TableRow child, KeySpace unknown) {
    return DatabaseError.own(
            SqlStates.REFUSED,
            "Winnow cannot tell which hierarchy a row for %s is in, because it cannot learn the value of %s(%s). It has rolled back the transaction. Send that key as a parameter, or set hierarchy=none."
                .formatted(
                    child.table().id().name(),
                    unknown.table().name(),
                    String.join(", ", unknown.names())))
        .losingTransaction();
  }
}
