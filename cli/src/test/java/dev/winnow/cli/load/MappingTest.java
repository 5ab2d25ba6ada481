package dev.winnow.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which cells fill which columns, in files as people really save them. */
class MappingTest extends LoadCases {
  @Test
  void eachFileMayHaveItsOwnNamesConstantsAndFormats() throws Exception {
    loaded(
        "--rename",
        "No=id",
        "--rename",
        "v-east.csv:Day=due_on",
        "--rename",
        "v.#2=amount",
        "--set",
        "note=west",
        "--set",
        "v-east.csv:note=east",
        "--column-format",
        "due_on=M/d/yyyy",
        "--column-format",
        "v-east.csv:due_on=d/M/yyyy",
        "--column-format",
        "v-east.csv:amount=decimal-comma",
        file("v-east.csv", "No;Sum;Day\n1;1,250;01/02/2024\n"),
        file("v-west.csv", "No,Total,due.on\n2,1.5,01/02/2024\n"));

    assertThat(rows("SELECT * FROM v"))
        .containsExactly("1|east|2024-02-01|1.250", "2|west|2024-01-02|1.500");
  }

  @ParameterizedTest
  @CsvSource({
    "--rename, nmae=name, no heading",
    "--set, nmae=a, no column",
    "--column-format, c.qty=decimal-comma, no column",
    "--set, id=x, not of its type"
  })
  void aRuleThatFitsNothingIsRefused(String flag, String rule, String words) throws Exception {
    assertThat(load(flag, rule, file("p.csv", "id,name\n1,a\n"))).isEqualTo(2);
    assertThat(err).contains(words);
  }

  @Test
  void trimmedTextMayBeNull() throws Exception {
    loaded("--trim", file("v.csv", "id,note\n1,  a b \n2,   \n"));
    assertThat(rows("SELECT note FROM v")).containsExactly("a b", "null");
  }

  @Test
  void oneOfTwoEqualHeadingsIsNamedByItsPlace() throws Exception {
    String twice = file("v.csv", "id,note,note\n1,a,b\n");
    assertThat(load("--skip-column", "note", twice)).isOne();
    assertThat(err).contains("--skip-column '#3'");
    loaded("--skip-column", "#2", twice);
    assertThat(rows("SELECT note FROM v")).containsExactly("b");
  }

  @Test
  void quotesInDifferentRowsOfTsvAreText() throws Exception {
    loaded(file("v.tsv", "id\tnote\n1\t\"big nail\n2\tscrew\n3\tpipe 6\"\n4\t\"a\nb\"\n"));
    assertThat(rows("SELECT note FROM v"))
        .containsExactly("\"big nail", "screw", "pipe 6\"", "a\nb");
  }

  @Test
  void aDelimiterAtTheEndIsHarmlessOnlyWhereTheLinesHaveIt() throws Exception {
    loaded(file("v.csv", "id,note\n1,a,\n2,,\n"));
    loaded(file("v.csv", "id,note\n3,a\n4,b,\n"));
    assertThat(rows("SELECT id, note FROM v")).containsExactly("1|a", "2|null", "3|a");
    assertThat(rejects()).containsExactly("V 2:3 MALFORMED_RECORD");
  }

  @Test
  void oddNamesAndInfinityLoad() throws Exception {
    execute("CREATE TABLE \"a.b\"\"c\" (year_key INT, x DOUBLE PRECISION)");
    loaded(
        "a.b\"c="
            + Files.writeString(folder.resolve("in.csv"), "\"year.\nkey\";x\n1;inf\n2;-INF\n"));
    assertThat(rows("SELECT * FROM \"a.b\"\"c\"")).containsExactly("1|Infinity", "2|-Infinity");
  }

  @Test
  void aStrayQuoteSwallowsOnlySoManyLines() throws Exception {
    loaded(file("v.csv", "id,note\n1,\"a" + "\n".repeat(100_001) + "b\"\n2,c\n"));
    assertThat(rows("SELECT id FROM v")).containsExactly("2");
    assertThat(rejects()).hasSize(2).first().isEqualTo("V 1:2 MALFORMED_RECORD");
  }
}
