package dev.winnow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.options.Options;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** What the command says of itself: its help, and its script for completion. */
class HelpTest {
  private static final String HEADING = "\nExamples:\n";
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

  static Stream<String> commands() {
    return withAllBelow(Winnow.commandLine()).map(each -> each.getCommandSpec().qualifiedName());
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpHasPlainWordsAndEndsWithExamplesThatParse(String command) throws Exception {
    String help =
        CommandRun.of((Object[]) arguments(command + " --help")).exits(0).out().replace("\r", "");

    assertThat(help)
        .contains(HEADING)
        .doesNotContainPattern("(?i)\\b(cut|stray|round|owning|borrowing|front|ledger)s?\\b");
    List<String> examples =
        help.substring(help.indexOf(HEADING) + HEADING.length())
            .replace("\\\n", "")
            .lines()
            .toList();
    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      String own = example.replaceFirst(".*\\| ", "").replaceFirst(" > .*", "").strip();
      assertThat(own).startsWith(command);
      ParseResult parsed = Winnow.commandLine().parseArgs(arguments(own));
      while (parsed.hasSubcommand()) {
        parsed = parsed.subcommand();
      }
      for (String option : parsed.matchedOptionValue("-o", List.<String>of())) {
        String[] parts = option.split("=", 2);
        assertThat(Options.of(Map.of(parts[0], parts[1]))).isNotNull();
      }
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void bashCompletesCommandsAndFlags(@TempDir Path folder) throws Exception {
    // In a process of its own, as main leaves out the commands that a run does not need.
    Process bash =
        new ProcessBuilder(
                "bash",
                "-c",
                """
                "$0" -XX:TieredStopAtLevel=1 -cp "$1" dev.winnow.cli.Winnow completion >script
                source ./script
                for COMP_LINE in 'winnow rej' 'winnow rejects rep' 'winnow load --dry' 'winnow proxy --lis'; do
                  COMP_WORDS=($COMP_LINE) COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMPREPLY=()
                  _complete_winnow 2>/dev/null
                  echo "${COMPREPLY[*]}"
                done
                """,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                System.getProperty("java.class.path"))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8).lines())
        .containsExactly("rejects", "replay", "--dry-run", "--listen");
    assertThat(Files.readString(folder.resolve("script"))).contains("ZSH_VERSION");
  }

  private static Stream<CommandLine> withAllBelow(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(HelpTest::withAllBelow));
  }

  /** The words after the program's name, as a shell would part them. */
  private static String[] arguments(String line) {
    return WORD.matcher(line)
        .results()
        .skip(1)
        .map(word -> word.group(1) == null ? word.group() : word.group(1))
        .toArray(String[]::new);
  }
}
