package dev.winnow.it.proxy.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** A framework, and how to start the small shop that the tests have written in it. */
enum Stack {
  DJANGO,
  SQLALCHEMY,
  SEQUELIZE,
  DRIZZLE,
  RAILS,
  PGX;

  static final Path PROGRAMS = Path.of("src/test/resources/stacks").toAbsolutePath();

  /**
   * Skips the test if the stacks are not installed, or fails it under {@code
   * -Dwinnow.requireServers=true}.
   */
  ProcessBuilder program() {
    String installed = System.getenv().getOrDefault("WINNOW_STACKS", "");
    String remedy = "Run .ci/run once, and set WINNOW_STACKS to ~/.cache/winnow/stacks.";
    assumeTrue(!installed.isEmpty() || Boolean.getBoolean("winnow.requireServers"), remedy);
    assertThat(installed).as(remedy).isNotEmpty();
    ProcessBuilder program =
        switch (this) {
          case DJANGO, SQLALCHEMY ->
              new ProcessBuilder(installed + "/python/bin/python", "main.py");
          case SEQUELIZE, DRIZZLE -> new ProcessBuilder("node", "main.js");
          case RAILS -> new ProcessBuilder("ruby", "main.rb");
          case PGX -> new ProcessBuilder("go", "run", "main.go");
        };
    program
        .environment()
        .putAll(
            Map.of(
                "TZ",
                "UTC",
                "LC_ALL",
                "C.UTF-8",
                "PYTHONPYCACHEPREFIX",
                installed + "/pycache",
                "PYTHONPATH",
                PROGRAMS.toString(),
                "NODE_PATH",
                installed + "/node/node_modules",
                "GO111MODULE",
                "off",
                "GOPATH",
                "/usr/share/gocode"));
    return program.directory(PROGRAMS.resolve(name().toLowerCase(Locale.ROOT)).toFile());
  }
}
