package dev.winnow.it.proxy.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
    value = Database.class,
    names = {"MYSQL", "MARIADB"})
class OrphanSweepTest extends RawCases {
  private static final String OFF =
      "/*!40014 SET @OLD=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */";
  private static final String ON = "/*!40014 SET FOREIGN_KEY_CHECKS=@OLD */";

  @Test
  void orphansAndTheirChildrenAreRecordedAndRemoved() throws IOException {
    db.execute(
        "CREATE TABLE a (id INT, cid INT, v VARCHAR(5), b BLOB, FOREIGN KEY (cid) REFERENCES c (id) ON DELETE CASCADE)");
    client.run(
        OFF, "INSERT INTO a VALUES (1,1,'',''),(2,2,'\360\237\230\200',0xFF),(3,NULL,'','')");
    client.run(
        "INSERT INTO c VALUES (1,1),(1,1),(2,9),(3,2)",
        "INSERT INTO p VALUES (1,'a'),(4,'too long')");
    assertThat(client.run("SET NAMES latin1", ON)).isEqualTo("ok 0");
    assertThat(client.ok.warnings()).isEqualTo(3);
    assertThat(client.inTransaction()).isFalse();
    assertThat(List.of(ids("p"), ids("c"), ids("a"))).containsExactly("1", "1", "1 3");
    assertThat(proxied.rejects().get(4).get("row").toString())
        .isEqualTo("{\"id\":2,\"cid\":2,\"v\":\"😀\",\"b\":\"/w==\"}");
  }

  @Test
  void moreOrphansThanFitOneRoundAreAllFound() throws IOException {
    String rows =
        IntStream.range(0, 450)
            .mapToObj(id -> "(" + id + "," + id % 3 + ")")
            .collect(Collectors.joining(","));
    client.run(
        OFF, "BEGIN", "INSERT INTO c VALUES " + rows, "INSERT INTO p VALUES (1,'a')", ON, "COMMIT");
    assertThat(db.rows("SELECT COUNT(*) FROM c")).containsExactly("150");
    assertThat(rejected()).hasSize(300).containsOnly("ORPHAN c MISSING_PARENT");
  }

  @Test
  void pastTheLimitNoneIsRemoved() throws IOException {
    client.run(
        "SET @winnow_stopOnErrors = 1",
        OFF,
        "INSERT INTO c VALUES (1,7),(2,8),(3,9)",
        "INSERT INTO p VALUES (1,'a')");
    assertThat(client.run(ON)).contains("#WN001", "None was removed");
    assertThat(client.run("SELECT COUNT(*), @@foreign_key_checks + 0 FROM c")).isEqualTo("3|1");
  }

  @Test
  void childrenWhoseParentsMayComeInAnotherDumpStay() throws IOException {
    client.run(OFF, "INSERT INTO c VALUES (1,1)", ON);
    assertThat(client.run("SHOW WARNINGS")).contains("c has rows without a parent in p");
    assertThat(ids("c")).isEqualTo("1");
  }

  @Test
  void rowsThatWereThereBeforeStay() throws IOException {
    db.execute("SET foreign_key_checks = 0", "INSERT INTO c VALUES (1,9)");
    client.run(OFF, "INSERT INTO c VALUES (2,1)", "INSERT INTO p VALUES (1,'a')", ON);
    assertThat(client.ok.warnings()).isEqualTo(1);
    assertThat(ids("c")).isEqualTo("1 2");
  }

  @Test
  void childrenThatCameBeforeADuplicateParentFailItsInsert() throws IOException {
    db.execute("INSERT INTO p VALUES (1,'old')");
    client.run(OFF, "INSERT INTO c VALUES (1,1)");
    assertThat(client.run("INSERT INTO p VALUES (1,'new')")).contains("#WN003", "rows of c");
  }

  @Test
  void anotherSessionsRowsStay() throws IOException {
    client.run(OFF, "INSERT INTO c VALUES (1,1)", "INSERT INTO p VALUES (1,'a')");
    db.execute("SET foreign_key_checks = 0", "INSERT INTO c VALUES (2,2)");
    client.run(ON);
    assertThat(client.ok.warnings()).isEqualTo(1);
    assertThat(ids("c")).isEqualTo("1 2");
  }

  @Test
  void rowsOfATableThatTookTheNameStay() throws IOException {
    db.execute(
        "CREATE TABLE old (id INT, pid INT, FOREIGN KEY (pid) REFERENCES p (id))",
        "SET foreign_key_checks = 0",
        "INSERT INTO old VALUES (7,77)");
    client.run(
        OFF,
        "INSERT INTO c VALUES (1,1)",
        "INSERT INTO p VALUES (1,'a')",
        "RENAME TABLE c TO newer, old TO c",
        ON);
    assertThat(ids("c")).isEqualTo("7");
  }

  @Test
  void oneChunkOfALoadIsNoDumpButTablesMadeWithTheirRowsAre() throws IOException {
    client.run(
        "SET foreign_key_checks = 0",
        "INSERT INTO c VALUES (1,2)",
        "INSERT INTO p VALUES (1,'a')",
        "SET foreign_key_checks = 1");
    assertThat(ids("c")).isEqualTo("1");
    client.run(
        "SET foreign_key_checks = 0",
        "CREATE TABLE e (id INT PRIMARY KEY, boss INT, x FLOAT, FOREIGN KEY (boss) REFERENCES e (id))",
        "INSERT INTO e VALUES (1,9,1234567.9),(2,NULL,0)",
        "SET foreign_key_checks = 1");
    assertThat(ids("e")).isEqualTo("2");
    assertThat(proxied.rejects().get(0).at("/row/x").floatValue()).isEqualTo((float) 1234567.9);
  }

  @Test
  void savingTheOldValueIsNotTheEndOfADump() throws IOException {
    client.run(
        OFF,
        "INSERT INTO c VALUES (1,2)",
        "INSERT INTO p VALUES (1,'a')",
        "SET @OLD_FOREIGN_KEY_CHECKS = @@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS = 1, @x = @OLD");
    assertThat(client.run("SHOW WARNINGS")).contains("c has rows without a parent in p");
    assertThat(ids("c")).isEqualTo("1");
  }

  @Test
  void withAutoCommitOffTheSweepLeavesNoTransactionOpen() throws IOException {
    client.run(
        "SET autocommit = 0",
        OFF,
        "INSERT INTO c VALUES (1,1),(2,9)",
        "INSERT INTO p VALUES (1,'a')",
        "COMMIT",
        ON,
        "SET @status = 0");
    assertThat(client.inTransaction()).isFalse();
    assertThat(ids("c")).isEqualTo("1");
  }

  @Test
  void underTableLocksTheSweepWaits() throws IOException {
    client.run(
        OFF,
        "LOCK TABLES p WRITE, c WRITE",
        "INSERT INTO c VALUES (1,1),(2,9)",
        "INSERT INTO p VALUES (1,'a')",
        ON,
        "UNLOCK TABLES");
    assertThat(ids("c")).isEqualTo("1");
  }

  @Test
  void rowsThatTheSweepLeavesDanglingAreToldOf() throws IOException {
    db.execute("CREATE TABLE g (id INT, cid INT, FOREIGN KEY (cid) REFERENCES c (id))");
    client.run(
        OFF,
        "INSERT INTO c VALUES (2,9)",
        "INSERT INTO p VALUES (1,'a')",
        "REPLACE INTO g VALUES (1,2)",
        ON);
    assertThat(client.run("SHOW WARNINGS")).contains("g has rows without a parent in c");
  }
}
