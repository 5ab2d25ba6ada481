package dev.winnow.proxy.postgres.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StartupPacketTest {
  @Test
  void optionsAreSplitAtWhiteSpaceThatNoBackslashKeeps() throws MalformedMessage {
    assertThat(settings(" -c a=1\\ $2\t--b=c:\\\\  -cc=\\3\\"))
        .containsAllEntriesOf(Map.of("a", "1 $2", "b", "c:\\", "c", "3"));
  }

  @Test
  void oneOptionMayFillThePacket() throws MalformedMessage {
    assertThat(settings("a=" + "x\\ ".repeat(3_300))).containsEntry("a", "x ".repeat(3_300));
  }

  @Test
  void onlyTheProxysSettingsAreKeptFromTheServer() throws MalformedMessage {
    String sent =
        "user\0u\0Winnow.job\0j\0options\0-c a=1 -c winnow.job=x\\ y --winnow.onStop=commit -c b=x\\ --winnow.z\0\0";
    StartupPacket packet =
        new StartupPacket(StartupPacket.MAJOR_VERSION << 16, sent.getBytes(StandardCharsets.UTF_8));

    assertThat(packet.without("winnow.").settings())
        .containsOnlyKeys("user", "options", "a", "b")
        .containsEntry("b", "x --winnow.z");
  }

  private static Map<String, String> settings(String options) throws MalformedMessage {
    byte[] body = ("options\0" + options + "\0\0").getBytes(StandardCharsets.UTF_8);
    return new StartupPacket(StartupPacket.MAJOR_VERSION << 16, body).settings();
  }
}
