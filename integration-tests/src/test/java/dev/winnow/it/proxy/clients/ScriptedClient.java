package dev.winnow.it.proxy.clients;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A client library, driven by a script that plays all sessions in one process. */
record ScriptedClient(Path interpreter, String file) implements Client {
  static final Path FOLDER = Path.of("src/test/resources/clients");
  private static final String HEADING = "== ";

  @Override
  public Map<String, List<String>> play(List<Scenario> sessions) throws IOException {
    String output =
        ProcessResult.run(
                List.of(interpreter.toString(), FOLDER.resolve(file).toString(), "/dev/stdin"),
                Map.of("PYTHONDONTWRITEBYTECODE", "1", "PYTHONUNBUFFERED", "1"),
                new ObjectMapper().writeValueAsBytes(sessions))
            .succeeded();
    Map<String, List<String>> printed = new HashMap<>();
    List<String> lines = new ArrayList<>();
    for (String line : output.lines().toList()) {
      if (line.startsWith(HEADING)) {
        lines = new ArrayList<>();
        printed.put(line.substring(HEADING.length()), lines);
      } else {
        lines.add(line);
      }
    }
    return printed;
  }
}
