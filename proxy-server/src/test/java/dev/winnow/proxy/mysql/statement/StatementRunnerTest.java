package dev.winnow.proxy.mysql.statement;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class StatementRunnerTest {
  @Test
  void onlyCommasBetweenValuesAddToAStatementsWeight() {
    assertThat(weight("('a,\\',b', \"c,',d\")")).isEqualTo(weight("('a;\\';b', \"c;';d\")"));
    assertThat(weight("('a\\\\',1)")).isGreaterThan(weight("('a\\\\';1)"));
  }

  private static long weight(String sql) {
    return StatementRunner.weight(sql.getBytes(StandardCharsets.US_ASCII));
  }
}
