package dev.winnow.it.values;

import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.Winnow;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;

/** One way to send rows of text to a table. A row's first value is its number. */
record Way(Form form, boolean proxied, String vendorOptions) {
  enum Form {
    BATCH,
    LITERALS,
    COPY,
    BINARY_COPY,
    LOAD_DATA,
    COMMAND
  }

  /** The rows for some columns of a table. */
  record Rows(String table, List<String> columns, List<List<String>> values) {
    String target() {
      return table + " (" + String.join(", ", columns) + ")";
    }
  }

  /** Those that mean the same by a text, so all but the binary COPY. */
  static List<Way> all(Database kind) {
    List<Way> ways = new ArrayList<>();
    boolean mySql = kind == MYSQL || kind == MARIADB;
    for (boolean proxied : mySql || kind == POSTGRESQL ? List.of(false, true) : List.of(false)) {
      ways.add(new Way(Form.BATCH, proxied, ""));
      ways.add(new Way(Form.LITERALS, proxied, ""));
      if (mySql) {
        ways.add(new Way(Form.BATCH, proxied, "useServerPrepStmts=true"));
      }
    }
    if (kind == POSTGRESQL) {
      ways.add(new Way(Form.BATCH, true, Setup.otherBatchMode(kind)));
      ways.add(new Way(Form.COPY, true, ""));
    } else if (mySql) {
      String option = kind == MYSQL ? "allowLoadLocalInfile=true" : "allowLocalInfile=true";
      ways.add(new Way(Form.LOAD_DATA, true, option));
    }
    ways.add(new Way(Form.COMMAND, false, ""));
    return ways;
  }

  /** Loads the rows in one transaction, and gives the rejects. */
  List<JsonNode> load(TestDatabase db, Rows rows, Path folder) throws SQLException, IOException {
    Path rejects = Files.createTempDirectory(folder, "load").resolve("rejects.jsonl");
    if (form == Form.COMMAND) {
      runCommand(db, rows, rejects);
    } else if (proxied) {
      try (ProxiedDatabase proxy = ProxiedDatabase.before(db, "rejectFile=" + rejects);
          Connection connection = proxy.connect(vendorOptions)) {
        commit(connection, db.kind(), rows, folder);
      }
    } else {
      String options = "stopOnErrors=0&rejectFile=" + rejects;
      try (Connection connection =
          db.winnow(vendorOptions.isEmpty() ? options : options + "&" + vendorOptions)) {
        commit(connection, db.kind(), rows, folder);
      }
    }
    return Cases.read(rejects);
  }

  private void commit(Connection connection, Database kind, Rows rows, Path folder)
      throws SQLException, IOException {
    connection.setAutoCommit(false);
    send(connection, kind, rows, folder);
    connection.commit();
  }

  void send(Connection connection, Database kind, Rows rows, Path folder)
      throws SQLException, IOException {
    switch (form) {
      case BATCH -> sendBatch(connection, kind, rows);
      case LITERALS -> {
        boolean escapes = kind == MYSQL || kind == MARIADB;
        UnaryOperator<String> literal =
            text -> "'" + (escapes ? escaped(text) : text).replace("'", "''") + "'";
        String tuples = joined(rows, literal, "NULL", ", ", "), (");
        Cases.run(connection, "INSERT INTO " + rows.target() + " VALUES (" + tuples + ")");
      }
      case COPY -> copy(connection, rows.target() + " FROM STDIN", tabbed(rows).getBytes(UTF_8));
      case BINARY_COPY -> copy(connection, rows.target() + " FROM STDIN BINARY", binary(rows));
      case LOAD_DATA ->
          Cases.run(
              connection,
              "LOAD DATA LOCAL INFILE '%s' INTO TABLE %s CHARACTER SET utf8mb4 (%s)"
                  .formatted(
                      Files.writeString(folder.resolve("rows.txt"), tabbed(rows)),
                      rows.table(),
                      String.join(", ", rows.columns())));
      case COMMAND -> throw new IllegalStateException("The command opens its own connection");
    }
  }

  private static void sendBatch(Connection connection, Database kind, Rows rows)
      throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(Cases.insertInto(rows.target(), rows.columns().size()))) {
      for (List<String> row : rows.values()) {
        for (int i = 0; i < row.size(); i++) {
          if (kind == POSTGRESQL) {
            insert.setObject(i + 1, row.get(i), Types.OTHER);
          } else {
            insert.setString(i + 1, row.get(i));
          }
        }
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  private static void copy(Connection connection, String what, byte[] data)
      throws SQLException, IOException {
    connection
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyIn("COPY " + what, new ByteArrayInputStream(data));
  }

  /** Each character after the row's number stands for one byte. */
  private static byte[] binary(Rows rows) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeBytes("PGCOPY\n\377\r\n\0");
    out.writeLong(0);
    for (List<String> row : rows.values()) {
      out.writeShort(row.size());
      out.writeInt(Integer.BYTES);
      out.writeInt(Integer.parseInt(row.get(0)));
      for (String value : row.subList(1, row.size())) {
        out.writeInt(value == null ? -1 : value.length());
        out.writeBytes(value == null ? "" : value);
      }
    }
    out.writeShort(-1);
    return bytes.toByteArray();
  }

  private static void runCommand(TestDatabase db, Rows rows, Path rejects) throws IOException {
    String lines = joined(rows, text -> '"' + text.replace("\"", "\"\"") + '"', "", ",", "\n");
    Path file = rejects.resolveSibling("rows.csv");
    Files.writeString(file, String.join(",", rows.columns()) + "\n" + lines + "\n");
    StringWriter said = new StringWriter();
    int exitCode =
        Winnow.commandLine()
            .setOut(new PrintWriter(said))
            .setErr(new PrintWriter(said))
            .execute(
                "load",
                "--url",
                db.url(),
                "-o",
                "stopOnErrors=0",
                "-o",
                "rejectFile=" + rejects,
                rows.table() + "=" + file);
    assertThat(exitCode).as(said.toString()).isZero();
  }

  private static String tabbed(Rows rows) {
    return joined(rows, Way::escaped, "\\N", "\t", "\n") + "\n";
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\\\");
  }

  private static String joined(
      Rows rows, UnaryOperator<String> spelling, String none, String fieldEnd, String rowEnd) {
    return rows.values().stream()
        .map(
            row ->
                row.stream()
                    .map(value -> value == null ? none : spelling.apply(value))
                    .collect(Collectors.joining(fieldEnd)))
        .collect(Collectors.joining(rowEnd));
  }

  /** Each reject as its row's number and its fields. */
  static List<String> numbersAndFields(List<JsonNode> rejects) {
    List<String> all = new ArrayList<>();
    for (JsonNode reject : rejects) {
      List<String> fields = new ArrayList<>();
      reject.get("error_fields").forEach(field -> fields.add(Cases.lower(field)));
      all.add(Cases.field(reject.get("row"), "id").asText() + " " + String.join("; ", fields));
    }
    return all;
  }
}
