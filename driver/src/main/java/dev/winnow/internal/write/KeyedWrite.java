package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows whose source has an {@link RowSource.Update update rule}: those whose key is stored
 * update that row, and the others are inserted. No statement means that on every database, and
 * MySQL's upsert would take any unique key for the chosen one.
 */
final class KeyedWrite {
  private static final WriteResult UPDATED = new WriteResult(WriteResult.UPDATED, Map.of(), null);

  private final Probes probes;
  private final Dialect dialect;
  private final List<TableRow> rows;
  private final WriteOptions options;
  private final Layout layout;
  private final KeySpace key;
  // If not, the key only finds rows that may be the same, and such a row is not written.
  private final boolean unique;
  // The other columns that the rows state, and that links point to.
  private final List<Column> linked;
  private final boolean keepsStored;
  private final List<Column> changed;
  // The keys that the rows leave to the database, and that someone will ask them for.
  private final List<Column> wanted;

  private KeyedWrite(
      Probes probes, List<TableRow> rows, RowSource.Update rule, WriteOptions options) {
    this.probes = probes;
    this.dialect = probes.dialect();
    this.rows = rows;
    this.options = options;
    this.layout = rows.get(0).layout();
    this.key = layout.table().space(rule.key());
    this.unique =
        layout.table().uniqueKeys().stream()
            .anyMatch(each -> key.columns().containsAll(each.space().columns()));
    this.linked =
        layout.table().linkedKeys().stream()
            .flatMap(space -> space.columns().stream())
            .filter(column -> layout.columns().contains(column) && !key.columns().contains(column))
            .distinct()
            .toList();
    this.keepsStored = rule.columns().isEmpty();
    this.changed =
        layout.columns().stream()
            .filter(column -> !key.columns().contains(column))
            .filter(column -> keepsStored || rule.columns().contains(column.name()))
            .toList();
    this.wanted =
        options.readBack().isEmpty() && !layout.table().pointedTo()
            ? List.of()
            : layout.generatedKeys().stream()
                .filter(column -> layout.position(column) < 0)
                .toList();
  }

  /** Takes rows of one layout, each with its own rule or with none. */
  static List<WriteResult> write(Probes probes, List<TableRow> rows, WriteOptions options)
      throws DatabaseError {
    List<WriteResult> results = new ArrayList<>(rows.size());
    while (results.size() < rows.size()) {
      RowSource.Update rule = rows.get(results.size()).sent().update();
      List<TableRow> alike =
          rows.subList(results.size(), rows.size()).stream()
              .takeWhile(row -> Objects.equals(row.sent().update(), rule))
              .toList();
      results.addAll(
          rule == null
              ? probes
                  .backend()
                  .prepare(TableRows.of(alike).pinned(probes.dialect()), options)
                  .write()
              : new KeyedWrite(probes, alike, rule, options).write());
    }
    return results;
  }

  private List<WriteResult> write() throws DatabaseError {
    List<WriteResult> results = new ArrayList<>(rows.size());
    Set<Object> seen = new HashSet<>();
    int from = 0;
    // A repeat must find the row before it stored.
    for (int i = 0; unique && i < rows.size(); i++) {
      Object own = rows.get(i).key(key);
      if (own != null && !seen.add(KeyValues.folded(own))) {
        results.addAll(write(rows.subList(from, i)));
        from = i;
        seen = new HashSet<>(List.of(KeyValues.folded(own)));
      }
    }
    results.addAll(write(rows.subList(from, rows.size())));
    return results;
  }

  private List<WriteResult> write(List<TableRow> distinct) throws DatabaseError {
    List<TableRow> keyed = distinct.stream().filter(row -> row.key(key) != null).toList();
    Map<TableRow, WriteResult> results = new HashMap<>();
    List<TableRow> differing = new ArrayList<>();
    if (!keyed.isEmpty() && !updateAtOnce(keyed, results)) {
      compare(keyed, results, differing);
    }
    List<TableRow> absent = distinct.stream().filter(row -> !results.containsKey(row)).toList();
    if (!absent.isEmpty()) {
      List<WriteResult> inserted =
          probes.backend().prepare(TableRows.of(absent).pinned(dialect), options).write();
      for (int i = 0; i < absent.size(); i++) {
        results.put(absent.get(i), inserted.get(i));
      }
    }
    // After the inserts, since one of those may be the new parent.
    int[] counts =
        differing.isEmpty()
            ? new int[0]
            : probes.backend().updateAll(differing.stream().map(this::update).toList());
    for (int i = 0; i < counts.length; i++) {
      // A trigger or a policy may pass over it.
      long count = counts[i] == 0 ? 0 : WriteResult.UPDATED;
      results.computeIfPresent(
          differing.get(i),
          (row, same) -> new WriteResult(count, same.generated(), same.returned()));
    }
    return distinct.stream().map(results::get).toList();
  }

  /** Gives each row that is stored the result of an unchanged one, and lists those that differ. */
  private void compare(
      List<TableRow> keyed, Map<TableRow, WriteResult> results, List<TableRow> differing)
      throws DatabaseError {
    List<Column> read =
        Stream.of(key.columns(), changed, linked, wanted).flatMap(List::stream).distinct().toList();
    Map<TableRow, StoredRows.Match> stored =
        new StoredRows(new RowQuery(probes))
            .find(
                keyed,
                key,
                new StoredRows.Reading(read, changed, true, dialect.has(Trait.MYSQL_LITERALS)));
    for (TableRow row : keyed) {
      StoredRows.Match match = stored.get(row);
      if (match != null
          && (!unique || (keepsLinks(row, match) && (match.equal() || !keepsStored)))) {
        Map<Column, Object> keys = new HashMap<>();
        wanted.forEach(
            column -> keys.compute(column, (same, none) -> match.values().get(column.name())));
        results.put(row, new WriteResult(0, keys, new WriteResult.Restored(Map.of())));
        if (unique && !match.equal()) {
          differing.add(row);
        }
      }
    }
  }

  /**
   * A row that would take its children's key away is no update. Its insert finds it a duplicate.
   */
  private boolean keepsLinks(TableRow row, StoredRows.Match match) {
    for (Column column : linked) {
      Object held = match.values().get(column.name());
      Object sent = row.value(column);
      if (held != null
          && (sent == null
              || !layout
                  .keyValues()
                  .normal(sent, column)
                  .equals(layout.keyValues().normal(held, column)))) {
        return false;
      }
    }
    return true;
  }

  private Sql update(TableRow row) {
    Sql update = Sql.of("UPDATE " + dialect.quote(layout.table().target()));
    String separator = " SET ";
    for (Column column : changed) {
      update
          .text(separator + dialect.quote(column.name()) + " = ")
          .add(new Sql.Cell(row.sent(), layout.position(column)));
      separator = ", ";
    }
    separator = " WHERE ";
    for (Column column : key.columns()) {
      update
          .text(separator + dialect.quote(column.name()) + " = ")
          .add(new Sql.Cell(row.sent(), layout.position(column)));
      separator = " AND ";
    }
    return update;
  }

  /** On PostgreSQL one statement compares and updates them all. False where it cannot be used. */
  private boolean updateAtOnce(List<TableRow> keyed, Map<TableRow, WriteResult> results)
      throws DatabaseError {
    MergeLimits limits = options.mergeLimits();
    MergeLimits.Binary binary = limits == null ? null : limits.binary();
    Sql sent =
        binary == null || keepsStored || changed.isEmpty() || !wanted.isEmpty() || !linked.isEmpty()
            ? null
            : probes.backend().asQuery(TableRows.of(keyed).pinned(dialect), binary.types());
    if (sent == null) {
      return false;
    }
    String table = dialect.quote(layout.table().target());
    String same = pairs(key.columns(), "t.%s = s.c%d", " AND ");
    Sql statement =
        Sql.of("WITH s AS MATERIALIZED (SELECT pg_catalog.row_number() OVER () AS n, * FROM (")
            .add(sent)
            .text(") sent (%s)), ".formatted(pairs(layout.columns(), "c%2$d", ", ")))
            .text(
                "changed AS (UPDATE %s t SET %s FROM s WHERE %s AND (%s) RETURNING s.n)"
                    .formatted(
                        table,
                        pairs(changed, "%s = s.c%d", ", "),
                        same,
                        pairs(changed, "t.%s IS DISTINCT FROM s.c%d", " OR ")))
            .text(
                " SELECT n, n IN (SELECT n FROM changed) FROM s WHERE n IN (SELECT n FROM changed)")
            .text(" OR (SELECT 1 FROM %s t WHERE %s LIMIT 1) IS NOT NULL".formatted(table, same));
    for (List<@Nullable Object> row : probes.backend().selectForClient(statement)) {
      results.put(
          keyed.get(((Number) Objects.requireNonNull(row.get(0))).intValue() - 1),
          Boolean.TRUE.equals(row.get(1)) ? UPDATED : WriteResult.NONE);
    }
    return true;
  }

  /** Spells each column by its name and its position in the rows. */
  private String pairs(List<Column> columns, String form, String separator) {
    return columns.stream()
        .map(
            column ->
                String.format(
                    Locale.ROOT, form, dialect.quote(column.name()), layout.position(column)))
        .collect(Collectors.joining(separator));
  }
}
