package dev.winnow.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an INSERT writes, and under which modifiers.
 *
 * @param skipsOrReplaces whether it says IGNORE, OR IGNORE or OR REPLACE
 */
record InsertTarget(
    List<Identifier> table, String tableText, @Nullable String alias, boolean skipsOrReplaces) {

  /** Reads from INSERT to just before the column list; null if that is not understood. */
  static @Nullable InsertTarget read(Tokens tokens, Cursor cursor) {
    int verb = cursor.index();
    cursor.skip();
    cursor.takeAny("LOW_PRIORITY", "HIGH_PRIORITY");
    boolean skipsOrReplaces =
        cursor.take("IGNORE") || cursor.take("OR", "IGNORE") || cursor.take("OR", "REPLACE");
    cursor.take("OR", "ABORT");
    cursor.take("OR", "FAIL");
    // Anywhere but among the modifiers, a slice could cut an executable comment in two.
    if (tokens.anyInExecutableComment(verb, verb + 1)
        || tokens.anyInExecutableComment(cursor.index(), tokens.size())) {
      return null;
    }
    cursor.take("INTO");
    int name = cursor.index();
    List<Identifier> table = cursor.takeQualifiedName();
    if (table.isEmpty()) {
      return null;
    }
    String tableText = tokens.text(name, cursor.index());
    String alias = null;
    if (cursor.take("AS")) {
      if (cursor.takeName() == null) {
        return null;
      }
      alias = tokens.text(cursor.index() - 1);
    }
    if (cursor.take("PARTITION")) {
      if (!cursor.sees('(')) {
        return null;
      }
      cursor.skip();
    }
    return new InsertTarget(table, tableText, alias, skipsOrReplaces);
  }
}
