package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Upsert;
import dev.winnow.internal.wrapper.LoadConnection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a record's {@code upsert}, whose SQL a client wrote and anyone may have edited. */
final class RecordedUpsert {
  /** Stands for a column where a value of the clause is read. */
  static final Column CLAUSE =
      new Column(
          "its upsert clause", Column.Type.OTHER, 0, -1, null, true, Column.Filling.NONE, false);

  private static final Pattern ALIAS =
      Pattern.compile("|[\\p{L}_][\\p{L}\\p{N}_$]*+|\"[^\"]++\"|`[^`]++`|\\[[^\\[\\]]++]");

  /** MySQL's way to return the stored row's key, and PostgreSQL's operators: they read no state. */
  private static final Pattern HARMLESS =
      Pattern.compile("(?i)LAST_INSERT_ID\\s*+\\((?!\\s*+\\))|@>|<@");

  private RecordedUpsert() {}

  /** Without its parameters; null for a plain insert. */
  static @Nullable Upsert of(JsonNode json, LoadConnection connection, boolean runExpressions)
      throws UnsendableRecord, SQLException {
    // MySQL's IGNORE would cut or change a value that is still bad.
    String modifier = json.path("modifier").asText("").replaceFirst("^IGNORE$", "");
    String alias = json.path("alias").asText("");
    String sql = json.path("sql").asText("");
    if (!List.of("", "OR IGNORE", "OR REPLACE").contains(modifier)
        || !ALIAS.matcher(alias).matches()) {
      throw new UnsendableRecord("its upsert has no known modifier, or a bad alias. Correct it.");
    }
    if (connection.readsSessionState(HARMLESS.matcher(sql).replaceAll("("))) {
      throw new UnsendableRecord(
          "its upsert clause reads the state of a session which is gone. Write a value in that place.");
    }
    if (!runExpressions && !connection.isPlainClause(sql)) {
      throw new UnsendableRecord(
          "its upsert clause has a query, or calls an uncommon function. Pass --run-expressions if you trust it.");
    }
    return modifier.isEmpty() && sql.isEmpty()
        ? null
        : new Upsert(modifier, alias, new Row.Expression(sql, List.of()));
  }
}
