package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.Upsert;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.Lexer;
import dev.winnow.internal.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The keys by which an upsert names a stored row. */
final class ConflictTarget {
  private ConflictTarget() {}

  /** One that names no columns and no constraint means any unique key. */
  static boolean names(TableRow row, KeySpace space) {
    RowSource.Update update = row.sent().update();
    if (update != null) {
      return update.key().equals(space.names());
    }
    Upsert upsert = row.sent().upsertRule();
    if (upsert == null) {
      return row.table().uniqueKeys().size() == 1;
    }
    Tokens clause = Lexer.lex(upsert.clause().sql(), row.sent().insert().syntax());
    int target = clause.find(0, "CONFLICT") + 1;
    if (clause.has(target, "(")) {
      return lowered(clause.itemHeads(target)).equals(lowered(space.names()));
    }
    return !clause.has(target, "ON", "CONSTRAINT")
        || row.table().uniqueKeys().stream()
            .anyMatch(
                key ->
                    key.space().equals(space)
                        && key.constraint().equalsIgnoreCase(clause.unquoted(target + 2)));
  }

  private static Set<String> lowered(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
  }
}
