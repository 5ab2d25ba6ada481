package dev.winnow.it.proxy.copy;

import static dev.winnow.it.proxy.copy.CopyClient.binary;
import static dev.winnow.it.proxy.copy.CopyClient.integer;
import static dev.winnow.it.proxy.copy.CopyClient.lines;
import static dev.winnow.it.proxy.copy.CopyClient.tuple;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dirty data by COPY. */
class CopyRejectsTest extends CopyFixture {
  private static final String[] CLAIMS = {
    "CREATE TABLE products (id int PRIMARY KEY); INSERT INTO products VALUES (1)",
    "CREATE TABLE claims (id serial PRIMARY KEY, name text)",
    "CREATE TABLE claim_lines (id int PRIMARY KEY, claim_id int NOT NULL REFERENCES claims, product_id int NOT NULL REFERENCES products)"
  };

  @Test
  void eachRejectHasItsLine() throws SQLException {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, a varchar(3) NOT NULL, day date CHECK (day > '2000-01-01'))");
    String data =
        """
        id,a,day
        1,"a
        b",
        1,dup,
        2,,
        3,long,
        x,a,
        4,a,2023-02-29
        5,a,1999-12-31
        6,a

        7,a,,extra
        8,\377,
        9,a\rb,
        10,ok,2024-02-29
        11,"open,
        12,on,
        """;
    assertThat(copy("COPY t FROM STDIN CSV HEADER", data)).isEqualTo(3);
    assertThat(db.rows("SELECT id FROM t ORDER BY 1")).containsExactly("1", "10", "12");
    assertThat(faults())
        .containsExactly(
            "4 DUPLICATE_KEY id",
            "5 NULL_VALUE a",
            "6 TOO_LONG a",
            "7 BAD_VALUE id",
            "8 BAD_VALUE day",
            "9 CHECK_FAILED day",
            "10 MALFORMED_RECORD",
            "11 MALFORMED_RECORD",
            "12 MALFORMED_RECORD",
            "13 BAD_VALUE a",
            "14 MALFORMED_RECORD",
            "16 MALFORMED_RECORD");
    List<JsonNode> all = proxy.rejects();
    assertThat(all.get(all.size() - 1).at("/source/raw").asText()).isEqualTo("11,\"open,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          5" disk   | x     | 5
          "5" disk" | "x,y" | 5
          "5 disk   | "x"   | 5
          5",disk   | "x"   | 5
          5" disk   | x     | 1200
          """)
  void aStrayQuoteSpoilsOnlyItsOwnLine(String bad, String good, int count) throws SQLException {
    db.execute("CREATE TABLE t (id int CHECK (id <> 4), a text, b text)");
    String data = lines(count, i -> i + "," + (i == 2 ? bad : good) + "," + "x".repeat(1_000));
    assertThat(copy("COPY t FROM STDIN CSV", data)).isEqualTo(count - 2);
    assertThat(faults()).containsExactly("2 MALFORMED_RECORD", "4 CHECK_FAILED id");
  }

  @Test
  void twoQuotesThatAreNeverClosedSpoilOnlyTheirLines() throws SQLException {
    db.execute("CREATE TABLE t (id int, a text, n int)");
    assertThat(copy("COPY t FROM STDIN CSV", "1,\"a,1\n2,b,2\n3,c,\"3\n4,d,4\n")).isEqualTo(2);
    assertThat(db.rows("SELECT * FROM t")).containsExactly("2|b|2", "4|d|4");
    assertThat(faults()).containsExactly("1 MALFORMED_RECORD", "3 MALFORMED_RECORD");
  }

  @Test
  void aHeaderWhoseQuoteWouldTakeInRowsFailsTheCopy() throws SQLException {
    db.execute("CREATE TABLE t (id int, a text)");
    String sql = "COPY t FROM STDIN CSV HEADER";
    assertThat(copy(sql, "id,\"two\nlines\"\n1,a\n")).isEqualTo(1);
    assertThat(copy(sql, "id\",size\"\n1,a\n")).isEqualTo(1);

    assertThat(failure(() -> copy(sql, "id,\"size\n1,a\n2,b\n")).getMessage())
        .contains("would skip all the data", "Close or remove");
    assertThat(failure(() -> copy(sql, "id,size\"\n1,5\"\n2,b\n")).getMessage())
        .contains("up to the next quote");
    assertThat(db.rows("SELECT id FROM t")).hasSize(2);
  }

  @Test
  void linesThatTwoStrayQuotesJoinAreNoRow() throws SQLException {
    db.execute("CREATE TABLE t (id int, a text)");
    assertThat(copy("COPY t FROM STDIN CSV", "1,5\" disk\n2,7\" disk\n3,\"two\nlines\"\n"))
        .isEqualTo(1);
    assertThat(db.rows("SELECT id FROM t")).containsExactly("3");
    assertThat(newRejects())
        .map(reject -> reject.at("/source/raw").asText())
        .containsExactly("1,5\" disk\n2,7\" disk");
  }

  @Test
  void aValueThatWouldEndTheDataFailsTheCopy() throws SQLException {
    db.execute("CREATE TABLE t (a text)");
    assumeTrue(
        direct.getMetaData().getDatabaseMajorVersion() < 18, "later servers read it as a value");

    assertThat(failure(() -> copy("COPY t FROM STDIN CSV", "a\n\\.\nb")).getMessage())
        .contains("line 2", "in quotes");
    assertThat(failure(() -> copy("COPY t FROM STDIN", "a\nb\\.\nc\n")).getMessage())
        .contains("line 2", "backslash");
    assertThat(db.rows("SELECT a FROM t")).isEmpty();
    assertThat(copy("COPY t FROM STDIN CSV", "a\n\"\\.\"\n\\.\n\n\n\n")).isEqualTo(2);
  }

  @Test
  void aShortIntervalKeepsItsUnitInARepeatAndInItsReject() throws SQLException {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, wait interval minute)");
    execute("SET winnow.duplicateParentRowHandling = 'lastRow'");
    copy("COPY t FROM STDIN CSV", "1,5\n1,6\n");
    assertThat(db.rows("SELECT wait::text FROM t")).containsExactly("00:06:00");
    execute("SET winnow.duplicateParentRowHandling = 'firstRow'");
    copy("COPY t FROM STDIN CSV", "1,6\n");
    assertThat(newRejects().get(0).at("/row/wait").asText()).isEqualTo("6 minute");
  }

  @Test
  void dataAfterTheEndMarkerIsNotDroppedInSilence() throws SQLException {
    db.execute("CREATE TABLE t (a text)");
    assertThat(copy("COPY t FROM STDIN", "a\r\n\\.\r\n")).isEqualTo(1);
    assertThat((Throwable) proxied.getWarnings()).isNull();
    assertThat(copy("COPY t FROM STDIN", "a\n\\.\nb\n")).isEqualTo(1);
    assertThat(proxied.getWarnings().getMessage()).contains("on line 2 ends the data");
  }

  @Test
  void aProperlyQuotedValueIsNeverReadAsRecords() throws SQLException {
    db.execute("CREATE TABLE t (a text, b text)");
    String data = "1,a\n2, \"b\nin,side\n\"\"c\"\"\",extra\n3,d\n";
    assertThat(copy("COPY t FROM STDIN CSV", data)).isEqualTo(2);
    assertThat(faults()).containsExactly("2 MALFORMED_RECORD");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void aStrayReturnInTheFirstLineIsNoLineEnd(String end) throws SQLException {
    db.execute("CREATE TABLE t (id int, a text)");
    String data = String.join(end, "1,cut\roff", "2,b", "x,c", "4,d");
    assertThat(copy("COPY t FROM STDIN CSV", data)).isEqualTo(2);
    assertThat(db.rows("SELECT id FROM t")).containsExactly("2", "4");
    assertThat(faults()).containsExactly("1 MALFORMED_RECORD", "3 BAD_VALUE id");
  }

  @Test
  void aLineEndOfAnotherKindLeavesNoFragmentInTheTable() throws SQLException {
    db.execute("CREATE TABLE t (a text, b text)");
    assertThat(copy("COPY t FROM STDIN CSV", "1,a\r\nbro\nken,b\r\n3,c\n4,d\r\n")).isEqualTo(2);
    assertThat(db.rows("SELECT a FROM t")).containsExactly("1", "4");
    assertThat(faults()).containsExactly("2 MALFORMED_RECORD", "4 MALFORMED_RECORD");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          xml       | <a/>  | <a                | 2200N
          interval  | 1 day | 99999999999 years | 22015
          int4range | [1,2) | [2,1)             | 22000
          int[]     | {1}   | [2:1]={1}         | 2202E
          int[]     | {1}   | {{{{{{{1}}}}}}}   | 54000
          bytea     | a     | \\\\xzz           | 22023
          bit(2)    | 01    | 011               | 22026
          tsquery   | a     | a &               | 42601
          regclass  | t     | missing           | 42P01
          """)
  void whateverATypeRaisesForItsInputIsTheRowsFault(
      String type, String good, String bad, String state) throws SQLException {
    db.execute("CREATE TABLE t (id int, a " + type + ")");
    String data = "1\t" + good + "\n2\t" + bad + "\n3\t" + good + "\n";
    assertThat(copy("COPY t FROM STDIN", data)).isEqualTo(2);
    assertThat(newRejects())
        .map(reject -> reject.get("sql_state").asText() + reject.get("error_fields"))
        .containsExactly(state + "[\"a\"]");
  }

  @Test
  void theSameStateFromATriggerIsNoRowsFault() {
    db.execute(
        "CREATE TABLE t (a int)",
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN IF NEW.a = 2 THEN PERFORM 1 FROM missing; END IF; RETURN NEW; END$$",
        "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()");
    assertThat(failure(() -> copy("COPY t FROM STDIN", "1\n2\n")).getSQLState()).isEqualTo("42P01");
    assertThat(db.rows("SELECT a FROM t")).isEmpty();
    assertThat(faults()).isEmpty();
  }

  @Test
  void binaryValuesOfTheWrongLengthAreLeftOut() throws SQLException {
    db.execute("CREATE TABLE t (id int PRIMARY KEY)");
    String data =
        binary(
            tuple(integer(1)),
            tuple("\1"),
            tuple(integer(2) + "\1"),
            tuple(integer(3), null),
            tuple(integer(1)),
            tuple(integer(4)));
    assertThat(copy("COPY t FROM STDIN BINARY", data)).isEqualTo(2);
    assertThat(faults())
        .containsExactly(
            "2 BAD_VALUE id", "3 BAD_VALUE id", "4 MALFORMED_RECORD", "5 DUPLICATE_KEY id");
  }

  @Test
  void aVastBinaryNumberIsNotSpelledOut() throws SQLException {
    db.execute("CREATE TABLE t (a numeric PRIMARY KEY CHECK (a > 0))");
    // One digit, of weight 32,000, with two decimal places.
    String vast = CopyClient.tuple("\0\1\175\0\0\0\0\2\0\1");
    assertThat(copy("COPY t FROM STDIN BINARY", CopyClient.binary(vast, vast))).isEqualTo(1);
    assertThat(newRejects())
        .map(reject -> reject.at("/row/a").asText())
        .containsExactly("1E+128000");
  }

  @Test
  void errorsAreFoundInEveryPart() throws SQLException {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL, a text)");
    String filler = "\t" + "x".repeat(500);
    String data =
        lines(
            5_000,
            i ->
                switch (i % 200) {
                  case 50 -> (i - 1) + "\t1" + filler;
                  case 100 -> i + "\t\\N" + filler;
                  case 150 -> i + "\tnone" + filler;
                  default -> i + "\t1" + filler;
                });
    assertThat(copy("COPY t FROM STDIN", data)).isEqualTo(4_925);
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("4925");
    assertThat(newRejects())
        .map(reject -> reject.at("/source/line").asInt())
        .isEqualTo(IntStream.range(1, 100).filter(i -> i % 4 != 0).mapToObj(i -> 50 * i).toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theWorkedExample(boolean generatedKeys) throws SQLException {
    db.execute(CLAIMS);
    execute("SET winnow.stopOnErrors = 5; SET winnow.onStop = 'commit'");
    proxied.setAutoCommit(false);
    // Long enough for the journal to spill.
    String name = "n".repeat(1 << 20);
    copy(
        generatedKeys ? "COPY claims (name) FROM STDIN" : "COPY claims FROM STDIN",
        lines(3, i -> generatedKeys ? name : i + "\t" + name));
    SQLException stop =
        failure(
            () -> {
              copy(
                  "COPY claim_lines FROM STDIN",
                  lines(30, i -> i + "\t" + (i + 9) / 10 + (i >= 9 && i <= 14 ? "\t999" : "\t1")));
              proxied.commit();
            });
    assertThat(stop.getSQLState()).isEqualTo("WN001");
    assertThat(db.rows("SELECT id, length(name) FROM claims"))
        .containsExactly("1|" + name.length());
    assertThat(db.rows("SELECT claim_id, count(*) FROM claim_lines GROUP BY 1"))
        .containsExactly("1|8");
  }

  @Test
  void aStopUnderAutoCommitKeepsTheRowsBeforeItOnlyIfAsked() throws SQLException {
    db.execute("CREATE TABLE t (id int PRIMARY KEY)");
    execute("SET winnow.stopOnErrors = 1");
    String data = "1\n1\n2\n2\n3\n";
    assertThat(failure(() -> copy("COPY t FROM STDIN", data)).getSQLState()).isEqualTo("WN001");
    assertThat(db.rows("SELECT id FROM t")).isEmpty();

    execute("SET winnow.onStop = 'commit'");
    assertThat(failure(() -> copy("COPY t FROM STDIN", data)).getSQLState()).isEqualTo("WN001");
    assertThat(db.rows("SELECT id FROM t ORDER BY 1")).containsExactly("1", "2");
  }

  @Test
  void aParentTableInSeveralPartsStopsAtItsCutAndRemembersItsRejects() throws SQLException {
    db.execute(CLAIMS);
    execute("SET winnow.stopOnErrors = 1");
    execute("SET winnow.onStop = 'commit'");
    String name = "\t" + "n".repeat(10_000);
    db.execute("INSERT INTO claims VALUES (2, 'stored long ago')");
    String data = lines(300, i -> (i == 150 ? 3 : i) + name);
    assertThat(failure(() -> copy("COPY claims FROM STDIN", data)).getSQLState())
        .isEqualTo("WN001");
    assertThat(db.rows("SELECT count(*), max(id) FROM claims")).containsExactly("149|149");
    execute("ROLLBACK");
    newRejects();
    copy("COPY claim_lines FROM STDIN", "1\t2\t1\n2\t4\t1\n");
    assertThat(faults()).containsExactly("1 PARENT_REJECTED claim_id");
  }

  @Test
  void aSpellingThatOnlyTheServerReadsIsNoError() throws SQLException {
    db.execute("CREATE TABLE t (day date)");
    String data = lines(40, i -> i % 4 == 1 ? "never" : i % 4 == 2 ? "2 Jan 2024" : "2024-01-02");
    assertThat(copy("COPY t FROM STDIN", data)).isEqualTo(30);
    assertThat(faults()).hasSize(10).startsWith("1 BAD_VALUE day", "5 BAD_VALUE day");
  }

  @Test
  void rowsWithKeysThatOnlyReturningTellsAreWrittenAgainWithThem() throws SQLException {
    db.execute(
        "CREATE SEQUENCE s",
        "CREATE TABLE p (id text PRIMARY KEY DEFAULT 'k' || nextval('s'), a text, b xml)",
        "CREATE TABLE c (p text REFERENCES p, n int NOT NULL)");
    execute("SET winnow.onHierarchyError = 'skipHierarchy'");
    proxied.setAutoCommit(false);
    assertThat(copy("COPY p (a, b) FROM STDIN CSV", "one,\n\"t,wo\",<a/>\n")).isEqualTo(2);
    assertThat(copy("COPY p (a, b) FROM STDIN CSV", "three,<a\n")).isZero();
    copy("COPY c FROM STDIN CSV", "k1,\nk2,2\n");
    proxied.commit();
    assertThat(db.rows("SELECT * FROM p")).containsExactly("k2|t,wo|<a/>");
    assertThat(db.rows("SELECT * FROM c")).containsExactly("k2|2");
  }

  @Test
  void lastRowTakesTheRepeatsFields() throws SQLException {
    db.execute("CREATE TABLE t (day date PRIMARY KEY, a text, n int[])");
    execute("SET winnow.duplicateParentRowHandling = 'lastRow'");
    copy("COPY t FROM STDIN", "2024-01-02\tfirst\t{1}\n2024-01-02\tla\\tst\t\\N\n");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("2024-01-02|la\tst|null");
  }
}
