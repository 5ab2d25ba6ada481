package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps docs/guides/frameworks.md from showing code or settings that no test runs. */
class DocumentedSnippetsTest {
  private static final Path PAGE = Path.of("../docs/guides/frameworks.md");
  private static final List<Path> TESTS =
      List.of(
          Path.of("src/test/java/dev/winnow/it/frameworks"),
          Path.of("src/test/resources/frameworks"));
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```[^\\n]*\\n(.*?)^ *```");

  static Stream<String> snippets() throws IOException {
    return FENCED.matcher(Files.readString(PAGE)).results().map(block -> block.group(1));
  }

  @ParameterizedTest
  @MethodSource("snippets")
  void aTestHoldsTheSnippet(String snippet) throws IOException {
    assertThat(snippet).isNotBlank();
    assertThat(filesHolding(snippet)).as("files that hold%n%s", snippet).isNotEmpty();
  }

  private static List<Path> filesHolding(String snippet) throws IOException {
    List<Path> holding = new ArrayList<>();
    for (Path folder : TESTS) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          if (withoutWhitespace(Files.readString(file)).contains(withoutWhitespace(snippet))) {
            holding.add(file);
          }
        }
      }
    }
    return holding;
  }

  private static String withoutWhitespace(String text) {
    return text.replaceAll("\\s+", "");
  }
}
