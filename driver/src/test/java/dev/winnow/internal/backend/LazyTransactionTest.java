package dev.winnow.internal.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class LazyTransactionTest {
  @Test
  void noDefaultMethodStandsInForTheFrontsOwn() {
    assertThat(LazyTransaction.class.getMethods()).noneMatch(Method::isDefault);
  }
}
