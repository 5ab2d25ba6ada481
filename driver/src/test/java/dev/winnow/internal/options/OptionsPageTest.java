package dev.winnow.internal.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptionsPageTest {
  @Test
  void thePageHasARowForEachOptionWithItsDefaultAndChoices() throws IOException {
    List<String> page = Files.readAllLines(Path.of("../docs/reference/options.md"));
    for (Option option : Option.documented()) {
      String start =
          "| `%s` | %s |"
              .formatted(
                  option.spelling(),
                  option.defaultValue() == null ? "not set" : "`" + option.defaultValue() + "`");
      assertThat(page)
          .filteredOn(line -> line.startsWith(start))
          .as("the row that starts with %s and names %s", start, option.choices())
          .singleElement()
          .matches(row -> option.choices().stream().allMatch(it -> row.contains("`" + it + "`")));
    }
  }
}
