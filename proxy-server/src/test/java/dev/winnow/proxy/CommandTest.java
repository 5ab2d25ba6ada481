package dev.winnow.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.proxy.server.settings.Setting;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

@Timeout(60)
class CommandTest {
  @TempDir Path folder;

  @Test
  void aFileIsReadHoweverItWasSaved() throws IOException {
    Path file =
        saved(
            "\uFEFFtarget = mysql\\://db  \r\n# C:\\note\r\n\r\n  rejectFile: C:\\\\données\\\\r.jsonl\t\r\n"
                + "tables=a,\\\r\n  b\r\nside-password='a #b'");

    assertThat(SettingsFile.read(file))
        .isEqualTo(
            Map.of(
                "target",
                "mysql://db",
                "rejectFile",
                "C:\\données\\r.jsonl",
                "tables",
                "a,b",
                "side-password",
                "'a #b'"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "listen=1~rejectFile=C:\\new\\rejects|lone backslash in line 2",
        "side-password=hunter2\\users|lone backslash in line 1",
        "stopOnErrors=1~STOPONERRORS=2|gives stopOnErrors twice",
        "max-packet=1M~maxPacket=2M|gives max-packet twice",
        "rejectFile=\"a.jsonl\"|has quotes around",
        "rejectFile=a.jsonl # here|has a comment after"
      })
  void whatTheFormatWouldMisreadIsRefused(String lines, String message) {
    assertThatThrownBy(() -> SettingsFile.read(saved(lines.replace('~', '\n'))))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "ISO-8859-1"})
  void anotherEncodingIsNamed(String encoding) throws IOException {
    Path file = Files.writeString(folder.resolve("p"), "tables=données", Charset.forName(encoding));

    assertThatThrownBy(() -> SettingsFile.read(file)).hasMessageContaining("is not UTF-8");
  }

  @Test
  void flagsOutrankTheFile() throws IOException {
    CommandLine command = ProxyMain.commandLine();
    Path file = saved("maxConnections=1\nlisten=3\nSTOPONERRORS=4");
    command.parseArgs(
        "--max-connections", "2", "--require-tls", "--config=" + file, "-o", "stopOnErrors=5");

    assertThat(command.<ProxyCommand>getCommand().gather())
        .containsAllEntriesOf(
            Map.of(
                "max-connections", "2", "require-tls", "true", "listen", "3", "stopOnErrors", "5"))
        .doesNotContainKeys("maxConnections", "STOPONERRORS");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--side-password hunter2|2|Other users can see arguments",
        "-o side-password=hunter2|2|Other users can see arguments",
        "-o listen=1|2|Write --listen",
        "-o stopOnErrors|2|Write -o OPTION=VALUE",
        "--targt mysql://etl:hunter2@db|2|There is no option --targt",
        "--listen --target=mysql://etl:hunter2@db|2|--listen",
        "mysql://etl:hunter2@db|2|An argument is unknown",
        "--target-tls off|2|Name it with --target",
        "--listen 0.0.0.0:0|2|only on loopback",
        "--config missing.properties|1|cannot be read"
      })
  void aMistakeEndsTheCommand(String arguments, int exitCode, String message) {
    StringWriter errors = new StringWriter();
    CommandLine command = ProxyMain.commandLine().setErr(new PrintWriter(errors));

    assertThat(command.execute(arguments.split(" ", -1))).isEqualTo(exitCode);
    assertThat(errors.toString()).contains(message).doesNotContain("hunter2");
  }

  @Test
  void theDriversLogIsShownALineEachWithoutExceptionsMessages() {
    StringWriter shown = new StringWriter();
    System.Logger driver = System.getLogger("dev.winnow");
    try (LogHandler lines = new LogHandler(new PrintWriter(shown))) {
      driver.log(System.Logger.Level.WARNING, "It's {0}\nrejects");
      driver.log(System.Logger.Level.ERROR, "Failed", new IOException("a value"));
    }

    assertThat(shown.toString().lines().map(line -> line.replaceFirst("\\S+Z ", "")))
        .containsExactly("WARNING It's {0} rejects", "ERROR Failed (java.io.IOException)");
  }

  @Test
  void theManualNamesEverySetting() throws IOException {
    assertThat(Files.readString(Path.of("../docs/reference/proxy.md")))
        .contains(Arrays.stream(Setting.values()).map(Setting::key).toList());
  }

  private Path saved(String text) throws IOException {
    return Files.writeString(folder.resolve("proxy.properties"), text);
  }
}
