package dev.winnow.cli.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvExportTest extends CommandCases {
  private List<NamedCsvRecord> exported() throws IOException {
    Path csv = folder.resolve("out.csv");
    done("export", file, "--output", csv);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(csv)))
        .isEqualTo("rw-------");
    assertThat(Files.readString(csv)).startsWith("\uFEFF");
    try (CsvReader<NamedCsvRecord> reader =
        CsvReader.builder().detectBomHeader(true).ofNamedCsvRecord(csv)) {
      return reader.stream().toList();
    }
  }

  @Test
  void eachValueHasItsColumn() throws IOException {
    List<NamedCsvRecord> rows = exported();

    assertThat(rows)
        .map(row -> row.getField("row.amount"))
        .containsExactly("", "12.50", "-0.10", "'123456789012345678.00");
    assertThat(rows)
        .map(row -> row.getField("row.code"))
        .containsExactly("", "'00123", "'=1+1", "");
    assertThat(rows.get(3).getField("error_codes")).isEqualTo("OUT_OF_RANGE | MISSING_PARENT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "=A1",
        "+1",
        "-1",
        "@SUM(1)",
        "\t=1",
        " =1",
        "'a",
        "007",
        "1234567890123456789",
        "1-2",
        "1E5",
        "MARCH1",
        "Dec 25, 2026",
        "true",
        "$5",
        "(5)",
        "#N/A",
        ""
      })
  void textThatASpreadsheetWouldChangeIsMarked(String text) throws IOException {
    edit("\"Zoë Åkesson\"", TextNode.valueOf(text).toString());

    assertThat(exported().get(0).getField("row.name")).isEqualTo("'" + text);
  }

  @Test
  void wordsAreLeftAlone() throws IOException {
    edit("Åkesson", "\\\"Å\\\",\\nkesson");

    assertThat(exported().get(0).getField("row.name")).isEqualTo("Zoë \"Å\",\nkesson");
  }

  @Test
  void theSourceIsNeverOverwritten() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link.jsonl"), file);

    assertThat(run("export", link, "--format", "csv", "--output", file)).isEqualTo(2);
    assertThat(file).hasContent(fixture("rejects.jsonl"));
  }

  @Test
  void aFailedExportLeavesNothing() throws IOException {
    edit("\"format\":1,\"kind\":\"ORPHAN\"", "\"format\":3");

    assertThat(run("export", file, "--output", folder.resolve("out.csv"))).isOne();
    assertThat(folder.toFile().list()).containsExactly("rejects.jsonl");
  }

  @Test
  void eachRecordSaysWhatBecameOfItsWork() throws IOException {
    addFormatTwo();

    assertThat(exported())
        .map(row -> row.getField("commit_status"))
        .containsExactly(
            "committed",
            "committed",
            "committed",
            "committed",
            "committed",
            "tentative",
            "abandoned");
  }

  @Test
  void anExportThroughALinkOrOverAPublicFileIsPrivate() throws IOException {
    Path csv = Files.createSymbolicLink(folder.resolve("link.csv"), folder.resolve("nowhere"));
    Path html = Files.createFile(folder.resolve("report.html"));
    Files.setPosixFilePermissions(html, PosixFilePermissions.fromString("rw-r--r--"));

    for (Path output : List.of(csv, html)) {
      done("export", file, "--output", output);
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(output)))
          .isEqualTo("rw-------");
    }
  }
}
