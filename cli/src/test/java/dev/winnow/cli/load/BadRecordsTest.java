package dev.winnow.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Records that cannot be read are rejects like any other, and can be mended. */
class BadRecordsTest extends LoadCases {
  @Test
  void aRejectNamesItsFileRecordAndLine() throws Exception {
    loaded(file("p.csv", "id,name\n1,\"a\nb\"\n2,too long\n"));
    assertThat(rejects()).containsExactly("P 2:4 TOO_LONG");
    assertThat(run("rejects", "list", rejectFile().toString())).isZero();
    assertThat(out).contains("p.csv, record 2, line 4");
  }

  @Test
  void aMalformedRecordSpoilsOnlyItselfAndItsChildren() throws Exception {
    loaded(
        file("c.csv", "id,pid,qty\n1,1,1\n2,2,1\n3,3,1\n4,6,x\n"),
        file("p.csv", "id,name\n1\n2,\"open\n3,\"c\"\n4,\"d\"x\n5,\"open\n6,f\n7,g,h\n"));
    assertThat(rows("SELECT * FROM p")).containsExactly("3|c", "6|f");
    assertThat(rows("SELECT id FROM c")).containsExactly("3");
    assertThat(rejects())
        .containsExactly(
            "P 1:2 MALFORMED_RECORD",
            "P 2:3 MALFORMED_RECORD",
            "P 4:5 MALFORMED_RECORD",
            "P 5:6 MALFORMED_RECORD",
            "P 7:8 MALFORMED_RECORD",
            "C 1:2 PARENT_REJECTED",
            "C 2:3 PARENT_REJECTED",
            "C 4:5 BAD_VALUE");
    assertThat(Files.readString(rejectFile())).contains("\"raw\":\"2,\\\"open\"");
  }

  @Test
  void aBrokenJsonLineKeepsItsKey() throws Exception {
    loaded(
        file(
            "p.jsonl",
            "{\"id\":1,\"name\":\"a\n{\"id\":2,\"nam\":\"b\"}\n{\"id\":3,\"name\":\"c\"}"),
        file("c.csv", "id,pid\n1,1\n2,2\n3,3"));
    assertThat(rejects())
        .containsExactly(
            "P 1:1 MALFORMED_RECORD",
            "P 2:2 MALFORMED_RECORD",
            "C 1:2 PARENT_REJECTED",
            "C 2:3 PARENT_REJECTED");
    assertThat(rows("SELECT id FROM c")).containsExactly("3");
  }

  @Test
  void aReplaySendsOnlyWhatWasMended() throws Exception {
    loaded(
        "-o",
        "rejectTable=rejects",
        "-o",
        "stopOnErrors=0",
        file("v.csv", "id,note,due_on,amount\n1,a\n2,b,,0.0005\n3,c,soon,\n"));
    String[] replay = {"rejects", "replay", "--url", url, "--reject-table", "rejects"};
    assertThat(run(replay)).isZero();
    assertThat(err).contains("remove raw", "AMOUNT did not convert", "DUE_ON did not convert");
    assertThat(rows("SELECT * FROM v")).isEmpty();

    execute(
        "UPDATE rejects SET row_source = REPLACE(row_source, '\"raw\"', '\"was\"'),"
            + " row_values = REPLACE(REPLACE(row_values, '0.0005', '0.5'), 'soon', '2024-02-01')");
    assertThat(run(replay)).isZero();
    assertThat(rows("SELECT * FROM v ORDER BY id"))
        .containsExactly("1|a|null|null", "2|b|null|0.500", "3|c|2024-02-01|null");
  }
}
