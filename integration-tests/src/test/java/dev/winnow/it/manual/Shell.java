package dev.winnow.it.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow;
import dev.winnow.it.manual.Page.Block;
import dev.winnow.it.support.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Does what a reader does with a page's blocks: types the commands into one shell, and saves the
 * files. Every command must succeed, unless its block ends in {@code # exit code N}. In the output
 * that a page shows, {@code ...} stands for any text.
 */
final class Shell {
  private static final Pattern EXIT_CODE = Pattern.compile("# exit code (\\d+)\\n$");

  private final Path scratch;
  private final ProcessBuilder builder;

  Shell(Path start, Path scratch, Map<String, String> environment) {
    this.scratch = scratch;
    builder = new ProcessBuilder().directory(start.toFile()).redirectErrorStream(true);
    builder.environment().put("TMPDIR", scratch.toString());
    builder.environment().putAll(environment);
  }

  /** Writes a {@code winnow} that runs the classes under test, which need no packaging. */
  static Path launcherIn(Path folder) throws IOException {
    String java =
        Jvm.builder(System.getProperty("java.home"), Winnow.class).command().stream()
            .map(Shell::quoted)
            .collect(Collectors.joining(" "));
    Path launcher =
        Files.writeString(
            Files.createDirectories(folder).resolve("winnow"),
            "#!/bin/sh\nexec " + java + " \"$@\"\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    return launcher;
  }

  Shell withOnPath(Path program) {
    builder
        .environment()
        .merge(
            "PATH", program.getParent().toString(), (old, own) -> own + File.pathSeparator + old);
    return this;
  }

  void run(List<Block> blocks) throws IOException, InterruptedException {
    StringBuilder script = new StringBuilder("set -e\n");
    for (int i = 0; i < blocks.size(); i++) {
      script.append(commands(blocks.get(i), quoted(output(i))));
    }
    Path file = Files.writeString(scratch.resolve("page.sh"), script);
    Process shell =
        builder
            .command("sh", file.toString())
            .redirectOutput(scratch.resolve("shell.log").toFile())
            .start();
    shell.getOutputStream().close();
    // In a clone, the first command builds Winnow.
    if (!shell.waitFor(10, TimeUnit.MINUTES)) {
      shell.descendants().forEach(ProcessHandle::destroyForcibly);
      shell.destroyForcibly().waitFor();
    }

    String last = "";
    for (int i = 0; i < blocks.size() && Files.exists(output(i)); i++) {
      String printed = Files.readString(output(i));
      last = blocks.get(i).text() + "\nprinted\n\n" + printed;
      if (blocks.get(i).output() != null) {
        assertThat(printed).as(blocks.get(i).text()).matches(shown(blocks.get(i).output()));
      }
    }
    assertThat(shell.exitValue())
        .as("%s%s", last, Files.readString(scratch.resolve("shell.log")))
        .isZero();
  }

  private static String commands(Block block, String output) {
    if (block.file() != null) {
      return "printf %%s %s > %s 2> %s\n".formatted(quoted(block.text()), block.file(), output);
    }
    if (block.text().startsWith("winnow proxy")) {
      // A reader leaves it running in another window.
      return """
      : > %2$s
      %1$s >> %2$s 2>&1 &
      proxy=$!
      trap 'kill $proxy; wait $proxy || :' EXIT
      until [ -s %2$s ]; do kill -0 $proxy; sleep 0.1; done
      grep -q 'Winnow listens' %2$s
      """
          .formatted(block.text().strip(), output);
    }
    Matcher code = EXIT_CODE.matcher(block.text());
    String text =
        code.find()
            ? "%s && code=0 || code=$?\ntest $code = %s\n"
                .formatted(block.text().substring(0, code.start()), code.group(1))
            : block.text();
    return "{\n%s} > %s 2>&1\n".formatted(text, output);
  }

  private static Pattern shown(String output) {
    return Pattern.compile(
        Stream.of(output.split("(?m)^\\.\\.\\.\\n|\\.\\.\\.", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")),
        Pattern.DOTALL);
  }

  private Path output(int block) {
    return scratch.resolve("block-" + block + ".log");
  }

  private static String quoted(Object text) {
    return "'" + text.toString().replace("'", "'\\''") + "'";
  }
}
