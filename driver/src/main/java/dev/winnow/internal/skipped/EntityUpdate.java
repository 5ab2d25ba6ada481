package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The UPDATE by which Hibernate writes back a changed entity: {@code update t set a=?,b=? where
 * id=?}. For a row that was left out, Hibernate would blame another transaction and name no remedy.
 * Other programs count on an update that finds no row, so the text must have just this form.
 */
public final class EntityUpdate {
  private static final Pattern START = Pattern.compile("(?:/\\*[^*]*+\\*/ )?update \\S++ set ");

  private final String sql;
  private final Syntax syntax;
  private final Cursor text;

  private EntityUpdate(String sql, Syntax syntax) {
    this.sql = sql;
    this.syntax = syntax;
    this.text = new Cursor(sql, syntax);
  }

  /** A quick first test. */
  public static boolean mayBe(String sql) {
    return START.matcher(sql).lookingAt();
  }

  /**
   * Fails if a text that {@link #mayBe} such an update is one, and its key is one that the
   * borrowing has skipped.
   *
   * @param parameters by their index from 0; null for one that is not known
   */
  public static void refuseIfSkipped(
      String sql,
      Syntax syntax,
      IntFunction<@Nullable Object> parameters,
      Schema schema,
      SkippedKeys keys)
      throws DatabaseError {
    new EntityUpdate(sql, syntax).check(parameters, schema, keys);
  }

  private void check(IntFunction<@Nullable Object> parameters, Schema schema, SkippedKeys keys)
      throws DatabaseError {
    text.take("UPDATE");
    List<Identifier> name = text.takeQualifiedName();
    Table table = name.isEmpty() || !text.take("SET") ? null : schema.table(name);
    KeySpace space = table == null ? null : table.primaryKey();
    if (table == null || space == null || !setsEntity(table)) {
      return;
    }
    Map<String, Object> conditions = conditions(table, parameters);
    if (!conditions.keySet().containsAll(space.names())) {
      return;
    }
    List<Object> parts = new ArrayList<>();
    for (Column column : space.columns()) {
      Object value = Objects.requireNonNull(conditions.get(column.name()));
      parts.add(schema.keyValues().normal(value, column));
    }
    Object key = parts.size() == 1 ? parts.get(0) : parts;
    if (keys.skippedHere(space, key)) {
      KeyLog log = keys.set(space).log;
      throw DatabaseError.refused(
          "Winnow left out a row for %s (%s), row %d of this load, so its entity cannot be updated. Set every value before you save an entity, or change only those that are not among the rejects, or use an update query."
              .formatted(
                  table.id().name(), space.describe(key), log.positionAt(log.find(log.hash(key)))));
    }
  }

  /**
   * Reads up to the WHERE. A collection's update sets only a link and perhaps an index, and may
   * find no row. So an entity's must set two columns that are in no link.
   */
  private boolean setsEntity(Table table) {
    int plainColumns = 0;
    do {
      Column column = column(table);
      if (column == null) {
        return false;
      }
      if (table.constraints().stream()
          .noneMatch(link -> link.child().names().contains(column.name()))) {
        plainColumns++;
      }
      while (!text.done() && !text.sees(',') && !sql.startsWith("where ", text.offset())) {
        text.skip();
      }
    } while (takeUnspaced(','));
    return plainColumns > 1 && text.take("WHERE");
  }

  /** The value for each column; empty if the WHERE says anything else. */
  private Map<String, Object> conditions(Table table, IntFunction<@Nullable Object> parameters) {
    Map<String, Object> conditions = new HashMap<>();
    do {
      Column column = column(table);
      Object value = column == null || text.done() ? null : value(parameters);
      if (column == null || value == null) {
        return Map.of();
      }
      conditions.put(column.name(), value);
    } while (text.take("AND"));
    return text.done() || text.take("RETURNING") ? conditions : Map.of();
  }

  /** Takes a column's name and its equals sign. */
  private @Nullable Column column(Table table) {
    Identifier name = text.takeName();
    return name != null && takeUnspaced('=') ? table.column(name) : null;
  }

  private boolean takeUnspaced(char symbol) {
    int at = text.offset();
    return text.take(symbol) && text.offset() == at + 1;
  }

  private @Nullable Object value(IntFunction<@Nullable Object> parameters) {
    if (text.sees('?')) {
      List<String> before =
          Mentions.outsideStrings(sql.substring(0, text.offset()), syntax).tokens();
      text.skip();
      return parameters.apply(Collections.frequency(before, "?"));
    }
    boolean hex = text.take("X");
    String string = text.takeString();
    if (string != null) {
      return !hex
          ? string
          : string.matches("(?:\\p{XDigit}{2})++") ? HexFormat.of().parseHex(string) : null;
    }
    String token = text.done() ? "" : text.takeToken();
    return token.matches("\\$[1-9]\\d{0,4}")
        ? parameters.apply(Integer.parseInt(token.substring(1)) - 1)
        : KeyValues.decimal(token);
  }
}
