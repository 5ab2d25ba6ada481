package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.postgres.statement.CopyStatement;
import dev.winnow.proxy.postgres.values.BaseTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The table that a COPY fills.
 *
 * @param slots the column of each field
 * @param statementTriggers whether it has triggers that fire once for a whole COPY
 * @param rowTriggers whether it has triggers that see each row before it is stored
 */
record CopyTarget(Table table, List<Slot> slots, boolean statementTriggers, boolean rowTriggers) {
  /** In tgtype, 1 is ROW, 2 BEFORE, 4 INSERT and 64 INSTEAD OF. */
  private static final String COLUMNS =
      """
      SELECT attname::text, atttypid::text, attgenerated::text,
        EXISTS (SELECT FROM pg_catalog.pg_trigger
          WHERE tgrelid = attrelid AND tgtype & 5 = 4 AND tgenabled::text IN ('A',
            CASE pg_catalog.current_setting('session_replication_role')
              WHEN 'replica' THEN 'R' ELSE 'O' END))::text,
        EXISTS (SELECT FROM pg_catalog.pg_trigger
          WHERE tgrelid = attrelid AND tgtype & 5 = 5 AND tgtype & 66 <> 0 AND tgenabled <> 'D')::text,
        pg_catalog.format_type(atttypid, atttypmod)
      FROM pg_catalog.pg_attribute
      WHERE attrelid = pg_catalog.to_regclass(?) AND attnum > 0 AND NOT attisdropped
      ORDER BY attnum
      """;

  /**
   * One field's column.
   *
   * @param type its OID
   * @param readLike the OID of the built-in type that it is read like
   * @param declared its type as SQL spells it
   */
  record Slot(String name, int type, int readLike, String declared) {}

  /**
   * Null if the table is not known or the columns do not fit, so that the server has the last word.
   */
  static @Nullable CopyTarget of(
      CopyStatement statement, CatalogSource catalog, LoadSession session, Dialect dialect)
      throws DatabaseError {
    Table table = session.schema().table(statement.table());
    if (table == null) {
      return null;
    }
    List<List<@Nullable String>> found = catalog.query(COLUMNS, dialect.quote(table.target()));
    List<String> known = table.facts().columns().stream().map(Column::name).toList();
    if (!found.stream().map(column -> column.get(0)).toList().equals(known)) {
      // Another session has changed the table, and the fields are for its columns of today.
      session.schemaChanged();
      table = session.schema().table(statement.table());
      found = table == null ? List.of() : catalog.query(COLUMNS, dialect.quote(table.target()));
    }
    Map<String, List<@Nullable String>> columns = new LinkedHashMap<>();
    for (List<@Nullable String> column : found) {
      if ("".equals(column.get(2))) {
        columns.put(Objects.requireNonNull(column.get(0)), column);
      }
    }
    List<Slot> slots = new ArrayList<>();
    for (String name : Objects.requireNonNullElse(statement.columns(), columns.keySet())) {
      List<@Nullable String> column = columns.get(name);
      if (column == null) {
        return null;
      }
      int type = Integer.parseUnsignedInt(Objects.requireNonNull(column.get(1)));
      slots.add(
          new Slot(name, type, BaseTypes.of(catalog, type), Objects.requireNonNull(column.get(5))));
    }
    Set<String> names = slots.stream().map(Slot::name).collect(Collectors.toSet());
    return table == null
            || slots.isEmpty()
            || names.size() < slots.size()
            || !names.containsAll(statement.options().notNull().names())
            || !names.containsAll(statement.options().toNull().names())
        ? null
        : new CopyTarget(
            table, slots, "true".equals(found.get(0).get(3)), "true".equals(found.get(0).get(4)));
  }

  List<String> names() {
    return slots.stream().map(Slot::name).toList();
  }

  /** Whether a row's fate may depend on the rows that come after it in the same statement. */
  boolean prefersOneStatement() {
    return statementTriggers || table.selfLinked() || table.insertTraits().statementRows() == 1;
  }
}
