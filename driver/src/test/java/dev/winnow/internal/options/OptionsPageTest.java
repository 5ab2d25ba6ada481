package dev.winnow.internal.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class OptionsPageTest {
  @Test
  void thePageHoldsTheTableOfOptions() throws IOException {
    StringBuilder table =
        new StringBuilder("| Option | Default | Choices | Meaning |\n|---|---|---|---|\n");
    for (Option option : Option.documented()) {
      table.append(
          "| %s | %s | %s | %s |\n"
              .formatted(
                  code(option.spelling()),
                  option.defaultValue() == null ? "not set" : code(option.defaultValue()),
                  option.choices().stream()
                      .map(OptionsPageTest::code)
                      .collect(Collectors.joining(", ")),
                  option.meaning()));
    }
    String page =
        Files.readString(Path.of("..", "docs", "reference", "options.md")).replace("\r\n", "\n");
    assertThat(page)
        .withFailMessage("Put this table in docs/reference/options.md:%n%n%s", table)
        .contains(table + "\n");
  }

  private static String code(String text) {
    return "`" + text + "`";
  }
}
