package dev.winnow.proxy.mysql.restore;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.proxy.mysql.backend.Literals;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.text.WireCharset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of a table that point by one foreign key to no parent. */
final class OrphanRows {
  private static final int BATCH_SIZE = 200;

  private final ServerSession server;
  private final Backend backend;
  private final Dialect dialect;
  private final Table table;
  private final TableFacts.ForeignKey key;
  private final List<Column> columns;

  OrphanRows(ServerSession server, Backend backend, Table table, TableFacts.ForeignKey key) {
    this.server = server;
    this.backend = backend;
    this.dialect = server.dialect();
    this.table = table;
    this.key = key;
    this.columns =
        table.facts().columns().stream()
            .filter(column -> column.filling() != Column.Filling.COMPUTED)
            .toList();
  }

  TableId child() {
    return key.child();
  }

  TableId parent() {
    return key.parent();
  }

  boolean exist() throws DatabaseError {
    return !server.run("SELECT 1" + source("") + " LIMIT 1").rows().isEmpty();
  }

  /** Deletes some, and gives them as rows to insert; empty if there are none. */
  List<WireRow> deleteSome() throws DatabaseError {
    List<Column> selected = new ArrayList<>(columns);
    key.childColumns().forEach(name -> selected.add(column(name)));
    String values = selected.stream().map(this::lossless).collect(Collectors.joining(", "));
    String order = " ORDER BY " + quoted(sortColumns()) + " LIMIT ";
    String query = "SELECT " + values + source(" LOCK IN SHARE MODE") + order + BATCH_SIZE;
    List<List<@Nullable Object>> found = backend.select(Sql.of(query + " FOR UPDATE"));
    if (found.isEmpty()) {
      return List.of();
    }
    WireInsert insert = insert();
    List<WireRow> rows = new ArrayList<>();
    StringJoiner keys = new StringJoiner(", ", " IN (", ")");
    for (List<@Nullable Object> row : found) {
      List<Parameter> parameters = new ArrayList<>();
      for (Column column : columns) {
        parameters.add(Parameter.own(plain(column, row.get(parameters.size()))));
      }
      rows.addAll(insert.rows(parameters));
      StringJoiner parts = new StringJoiner(", ", "(", ")");
      for (int i = columns.size(); i < selected.size(); i++) {
        parts.add(Literals.of(plain(selected.get(i), row.get(i))));
      }
      keys.add(parts.toString());
    }
    delete(" WHERE (" + quoted(key.childColumns()) + ")" + keys + order + rows.size(), rows.size());
    return rows;
  }

  /** Without checks, so that the rows' own children neither cascade unrecorded nor forbid it. */
  private void delete(String which, int expected) throws DatabaseError {
    server.run("SET SESSION foreign_key_checks = 0");
    try {
      if (server.run("DELETE FROM " + dialect.quote(table.id()) + which).ok().rows() != expected) {
        throw DatabaseError.refused("The orphans of " + child().name() + " cannot be singled out.");
      }
    } finally {
      server.run("SET SESSION foreign_key_checks = 1");
    }
  }

  private WireInsert insert() throws DatabaseError {
    SessionVariables variables = server.variables();
    String sql =
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                dialect.quote(table.id()),
                quoted(columns.stream().map(Column::name).toList()),
                String.join(", ", Collections.nCopies(columns.size(), "?")));
    return new WireInsert(
        (InsertText) Recogniser.recognise(sql, variables.syntax(), true),
        variables.textRules(true));
  }

  /** Without a lock, a read may miss parents that other sessions have stored since its snapshot. */
  private String source(String lock) {
    StringJoiner given = new StringJoiner(" AND ");
    StringJoiner matches = new StringJoiner(" AND ");
    for (int i = 0; i < key.childColumns().size(); i++) {
      String own = "winnow_child." + dialect.quote(key.childColumns().get(i));
      given.add(own + " IS NOT NULL");
      matches.add("winnow_parent." + dialect.quote(key.parentColumns().get(i)) + " = " + own);
    }
    return " FROM %s winnow_child WHERE %s AND NOT EXISTS (SELECT 1 FROM %s winnow_parent WHERE %s%s)"
        .formatted(dialect.quote(table.id()), given, dialect.quote(key.parent()), matches, lock);
  }

  /** An order that the query and the DELETE share. */
  private List<String> sortColumns() {
    return table.facts().uniqueKeys().stream()
        .filter(TableFacts.UniqueKey::primary)
        .map(TableFacts.UniqueKey::columns)
        .findFirst()
        .orElseGet(() -> columns.stream().map(Column::name).toList());
  }

  /** The client's character set may lack some characters, and a FLOAT is shown rounded. */
  private String lossless(Column column) {
    String name = dialect.quote(column.name());
    if (column.type() == Column.Type.FLOAT) {
      return name + " + 0E0";
    }
    return isText(column) ? "CAST(CONVERT(" + name + " USING utf8mb4) AS BINARY)" : name;
  }

  private static @Nullable Object plain(Column column, @Nullable Object value) {
    return isText(column) && value instanceof byte[] bytes ? WireCharset.UTF8.decode(bytes) : value;
  }

  private static boolean isText(Column column) {
    return column.type() == Column.Type.TEXT || column.type() == Column.Type.PADDED_TEXT;
  }

  private Column column(String name) {
    return Objects.requireNonNull(table.column(new Identifier(name, true)));
  }

  private String quoted(List<String> names) {
    return names.stream().map(dialect::quote).collect(Collectors.joining(", "));
  }
}
