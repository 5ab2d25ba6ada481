package dev.winnow.it.proxy.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
    value = Database.class,
    names = {"MYSQL", "MARIADB"})
class StatementsTest extends RawCases {
  @Test
  void theAnswerGivesRowsWrittenAndTheRejectsAsWarnings() throws IOException {
    assertThat(client.run("INSERT INTO p VALUES (1,'a'),(1,'b'),(2,'too long'),(3,'c')"))
        .isEqualTo("ok 2");
    assertThat(client.ok.warnings()).isEqualTo(2);
    assertThat(client.ok.status() & 3).isEqualTo(EndPacket.AUTO_COMMIT);
    assertThat(client.run("SHOW WARNINGS"))
        .contains("DUPLICATE_PARENT, position 2", "INVALID, position 3");
    assertThat(client.run("show warnings limit 1, 1;"))
        .contains("INVALID")
        .doesNotContain("DUPLICATE");
    assertThat(client.run("/* why */ SHOW WARNINGS LIMIT 1 -- one"))
        .contains("DUPLICATE")
        .doesNotContain("INVALID");
    assertThat(client.run("SELECT @@SESSION.Warning_Count; SHOW COUNT( * ) WARNINGS"))
        .isEqualTo("2; 2");
    assertThat(client.run("SELECT @@warning_count; SHOW COUNT(*) ERRORS")).isEqualTo("2; 0");
    assertThat(client.run("SELECT COUNT(*), @@autocommit FROM p", "SHOW WARNINGS")).isEmpty();
    assertThat(client.run("SELECT @@autocommit + 0")).isEqualTo("1");
    assertThat(ids("p")).isEqualTo("1 3");
  }

  @Test
  void manyRejectsAreAllCountedAndAFewListed() throws IOException {
    assertThat(client.run("INSERT INTO p VALUES (1,'a')" + ",(1,'a')".repeat(100)))
        .isEqualTo("ok 1");
    assertThat(client.ok.warnings()).isEqualTo(100);
    assertThat(List.of(client.run("SHOW WARNINGS").split(" / ", -1)))
        .hasSize(41)
        .last()
        .asString()
        .contains("100 rows");
  }

  @Test
  void theServersOwnWarningsOutliveTheProxysCommit() throws IOException {
    client.run("CREATE TABLE d (v DECIMAL(3,1))", "INSERT INTO d VALUES (1.25)");
    assertThat(client.ok.warnings()).isEqualTo(1);
    assertThat(client.run("SHOW WARNINGS")).startsWith("Note|1265|");
  }

  @Test
  void noInsertIdLeadsToAnotherRow() throws IOException {
    client.run("INSERT INTO p (name) VALUES ('a'),('b')");
    assertThat(client.ok.insertId()).isEqualTo(1);
    assertThat(client.run("INSERT INTO p (name) VALUES ('too long')")).isEqualTo("ok 1");
    assertThat(client.ok.insertId()).isEqualTo(3);
    assertThat(client.run("SELECT LAST_INSERT_ID()")).isEqualTo("3");
    assertThat(client.run("INSERT INTO p (name) VALUES ('c'),('too long'),('d')"))
        .isEqualTo("ok 3");
    long first = client.ok.insertId();
    assertThat(client.run("SELECT LAST_INSERT_ID()")).isEqualTo("" + first);
    assertThat(ids("p")).isEqualTo("1 2 " + first + " " + (first + 2));
    assertThat(client.run("INSERT INTO p VALUES (70,'too long')")).isEqualTo("ok 0");
    assertThat(client.ok.insertId()).isEqualTo(70);
  }

  @Test
  void severalStatementsInOneTextAreEachAnswered() throws IOException {
    assertThat(
            client.run(
                "BEGIN; INSERT INTO p VALUES (1,';'),(1,'b'); SELECT name FROM p; COMMIT; SELECT nothing; INSERT INTO p VALUES (2,'b')"))
        .startsWith("ok 0; ok 1; ;; ok 0; error 1054");
    assertThat(ids("p")).isEqualTo("1");
  }

  @Test
  void aTextIsCutUnderTheRulesThatItsEarlierStatementsSet() throws IOException {
    assertThat(
            client.run(
                "SET sql_mode = 'NO_BACKSLASH_ESCAPES'; INSERT INTO p VALUES (1,'\\'),(1,'x'); INSERT INTO p VALUES (2,'\\')"))
        .isEqualTo("ok 0; ok 1; ok 1");
    assertThat(db.rows("SELECT HEX(name) FROM p")).containsExactly("5C", "5C");
  }

  @Test
  void aRoutinesBodyStaysWhole() throws IOException {
    assertThat(
            client.run(
                "CREATE PROCEDURE two() l: BEGIN INSERT INTO p VALUES (1,'a'); SELECT 1; SELECT 2; END l; CALL two(); SELECT 3"))
        .isEqualTo("ok 0; 1; 2; ok " + (kind == Database.MARIADB ? 1 : 0) + "; 3");
  }

  @Test
  void aBackslashInsideACharacterEscapesNothing() throws IOException {
    int id = 0;
    for (String[] sample :
        new String[][] {
          {"sjis", "\225\\"}, {"gbk", "\277\\"}, {"big5", "\263\\"}, {"latin1", "\200\201"}
        }) {
      String row = "(" + ++id + ",'" + sample[1] + "')";
      assertThat(client.run("SET NAMES " + sample[0], "INSERT INTO p VALUES " + row + "," + row))
          .isEqualTo("ok 1");
      assertThat(client.run("SELECT name FROM p WHERE id = " + id)).isEqualTo(sample[1]);
    }
    assertThat(proxied.rejects().get(0).at("/row/name").asText()).isEqualTo("表");
  }

  @Test
  void bytesThatAreNoTextStayAsTheyAreInASliceAndInTheReject() throws IOException {
    client.run("CREATE TABLE b (id INT PRIMARY KEY, v BLOB)");
    assertThat(
            client.run(
                "INSERT INTO b VALUES (1,'\377\200\\'\360'),(1,_binary'\376\\0'),(1,REVERSE(_binary'\375')),(2,_binary'\355\260\200')"))
        .isEqualTo("ok 2");
    assertThat(db.rows("SELECT HEX(v) FROM b ORDER BY id")).containsExactly("FF8027F0", "EDB080");
    assertThat(proxied.rejects().get(0).at("/row/v").asText()).isEqualTo("/gA=");
    assertThat(proxied.rejects().get(1).at("/row/v").toString()).contains("X'fd'");
  }

  @Test
  void packetsOfMoreThanOneFramePassBothWays() throws IOException {
    String big = "x".repeat(17 << 20);
    client.run("CREATE TABLE b (id INT PRIMARY KEY, v LONGBLOB)");
    assertThat(client.run("INSERT INTO b VALUES (1,'" + big + "'),(1,''),(2,'')"))
        .isEqualTo("ok 2");
    assertThat(client.run("SELECT v FROM b WHERE id = 1").equals(big)).isTrue();
    // A row of exactly one frame is followed by an empty one.
    assertThat(client.run("SELECT REPEAT('y', 16777211)").length()).isEqualTo(16_777_211);
  }

  @Test
  void longDataAndTypesThatAreSentOnceReachEverySlice() throws IOException {
    client.run("CREATE TABLE b (id INT PRIMARY KEY, v LONGBLOB)");
    int id = client.prepare("INSERT INTO b VALUES (?, NULL), (?, ?)");
    for (int round = 0; round < 2; round++) {
      for (int part = 0; part < 2; part++) {
        client.send(
            new PayloadBuilder()
                .number(0x18, 1)
                .number(id, 4)
                .number(2, 2)
                .bytes(new byte[400_000])
                .build());
      }
      PayloadBuilder execute = execute(id).number(0, 1).number(1 - round, 1);
      if (round == 0) {
        execute.number(3, 2).number(3, 2).number(252, 2);
      }
      client.send(execute.number(1, 4).number(2 + round, 4).build());
      assertThat(client.answer()).isEqualTo("ok " + (2 - round));
    }
    assertThat(db.rows("SELECT LENGTH(v) FROM b WHERE id > 1")).containsExactly("800000", "800000");
  }

  @Test
  void anInsertThatWasPreparedInAnotherDatabaseIsRefused() throws IOException {
    int id = client.prepare("INSERT INTO p VALUES (1, 'a')");
    client.run("USE information_schema");
    client.send(execute(id).build());
    assertThat(client.answer()).contains("#WN003", "Prepare it again");
  }

  @Test
  void aCursorIsFetchedFrom() throws SQLException {
    db.execute("INSERT INTO p VALUES (1,'a'),(2,'b'),(3,'c')");
    String url =
        proxied
            .url("useCursorFetch=true&defaultFetchSize=2")
            .replace(":mariadb:", ":mysql:")
            .replace("=disable", "=DISABLED");
    assumeTrue(kind == Database.MYSQL, "only Connector/J asks for cursors");
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement query = connection.prepareStatement("SELECT id FROM p ORDER BY id")) {
      assertThat(Cases.numbers(query.executeQuery())).containsExactly(1L, 2L, 3L);
    }
  }

  @Test
  void returningGivesARowForEachThatWasSent() throws Exception {
    assumeTrue(kind == Database.MARIADB, "MySQL has no RETURNING");
    assertThat(
            client.run("INSERT INTO p (name) VALUES ('a'),('too long'),('b') RETURNING name, id"))
        .isEqualTo("a|1 / too long|2 / b|3");
    try (Connection connection = proxied.connect("useServerPrepStmts=true");
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO p (name) VALUES (?) RETURNING id")) {
      insert.setString(1, "too long");
      assertThat(Cases.numbers(insert.executeQuery())).containsExactly(4L);
      insert.setString(1, "c");
      assertThat(Cases.numbers(insert.executeQuery()))
          .containsExactly(Long.valueOf(db.rows("SELECT id FROM p WHERE name = 'c'").get(0)));
    }
  }

  @Test
  void nothingIsBentOutsideStrictModeAndTheClientKeepsItsSettings() throws IOException {
    client.run(
        "SET sql_mode = '', unique_checks = 0, foreign_key_checks = 0, sql_select_limit = 1",
        "BEGIN");
    assertThat(
            client.run(
                "INSERT INTO p VALUES (1,'a'),(2,'b'),(2,'c'),(3,'too long'),(4,NULL),(5,'d')"))
        .isEqualTo("ok 3");
    assertThat(client.run("COMMIT", "SELECT @@sql_mode, @@unique_checks + 0, @@sql_select_limit"))
        .isEqualTo("|0|1");
    assertThat(ids("p")).isEqualTo("1 2 5");
  }

  @Test
  void aStrictTableKeepsTheServersError() throws IOException {
    client.run("CREATE TABLE strict_t (id INT PRIMARY KEY)");
    assertThat(client.run("INSERT INTO strict_t VALUES (1),(1)"))
        .startsWith("error 1062 #23000Duplicate");
    assertThat(client.load("LOAD DATA LOCAL INFILE 'f' INTO TABLE strict_t", "7\n"))
        .isEqualTo("ok 1");
    assertThat(rejected()).isEmpty();
  }

  @Test
  void aCommentAfterTheSemicolonLeavesTheAnswersInStep() throws IOException {
    client.run("BEGIN");
    for (String closing : List.of("; -- x", "; /* x */", "; # x\n;", ";;", "; /*!99999 */")) {
      assertThat(client.run("INSERT INTO p (name) VALUES ('a'),('too long')" + closing))
          .as(closing)
          .startsWith("ok 2");
      assertThat(client.run("SELECT 7")).as(closing).isEqualTo("7");
    }
  }

  @Test
  void aRefusedExecutionLeavesNoLongDataForTheNext() throws IOException {
    db.execute(
        "INSERT INTO p VALUES (1,'a'),(2,'b')",
        "CREATE TABLE strict_s (pid INT, v BLOB, FOREIGN KEY (pid) REFERENCES p (id))");
    client.run("INSERT INTO p VALUES (1,'again')");
    int id = client.prepare("INSERT INTO strict_s VALUES (?, ?)");
    client.send(new PayloadBuilder().number(0x18, 1).number(id, 4).number(1, 2).ascii("A").build());
    client.send(
        execute(id).number(0, 1).number(1, 1).number(3, 2).number(252, 2).number(1, 4).build());
    assertThat(client.answer()).contains("was left out");
    client.send(new PayloadBuilder().number(0x18, 1).number(id, 4).number(1, 2).ascii("B").build());
    client.send(execute(id).number(0, 2).number(2, 4).build());
    assertThat(client.answer()).isEqualTo("ok 1");
    assertThat(client.run("SELECT * FROM strict_s")).isEqualTo("2|B");
  }

  @Test
  void anInsertTooLargeToKeepParsedStillRunsAndKeptTextIsLimited() throws IOException {
    String padding = " /* " + "x".repeat(9 << 20) + " */";
    int id = client.prepare("INSERT INTO p VALUES (1,'a'),(1,'b')" + padding);
    client.send(execute(id).build());
    assertThat(client.answer()).isEqualTo("ok 1");
    client.prepare("SELECT 1" + padding);
    client.send(new PayloadBuilder().number(0x16, 1).ascii("SELECT 2").build());
    assertThat(client.answer()).contains("#WN006");
    client.send(new PayloadBuilder().number(0x19, 1).number(id, 4).build());
    assertThat(client.prepare("SELECT 2")).isGreaterThan(id);
  }

  private static PayloadBuilder execute(int id) {
    return new PayloadBuilder().number(0x17, 1).number(id, 4).number(0, 1).number(1, 4);
  }
}
