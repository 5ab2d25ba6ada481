package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends rows to PostgreSQL in the ways that only its own client has. */
record PostgresSender(PostgresClient client, OwnStatements statements) {
  /**
   * Whether COPY treats a table as an insert does. A snapshot shows an old row of the catalog, but
   * also that it has been replaced.
   */
  private static final String PLAIN_TABLE =
      """
      (SELECT NOT relhasrules AND NOT pg_catalog.row_security_active(oid) AND (xmax = '0'
         OR pg_catalog.current_setting('transaction_isolation') = 'read committed')
       FROM pg_catalog.pg_class WHERE oid =
         (SELECT typrelid FROM pg_catalog.pg_type WHERE oid = pg_catalog.pg_typeof(NULL::%s)))\
      """;

  /**
   * Null where an ordinary INSERT is as fast, or might store something else.
   *
   * @param ordinary writes the rows that turn out to need one
   */
  @Nullable PreparedWrite prepare(
      List<JdbcRow> rows,
      WriteOptions options,
      CallingStatement caller,
      Function<List<JdbcRow>, PreparedWrite> ordinary) {
    MergeLimits limits = options.mergeLimits();
    MergeLimits.Binary binary = limits == null ? null : limits.binary();
    if (limits == null || binary == null) {
      return null;
    }
    boolean byPlace = rows.get(0).insert().columns() == null;
    // The client cannot time a COPY.
    if (rows.size() >= binary.minRowsToCopy() && !caller.timed()) {
      JdbcRow[] plain = JdbcRow.asSentOfOneForm(rows);
      PostgresBinary.Type[] types = PostgresBinary.types(rows.get(0).insert(), binary.types());
      PostgresBinary.CopyData data =
          plain == null || types == null ? null : new PostgresBinary.CopyData(plain, types);
      if (types == null || data == null || data.cutShort()) {
        return null;
      }
      return () -> {
        if (!lockUnchanged(binary, types, byPlace ? limits.columns() : List.of(), caller)) {
          return ordinary.apply(rows).write();
        }
        long stored = client.copy("COPY " + binary.into() + " FROM STDIN BINARY", data, caller);
        List<WriteResult> copied = ResultAlignment.ofCopy(data.rows(), stored, options.answered());
        return data.cutShort()
            ? followedBy(copied, ordinary.apply(rows.subList(copied.size(), rows.size())))
            : copied;
      };
    }
    Sql query = rows.size() < binary.minRowsForArrays() ? null : asQuery(rows, binary.types());
    String into = byPlace ? binary.table() : binary.into();
    return query == null ? null : () -> insert(into, query, rows.size(), options, caller);
  }

  /** The rows as an array for each column; null if they might be stored differently. */
  @Nullable Sql asQuery(List<JdbcRow> rows, List<String> typeNames) {
    PostgresBinary.Type[] types =
        client.takesArrays() ? PostgresBinary.types(rows.get(0).insert(), typeNames) : null;
    JdbcRow[] plain =
        types == null || rows.get(0).insert().returnsRows() ? null : JdbcRow.asSentOfOneForm(rows);
    byte[][] arrays = types == null || plain == null ? null : PostgresBinary.arrays(plain, types);
    if (types == null || arrays == null) {
      return null;
    }
    Sql query = Sql.of("SELECT ");
    for (int i = 0; i < types.length; i++) {
      query.text(i == 0 ? "" : ", ").text("pg_catalog.unnest(");
      query.parameter(client.array(types[i].arrayOid, arrays[i]));
      query.text("::pg_catalog." + types[i].name() + "[])");
    }
    return query;
  }

  private static List<WriteResult> followedBy(List<WriteResult> first, PreparedWrite rest)
      throws DatabaseError {
    List<WriteResult> all = new ArrayList<>(first);
    try {
      all.addAll(rest.write());
    } catch (DatabaseError error) {
      throw error.rowIndex() < 0 ? error : error.atRow(first.size() + error.rowIndex());
    }
    return all;
  }

  /**
   * Whether a COPY will meet the columns that it is spelled for, since its bytes name no type.
   * Planning an insert takes the lock that keeps them so, and fires no trigger. The catalog's
   * tables would answer as of the snapshot, so the table's row type is asked.
   *
   * @param leading the columns that must be the table's first
   */
  private boolean lockUnchanged(
      MergeLimits.Binary binary,
      PostgresBinary.Type[] types,
      List<Column> leading,
      CallingStatement caller)
      throws DatabaseError {
    StringJoiner same = new StringJoiner(" AND ").add(PLAIN_TABLE.formatted(binary.table()));
    for (int i = 0; i < types.length; i++) {
      same.add(
          "pg_catalog.pg_typeof(r."
              + binary.names().get(i)
              + ")::oid IN ("
              + types[i].columnOids()
              + ")");
    }
    String script =
        "EXPLAIN INSERT INTO "
            + binary.into()
            + " SELECT "
            + String.join(", ", Collections.nCopies(types.length, "NULL"))
            + " WHERE false;SELECT "
            + same
            + ", r.* FROM (SELECT (NULL::"
            + binary.table()
            + ").*) r";
    return statements.plain(caller, false, statement -> holds(statement, script, leading));
  }

  private boolean holds(Statement statement, String script, List<Column> leading)
      throws SQLException, DatabaseError {
    statements.execute(statement, script);
    statement.getMoreResults();
    try (ResultSet result = statement.getResultSet()) {
      boolean holds = result.next() && result.getBoolean(1);
      for (int i = 0; holds && i < leading.size(); i++) {
        holds = leading.get(i).name().equals(result.getMetaData().getColumnLabel(i + 2));
      }
      return holds;
    }
  }

  private List<WriteResult> insert(
      String into, Sql query, int rows, WriteOptions options, CallingStatement caller)
      throws DatabaseError {
    StringBuilder text = new StringBuilder("INSERT INTO " + into + " ");
    query.parts().forEach(part -> text.append(part instanceof Sql.Text own ? own.sql() : "?"));
    return statements.prepared(
        statements.afterDeferred(text.toString()),
        KeyRequest.NONE,
        caller,
        statement -> {
          int index = 1;
          for (Sql.Part part : query.parts()) {
            if (part instanceof Sql.Parameter array) {
              statement.setObject(index++, array.value());
            }
          }
          statements.execute(statement);
          List<WriteResult> results =
              ResultAlignment.ofCopy(rows, statement.getUpdateCount(), options.answered());
          statements.takeWarnings(caller, statement);
          return results;
        });
  }
}
