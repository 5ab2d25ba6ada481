package dev.winnow.proxy.postgres.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class DemoListenerTest {
  @Test
  void itListensOnLoopbackAlone() throws IOException {
    try (DemoListener demoListener = new DemoListener("mem:none")) {
      assertThat(demoListener.getInetAddress().getHostAddress()).isEqualTo("127.0.0.1");
    }
  }
}
