package dev.winnow.cli.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Summary and list, on files as they are written, torn and edited. */
class ReadingTest extends CommandCases {
  @ParameterizedTest
  @ValueSource(strings = {"rejects.jsonl", "without-ids.jsonl"})
  void formatOneIsCounted(String name) throws IOException {
    Files.writeString(file, fixture(name));

    assertThat(done("summary", file))
        .containsSubsequence(
            "4 records in " + file + ", 4 counted against the limit.",
            "3  claim_lines",
            "1  claims",
            "2  INVALID",
            "2  MISSING_PARENT",
            "1  OUT_OF_RANGE",
            "2  claim_lines.product_id",
            "1  claims.name");
    assertThat(err).isEmpty();
  }

  @Test
  void listFiltersAndLimits() {
    assertThat(
            done("list", file, "--table", "CLAIM_LINES", "--code", "missing_parent", "--limit", 1))
        .isEqualToNormalizingNewlines(
            """
            line 3  ORPHAN  claim_lines  row 3  claim_lines(row 3)
              MISSING_PARENT in product_id: no row in products has id=999
              claim_id=1, product_id=999, amount=-0.10, code="=1+1"
              id 00000000-0000-4000-8000-000000000003

            The first 1 of 2 records. --limit 0 shows all.
            """);
    assertThat(done("list", file, "--kind", "invalid,orphan"))
        .contains("3 records.")
        .doesNotContain("line 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aFileThatAnEditorSavedReadsTheSame(String lineEnd) throws IOException {
    String clean = done("summary", file);
    Files.writeString(
        file,
        "\uFEFF" + fixture("rejects.jsonl").strip().replace("\n", " " + lineEnd + "\t" + lineEnd));

    assertThat(done("summary", file)).isEqualTo(clean);
    assertThat(done("list", file)).contains("line 7  INVALID", "Zoë Åkesson");
    assertThat(err).isEmpty();
  }

  @Test
  void spoiledLinesAreNamedAndTheRestIsRead() throws IOException {
    List<String> good = fixture("rejects.jsonl").lines().toList();
    Files.write(file, (good.get(0) + "\n").getBytes(StandardCharsets.ISO_8859_1));
    List<String> lines =
        List.of(
            good.get(1).replace("\"00123\"", "secret"),
            good.get(2),
            good.get(2) + good.get(3),
            good.get(2).replace("\"amount\"", "\"code\""),
            good.get(2).replace("ORPHAN", "LOST"),
            "[1]",
            "[".repeat(5_000),
            good.get(3),
            good.get(3).substring(0, 200));
    Files.writeString(file, String.join("\n", lines), StandardOpenOption.APPEND);

    assertThat(done("summary", file)).contains("2 records", "8 more cannot be read");
    assertThat(err)
        .containsSubsequence(
            "line 1 is not UTF-8",
            "line 2 is not valid JSON",
            "line 4 is not valid JSON",
            "line 5 repeats a name",
            "line 6 needs one of",
            "line 7 is no reject record",
            "line 8 ",
            "line 10 is cut short")
        .doesNotContain("secret");
  }

  @Test
  void aFileWithNoReadableLineIsFatal() throws IOException {
    Files.writeString(file, fixture("rejects.jsonl"), StandardCharsets.UTF_16);

    assertThat(run("summary", file)).isOne();
    assertThat(err).contains("Save it as UTF-8");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    Files.writeString(file, "{\"format\":3}\n", StandardOpenOption.APPEND);

    assertThat(run("summary", file)).isOne();
    assertThat(err).contains("A newer Winnow wrote line 5, in format 3");
  }

  @Test
  void renamedErrorFieldsAreFoundByTheirOptions() throws IOException {
    edit("error_codes", "why");

    assertThat(done("summary", file)).doesNotContain("TOO_LONG");
    assertThat(err).contains("-o errorCodesField=NAME");
    assertThat(done("summary", file, "-o", "errorCodesField=why", "-o", "errorFieldsField="))
        .contains("TOO_LONG", "4  (no field)");
    assertThat(err).isEmpty();
  }

  @Test
  void noControlCharacterReachesTheTerminal() throws IOException {
    for (String text : List.of("Zoë", "claim_lines", "no row", "TOO_LONG")) {
      edit(text, text + "\\u001b[2J\\u009b\\u202e\\r\\u007f");
    }

    assertThat(done("list", file) + done("summary", file))
        .contains("\\u001b[2J")
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
  }

  @Test
  void bothFormatsAreReadTogetherAndWorkThatMayNotStandIsMarked() throws IOException {
    addFormatTwo();
    Path html = folder.resolve("report.html");

    assertThat(done("summary", file))
        .contains(
            "7 records",
            "A replay passes over 1 of work that did not commit and 1 of a load that stopped, unless asked.",
            "3  nightly");
    assertThat(done("list", file, "--job", "nightly"))
        .containsSubsequence(
            "line 5",
            "line 6",
            "of work that did not commit",
            "line 7",
            "of a load that stopped",
            "3 records.");
    done("export", file, "--output", html);
    assertThat(Files.readString(html)).contains("<small>of work that did not commit</small>");
  }
}
