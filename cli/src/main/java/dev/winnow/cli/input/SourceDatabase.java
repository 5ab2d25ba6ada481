package dev.winnow.cli.input;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.file.Input;
import dev.winnow.cli.file.Records.Form;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.DataOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads another database's rows into temporary files, in one read-only transaction. So a load sees
 * one moment of it however often it reads them, and a lost connection costs no row.
 */
final class SourceDatabase {
  private static final int FETCH_SIZE = 1_000;
  private static final Pattern QUERY =
      Pattern.compile("(?is)[\\s(]*(select|with|values|table)\\b.+");

  private final DirectConnection connection;
  private final Dialect dialect;
  private final Scratch scratch;
  private final Runnable checkCancelled;

  private SourceDatabase(DirectConnection connection, Scratch scratch, Runnable checkCancelled) {
    this.connection = connection;
    this.dialect = connection.dialect();
    this.scratch = scratch;
    this.checkCancelled = checkCancelled;
  }

  static List<NamedInput> read(
      DatabaseOptions database, List<LoadInput> arguments, Scratch scratch, Runnable checkCancelled)
      throws IOException {
    String reading = "it";
    try (DirectConnection connection = database.connect()) {
      SourceDatabase source = new SourceDatabase(connection, scratch, checkCancelled);
      source.begin();
      List<NamedInput> inputs = new ArrayList<>();
      for (LoadInput argument : arguments.isEmpty() ? source.allTables() : arguments) {
        reading = QUERY.matcher(argument.source()).matches() ? "the query" : argument.source();
        inputs.add(source.read(argument));
      }
      connection.jdbc().rollback();
      return inputs;
    } catch (SQLException | DatabaseError failure) {
      // Later lines may quote a value.
      throw Failure.fatal(
          "The database of --from has failed while %s was read, so nothing was loaded: %s"
              .formatted(
                  reading, String.valueOf(failure.getMessage()).lines().findFirst().orElse("")));
    }
  }

  private void begin() throws SQLException {
    Connection jdbc = connection.jdbc();
    String utc = dialect.useUtcStatement();
    if (utc != null) {
      try (Statement statement = jdbc.createStatement()) {
        statement.execute(utc);
      }
      jdbc.setReadOnly(true);
    }
    if (jdbc.getMetaData()
        .supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ)) {
      jdbc.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    }
    jdbc.setAutoCommit(false);
  }

  /** Those of its default schema, without Winnow's own, and without partitions. */
  private List<LoadInput> allTables() throws SQLException, DatabaseError {
    Connection jdbc = connection.jdbc();
    List<String> names = new ArrayList<>();
    try (ResultSet tables =
        jdbc.getMetaData()
            .getTables(
                jdbc.getCatalog(),
                jdbc.getSchema(),
                "%",
                new String[] {"TABLE", "BASE TABLE", "PARTITIONED TABLE"})) {
      while (tables.next()) {
        if (jdbc.getSchema() == null || jdbc.getSchema().equals(tables.getString("TABLE_SCHEM"))) {
          names.add(tables.getString("TABLE_NAME"));
        }
      }
    }
    Schema schema = connection.schema(DatabaseOptions.parse(Map.of()));
    List<LoadInput> all = new ArrayList<>();
    for (String name : names.stream().sorted().toList()) {
      Table table = schema.table(List.of(new Identifier(name, true)));
      if (table != null
          && table.id().equals(table.target())
          && !name.toLowerCase(Locale.ROOT).startsWith("winnow_")) {
        all.add(new LoadInput(null, '"' + name + '"'));
      }
    }
    if (all.isEmpty()) {
      throw Failure.fatal(
          "This user sees no table in the database of --from. Check its URL, or name the tables.");
    }
    return all;
  }

  private NamedInput read(LoadInput argument) throws SQLException, IOException {
    String target = argument.table();
    if (QUERY.matcher(argument.source()).matches()) {
      if (target == null) {
        throw Failure.wrongUse(
            "Name the table for a query, as in 'claims=SELECT * FROM old_claims'.");
      }
      return new NamedInput(
          spool("the query for " + target, argument.source(), Set.of()), target, true, null);
    }
    Options none = DatabaseOptions.parse(Map.of());
    TargetTable found =
        new TargetTables(connection, connection.schema(none), none).find(argument.source());
    if (found == null) {
      throw Failure.fatal(
          "This user sees no table %s in the database of --from. Check its name."
              .formatted(Terminal.shortened(argument.source(), 200)));
    }
    Table table = found.table();
    // A checkpoint needs the same order each time.
    KeySpace key = table.namingKey();
    String order =
        key == null
            ? ""
            : key.names().stream()
                .map(dialect::quote)
                .collect(Collectors.joining(", ", " ORDER BY ", ""));
    Set<Integer> widened = new HashSet<>();
    Input rows =
        spool(
            "table " + found.name(),
            selectAll(dialect.quote(table.target()), widened) + order,
            widened);
    return new NamedInput(
        rows, target == null ? found.name() : target, target != null, SourceKeys.of(table.facts()));
  }

  /** Notes the columns that it asks for as doubles. */
  private String selectAll(String table, Set<Integer> widened) throws SQLException {
    StringJoiner list = new StringJoiner(", ", "SELECT ", " FROM " + table);
    try (Statement statement = connection.jdbc().createStatement();
        ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
      ResultSetMetaData shape = none.getMetaData();
      for (int i = 1; i <= shape.getColumnCount(); i++) {
        String column = dialect.quote(shape.getColumnLabel(i));
        if (SourceColumn.losesDigits(shape, i, dialect)) {
          widened.add(i);
        }
        list.add(widened.contains(i) ? column + " + 0e0 AS " + column : column);
      }
    }
    return list.toString();
  }

  private Input spool(String name, String query, Set<Integer> widened)
      throws SQLException, IOException {
    try (Statement statement = connection.jdbc().createStatement()) {
      statement.setFetchSize(
          dialect.streamingFetchSize(connection.jdbc().getMetaData().getDriverName(), FETCH_SIZE));
      try (ResultSet rows = statement.executeQuery(query)) {
        ResultSetMetaData shape = rows.getMetaData();
        List<String> headings = new ArrayList<>();
        List<SourceColumn> columns = new ArrayList<>();
        for (int i = 1; i <= shape.getColumnCount(); i++) {
          if (SourceColumn.losesDigits(shape, i, dialect)) {
            throw Failure.fatal(
                "MySQL would round the FLOAT %1$s of %2$s to six digits. Select %1$s + 0e0 AS %1$s."
                    .formatted(shape.getColumnLabel(i), name));
          }
          headings.add(shape.getColumnLabel(i));
          columns.add(SourceColumn.of(shape, i, dialect));
        }
        SpooledRows spool =
            new SpooledRows(
                name, scratch.next(), headings, columns.stream().map(SourceColumn::type).toList());
        try (DataOutputStream out = spool.create()) {
          for (long count = 0; rows.next(); count++) {
            if (count % FETCH_SIZE == 0) {
              checkCancelled.run();
            }
            for (SourceColumn column : columns) {
              String text = column.text(rows);
              if (text != null && widened.contains(column.index())) {
                text = Float.toString((float) Double.parseDouble(text));
              }
              SpooledRows.write(
                  text == null ? Form.NULL : column.form(),
                  Objects.requireNonNullElse(text, ""),
                  out);
            }
          }
        }
        return spool;
      }
    }
  }
}
