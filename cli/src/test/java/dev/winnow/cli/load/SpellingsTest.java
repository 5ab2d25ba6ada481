package dev.winnow.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give the clean file's rows, or a message that names the flag. */
class SpellingsTest extends LoadCases {
  private static final String HEADER = "id,note,due_on,amount\n";
  private static final List<String> CLEAN =
      List.of("1|a b|2024-02-01|1234.500", "2|null|2024-12-25|1.250");

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + "1,a b,2024-02-01,1234.5\n2,,2024-12-25,1.250",
        "\uFEFFID, Note, Due On, AMOUNT\r\n1, a b, 2024/2/1, 1234.5\r\n\r\n,,,\r\n2, , 20241225, 1.25\r\n",
        "Report\r\ramount;id;note;due_on\r1.234,5;1;a b;01.02.2024\r1,250;2;;25.12.2024\r",
        "id\tnote\tdue_on\tamount\t\n1.0\ta b\t2/1/2024\t1,234.5\t\n2\t\t12/25/2024 12:00 AM\t125e-2\t\n",
        "\"id\",\"note\",\"due_on\",\"amount\"\n\"1\",\"a b\",\"Feb 1, 2024\",\"1 234.5\"\n\"2\",\"\",\"25-DEC-2024\",\"+1.25\"",
        "{\"ID\":1,\"note\":\"a b\",\"dueOn\":\"2024-02-01\",\"amount\":\"1234.5\"}\n\n{\"id\":2,\"due_on\":\"2024-12-25\",\"amount\":1.250}"
      })
  void eachGivesTheCleanRows(String text) throws Exception {
    loaded(file("v.txt", text));
    assertThat(rows("SELECT * FROM v")).isEqualTo(CLEAN);
  }

  @Test
  void flagsSayWhatTheFileCannot() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("v.csv"),
            "1:é:01/02/85:1.234\n2:NA:NA:NA\n3::1/2/03:1,5\n",
            StandardCharsets.ISO_8859_1);
    loaded(
        "--no-header",
        "--delimiter=:",
        "--encoding=latin1",
        "--null=NA",
        "--date-format=d/M/yy",
        "--decimal-comma",
        "v=" + file);
    assertThat(rows("SELECT * FROM v"))
        .containsExactly("1|é|1985-02-01|1234.000", "2|null|null|null", "3||2003-02-01|1.500");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "id,due_on~1,01/02/2024#--date-format",
        "id,due_on~1,01/02/2024~2,13/02/2024~3,02/13/2024#--date-format",
        "id,due_on~1,25/12/24#--date-format",
        "id,due_on~1,25.12.2024~2,01/02/2024#--date-format",
        "id,note~12.000,a#--decimal-comma",
        "id;amount~1;1.234#--decimal-comma",
        "id,amount~1,\"1,234\"#--decimal-point",
        "id,amount~1,1.234~2,\"1,5\"~3,2.5#--decimal-comma",
        "1,a~id,note~2,b#line 1 above it",
        "id,note,more~1,,~id,note~2,b#line 1 above it",
        "id,notes~1,a#--skip-column",
        "1,a,2024-01-01,1#--no-header",
        "id,ID~1,2#two headings",
        "id,note~1,a~2,é#line 3: the text is not UTF-8"
      })
  void aDoubtStoresNothing(String text, String remedy) throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("v.csv"), text.replace('~', '\n'), StandardCharsets.ISO_8859_1);
    assertThat(load("v=" + file)).isEqualTo(1);
    assertThat(err).contains(remedy);
    assertThat(rows("SELECT * FROM v")).isEmpty();
  }

  @Test
  void negativesAsAccountantsWriteThem() throws Exception {
    loaded(file("v.csv", "id,amount\n(1),\"(1,200.50)\"\n２,3.5-\n(-3),\n"));
    assertThat(rows("SELECT id, amount FROM v")).containsExactly("-1|-1200.500", "2|-3.500");
  }

  @Test
  void nothingIsRoundedOrCut() throws Exception {
    loaded(
        "-o",
        "stopOnErrors=0",
        file(
            "v.csv",
            HEADER
                + "1.5,,,\n1.23457E+08,,,\n3,,,0.0005\n4,,2024-01-01 10:00,\n5,,2023-02-29,\n6,a"
                + " ".repeat(20)
                + ",,\n7,,,1e999999999\n"));
    assertThat(rows("SELECT * FROM v")).isEmpty();
    assertThat(rejects())
        .containsExactly(
            "V 1:2 BAD_VALUE",
            "V 2:3 BAD_VALUE",
            "V 3:4 BAD_VALUE",
            "V 4:5 BAD_VALUE",
            "V 5:6 BAD_VALUE",
            "V 6:7 TOO_LONG",
            "V 7:8 OUT_OF_RANGE");
  }

  @Test
  void gzipMembersOnStandardInputAreAllRead() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String part : List.of(HEADER + "1,a b,01/02/2024,1234.5\n", "2,,25/12/2024,1.25\n")) {
      try (OutputStream member = new GZIPOutputStream(bytes)) {
        member.write(part.getBytes(StandardCharsets.UTF_8));
      }
    }
    InputStream real = System.in;
    try {
      System.setIn(new ByteArrayInputStream(bytes.toByteArray()));
      loaded("v=-");
      System.setIn(new ByteArrayInputStream(bytes.toByteArray(), 0, bytes.size() - 12));
      assertThat(load("v=-")).isEqualTo(1);
    } finally {
      System.setIn(real);
    }
    assertThat(err).contains("cut short");
    assertThat(rows("SELECT * FROM v")).isEqualTo(CLEAN);
  }

  @Test
  void aRecordPastTheLimitIsRefused() throws Exception {
    assertThat(load(file("v.csv", "id,note\n1,a\n2," + "x".repeat(4_000_000)))).isEqualTo(1);
    assertThat(err).contains("line 3", "4,000,000");
  }

  @Test
  void aLocalTimeThatIsNotOneInstantIsRejected() throws Exception {
    execute("CREATE TABLE t (id INT, seen TIMESTAMP WITH TIME ZONE)");
    run(
        "load",
        "--url=" + url + ";TIME ZONE=America/New_York",
        "-o",
        "rejectFile=" + rejectFile(),
        file("t.csv", "id,seen\n1,2024-03-10 02:30\n2,2024-11-03 01:30\n3,2024-03-10 03:30\n"));
    assertThat(rows("SELECT id FROM t")).containsExactly("3");
  }

  @Test
  void aHeaderWithABlankHeadingIsNoTitle() throws Exception {
    loaded(file("v.csv", "id,note,\n1,a,\n2,b,\nid,note\n3,c\n"));
    assertThat(rows("SELECT id FROM v")).containsExactly("1", "2");
    assertThat(rejects()).containsExactly("V 3:4 MALFORMED_RECORD", "V 4:5 MALFORMED_RECORD");
  }

  @Test
  void anOffsetOutOfRangeRejectsOnlyItsRow() throws Exception {
    loaded(
        "--date-format=d/M/yyyy HH:mm XXX",
        file("v.csv", "id,due_on\n1,1/2/2024 00:00 +25:00\n2,2/2/2024 00:00 Z\n"));
    assertThat(rows("SELECT id, due_on FROM v")).containsExactly("2|2024-02-02");
    assertThat(rejects()).containsExactly("V 1:2 BAD_VALUE");
  }
}
