package dev.winnow.it.proxy.clients;

import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Login;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The command-line programs that come with PostgreSQL. As a client, its ways are {@code literals},
 * {@code copy_text} and {@code copy_csv}.
 */
record PostgresPrograms(Path folder) implements Client {
  static ProcessResult psql(Login login, String schema, byte[] script) throws IOException {
    return run(
        "psql",
        login,
        schema,
        script,
        "--no-psqlrc",
        "--set=ON_ERROR_STOP=1",
        "--set=VERBOSITY=verbose");
  }

  /** Without the lines that hold a random key. */
  static String dump(Login login, String schema, String... options) throws IOException {
    String[] all =
        Stream.concat(Stream.of("--schema=" + schema), Stream.of(options)).toArray(String[]::new);
    return run("pg_dump", login, schema, new byte[0], all)
        .succeeded()
        .replaceAll("(?m)^\\\\(un)?restrict .*", "");
  }

  static ProcessResult run(
      String program, Login login, String schema, byte[] input, String... options)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(ClientProgram.ofPostgres(program).toString()));
    command.addAll(
        List.of(
            "--host=" + Login.HOST,
            "--port=" + login.port(),
            "--username=" + login.user(),
            "--dbname=" + login.database()));
    command.addAll(List.of(options));
    return ProcessResult.run(
        command,
        Map.of("PGPASSWORD", login.password(), "PGOPTIONS", "-c search_path=" + schema),
        input);
  }

  @Override
  public Map<String, List<String>> play(List<Scenario> sessions) throws IOException {
    Map<String, List<String>> printed = new HashMap<>();
    for (Scenario session : sessions) {
      StringJoiner script = new StringJoiner("\n");
      for (int i = 0; i < session.steps().size(); i++) {
        Step step = session.steps().get(i);
        script.add(
            step.inserts()
                ? insert(session.way(), step, folder.resolve(i + ".txt"))
                : step.sql() + ";");
      }
      Login login =
          new Login(session.port(), session.user(), session.password(), session.database());
      printed.put(
          session.name(),
          psql(login, session.schema(), script.toString().getBytes(StandardCharsets.UTF_8))
              .output()
              .replaceAll("(?m)^(INSERT 0|COPY) (\\d+)$", "written $2")
              .replaceAll("(?m)^ERROR", "error")
              .lines()
              .toList());
    }
    return printed;
  }

  private static String insert(String way, Step step, Path file) throws IOException {
    if (way.equals("literals")) {
      return "INSERT INTO %s VALUES (%s);"
          .formatted(step.target(), rows(step, "), (", ", ", "NULL", text -> quoted(text, "'")));
    }
    boolean csv = way.equals("copy_csv");
    Files.writeString(
        file,
        csv
            ? String.join(",", step.columns())
                + "\n"
                + rows(step, "\n", ",", "", text -> quoted(text, "\""))
            : rows(
                step,
                "\n",
                "\t",
                "\\N",
                text -> text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n")));
    return "\\copy %s from '%s'%s".formatted(step.target(), file, csv ? " csv header" : "");
  }

  private static String rows(
      Step step,
      String betweenRows,
      String betweenValues,
      String forNull,
      Function<String, String> encoding) {
    StringJoiner rows = new StringJoiner(betweenRows);
    for (List<Object> row : step.rows()) {
      StringJoiner values = new StringJoiner(betweenValues);
      for (int i = 0; i < row.size(); i++) {
        String prefix = step.columns().get(i).equals("content") ? "\\x" : "";
        values.add(row.get(i) == null ? forNull : encoding.apply(prefix + row.get(i)));
      }
      rows.add(values.toString());
    }
    return rows.toString();
  }

  private static String quoted(String text, String quote) {
    return quote + text.replace(quote, quote + quote) + quote;
  }
}
