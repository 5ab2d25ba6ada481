package dev.winnow.it.proxy.postgres;

import static dev.winnow.it.proxy.postgres.RawClient.encode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.support.Cases;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad rows, stops and options, as the messages that a client gets. */
class PostgresProxyTest extends RawClientFixture {
  private static final String INSERT = "INSERT INTO t VALUES ($1, $2)";
  private static final String ONE_ERROR = "-c winnow.maxErrors=1 -c winnow.hierarchy=none";

  @Test
  void eachExecutionOfAPipelineHasItsOwnCount() throws IOException {
    try (RawClient client = connect("")) {
      client.ask("BEGIN");
      client.parse("a", INSERT).call("a", "1", "x").call("a", "1", "x").call("a", "two", "x");
      client.call("a", "3", "too long").call("a", "4", "\u00ff").call("a", "5", "x");
      assertThat(brief(client.sync()))
          .filteredOn(answer -> !answer.equals("2") && !answer.startsWith("N"))
          .containsExactly(
              "1",
              "C INSERT 0 1",
              "C INSERT 0 0",
              "C INSERT 0 0",
              "C INSERT 0 0",
              "C INSERT 0 0",
              "C INSERT 0 1",
              "Z T");
      assertThat(client.ask("COMMIT")).containsExactly("C COMMIT", "Z I");
    }
    assertThat(ids("t")).containsExactly("1", "5");
  }

  @Test
  void aParameterThatItsTypeCannotReadIsARowError() throws IOException {
    proxied
        .db()
        .execute("CREATE TABLE made (id int, content bytea, span int4range, words tsvector)");
    try (RawClient client = connect("")) {
      client
          .parse("a", "INSERT INTO made VALUES ($1, $2, $3, $4)")
          .call("a", encode(1), null, null, null);
      client.call("a", new byte[3], null, null, null).call("a", new byte[5], null, null, null);
      client
          .call("a", "4", "\\xzz", null, null)
          .call("a", "5", null, "[2,1]", null)
          .call("a", "6", null, null, "'");
      assertThat(brief(client.call("a", "7", null, null, null).sync()))
          .contains("N 08P01", "N 22P03", "N 22023", "N 22000", "N 42601")
          .endsWith("Z I");
    }
    assertThat(ids("made")).containsExactly("1", "7");
  }

  @Test
  void aBadLiteralIsARowErrorThoughTheServerFindsItAtParse() throws IOException {
    try (RawClient client = connect("")) {
      client.ask("BEGIN");
      client
          .parse("a", "INSERT INTO t VALUES ('one', $1), (2, $2) RETURNING note")
          .describe('S', "a");
      assertThat(brief(client.sync())).containsExactly("1", "t 1043 1043", "T", "Z T");
      assertThat(brief(client.call("a", "x", "y").sync()))
          .containsExactly("2", "N 22P02", "D x", "D y", "C INSERT 0 2", "N 01000", "Z T");
      client.ask("COMMIT");
    }
    assertThat(ids("t")).containsExactly("2");
  }

  @Test
  void noticesAreBoundedAndSummedUp() throws IOException {
    try (RawClient client = connect("")) {
      List<String> answers = client.ask("INSERT INTO t VALUES (1)" + ", (1)".repeat(100));
      assertThat(brief(answers)).filteredOn("N 23505"::equals).hasSize(40);
      assertThat(answers).contains("C INSERT 0 1").hasSize(43);
      assertThat(answers.get(41)).contains("left out 100 rows");
    }
  }

  @Test
  void returningGivesARowForEachRowSent() throws IOException {
    try (RawClient client = connect("")) {
      client.ask("INSERT INTO s (code) VALUES (1)");
      List<String> answers =
          brief(client.ask("INSERT INTO s (code) VALUES (2), (1), (3) RETURNING code, id"));
      assertThat(String.join(",", answers))
          .matches("N 23505,T,D 2\\|\\d+,D 1\\|\\d+,D 3\\|\\d+,C INSERT 0 3,N 01000,Z I");
      assertThat(
              String.join(
                  ",", brief(client.ask("INSERT INTO s (code) VALUES ('x') RETURNING code, id"))))
          .matches("N 22P02,T,D NULL\\|\\d+,C INSERT 0 1,N 01000,Z I");

      client.parse("", "INSERT INTO s (code) VALUES ($1), ($1) RETURNING id, code");
      client.bind("", "", 1, encode(1)).describe('P', "").execute("", 1).execute("", 0);
      assertThat(String.join(",", brief(client.sync())))
          .matches(
              "1,2,T,(N 23505,){2}D 0x0\\w{7}\\|0x00000001,s,D 0x0\\w{7}\\|0x00000001,C INSERT 0 1,N 01000,Z I");
    }
  }

  @Test
  void aStopLeavesTheTransactionToTheClient() throws IOException {
    try (RawClient client = connect("-c winnow.maxErrors=1")) {
      client.ask(
          "BEGIN; INSERT INTO claim VALUES (1); INSERT INTO line VALUES (11, 1, 1), (12, 1, 0)");
      client
          .run("INSERT INTO claim VALUES ($1)", "2")
          .run("INSERT INTO line VALUES ($1, 2, 0)", "21");
      assertThat(brief(client.run("SELECT 1").sync())).endsWith("E WN001", "Z T");
      assertThat(brief(client.ask("INSERT INTO claim VALUES (3)")))
          .containsExactly("E WN001", "Z T");
      assertThat(client.ask("COMMIT")).containsExactly("C COMMIT", "Z I");
      assertThat(client.ask("INSERT INTO claim VALUES (4)")).containsExactly("C INSERT 0 1", "Z I");
    }
    assertThat(ids("claim")).containsExactly("1", "4");
    assertThat(ids("line")).containsExactly("11");
  }

  @ParameterizedTest
  @ValueSource(strings = {"leave", "commit", "rollback"})
  void aStopAtCommitEndsTheTransaction(String onStop) throws IOException {
    try (RawClient client = connect("-c winnow.maxErrors=0 -c winnow.onStop=" + onStop)) {
      client.ask("BEGIN; INSERT INTO claim VALUES (1), (1), (2)");
      assertThat(brief(client.ask("COMMIT"))).endsWith("E WN001", "Z I");
      client.ask("INSERT INTO strict VALUES (7)");
    }
    assertThat(ids("claim")).hasSize(onStop.equals("commit") ? 1 : 0);
    assertThat(ids("strict")).containsExactly("7");
  }

  /** psycopg2 and asyncpg send neither COMMIT nor ROLLBACK after a COMMIT that has failed. */
  @Test
  void theNextTransactionMayFollowAStoppedCommitAtOnce() throws IOException {
    try (RawClient client = connect("-c winnow.maxErrors=0")) {
      client.ask("BEGIN; INSERT INTO claim VALUES (1), (1), (2)");
      assertThat(brief(client.ask("COMMIT"))).endsWith("E WN001", "Z I");
      assertThat(brief(client.ask("SELECT id FROM claim")))
          .containsExactly("T", "C SELECT 0", "Z I");
      assertThat(client.ask("BEGIN")).containsExactly("C BEGIN", "Z T");
      client.ask("INSERT INTO strict VALUES (7); INSERT INTO claim VALUES (7); COMMIT");
    }
    assertThat(ids("claim")).containsExactly("7");
    assertThat(ids("strict")).containsExactly("7");
  }

  @Test
  void underAutoCommitAStopStoresWhatCameBeforeAndFailsOnlyItsOwnPipeline() throws IOException {
    try (RawClient client = connect(ONE_ERROR + " -c winnow.onStop=commit")) {
      client.parse("a", INSERT);
      for (String id : List.of("1", "1", "2", "2", "3")) {
        client.call("a", id, "x");
      }
      assertThat(brief(client.sync()))
          .filteredOn(answer -> answer.matches("[CEZ] .*"))
          .containsExactly("C INSERT 0 1", "C INSERT 0 0", "C INSERT 0 1", "E WN001", "Z I");
      assertThat(client.call("a", "5", "x").sync()).containsExactly("2", "C INSERT 0 1", "Z I");
    }
    assertThat(ids("t")).containsExactly("1", "2", "5");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStopDoesNotCommitOtherWritesOfItsImplicitTransaction(boolean pipeline) throws IOException {
    proxied.db().execute("INSERT INTO t VALUES (9)");
    String insert = "INSERT INTO t VALUES (1), (1), (1)";
    try (RawClient client = connect(ONE_ERROR + " -c winnow.onStop=commit")) {
      List<String> answers =
          pipeline
              ? client.run("DELETE FROM t").run(insert).sync()
              : client.ask("DELETE FROM t;" + insert);
      assertThat(answers.get(answers.size() - 2)).contains("WN001", "other writes");
    }
    assertThat(ids("t")).containsExactly("9");
  }

  @Test
  void aStopAtSetConstraintsCommitsNoParentWhoseChildrenFollow() throws IOException {
    try (RawClient client = connect("-c winnow.maxErrors=0 -c winnow.onStop=commit")) {
      List<String> answers =
          client.ask(
              "INSERT INTO claim VALUES (1), (1); SET CONSTRAINTS ALL IMMEDIATE; INSERT INTO line VALUES (11, 1, 1)");
      assertThat(answers.get(answers.size() - 2)).contains("WN001", "rolled back");
    }
    assertThat(ids("claim")).isEmpty();
  }

  @Test
  void aHierarchyMaySpanTheStatementsOfOneQuery() throws IOException {
    try (RawClient client = connect("--winnow.onHierarchyError=skipHierarchy")) {
      assertThat(
              client.ask(
                  "INSERT INTO claim VALUES (1); SELECT 1; INSERT INTO line VALUES (11, 1, 0); INSERT INTO claim VALUES (2); INSERT INTO line VALUES (21, 2, 1)"))
          .endsWith("Z I");
    }
    assertThat(ids("claim")).containsExactly("2");
    assertThat(ids("line")).containsExactly("21");
  }

  @Test
  void aStatementThatChecksDeferredKeysKeepsItsPortal() throws IOException {
    proxied.db().execute("CREATE TABLE made (id int, k int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    try (RawClient client = connect("")) {
      client.ask("BEGIN; INSERT INTO made VALUES (1, 1), (2, 1), (3, 3)");
      assertThat(brief(client.run("SET CONSTRAINTS ALL IMMEDIATE").sync()))
          .contains("C SET CONSTRAINTS")
          .endsWith("Z T");
      client.ask("COMMIT");
    }
    assertThat(ids("made")).containsExactly("1", "3");
  }

  @Test
  void optionsAreSetShownAndReset() throws IOException {
    try (RawClient client = connect("-cwinnow.stopOnErrors=7")) {
      assertThat(client.ask("SHOW winnow.stopOnErrors")).contains("D 7", "C SHOW");
      assertThat(client.ask("SET SESSION winnow.stoponerrors TO '3'; SHOW \"winnow.stopOnErrors\""))
          .contains("C SET", "D 3");
      assertThat(
              brief(client.run("RESET winnow.stopOnErrors").run("SHOW winnow.stopOnErrors").sync()))
          .containsExactly("1", "2", "n", "C RESET", "1", "2", "T", "D 7", "C SHOW", "Z I");
      for (String reset : List.of("RESET ALL", "DISCARD ALL", "SET winnow.maxErrors = DEFAULT")) {
        assertThat(client.ask("SET winnow.maxErrors = 0")).containsExactly("C SET", "Z I");
        client.ask(reset);
        assertThat(client.ask("SHOW winnow.stopOnErrors")).as(reset).contains("D 7");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET winnow.stopOnError = 1",
        "SET winnow.stopOnErrors = -1",
        "SET winnow.stopOnErrors = 1, 2",
        "SET winnow.rejectFile = 'x'",
        "SHOW winnow.rejectFile",
        "SET LOCAL winnow.rejectFile = 1",
        "DO $$ BEGIN SET LOCAL winnow.tolerate TO 'none'; END $$",
        "DO $$ BEGIN PERFORM set_config('winnow.tolerate', 'none', true); END $$",
        "SELECT set_config('winnow.stopOnErrors', '1', true)",
        "SELECT pg_catalog.set_config('winnow.stopOnErrors', '1', false)",
        "SELECT 1; SET LOCAL winnow.stopOnError = 1",
        "ALTER ROLE nobody_at_all SET winnow.stopOnErrors = 1"
      })
  void anOptionThatWouldNotHoldIsRefused(String sql) throws IOException {
    try (RawClient client = connect("")) {
      client.ask("BEGIN");
      assertThat(brief(client.ask(sql))).endsWith("E WN002", "Z E");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"set_config", "pg_catalog.Set_Config /* why */ "})
  void anOptionThatAParameterNamesIsRefused(String function) throws IOException {
    try (RawClient client = connect("")) {
      client
          .run("INSERT INTO strict VALUES (1)")
          .run("SELECT " + function + "($1, $2, false)", "winnow.onStop", "commit");
      assertThat(brief(client.sync())).endsWith("1", "E WN002", "Z I");
    }
    assertThat(ids("strict")).isEmpty();
  }

  @Test
  void pgjdbcGetsAKeyForEachRowOfABatch() throws SQLException {
    try (Connection connection = proxied.connect();
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO s (code) VALUES (?)", new String[] {"id"})) {
      connection.setAutoCommit(false);
      for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 300; i++) {
          insert.setInt(1, i % 100 == 50 ? 0 : round * 1_000 + i);
          insert.addBatch();
        }
        assertThat(insert.executeBatch()).hasSize(300).containsOnly(1);
        List<Long> keys = Cases.numbers(insert.getGeneratedKeys());
        assertThat(keys).hasSize(300).isSorted().doesNotHaveDuplicates();
        assertThat(
                Cases.numbers(
                    connection, "SELECT id FROM s WHERE id >= " + keys.get(0) + " ORDER BY code"))
            .isEqualTo(keys.stream().filter(key -> keys.indexOf(key) % 100 != 50).toList());
      }
      connection.commit();
    }
    assertThat(ids("s")).hasSize(594);
  }

  @Test
  void thePipelinesFirstClaimIsPartOfItsLoad() throws IOException {
    try (ProxiedDatabase undeclared = ProxiedDatabase.undeclaredBefore(proxied.db(), "");
        RawClient client = connect(undeclared.login(), "")) {
      client
          .parse("c", "INSERT INTO claim VALUES ($1)")
          .parse("l", "INSERT INTO line VALUES ($1, $2, $3)");
      client
          .call("c", (Object) null)
          .call("l", "11", null, "0")
          .call("c", "2")
          .call("l", "21", "2", "1");
      assertThat(brief(client.sync())).noneMatch(answer -> answer.startsWith("E"));
    }
    assertThat(ids("claim")).containsExactly("2");
    assertThat(ids("line")).containsExactly("21");
  }

  /** The server's error races with the proxy's next step, so this takes many rounds. */
  @Test
  void aFailedPipelineLeavesNothingOfTheProxysToTheNext() throws IOException {
    try (ProxiedDatabase undeclared = ProxiedDatabase.undeclaredBefore(proxied.db(), "");
        RawClient client = connect(undeclared.login(), "")) {
      client.ask("INSERT INTO claim VALUES (1); INSERT INTO line VALUES (11, 1, 1), (12, 1, 0)");
      client.ask("INSERT INTO claim VALUES (1), (2)");
      client.parse("a", "INSERT INTO claim VALUES ($1)").sync();
      for (int round = 0; round < 50; round++) {
        assertThat(brief(client.call("missing", "1").sync())).containsExactly("E 26000", "Z I");
        assertThat(brief(client.call("a", "1").sync())).containsExactly("2", "E 23505", "Z I");
        for (String sql : List.of("UPDATE claim SET id = 3 WHERE id = 2", "TRUNCATE line")) {
          assertThat(brief(client.run("SELECT 1 / 0").run(sql).sync()))
              .containsExactly("1", "E 22012", "Z I");
          assertThat(brief(client.call("a", "1").sync())).containsExactly("2", "E 23505", "Z I");
          client.ask("BEGIN; UPDATE claim SET id = 2 WHERE id = 2");
          assertThat(brief(client.run("SELECT 1 / 0").run(sql).sync()))
              .containsExactly("1", "E 22012", "Z E");
          assertThat(client.ask("ROLLBACK")).containsExactly("C ROLLBACK", "Z I");
        }
      }
    }
    assertThat(ids("claim")).containsExactly("1", "2");
  }

  @Test
  void anInsertIsNotReadUnderSettingsThatChangedSinceItsBind() throws IOException {
    proxied.db().execute("CREATE TABLE made (day date)");
    try (RawClient client = connect("-c DateStyle=ISO,DMY")) {
      client.parse("a", "INSERT INTO made VALUES ($1)").bind("p", "a", 0, "01/02/2024");
      assertThat(brief(client.run("SET DateStyle = MDY").execute("p", 0).sync()))
          .contains("E WN003");
      client.run("SET DateStyle = DMY").call("a", "01/02/2024").sync();
    }
    assertThat(proxied.db().rows("SELECT day FROM made")).containsExactly("2024-02-01");
  }

  @Test
  void aBadOptionFailsTheLogin() {
    assertThatThrownBy(() -> proxied.connect("options=-c%20winnow.stopOnError=1").close())
        .hasMessageContaining("stopOnErrors");
  }
}
