package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Answers a batch's {@link KeyLookup}s by one of PostgreSQL's statements, with the keys as arrays.
 * The same statement can insert the rows whose keys it finds no fault with.
 *
 * <p>Each key is looked up on its own, and no array's length is shown to the planner. So one plan
 * suits every batch, and never turns into a scan or a join. The result has only numbers: before one
 * of unbounded size, the client would wait for the answers to the savepoints that go in front.
 */
final class ArrayQuery {
  private static final int WRITTEN = -1;
  private static final int STAMP = -2;
  private static final String ROLE = BatchLinkChecks.ROLE;

  /**
   * Rows to insert.
   *
   * @param into the table and its columns
   * @param query gives the rows
   * @param checksLinks whether the statement takes the place of the foreign keys' row triggers
   */
  record Insert(Layout layout, String into, Sql query, boolean checksLinks) {}

  private final Probes probes;
  private final Dialect dialect;
  private final List<KeyLookup> lookups;
  private final boolean smallTable;
  private @Nullable Boolean sameStamp;
  private long written;

  /**
   * Takes only lookups that it {@link #suits}.
   *
   * @param smallTable whether the table may still be so small that a scan seems best
   */
  ArrayQuery(Probes probes, List<KeyLookup> lookups, boolean smallTable) {
    this.probes = probes;
    this.dialect = probes.dialect();
    this.lookups = lookups;
    this.smallTable = smallTable;
  }

  /** Whether each key is sure to be read, and to equal the one that its row would store. */
  static boolean suits(KeyLookup lookup, Table table) {
    List<Column> columns = lookup.space().columns();
    for (int i = 0; i < columns.size(); i++) {
      Column own = lookup.own().columns().get(i);
      if (typeOf(own) == null || own.type() != columns.get(i).type()) {
        return false;
      }
      for (SoughtKey sought : lookup.outliers()) {
        Object part = sought.normal(i);
        boolean plain =
            switch (own.type()) {
              case INTEGER -> part instanceof Long;
              case TEXT, PADDED_TEXT ->
                  part instanceof String text
                      && ScreenCoverage.storable(text, own, table.insertTraits());
              default -> ScreenCoverage.converts(sought.row().value(own), own);
            };
        if (!plain) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether the stamp still holds; null unless one was given. */
  @Nullable Boolean sameStamp() {
    return sameStamp;
  }

  long written() {
    return written;
  }

  /** Answers all lookups, or none if the query is refused. */
  void run(TableInsertTraits.@Nullable Stamp stamp) throws DatabaseError {
    Sql query = statement(stamp, null);
    List<List<@Nullable Object>> answer = probes.optional(() -> probes.backend().select(query));
    if (answer != null) {
      take(answer, stamp != null);
    }
  }

  /** Answers them as the table was before, and inserts the rows that have no key at fault. */
  void write(TableInsertTraits.@Nullable Stamp stamp, Insert insert) throws DatabaseError {
    take(probes.backend().selectForClient(statement(stamp, insert)), stamp != null);
  }

  /** A row of its result is a lookup's index and a key at fault, or one of the two others. */
  private Sql statement(TableInsertTraits.@Nullable Stamp stamp, @Nullable Insert insert) {
    boolean checksLinks = insert != null && insert.checksLinks();
    // Another text is planned anew, for the table as it has grown.
    Sql sql = Sql.of(smallTable ? "/* first rows */ WITH " : "WITH ");
    sql.text("winnow_before (same, role) AS MATERIALIZED (SELECT ");
    if (stamp == null) {
      sql.text("0");
    } else {
      sql.text("((" + stamp.expression() + ") = ").parameter(stamp.value()).text("::text)::int4");
    }
    sql.text(checksLinks ? ", pg_catalog.current_setting(" + ROLE + "))" : ", NULL)");
    for (int i = 0; i < lookups.size(); i++) {
      addLookup(sql.text(", winnow_" + i + " AS MATERIALIZED ("), lookups.get(i), checksLinks);
      sql.text(")");
    }
    if (insert != null) {
      addInsert(sql, insert);
    }
    sql.text(" SELECT " + STAMP + ", COALESCE(same, 0)::int8, 0 FROM winnow_before");
    for (int i = 0; i < lookups.size(); i++) {
      sql.text(" UNION ALL SELECT " + i + ", n, 0 FROM winnow_" + i);
    }
    if (insert != null) {
      // The count is there only once every row is in.
      sql.text(" UNION ALL SELECT " + WRITTEN + ", n, ")
          .text(
              checksLinks
                  ? "pg_catalog.length(pg_catalog.set_config(" + ROLE + ", role, true))"
                  : "0")
          .text(" FROM (SELECT pg_catalog.count(*) FROM winnow_written) w (n)")
          .text(checksLinks ? ", winnow_before" : "");
    }
    return sql;
  }

  /** Selects the keys at fault, and as n each one's number or else its place among the outliers. */
  private void addLookup(Sql sql, KeyLookup lookup, boolean locksParents) {
    List<Column> columns = lookup.space().columns();
    String table = dialect.quote(lookup.space().table());
    KeyLookup.Range range = lookup.range();
    StringJoiner names = new StringJoiner(", ");
    StringJoiner same = new StringJoiner(" AND ");
    for (int i = 0; i < columns.size(); i++) {
      names.add("k" + i);
      same.add("t." + dialect.quote(columns.get(i).name()) + " = sought.k" + i);
    }

    sql.text("SELECT " + names + (numbered(lookup) ? ", k0 AS n" : ", n") + " FROM ROWS FROM (");
    for (int i = 0; i < columns.size(); i++) {
      sql.text(i == 0 ? "" : ", ")
          .text("pg_catalog.unnest((SELECT ")
          .parameter(array(lookup, i))
          .text("::" + typeOf(columns.get(i)) + "[]))");
    }
    sql.text(
            ") WITH ORDINALITY sought ("
                + names
                + ", n) WHERE (SELECT 1 FROM "
                + table
                + " t WHERE ")
        .text(same + " LIMIT 1")
        .text(
            !lookup.ofParents()
                ? ") IS NOT NULL"
                : locksParents ? " FOR KEY SHARE) IS NULL" : ") IS NULL");
    if (numbered(lookup) && !lookup.ofParents()) {
      String name = dialect.quote(columns.get(0).name());
      sql.text(" UNION ALL SELECT " + name + ", " + name + " FROM " + table)
          .text(" WHERE " + name + " BETWEEN (SELECT ")
          .parameter(range == null ? 1L : range.from())
          .text("::int8) AND (SELECT ")
          .parameter(range == null ? 0L : range.to())
          .text("::int8)");
    }
  }

  private void addInsert(Sql sql, Insert insert) {
    StringJoiner names = new StringJoiner(", ");
    for (int i = 0; i < insert.layout().columns().size(); i++) {
      names.add("c" + i);
    }
    sql.text(", winnow_written AS (INSERT INTO " + insert.into() + " SELECT * FROM (")
        .add(insert.query())
        .text(") sent (" + names + ") WHERE ")
        // A condition on no column is worked out once, before the first row.
        .text(
            insert.checksLinks()
                ? "(SELECT pg_catalog.set_config("
                    + ROLE
                    + ", 'replica', true) FROM winnow_before) IS NOT NULL"
                : "true");
    for (int i = 0; i < lookups.size(); i++) {
      StringJoiner own = new StringJoiner(", ", " AND ((", ")");
      StringJoiner faulty = new StringJoiner(", ", " IN (SELECT ", " FROM winnow_" + i + "))");
      List<Column> columns = lookups.get(i).own().columns();
      for (int part = 0; part < columns.size(); part++) {
        own.add(
            "c" + insert.layout().position(columns.get(part)) + "::" + typeOf(columns.get(part)));
        faulty.add("k" + part);
      }
      // NOT EXISTS would be a join, which may change the order of the rows.
      sql.text(own.toString() + faulty + " IS NOT TRUE");
    }
    sql.text(" RETURNING 1)");
  }

  private void take(List<List<@Nullable Object>> answer, boolean stamped) {
    List<Set<Object>> faulty = new ArrayList<>();
    lookups.forEach(lookup -> faulty.add(new HashSet<>()));
    for (List<@Nullable Object> row : answer) {
      int index = ((Number) Objects.requireNonNull(row.get(0))).intValue();
      long number = ((Number) Objects.requireNonNull(row.get(1))).longValue();
      if (index == STAMP) {
        sameStamp = stamped ? number == 1 : null;
      } else if (index == WRITTEN) {
        written = number;
      } else {
        KeyLookup lookup = lookups.get(index);
        faulty
            .get(index)
            .add(
                numbered(lookup) ? (Object) number : lookup.outliers().get((int) number - 1).key());
      }
    }
    for (int i = 0; i < lookups.size(); i++) {
      lookups.get(i).sawFaulty(faulty.get(i));
    }
  }

  private static boolean numbered(KeyLookup lookup) {
    List<Column> columns = lookup.space().columns();
    return columns.size() == 1 && columns.get(0).type() == Column.Type.INTEGER;
  }

  /** The text of one column's array. A range would not show which parents are missing. */
  private static String array(KeyLookup lookup, int part) {
    StringBuilder text = new StringBuilder("{");
    KeyLookup.Range range = lookup.ofParents() ? lookup.range() : null;
    if (range != null) {
      int gap = 0;
      for (long offset = 0; offset <= range.to() - range.from(); offset++) {
        if (gap < range.gaps().size() && range.gaps().get(gap) == range.from() + offset) {
          gap++;
        } else {
          text.append(range.from() + offset).append(',');
        }
      }
    }
    for (SoughtKey sought : lookup.outliers()) {
      String element = sought.normal(part).toString();
      text.append('"').append(element.replace("\\", "\\\\").replace("\"", "\\\"")).append("\",");
    }
    text.setLength(Math.max(1, text.length() - 1));
    return text.append('}').toString();
  }

  private static @Nullable String typeOf(Column column) {
    return switch (column.type()) {
      case INTEGER -> "int8";
      case UUID -> "uuid";
      case TEXT -> "text";
      case PADDED_TEXT -> "bpchar";
      case DATE -> "date";
      default -> null;
    };
  }
}
