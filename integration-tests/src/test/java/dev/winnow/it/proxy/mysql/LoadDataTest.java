package dev.winnow.it.proxy.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.it.servers.Database;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
    value = Database.class,
    names = {"MYSQL", "MARIADB"})
class LoadDataTest extends RawCases {
  private static final String LOAD = "LOAD DATA LOCAL INFILE 'f.txt' INTO TABLE ";
  private static final String CSV = " FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"'";

  @Test
  void cleanFilesGiveWhatTheServerMakesOfThem() throws Exception {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(30), b VARBINARY(30))");
    String[][] samples = {
      {
        " CHARACTER SET binary",
        "1\ta\\tb\\\nc\\\\\\0\\Z\\q\t\377\\\t\n2\t\\N\tNULL\n3\t\\Nx\t\n4\t\360\237\230\200\t'"
      },
      {
        CSV,
        "1,\"a,\"\"b\"\"\nc\",NULL\n2,\"NULL\",\"\\N\"\n3,\"The \"BIG\" boss\",a\"b\n4,\"\",\"\""
      },
      {
        CSV + " ESCAPED BY '' LINES TERMINATED BY '\\r\\n' IGNORE 1 LINES",
        "id,v,b\r\n1,a\\,\"\r\n\"\r\n2,\\N,\n\r\n"
      },
      {CSV + " ESCAPED BY '\"'", "1,\"a\"\"b\",\"n\"\n"},
      {
        " FIELDS TERMINATED BY '||' LINES STARTING BY 'x>' TERMINATED BY 0x3b3b",
        "x>1||a|b||;c;;none;;junk x>2||||;;"
      },
      {" FIELDS TERMINATED BY '|'", "1|a|b|\n2|c|d|\n"},
      {" CHARACTER SET latin1", "1\t\351\200\201\tx\n"},
      {" CHARACTER SET sjis", "1\t\225\\\tx\n"},
      {" (@V, id, @w) SET v = CONCAT(@v, '@v', id), b = NULLIF(@`w`, '')", "a\t1\t\nb\t2\tx\n"},
      {"", "1\t\360\237\230\200\t\303\251\n"},
      {" (id, @v) SET v = TRIM(TRAILING '\\r' FROM @v)", "1\ta\r\n"},
      {CSV, "1,\"a \"big\" nail,\nrusty\",\"6\" or 7\" nail\"\n"},
      {"", ""},
    };
    String stored = "SELECT id, HEX(v), HEX(b) FROM t ORDER BY id";
    try (RawClient direct = new RawClient(db.login())) {
      for (String[] sample : samples) {
        String answer = direct.load(LOAD + "t" + sample[0], sample[1]);
        assertThat(answer).as(sample[0]).startsWith("ok");
        assertThat(direct.ok.warnings()).as(sample[0]).isZero();
        List<String> expected = db.rows(stored);
        db.execute("DELETE FROM t");
        assertThat(client.load(LOAD + "t" + sample[0], sample[1])).as(sample[0]).isEqualTo(answer);
        assertThat(db.rows(stored)).as(sample[0]).isEqualTo(expected);
        db.execute("DELETE FROM t");
      }
    }
  }

  @Test
  void whatTheServerWouldBendIsRejectedWithItsLine() throws IOException {
    String file = "1,\"a\nb\"\nx,b\n3,too long\n4\n1,again\n5,\\N\n6,\377\n7,a,b\n8,ok\n9,\"open\n";
    assertThat(client.load(LOAD + "p" + CSV, file)).isEqualTo("ok 2");
    assertThat(client.ok.warnings()).isEqualTo(8);
    assertThat(ids("p")).isEqualTo("1 8");
    assertThat(proxied.rejects())
        .map(reject -> reject.at("/source/line") + " " + reject.at("/error_codes/0").asText())
        .containsExactly(
            "3 BAD_VALUE",
            "4 TOO_LONG",
            "5 MALFORMED_RECORD",
            "6 DUPLICATE_KEY",
            "7 NULL_VALUE",
            "8 BAD_VALUE",
            "9 MALFORMED_RECORD",
            "11 MALFORMED_RECORD");
  }

  @Test
  void filesAsEditorsSaveThemLoadOrSayWhyNot() throws IOException {
    assertThat(client.load(LOAD + "p", "1\ta\r\n")).contains("#WN003", "CR LF");
    assertThat(client.load(LOAD + "p", "\377\3761\0")).contains("#WN003", "UTF-16");
    assertThat(client.load(LOAD + "c" + CSV, "1,\"2\"\r\n")).contains("#WN003", "CR LF");
    assertThat(client.load(LOAD + "p IGNORE 1 LINES", "id\r1\ta\r"))
        .contains("#WN003", "whole file");

    assertThat(client.load(LOAD + "p (name, id)", "a\t7\r\nb\t8\r\n")).isEqualTo("ok 2");
    assertThat(client.load(LOAD + "p", "\357\273\2771\ta\n")).isEqualTo("ok 1");
  }

  @Test
  void otherFormsGoToTheServerAndCountAsStrict() throws Exception {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, v CHAR(3) CHARACTER SET latin1)");
    String[][] samples = {
      {LOAD.replace("INTO", "REPLACE INTO") + "t", "1\tnew\n2\tb\n"},
      {LOAD + "t FIELDS TERMINATED BY ''", "2          abc\n3          def\n"},
      {LOAD + "t FIELDS TERMINATED BY ',' LINES TERMINATED BY ''", "2,a,3,b,"},
      {LOAD + "t FIELDS TERMINATED BY ',' LINES TERMINATED BY ','", "2,a,3,b,"},
      {LOAD + "t (id, v) SET v = UPPER(v)", "2\tb\n"},
      {LOAD + "t FIELDS TERMINATED BY b'101100'", "2,b\n"},
      {LOAD + "t CHARACTER SET utf16 (v) SET id = 2", "\0b"},
      {"SET STATEMENT sql_mode = '' FOR " + LOAD + "t", "2\tb\n"},
      {LOAD + "t FIELDS ENCLOSED BY 'ab'", ""},
      {LOAD + "t nonsense", ""},
    };
    try (RawClient direct = new RawClient(db.login())) {
      client.run("SET @winnow_stopOnErrors = 1");
      for (String[] sample : samples) {
        List<String> outcomes = new ArrayList<>();
        for (RawClient each : List.of(direct, client)) {
          db.execute("DELETE FROM t", "INSERT INTO t VALUES (1, 'old')");
          outcomes.add(each.load(sample[0], sample[1]) + db.rows("SELECT * FROM t ORDER BY id"));
        }
        assertThat(outcomes.get(1)).as(sample[0]).isEqualTo(outcomes.get(0));
      }
    }
    assertThat(rejected()).isEmpty();
    client.run("BEGIN");
    client.run("SET @winnow_local_stopOnErrors = 1");
    assertThat(client.load(samples[0][0], "1\tnew\n")).isEqualTo("ok 2");
    client.run("COMMIT");
    assertThat(client.run("SHOW winnow.report")).as("one strict insert").endsWith("|0|1|0|0");
  }

  @Test
  void aDamagedLineCostsNoOther() throws IOException {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)");
    List<String> damaged =
        List.of("\"6\" nail", "\"big nail", "\"6\"\"", "\"C:\\dir\\\"", "C:\\dir\\", "\"");
    for (String others : List.of("plain", "\"quoted\"", "\"two\nlines\"")) {
      for (String value : damaged) {
        int rows = value.equals(damaged.get(0)) ? 1_000 : 5;
        String file =
            rows(1, rows)
                .replace("\ta", "," + others)
                .replaceFirst("\n2," + others, Matcher.quoteReplacement("\n2," + value));
        db.execute("DELETE FROM t");

        assertThat(client.load(LOAD + "t" + CSV, file))
            .as("%s among %s", value, others)
            .isEqualTo("ok " + (rows - 1));

        List<JsonNode> rejects = proxied.rejects();
        assertThat(rejects.get(rejects.size() - 1).at("/source/raw").asText())
            .isEqualTo("2," + value);
        assertThat(db.rows("SELECT DISTINCT v FROM t")).containsExactly(others.replace("\"", ""));
      }
    }
    assertThat(rejected()).hasSize(3 * damaged.size()).containsOnly("INVALID t MALFORMED_RECORD");
  }

  /**
   * Without a reject, the rows are the server's. What the server reads without a warning has no
   * reject, unless it has put an unpaired quote and a line end into one value.
   */
  @Test
  void generatedFilesAreReadAsTheServerReadsThem() throws Exception {
    db.execute("CREATE TABLE t (n INT AUTO_INCREMENT PRIMARY KEY, a TEXT, b TEXT)");
    String[] formats = {
      CSV,
      CSV + " ESCAPED BY ''",
      CSV + " ESCAPED BY '\"'",
      " FIELDS TERMINATED BY ','",
      CSV + " LINES TERMINATED BY ';\\n'"
    };
    String[] pieces = {"x", "y", " ", "\"", "\"\"", "\\", "\\N", "\\n", "NULL", ",", "\n", ";"};
    String stored = "SELECT HEX(a), HEX(b) FROM t ORDER BY n";
    int alike = 0;
    int files = Integer.getInteger("winnow.cases", 200);
    try (RawClient direct = new RawClient(db.login())) {
      for (int seed = 0; seed < files; seed++) {
        Random random = new Random(seed);
        String format = formats[seed % formats.length];
        StringBuilder file = new StringBuilder();
        for (int field = 2 * random.nextInt(1, 4); field > 0; field--) {
          String quote = random.nextBoolean() ? "\"" : "";
          file.append(quote);
          random.ints(random.nextInt(3), 0, pieces.length).forEach(i -> file.append(pieces[i]));
          file.append(quote).append(field % 2 == 0 ? "," : format.endsWith("n'") ? ";\n" : "\n");
        }
        // At the very end of a file, the server drops surplus fields without a warning.
        file.append(format.endsWith("n'") ? "y,z;\n" : "y,z\n");
        String load = LOAD + "t" + format + " (a, b)";
        db.execute("DELETE FROM t");
        assertThat(direct.load(load, file.toString())).startsWith("ok");
        List<String> expected = db.rows(stored);
        boolean runsOn =
            !db.rows(
                    "SELECT 1 FROM t WHERE a LIKE '%\"%' AND a LIKE '%\n%' OR b LIKE '%\"%' AND b LIKE '%\n%'")
                .isEmpty();
        db.execute("DELETE FROM t");

        assertThat(client.load(load, file.toString())).startsWith("ok");

        if (client.ok.warnings() == 0 || (direct.ok.warnings() == 0 && !runsOn)) {
          assertThat(db.rows(stored)).as("%s: %s", format, file).isEqualTo(expected);
          alike++;
        }
      }
    }
    assertThat(alike).isGreaterThan(files / 4);
  }

  @Test
  void aStopInALongFileKeepsTheRowsBeforeIt() throws IOException {
    client.run("SET @winnow_maxErrors = 0, @winnow_hierarchy = 'none', @winnow_onStop = 'commit'");
    assertThat(client.load(LOAD + "p", rows(1, 4_500) + "1\tagain\n" + rows(4_501, 9_000)))
        .contains("#WN001");
    assertThat(client.run("SELECT COUNT(*), MAX(id) FROM p")).isEqualTo("4500|4500");
  }

  @Test
  void heldRowsCountOnceTheyAreWritten() throws IOException {
    db.execute(
        "CREATE TABLE e (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES e (id))");
    // The first row's parent comes in a later part of the file, and the second row's never.
    String file = "1\t4100\n2\t9999\n" + rows(3, 4_100).replace("a", "\\N");
    client.run("SET @winnow_orphanRowHandling = 'hold'");

    assertThat(client.load(LOAD + "e", file)).isEqualTo("ok 4099");
    assertThat(new String(client.ok.tail(), StandardCharsets.US_ASCII))
        .endsWith("Records: 4100  Deleted: 0  Skipped: 1  Warnings: 1");
    assertThat(db.rows("SELECT COUNT(*), MIN(id), MAX(boss) FROM e"))
        .containsExactly("4099|1|4100");
    assertThat(rejected()).containsExactly("ORPHAN e MISSING_PARENT");
  }

  @Test
  void withoutHoldARowBeforeItsParentIsAnOrphanAsOnTheServer() throws IOException {
    db.execute(
        "CREATE TABLE e (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES e (id))");
    String file = "1\t4100\n" + rows(2, 4_100).replace("a", "\\N");

    assertThat(client.load(LOAD + "e", file)).isEqualTo("ok 4099");
    assertThat(rejected()).containsExactly("ORPHAN e MISSING_PARENT");
  }

  @Test
  void aClientThatVanishesInTheFileLeavesNothing() throws IOException {
    client.send(PayloadBuilder.of(0x03, (LOAD + "p").getBytes(StandardCharsets.US_ASCII)));
    client.read();
    client.sendFile(rows(1, 4_500));
    client.socket.shutdownOutput();
    assertThat(client.packets.awaitPacket()).isFalse();
    db.execute("INSERT INTO p VALUES (1,'other')");
    assertThat(ids("p")).isEqualTo("1");
  }

  @Test
  void brokenTextIsNotStoredAsOtherCharacters() throws IOException {
    db.execute("CREATE TABLE l (id INT, v VARCHAR(9) CHARACTER SET latin1, twice INT AS (id * 2))");
    assertThat(client.load(LOAD + "l", "1\t\303\251\377\t2\n2\t\303\251\t4\n")).isEqualTo("ok 1");
    assertThat(client.load(LOAD + "l CHARACTER SET dec8", "3\t\351\t6\n")).isEqualTo("ok 1");
    assertThat(db.rows("SELECT HEX(v) FROM l")).containsExactly("E9", "E9");
    assertThat(rejected()).containsExactly("INVALID l BAD_VALUE");
  }

  @Test
  void aPreparedLoadIsNotBentEither() throws IOException {
    assumeTrue(kind == Database.MARIADB, "MySQL does not prepare it");
    int id = client.prepare(LOAD + "p");
    client.send(
        new PayloadBuilder().number(0x17, 1).number(id, 4).number(0, 1).number(1, 4).build());
    client.read();
    client.sendFile("1\ttoo long\n2\tb\n");
    client.packets.send(new byte[0]);
    assertThat(client.answer()).isEqualTo("ok 1");
    assertThat(rejected()).containsExactly("INVALID p TOO_LONG");
  }

  private static String rows(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(id -> id + "\ta\n")
        .collect(Collectors.joining());
  }
}
