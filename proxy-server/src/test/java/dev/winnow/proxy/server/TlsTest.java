package dev.winnow.proxy.server;

import static dev.winnow.proxy.server.LineProtocol.ask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.winnow.proxy.server.settings.SettingException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One server stands before another, so that each handshake tries both legs. */
class TlsTest extends ServerCases {
  @TempDir static Path keys;

  @BeforeAll
  static void makeCertificates() throws Exception {
    String request =
        "req -x509 -nodes -days 2 -subj /CN=%1$s -keyout %1$s.key -out %1$s.crt -newkey ";
    String curve = "ec -pkeyopt ec_paramgen_curve:";
    String local = " -addext subjectAltName=IP:127.0.0.1";
    openssl(request.formatted("rsa") + "rsa:2048" + local);
    openssl(request.formatted("ec") + curve + "P-256" + local);
    openssl(request.formatted("ec521") + curve + "P-521" + local);
    openssl(request.formatted("ed") + "ed25519" + local);
    openssl(request.formatted("elsewhere") + curve + "P-256");
    openssl(request.formatted("signed") + curve + "P-256 -CA ec.crt -CAkey ec.key" + local);
    for (String name : List.of("rsa", "ec", "ec521")) {
      openssl("pkey -traditional -in %1$s.key -out %1$s-old.key".formatted(name));
    }
    openssl("pkey -aes128 -passout pass:x -in ec.key -out locked.key");
    openssl("pkey -traditional -aes128 -passout pass:x -in rsa.key -out locked-old.key");
    Files.writeString(
        keys.resolve("all.pem"),
        ("\uFEFF" + read("signed.key") + "A note\n" + read("signed.crt") + read("ec.crt"))
            .replace("\n", "\r\n"));
    Files.writeString(
        keys.resolve("joined.pem"), read("ec.crt").strip() + read("ec.key").indent(2));
    Files.writeString(
        keys.resolve("one-line.pem"), (read("ec.crt") + read("ec.key")).replace('\n', ' '));
    Files.writeString(keys.resolve("cut.crt"), read("ec.crt").substring(0, 200));
  }

  @ParameterizedTest
  @CsvSource({
    "rsa.crt,rsa.key,rsa.crt",
    "rsa.crt,rsa-old.key,rsa.crt",
    "ec.crt,ec.key,ec.crt",
    "ec.crt,ec-old.key,ec.crt",
    "ec521.crt,ec521-old.key,ec521.crt",
    "ed.crt,ed.key,ed.crt",
    "all.pem,all.pem,ec.crt",
    "one-line.pem,one-line.pem,one-line.pem",
    "joined.pem,joined.pem,ec.crt"
  })
  void everyOrdinaryKeyServes(String certificate, String key, String authority) throws Exception {
    assertThat(reach(serving(certificate, key), "target-ca=" + keys.resolve(authority)))
        .isEqualTo("secure");
  }

  @ParameterizedTest
  @CsvSource({
    "ec.crt,elsewhere.key,is not the key of the first certificate",
    "ec.crt,rsa-old.key,is not the key of the first certificate",
    "ec.crt,locked.key,is encrypted",
    "rsa.crt,locked-old.key,is encrypted",
    "ec.key,ec.crt,holds no certificate",
    "ec.crt,ec.crt,holds no key",
    "cut.crt,ec.key,is damaged",
    "ec.crt,missing.key,cannot be read"
  })
  void aWrongFileIsFoundAtTheStart(String certificate, String key, String message) {
    assertThatThrownBy(() -> serving(certificate, key))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("--tls-", message);
  }

  @Test
  void aTargetOfAnotherAuthorityIsRefused() throws Exception {
    ProxyServer target = serving("ec.crt", "ec.key");
    String other = "target-ca=" + keys.resolve("rsa.crt");

    assertThat(reach(target, other)).contains("not signed by", "--target-ca");
    assertThat(reach(target, other, "target-tls=verify-ca")).contains("not signed by");
    assertThat(reach(target, "target-tls=verify")).contains("not signed by");
    assertThat(reach(target, "target-tls=mirror")).contains("not signed by");
    assertThat(reach(target, "target-tls=unverified")).isEqualTo("secure");
  }

  @Test
  void aTargetOfAnotherNameIsRefused() throws Exception {
    ProxyServer target = serving("elsewhere.crt", "elsewhere.key");
    String authority = "target-ca=" + keys.resolve("elsewhere.crt");

    assertThat(reach(target, authority)).contains("does not fit", "--target-tls verify-ca");
    assertThat(reach(target, authority, "target-tls=mirror")).contains("does not fit");
    assertThat(reach(target, authority, "target-tls=verify-ca")).isEqualTo("secure");
  }

  @Test
  void aTargetWithoutTlsIsNamed() throws Exception {
    assertThat(reach(start(), "target-tls=unverified"))
        .contains("could not agree on TLS", "--target-tls");
  }

  @Test
  void aClientThatStallsInItsHandshakeIsLetGo() throws Exception {
    Socket client =
        client(
            start(
                "tls-cert=" + keys.resolve("all.pem"),
                "tls-key=" + keys.resolve("all.pem"),
                "login-timeout=500ms"));

    LineProtocol.say(client, "tls");
    client.getInputStream().transferTo(OutputStream.nullOutputStream());

    await(() -> log.stream().anyMatch(line -> line.contains("--login-timeout")));
  }

  private ProxyServer serving(String certificate, String key) throws IOException {
    return start("tls-cert=" + keys.resolve(certificate), "tls-key=" + keys.resolve(key));
  }

  private String reach(ProxyServer target, String... settings) throws IOException {
    String[] all = Arrays.copyOf(settings, settings.length + 1);
    all[settings.length] = target(target.port());
    return ask(client(start(all)), "secure target");
  }

  private static String read(String name) throws IOException {
    return Files.readString(keys.resolve(name));
  }

  private static void openssl(String arguments) throws Exception {
    ProcessBuilder command = new ProcessBuilder(("openssl " + arguments).split(" ", -1));
    Process process;
    try {
      process = command.directory(keys.toFile()).redirectErrorStream(true).start();
    } catch (IOException missing) {
      if (Boolean.getBoolean("winnow.requireServers")) {
        throw missing;
      }
      process = abort("openssl is not installed.");
    }
    String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(said).isZero();
  }
}
