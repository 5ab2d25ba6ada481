package dev.winnow.it.proxy.copy;

import static dev.winnow.it.proxy.copy.CopyClient.binary;
import static dev.winnow.it.proxy.copy.CopyClient.encoded;
import static dev.winnow.it.proxy.copy.CopyClient.integer;
import static dev.winnow.it.proxy.copy.CopyClient.lines;
import static dev.winnow.it.proxy.copy.CopyClient.tuple;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same bytes go to the server directly and through the proxy. */
class CopyParityTest extends CopyFixture {
  private static final String TWO_TEXTS = "CREATE TABLE %s (a text, b text)";

  /** Each is a statement's end, and its data. */
  private static final String[][] AWKWARD = {
    {"FROM STDIN", ""},
    {"FROM STDIN", "a\tb\nc\t\\N\n\t\n\\\\N\tno end"},
    {"FROM STDIN", "a\tb\r\nc\td\r\n\\.\r\nignored\r\n"},
    {"FROM STDIN", "a\tb\rc\td\r"},
    {"FROM STDIN", "a\\\nb\tc\\\td\\\r\n\\\\.\t\\b\\f\\n\\r\\t\\v\\q\n\\.\nignored"},
    {"FROM STDIN", "\\101\\1011\\x41\\x4g\\xg\t\\303\\251\\xc3\\xa9\nend\tbackslash\\"},
    {"FROM STDIN", "a\tb\nc\td\\.\n"},
    {"FROM STDOUT WITH DELIMITER AS '|' NULL AS 'it''s'", "it's|a\\|b\n"},
    {"(b, A) FROM STDIN USING DELIMITERS ';' WITH NULL E'\\\\0'", "\\0;x\n"},
    {"(\"b\") FROM STDIN (HEADER)", "b\n\n\nx\n"},
    {"FROM STDIN CSV HEADER", "\"a\nb\",c\r\n\"x\r\ny\",\"say \"\"hi\"\"\"\r\n,\"\"\r\n"},
    {"FROM STDIN (FORMAT csv, HEADER match)", "a,b\nx\"1,2\"y,\\.\n\\.x,z\n\\.\n"},
    {"FROM STDIN (FORMAT 'csv', QUOTE '''', ESCAPE '\\')", "'a\\'b\\\\','c\\d'\nx\\,'\n\\.\n'\n"},
    {
      "FROM STDIN (FORMAT csv, FORCE_NULL (a), FORCE_NOT_NULL (b), NULL 'NA')",
      "\"NA\",NA\nNA,\"NA\""
    },
    {"FROM STDIN CSV FORCE NOT NULL a, b FORCE NULL b", ",\n\"\",\"\"\n"},
    {"(a) FROM STDIN CSV", "\n\"\\.\"\n\\."},
    {"FROM STDIN (ENCODING 'latin1')", "\351\\303\\251\t\377\n"},
    {"FROM STDIN (ENCODING 'Shift-JIS', DELIMITER '|')", encoded("表|ポｱ\\\\\nソ.|表\n", "MS932")},
    {"FROM STDIN (FORMAT csv, ENCODING 'big5', ESCAPE '\\')", encoded("\"功\",\"許\"\n", "Big5")},
    {"FROM STDIN (FORMAT binary)", binary()},
    {"FROM STDIN BINARY", binary(tuple("a\n\\.\n", null), tuple("", encoded("é😀", "UTF-8")))},
    {"FROM STDIN BINARY", "PGCOPY\n\377\r\n\0" + integer(1) + integer(2) + "xy" + tuple("a", "b")}
  };

  @Test
  void awkwardDataIsStoredAlikeAndRecordedAsStored() throws SQLException {
    createBoth(TWO_TEXTS);
    createRefusing();
    for (String[] example : AWKWARD) {
      // From PostgreSQL 18 on, the end marker must stand alone, and CSV has none.
      boolean clean =
          db.before(18, 0) || !(example[1].endsWith("d\\.\n") || example[1].endsWith("z\n\\.\n"));
      assertThat(compare(example[0], example[1], 1)).as(example[1]).isEqualTo(clean);
    }
  }

  @Test
  void randomBytesAreCutAsTheServerCutsThem() throws SQLException {
    createBoth(TWO_TEXTS);
    createRefusing();
    String[] options = {"(DELIMITER ',')", "CSV", "CSV ESCAPE '\\'", "CSV HEADER"};
    String[] odd = {
      "\\", "\\", "\"", "\"\"", "\"a,\n\"", ",", "\n", "\r", ".", "\\.", "\\N", "x4", "1"
    };
    int cases = Integer.getInteger("winnow.copyCases", 80);
    Random random = new Random(Integer.getInteger("winnow.seed", 1));
    int clean = 0;
    for (int i = 0; i < cases; i++) {
      String ending = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
      StringBuilder data = new StringBuilder();
      for (int field = 0, fields = 2 + 2 * random.nextInt(3); field < fields; field++) {
        while (random.nextInt(3) == 0) {
          data.append(odd[random.nextInt(odd.length)]);
        }
        data.append(
            field % 2 == 0 ? "," : field < fields - 1 || random.nextBoolean() ? ending : "");
      }
      clean += compare("FROM STDIN " + options[i % options.length], data.toString(), 3) ? 1 : 0;
    }
    assertThat(clean).isBetween(cases / 5, cases * 4 / 5);
  }

  @Test
  void theServerJudgesTheStatement() throws SQLException {
    createBoth(TWO_TEXTS);
    for (String end :
        List.of(
            "(c) FROM STDIN",
            "(a, a) FROM STDIN",
            "FROM STDIN (QUOTE '\"')",
            "FROM STDIN (FORMAT binary, NULL '')",
            "FROM STDIN (FORMAT csv, HEADER match)",
            "FROM STDIN (FORMAT csv, FORCE_NULL (c))",
            "FROM STDIN (FREEZE)",
            "FROM STDIN (ENCODING 'none')",
            "FROM STDIN (COLOUR 'red')",
            "FROM STDIN BINARY")) {
      SQLException expected = failure(() -> CopyClient.in(direct, "COPY plain " + end, "x,y\n"));
      SQLException got = failure(() -> copy("COPY t " + end, "x,y\n"));
      assertThat(got.getSQLState()).as(end).isEqualTo(expected.getSQLState());
    }
    assertThat(faults()).isEmpty();
  }

  @Test
  void whereIsLeftToTheServer() throws SQLException {
    db.execute("CREATE TABLE t (a int PRIMARY KEY)");
    assertThat(copy("COPY t FROM STDIN WHERE a > 1", "1\n1\n2\n")).isEqualTo(1);
    assertThat(failure(() -> copy("COPY t FROM STDIN WHERE a > 1", "2\n")).getSQLState())
        .isEqualTo("23505");
  }

  @Test
  void freezeIsAccepted() throws SQLException {
    proxied.setAutoCommit(false);
    execute("CREATE TABLE t (a int PRIMARY KEY)");
    assertThat(copy("COPY t FROM STDIN (FREEZE)", "1\n1\n2\n")).isEqualTo(2);
    proxied.commit();
    assertThat(db.rows("SELECT a FROM t ORDER BY 1")).containsExactly("1", "2");
  }

  @Test
  void identitiesDefaultsAndRulesMeanWhatTheyDoForCopy() throws SQLException {
    createBoth(
        "CREATE TABLE %1$s (id int GENERATED ALWAYS AS IDENTITY, twice int GENERATED ALWAYS AS (id * 2) STORED, a text DEFAULT 'd');"
            + "CREATE RULE r AS ON INSERT TO %1$s DO INSTEAD NOTHING");
    assertSame("FROM STDIN", "7\tx\n");
    assertSame("(a) FROM STDIN", "y\n");
    assertSame("(id) FROM STDIN", "9\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "serial",
        "smallint GENERATED ALWAYS AS IDENTITY",
        "text DEFAULT 'k' || nextval('%1$s_s')"
      })
  void aParentsGeneratedKeysAreThoseOfADirectCopy(String key) throws SQLException {
    createBoth(
        "CREATE SEQUENCE %1$s_s; CREATE TABLE %1$s (id "
            + key
            + " PRIMARY KEY, a text, b int);"
            + "CREATE TABLE %1$s_child AS SELECT id FROM %1$s;"
            + "ALTER TABLE %1$s_child ADD FOREIGN KEY (id) REFERENCES %1$s");
    assertSame("(a, b) FROM STDIN", "x\\ty\t1\n\\N\t2\n");
    assertSame("(b, a) FROM STDIN CSV", "3,\"\"\n,\"q\nr\"\n");
    assertSame("(a, b) FROM STDIN BINARY", binary(tuple("z", integer(4)), tuple(null, null)));
  }

  @Test
  void aParentMayComeLaterInTheSameCopy() throws SQLException {
    createBoth("CREATE TABLE %1$s (id int PRIMARY KEY, boss int REFERENCES %1$s, a text)");
    // Longer than an ordinary part, and with one cycle.
    String filler = "x".repeat(2_000);
    assertSame("FROM STDIN", lines(600, i -> i + "\t" + (i == 600 ? 599 : i + 1) + "\t" + filler));
  }

  @Test
  void triggersFireAsOftenAndMayPassOverRows() throws SQLException {
    db.execute(
        "CREATE TABLE log (name text)",
        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO log VALUES (TG_TABLE_NAME); RETURN NULL; END$$",
        "CREATE FUNCTION odd() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RETURN CASE WHEN NEW.a % 2 = 1 THEN NEW END; END$$");
    createBoth(
        "CREATE TABLE %1$s (a int, b text);"
            + "CREATE TRIGGER s AFTER INSERT ON %1$s EXECUTE FUNCTION note();"
            + "CREATE TRIGGER r BEFORE INSERT ON %1$s FOR EACH ROW EXECUTE FUNCTION odd()");
    assertSame("FROM STDIN", lines(600, i -> i + "\t" + "x".repeat(2_000)));
    assertSame("FROM STDIN", "");
    assertThat(db.rows("SELECT name, count(*) FROM log GROUP BY 1 ORDER BY 1"))
        .containsExactly("plain|2", "t|2");
  }

  @Test
  void aColumnThatAnotherSessionAddedIsSeen() throws SQLException {
    createBoth(TWO_TEXTS);
    assertSame("FROM STDIN", "a\tb\n");
    createBoth("ALTER TABLE %s ADD c int");
    assertSame("FROM STDIN", "a\tb\t1\n");
  }

  @Test
  void shortIntervalsKeepTheirUnitsWhereRowsGoByInsert() throws SQLException {
    createBoth(
        """
        CREATE TABLE %1$s (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), a interval year,
          b interval day to hour, c interval minute, d interval minute to second(2), e interval(2));
        CREATE TABLE %1$s_child (id uuid REFERENCES %1$s)
        """);
    String end = " (a, b, c, d, e) FROM STDIN CSV";
    String data =
        """
        5,5,5,5,5
        -1.5,1 2, +90 ,1:30,1:30
        1-2,-1 -2,1:30,-1:30,P1D
        P2Y,3 days 4,@ 7,2 days 1:30 ago,
        2 years,1 02:00:00,00:05:00,1:30.5,1 day
        """;
    assertThat(copy("COPY t" + end, data))
        .isEqualTo(CopyClient.in(direct, "COPY plain" + end, data));
    String stored = "SELECT (a, b, c, d, e)::text FROM %s ORDER BY 1";
    assertThat(db.rows(stored.formatted("t"))).isEqualTo(db.rows(stored.formatted("plain")));
  }

  @Test
  void aFatalErrorNamesItsLineInTheClientsData() {
    db.execute(
        """
        CREATE TABLE t (id int);
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
          $$BEGIN RAISE disk_full; END$$;
        CREATE TRIGGER no_room BEFORE INSERT ON t FOR EACH ROW WHEN (new.id = 12000)
          EXECUTE FUNCTION no_room()
        """);
    String data = "id\n" + CopyClient.lines(13_000, i -> i == 11_000 ? "x" : Integer.toString(i));
    SQLException failure = failure(() -> copy("COPY t FROM STDIN CSV HEADER", data));
    assertThat(failure.getSQLState()).isEqualTo("53100");
    assertThat(failure.getMessage()).contains("COPY t, line 12001: \"12000\"");
  }

  private void createBoth(String ddl) {
    db.execute(ddl.formatted("plain"), ddl.formatted("t"));
  }

  private void createRefusing() {
    db.execute("CREATE TABLE refusing (a text, b text, CHECK (false))");
  }

  private void assertSame(String end, String data) throws SQLException {
    assertThat(copy("COPY t " + end, data))
        .isEqualTo(CopyClient.in(direct, "COPY plain " + end, data));
    assertThat(db.rows("SELECT * FROM t ORDER BY 1, 2"))
        .isEqualTo(db.rows("SELECT * FROM plain ORDER BY 1, 2"));
    assertThat(faults()).isEmpty();
  }

  /**
   * Says whether the data is clean. The proxy must reject something if the server does not take it,
   * and otherwise only what the server would drop or join.
   */
  private boolean compare(String end, String data, int piece) throws SQLException {
    String example = end + ": " + data.replace("\r", "<CR>").replace("\n", "<LF>");
    db.execute("DELETE FROM plain; DELETE FROM t");
    long count;
    try {
      count = CopyClient.in(proxied, "COPY t " + end, data, piece);
    } catch (SQLException rowsWouldBeLost) {
      assertThat(rowsWouldBeLost.getSQLState()).as(example).isEqualTo("22P04");
      assertThat(data)
          .as(example)
          .containsPattern(
              rowsWouldBeLost.getMessage().contains("header")
                  ? "\\A[^\r\n]*\""
                  : "\\\\\\.[\r\n]+[^\r\n]");
      assertThat(db.rows("SELECT a FROM t")).as(example).isEmpty();
      newRejects();
      return false;
    }
    List<String> stored = db.rows("SELECT a, b FROM t");
    assertThat(stored).as(example).hasSize((int) count);
    if (failure(() -> CopyClient.in(direct, "COPY plain " + end, data)) != null) {
      assertThat(faults()).as(example).isNotEmpty();
      return false;
    }
    List<JsonNode> rejects = newRejects();
    if (!rejects.isEmpty()) {
      assertThat(rejects)
          .as(example)
          .allMatch(
              reject ->
                  reject
                      .at("/error_descriptions/0")
                      .asText()
                      .startsWith("quotes inside values join"));
      assertThat(db.rows("SELECT a, b FROM plain"))
          .as(example)
          .hasSize(stored.size() + rejects.size())
          .containsAll(stored);
      return false;
    }
    assertThat(stored).as(example).isEqualTo(db.rows("SELECT a, b FROM plain"));
    copy("COPY refusing " + end, data);
    assertThat(newRejects())
        .map(
            reject -> reject.at("/row/a").asText("null") + "|" + reject.at("/row/b").asText("null"))
        .as(example)
        .isEqualTo(stored);
    return true;
  }
}
