package dev.winnow.proxy.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.proxy.server.settings.SettingException;
import dev.winnow.proxy.server.settings.Settings;
import dev.winnow.proxy.server.tls.TargetTrust;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource({
    "target=mysql://db,127.0.0.1:3307,mysql://db:3306,VERIFY",
    "target=MariaDB://my_db:1/&listen=9,127.0.0.1:9,mysql://my_db:1,VERIFY",
    "target=mysql://localhost,127.0.0.1:3307,mysql://localhost:3306,MIRROR_UNVERIFIED",
    "target=mysql://localhost&tls-cert=a&tls-key=a,127.0.0.1:3307,mysql://localhost:3306,MIRROR",
    "target=postgres://localhost,127.0.0.1:5433,postgresql://localhost:5432,MIRROR",
    "target=postgresql://[::1]:6&listen=[::]:7,[::]:7,postgresql://[::1]:6,MIRROR",
    "target=mysql://127.0.0.1&listen=0.0.0.0&target-ca=a,0.0.0.0:3307,mysql://127.0.0.1:3306,VERIFY",
    "target=mysql://127.0.0.1.example&listen=:8,127.0.0.1:8,mysql://127.0.0.1.example:3306,VERIFY"
  })
  void addressesAndTheirDefaults(
      String given, String listen, String target, Settings.TargetTls tls) {
    Settings settings = of(given);

    assertThat(settings.listen()).hasToString(listen);
    assertThat(settings.target()).hasToString(target);
    assertThat(settings.tls().target()).isEqualTo(tls);
  }

  @Test
  void limitsAndOptionsAreReadInAnySpelling() {
    Settings settings =
        of(
            "maxConnections=7&MAX_PACKET=16 MiB&login-timeout=1.5&shutdown.timeout=2m&winnow.STOPONERRORS=5");

    assertThat(settings.limits())
        .isEqualTo(
            new Settings.Limits(
                7,
                16 << 20,
                5L << 30,
                Duration.ofMinutes(1),
                Duration.ofMillis(1500),
                Duration.ofSeconds(5),
                Duration.ofMinutes(2)));
    assertThat(settings.options()).isEqualTo(Map.of("stopOnErrors", "5"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "target=mysql://etl:hunter2@db|Take the user and password out",
        "target=mysql://db?password=hunter2|Take the user and password out",
        "target=mysql://db/claims|End --target after the port",
        "target=jdbc:mysql://db|--target needs mysql://",
        "error-ceiling=5&stopOnErrors=0|tolerates more than --error-ceiling",
        "error-ceiling=many|--error-ceiling needs a whole number",
        "target=oracle://db|--target needs mysql://",
        "target=mysql://db:0|from 1 to 65535",
        "target=mysql://:3306|--target needs mysql://",
        "target=mysql://3306|--target needs mysql://",
        "listen=::1|in brackets",
        "listen=70000|at most 65535",
        "listen= |--listen is empty",
        "metrics=localhost|--metrics needs HOST:PORT",
        "max-connections=0|whole number",
        "max-packet=64|from 1K to 1G",
        "max-packet=9999999999G|from 1K to 1G",
        "login-timeout=0|needs a time",
        "require-tls=yes|true or false",
        "require-tls=true|needs a certificate",
        "tls-cert=a|together",
        "target-tls=on|verify, verify-ca",
        "target-tls=verify-ca|needs --target-ca",
        "target-tls=off&target-ca=a|would be ignored",
        "rejectTable=rejects|rejectTable needs an account",
        "run=nightly|run needs an account",
        "side-url=mysql://etl:hunter2@db|vendor's JDBC URL",
        "stopOnError=5|write stopOnErrors",
        "onStop=later|onStop",
        "lissen=1|The proxy's own settings are target, listen"
      })
  void aMistakeNamesItsRemedyAndNoPassword(String given, String message) {
    assertThatThrownBy(() -> of(given))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "verify,true,true",
    "unverified,true,true",
    "off,false,false",
    "mirror,false,true",
    "mirror-unverified,false,true"
  })
  void theModeDecidesWhenTheTargetGetsTls(String mode, boolean forPlain, boolean forSecure) {
    Settings settings = of("target-tls=" + mode);
    TargetTrust trust = new TargetTrust(settings.target().address(), settings.tls());

    assertThat(trust.needsTls(false)).isEqualTo(forPlain);
    assertThat(trust.needsTls(true)).isEqualTo(forSecure);
  }

  @Test
  void printingSettingsShowsNoPassword() {
    assertThat(of("side-url=jdbc:h2:mem:;password=hunter2&side-password=hunter2").toString())
        .doesNotContain("hunter2");
  }

  private static Settings of(String given) {
    Map<String, String> all = new HashMap<>(Map.of("target", "mysql://db"));
    for (String setting : given.split("&", -1)) {
      String[] parts = setting.split("=", 2);
      all.put(parts[0], parts[1]);
    }
    return Settings.of(all);
  }
}
