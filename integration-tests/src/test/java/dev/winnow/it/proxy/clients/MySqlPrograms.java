package dev.winnow.it.proxy.clients;

import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The command-line programs that come with MySQL or with MariaDB. As a client, its ways are {@code
 * literals} and {@code load_data}.
 */
record MySqlPrograms(Database maker, Path folder) implements Client {
  ProcessResult shell(Login login, byte[] script, String... options) throws IOException {
    return run(
        maker == Database.MYSQL
            ? ClientProgram.ofMySql("mysql")
            : ClientProgram.ofMariaDb("mariadb"),
        login,
        script,
        options);
  }

  String dump(Login login, String... options) throws IOException {
    Path program =
        maker == Database.MYSQL
            ? ClientProgram.ofMySql("mysqldump")
            : ClientProgram.ofMariaDb("mariadb-dump");
    Path file = folder.resolve("dump.sql");
    String[] all =
        Stream.concat(
                Stream.of("--routines", "--skip-comments", "--result-file=" + file),
                Stream.of(options))
            .toArray(String[]::new);
    run(program, login, new byte[0], all).succeeded();
    return Files.readString(file, StandardCharsets.ISO_8859_1);
  }

  private ProcessResult run(Path program, Login login, byte[] input, String... options)
      throws IOException {
    Path defaults =
        Files.writeString(
            folder.resolve("client.cnf"),
            "[client]\nhost=%s\nport=%d\nuser=%s\npassword=%s\ndefault-character-set=utf8mb4\n"
                .formatted(Login.HOST, login.port(), login.user(), login.password()));
    List<String> command =
        new ArrayList<>(List.of(program.toString(), "--defaults-file=" + defaults));
    command.addAll(List.of(options));
    command.add(login.database());
    return ProcessResult.run(command, Map.of(), input);
  }

  @Override
  public Map<String, List<String>> play(List<Scenario> sessions) throws IOException {
    Map<String, List<String>> printed = new HashMap<>();
    for (Scenario session : sessions) {
      StringBuilder script = new StringBuilder();
      for (int i = 0; i < session.steps().size(); i++) {
        Step step = session.steps().get(i);
        script
            .append(
                !step.inserts()
                    ? step.sql()
                    : session.way().equals("load_data") ? loadData(step, i) : insert(step))
            .append(";\n");
      }
      Login login =
          new Login(session.port(), session.user(), session.password(), session.database());
      printed.put(
          session.name(),
          shell(
                  login,
                  script.toString().getBytes(StandardCharsets.UTF_8),
                  "-vv",
                  "--unbuffered",
                  "--local-infile")
              .output()
              .replaceAll(" \\([\\d.]+ sec\\)", "")
              .replaceAll("Query OK, (\\d+) rows? affected.*", "written $1")
              // MariaDB names the kind of statement, and the proxy sends a file's rows as inserts.
              .replaceAll("(Unknown column '\\w+') in '.*'", "$1")
              .replaceAll("(?m)^ERROR", "error")
              .lines()
              .toList());
    }
    return printed;
  }

  private static String insert(Step step) {
    StringJoiner sql = new StringJoiner(", ", "INSERT INTO " + step.target() + " VALUES ", "");
    for (List<Object> row : step.rows()) {
      StringJoiner tuple = new StringJoiner(", ", "(", ")");
      for (int i = 0; i < row.size(); i++) {
        Object value = row.get(i);
        tuple.add(
            !(value instanceof String text)
                ? String.valueOf(value)
                : step.columns().get(i).equals("content")
                    ? "X'" + text + "'"
                    : "'" + escaped(text) + "'");
      }
      sql.add(tuple.toString());
    }
    return sql.toString();
  }

  /**
   * The file is as {@code SELECT … INTO OUTFILE} writes it: text in UTF-8, and bytes as they are.
   */
  private String loadData(Step step, int number) throws IOException {
    StringBuilder bytes = new StringBuilder();
    for (List<Object> row : step.rows()) {
      StringJoiner line = new StringJoiner("\t", "", "\n");
      for (int i = 0; i < row.size(); i++) {
        String text = String.valueOf(row.get(i));
        line.add(
            row.get(i) == null
                ? "\\N"
                : escaped(
                    new String(
                        step.columns().get(i).equals("content")
                            ? HexFormat.of().parseHex(text)
                            : text.getBytes(StandardCharsets.UTF_8),
                        StandardCharsets.ISO_8859_1)));
      }
      bytes.append(line);
    }
    Path file =
        Files.writeString(folder.resolve(number + ".tsv"), bytes, StandardCharsets.ISO_8859_1);
    return "LOAD DATA LOCAL INFILE '%s' INTO TABLE %s CHARACTER SET binary (%s)"
        .formatted(file, step.table(), String.join(", ", step.columns()));
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\\\").replace("'", "\\'").replace("\t", "\\t").replace("\n", "\\n");
  }
}
