package dev.winnow.proxy.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class TextRulesTest {
  @Test
  void onlyCommasBetweenValuesAddToAStatementsWeight() {
    assertThat(weight("('a,\\',b', \"c,',d\")")).isEqualTo(weight("('a;\\';b', \"c;';d\")"));
    assertThat(weight("('a\\\\',1)")).isGreaterThan(weight("('a\\\\';1)"));
  }

  @Test
  void withoutEscapesABackslashDoesNotHideTheValuesAfterIt() {
    byte[] text = "('a\\',1)".getBytes(StandardCharsets.US_ASCII);

    assertThat(TextRules.weight(text, false)).isGreaterThan(TextRules.weight(text, true));
  }

  private static long weight(String sql) {
    return TextRules.weight(sql.getBytes(StandardCharsets.US_ASCII), true);
  }
}
