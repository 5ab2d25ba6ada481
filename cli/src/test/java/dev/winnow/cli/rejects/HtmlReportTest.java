package dev.winnow.cli.rejects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HtmlReportTest extends CommandCases {
  private static final String MARKUP = "</td><script>document.title='ran'</script><img src=x>";

  private Path report() {
    Path page = folder.resolve("report.html");
    done("export", file, "--output", page);
    return page;
  }

  @Test
  void aBrowserShowsTheCountsAndShowsMarkupAsText() throws IOException, InterruptedException {
    for (String text : List.of("Zoë", "no row", "\"due", "claims(id=-1)", "OUT_OF_RANGE")) {
      edit(text, text + MARKUP);
    }

    String page = rendered(report());

    assertThat(page)
        .contains("<title>Rejected rows</title>", "Zoë&lt;/td&gt;&lt;script&gt;")
        .containsSubsequence(
            "By table",
            "claim_lines</th><td>3<",
            "By cause",
            "MISSING_PARENT</th><td>2<",
            "By field",
            "claim_lines.product_id</th><td>2<",
            "<mark><b>product_id</b> 999</mark>")
        .doesNotContain("<script", "<img", "<link", "url(", "href=");
  }

  @Test
  void aFloodOfOneCauseIsCountedAndHidesNoOther() throws IOException {
    String flood =
        fixture("rejects.jsonl").lines().toList().get(2).replace("=1+1", "x".repeat(500)) + "\n";
    Files.writeString(file, flood.repeat(5_000) + fixture("rejects.jsonl"));

    assertThat(Files.readString(report()))
        .hasSizeLessThan(100_000)
        .contains("MISSING_PARENT</th><td>5002<", "103 of 5004 are shown", "Zoë");
  }

  /** The document as Chromium has built it. */
  private String rendered(Path page) throws IOException, InterruptedException {
    Optional<Path> chromium =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(bin -> Path.of(bin, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(
        chromium.isPresent() || Boolean.getBoolean("winnow.requireServers"),
        "chromium is not on PATH");
    assertThat(chromium).as("chromium on PATH").isPresent();
    List<String> command =
        new ArrayList<>(
            List.of(
                chromium.get().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                page.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      // It does not start as root otherwise.
      command.add("--no-sandbox");
    }
    Path document = folder.resolve("document.html");
    Path log = folder.resolve("chromium.log");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(document.toFile())
            .redirectError(log.toFile())
            .start();
    try {
      assertThat(browser.waitFor(2, TimeUnit.MINUTES)).as("Chromium has ended").isTrue();
    } finally {
      browser.destroyForcibly();
    }
    assertThat(browser.exitValue()).as(Files.readString(log)).isZero();
    return Files.readString(document);
  }
}
