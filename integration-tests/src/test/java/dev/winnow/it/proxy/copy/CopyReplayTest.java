package dev.winnow.it.proxy.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rejected row of a COPY, replayed by the command line, has the values that were sent. */
class CopyReplayTest extends CopyFixture {
  /** Each is a type, and values of it. */
  private static final String[][] SAMPLES = {
    {"bool", "t", "f"},
    {"int2", "-32768", "7"},
    {"int4", "2147483647"},
    {"int8", "-9223372036854775808", "1"},
    {"oid", "4294967295"},
    {"numeric", "-12345678901234567890.12300", "NaN", "0.000", "1e2000", "-0.00001"},
    {"float4", "1.1", "-Infinity", "1e-45", "-0"},
    {"float8", "0.1", "NaN", "1.7976931348623157e308", "-0"},
    {"text", "é😀\t\\\"\n", "", "\\N"},
    {"char(3)", "a"},
    {"json", "{\"a\":  1}"},
    {"jsonb", "{\"a\": [\"é\"]}"},
    {"xml", "<a>é</a>"},
    {"bytea", "\\x00ff5c", ""},
    {"uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
    {"date", "1582-10-10", "infinity", "0044-03-15 BC", "10000-01-01", "0001-01-01"},
    {"time", "23:59:59.999999", "24:00:00", "00:00"},
    {"timetz", "01:02:03.5+05:30", "24:00:00-03"},
    {"timestamp", "2024-03-31 02:30:00.000001", "-infinity", "0001-12-31 23:59:59 BC"},
    {"timestamptz", "2024-10-27 02:30:00+02", "infinity", "0100-01-01 00:00:00+00 BC"},
    {"interval", "1 year 2 mons -3 days 04:05:06.000007", "-00:00:00.5", "0", "-2000000000 hours"},
    {"inet", "192.168.0.1", "2001:db8::1/64"},
    {"cidr", "10.0.0.0/8"},
    {"macaddr", "08:00:2b:01:02:03"},
    {"point", "(1.5,-2e30)"},
    {"varbit", "101000001", ""},
    {"tstzrange", "[2024-01-01 00:00+00,)", "empty"},
    {"int4[]", "{{1,NULL},{3,4}}", "{}", "[0:1]={5,6}"},
    {"text[]", "{\"NULL\",NULL,\"a\\\\\\\"b\",\"\"}"},
    {"bytea[]", "{\"\\\\x00ff\"}"},
    {"numeric[]", "{1.50,NaN,100000}"},
    {"timestamptz[]", "{\"2024-01-01 00:00+01\",infinity}"},
    {"mood", "so so"},
    {"mood[]", "{\"so so\"}"},
    {"positive", "5"},
    {"positive[]", "{5}"}
  };

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"text", "csv", "binary"})
  void everyType(String format) throws Exception {
    createSamples();
    String data = CopyClient.out(direct, "COPY samples TO STDOUT (FORMAT " + format + ")");
    assertThat(copy("COPY t FROM STDIN (FORMAT " + format + ")", data)).isZero();
    replay();
    assertThat(db.rows("SELECT t::text FROM t ORDER BY id"))
        .hasSize(6)
        .isEqualTo(db.rows("SELECT samples::text FROM samples ORDER BY id"));
  }

  @Test
  void aLocalTimeKeepsTheInstantThatItMeantInItsSession() throws Exception {
    db.execute("CREATE TABLE t (at timestamptz, CONSTRAINT closed CHECK (false))");
    execute("SET TimeZone = 'America/New_York'");
    copy("COPY t FROM STDIN", "2024-11-03 01:30:00\n2024-03-10 02:30:00\n");
    replay();
    assertThat(db.rows("SELECT at AT TIME ZONE 'UTC' FROM t ORDER BY 1"))
        .containsExactly("2024-03-10 07:30:00", "2024-11-03 06:30:00");
  }

  @Test
  void aDateIsReadInTheOrderOfItsSession() throws Exception {
    db.execute("CREATE TABLE t (day date, span interval, CONSTRAINT closed CHECK (false))");
    execute("SET DateStyle = 'ISO, DMY'");
    execute("SET IntervalStyle = sql_standard");
    copy("COPY t FROM STDIN", "01/03/2024\t-1 2:00\n13/03/2024\t0\n");

    replay();

    assertThat(db.rows("SELECT day, span::text FROM t ORDER BY 1"))
        .containsExactly("2024-03-01|-1 days -02:00:00", "2024-03-13|00:00:00");
  }

  private void createSamples() {
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < SAMPLES.length; i++) {
      String[] sample = SAMPLES[i];
      columns.add("c" + i + " " + sample[0]);
      values.add(
          Arrays.stream(sample)
              .skip(1)
              .map(value -> "$v$" + value + "$v$")
              .collect(Collectors.joining(", ", "(ARRAY[", "])[id]::" + sample[0])));
    }
    db.execute(
        "CREATE TYPE mood AS ENUM ('so so'); CREATE DOMAIN positive AS int CHECK (VALUE > 0)",
        "CREATE TABLE samples (id int, " + columns + ")",
        "INSERT INTO samples SELECT id, " + values + " FROM generate_series(1, 6) id",
        "CREATE TABLE t (LIKE samples, CONSTRAINT closed CHECK (false))");
  }

  private void replay() throws IOException {
    db.execute("ALTER TABLE t DROP CONSTRAINT closed");
    int count = newRejects().size();
    List<String> lines = Files.readAllLines(proxy.rejectFile());
    Path file =
        Files.write(
            folder.resolve("rejects.jsonl"), lines.subList(lines.size() - count, lines.size()));
    StringWriter said = new StringWriter();
    int exitCode =
        Winnow.commandLine()
            .setOut(new PrintWriter(said))
            .setErr(new PrintWriter(said))
            .execute("rejects", "replay", "--url", db.url(), file.toString());
    assertThat(exitCode).as(said.toString()).isZero();
  }
}
