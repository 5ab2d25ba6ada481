package dev.winnow.it.proxy.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps docs/guides/other-languages.md from showing a recipe or a stack that no test runs. */
class StacksPageTest {
  private static final Path PAGE = Path.of("../docs/guides/other-languages.md");

  @Test
  void aProgramOfTheTestsHoldsEachRecipe() throws IOException {
    List<String> programs = new ArrayList<>();
    for (Path file : filesUnder(Stack.PROGRAMS)) {
      programs.add(Files.readString(file).replaceAll("\\s+", ""));
    }
    assertThat(matches("(?ms)^```[^\\n]*\\n(.*?)^```"))
        .hasSizeGreaterThanOrEqualTo(Stack.values().length)
        .allMatch(
            recipe ->
                programs.stream()
                    .anyMatch(program -> program.contains(recipe.replaceAll("\\s+", ""))));
  }

  @Test
  void eachTestThatThePageNamesExists() throws IOException {
    List<String> tests = new ArrayList<>();
    for (String folder : List.of("src/test/java", "../examples/spark/src/test")) {
      filesUnder(Path.of(folder))
          .forEach(file -> tests.add(file.getFileName().toString().replace(".java", "")));
    }
    assertThat(matches("`(\\w+(?:Test|Cases))`")).isNotEmpty().isSubsetOf(tests);
  }

  private static List<String> matches(String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(PAGE))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
