package dev.winnow.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders, archives, workbooks, Parquet, arrays of JSON and dumps. */
class InputsTest extends LoadCases {
  private static final String PARENTS = "id,name\n1,a\n";
  private static final String CHILDREN = "id,pid,qty\n1,1,5\n2,9,5\n";

  @Test
  void aFolderAPatternAndAZipNameTheirTables() throws Exception {
    Path in = Files.createDirectory(folder.resolve("day=1"));
    Files.writeString(in.resolve("P_2024-01-31.csv"), PARENTS);
    Files.writeString(in.resolve("c.csv"), CHILDREN);
    Files.writeString(in.resolve("README.txt"), "About these files");
    Files.writeString(in.resolve(".hidden.csv"), "x");
    Path zip =
        zip(
            Map.of(
                "export/p.csv",
                PARENTS,
                "export/c.csv",
                CHILDREN,
                "__MACOSX/export/._c.csv",
                "\0\0"));

    for (String input : List.of(in.toString(), in + "/*.csv", zip.toString())) {
      execute("DELETE FROM c; DELETE FROM p");
      loaded(input);
      assertThat(rows("SELECT name, qty FROM p JOIN c ON pid = p.id"))
          .as(input)
          .containsExactly("a|5");
      assertThat(err.contains("not loaded: README.txt")).isEqualTo(input.equals(in.toString()));
    }
    assertThat(Files.readString(rejectFile())).contains("in.zip/export/c.csv");
    assertThat(load(in + "/*.tsv")).isOne();
    assertThat(err).contains("has no file or sheet to load");
  }

  @Test
  void aHarmfulOrDamagedArchiveIsRefusedWhole() throws Exception {
    assertRefused(zip(Map.of("p.csv", PARENTS, "../c.csv", CHILDREN)), "outside its folder");
    Path bomb = folder.resolve("bomb.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(bomb))) {
      out.putNextEntry(new ZipEntry("p.csv"));
      for (int i = 0; i < 101; i++) {
        out.write(new byte[1_000_000]);
      }
    }
    assertRefused(bomb, "500 times its size");
    byte[] whole = Files.readAllBytes(zip(Map.of("p.csv", PARENTS)));
    assertRefused(Files.write(folder.resolve("cut.zip"), Arrays.copyOf(whole, 50)), "damaged");
    whole[38] ^= 1;
    assertRefused(Files.write(folder.resolve("bent.zip"), whole), "damaged");
    assertRefused(zip(Map.of("xl/workbook.xml", "<workbook")), "workbook that is damaged");
  }

  @ParameterizedTest
  @CsvSource({
    "d0cf11e0a1b11ae1, old .xls",
    "255044462d312e37, a PDF",
    "89504e470d0a1a0a0000000d, binary format",
    "50415231150000, Parquet file that is damaged"
  })
  void aBinaryFormatIsNamed(String hex, String words) throws Exception {
    assertRefused(Files.write(folder.resolve("p.csv"), HexFormat.of().parseHex(hex)), words);
  }

  @Test
  void aSheetGivesItsDatesAndNumbersAsTheyAreShown() throws Exception {
    Path path = folder.resolve("book.xlsx");
    try (OutputStream out = Files.newOutputStream(path);
        Workbook book = new Workbook(out, "Test", null)) {
      Worksheet sheet = book.newWorksheet("V");
      sheet.value(0, 0, "Values of March");
      List<String> headings = List.of("ID", "Note", "Due on", "Amount");
      IntStream.range(0, 4).forEach(i -> sheet.value(2, i, headings.get(i)));
      IntStream.rangeClosed(1, 4).forEach(id -> sheet.value(2 + id, 0, id));
      sheet.value(3, 1, 2134);
      sheet.style(3, 1).format("00000").set();
      sheet.value(3, 2, LocalDate.of(2024, 3, 1));
      sheet.style(3, 2).format("[$-409]d/m/yy;@").set();
      sheet.value(3, 3, 0.1 + 0.2);
      sheet.value(4, 1, "007");
      sheet.value(4, 3, 1.5);
      sheet.style(4, 3).format("#,##0.00 \"days\"").set();
      sheet.formula(5, 3, "1/0");
      sheet.value(6, 1, 4.11111111111111e15);
      book.newWorksheet("Empty");
    }

    loaded("--date-format", "M/d/yyyy", "--decimal-comma", path.toString());

    assertThat(rows("SELECT * FROM v"))
        .containsExactly("1|02134|2024-03-01|0.300", "2|007|null|1.500");
    assertThat(rejects()).containsExactly("V 3:6 BAD_VALUE", "V 4:7 BAD_VALUE");
  }

  /** The file was written by Apache Arrow, in two groups of rows and with four codecs. */
  @Test
  void parquetKeepsItsTypes() throws Exception {
    loaded("--create", "kept=src/test/resources/values.parquet");

    assertThat(rows("SELECT id, name, amount, due, seen, big, tags, RAWTOHEX(raw) FROM kept"))
        .containsExactly(
            "1|007|12.50|2024-02-29|2024-03-01 12:30:15.25|18446744073709551615|[\"a\",\"b c\"]|00ff",
            "2||null|null|null|0|[]|null",
            "3|null|-0.01|1969-12-31|null|null|null|null");
  }

  @Test
  void anArrayOfJsonLoadsAsItsLinesWould() throws Exception {
    String array =
        "\uFEFF[\n {\"id\": 1, \"name\": \"a\",\n  \"c\": [{\"id\": 1, \"qty\": 2}]},\n 7,\n {\"id\": 2, \"id\": 3}\n]";
    assertThat(load(file("p.json", array.substring(0, array.length() - 5)))).isOne();
    assertThat(err).contains("p.json, line 5: the JSON is broken");
    assertThat(rows("SELECT * FROM p")).isEmpty();
    Files.deleteIfExists(rejectFile());

    loaded(file("p.json", array));

    assertThat(rows("SELECT * FROM c")).containsExactly("1|1|2");
    assertThat(rejects()).containsExactly("P 2:4 MALFORMED_RECORD", "P 3:5 MALFORMED_RECORD");
  }

  @Test
  void aDumpMayHaveAnyLineEnds() throws Exception {
    for (String end : List.of("\n", "\r\n", "\r")) {
      loaded(file("v.tsv", String.join(end, "id\tnote", "1\t\\N", "2\ta\\tb", "")));
    }
    assertThat(rows("SELECT COUNT(*), COUNT(note), MAX(note) FROM v")).containsExactly("6|3|a\tb");
  }

  @Test
  void aFileThatMayBeADumpNeedsItsFormatNamed() throws Exception {
    String doubtful = file("v.tsv", "id\tnote\n1\tC:\\temp\n");
    assertThat(load(doubtful)).isOne();
    assertThat(err).contains("line 2", "--format tsv");

    loaded("--format", "tsv", doubtful);
    loaded("--format", "mysql", doubtful);
    loaded(file("v.tsv", "id\tnote\n1\tC:\\Users\\new\n"));

    assertThat(rows("SELECT note FROM v")).containsExactly("C:\\temp", "C:\temp", "C:\\Users\\new");
  }

  private void assertRefused(Path file, String words) throws Exception {
    assertThat(load(file.toString())).isOne();
    assertThat(err).contains(file.getFileName().toString(), words);
    assertThat(rows("SELECT * FROM p")).isEmpty();
  }

  private Path zip(Map<String, String> files) throws Exception {
    try (ZipOutputStream out =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("in.zip")))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        out.write(file.getValue().getBytes(UTF_8));
      }
    }
    return folder.resolve("in.zip");
  }
}
