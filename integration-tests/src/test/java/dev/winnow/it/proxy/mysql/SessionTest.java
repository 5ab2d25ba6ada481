package dev.winnow.it.proxy.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
    value = Database.class,
    names = {"MYSQL", "MARIADB"})
class SessionTest extends RawCases {
  @Test
  void anOptionHoldsForOneConnectionUntilItIsReset() throws Exception {
    client.run("SET @x = 1, @WINNOW_maxErrors := 1 - 1");
    assertThat(client.run("INSERT INTO c VALUES (1, 9)")).startsWith("error 1644 #WN001WN001: ");
    try (RawClient other = new RawClient(proxied.login())) {
      assertThat(other.run("INSERT INTO c VALUES (1, 9)")).isEqualTo("ok 0");
    }
    client.send(new byte[] {0x1F});
    assertThat(client.answer()).isEqualTo("ok 0");
    assertThat(client.run("INSERT INTO c VALUES (1, 9)")).isEqualTo("ok 0");
    client.run("SET @winnow_maxErrors = 0", "BEGIN", "INSERT INTO p VALUES (1, 'a')");
    assertThat(client.changeUser()).isEqualTo("ok 0");
    assertThat(client.run("INSERT INTO c VALUES (1, 1)")).isEqualTo("ok 0");
    assertThat(ids("p")).isEmpty();
  }

  @Test
  void aClientChoosesNoFileTableOrRun() throws IOException {
    for (String name :
        List.of("rejectFile", "rejectTable", "run", "tables", "excludeTables", "errorCodesField")) {
      assertThat(client.run("SET @winnow_" + name + " = 'x'"))
          .contains("#WN002", "cannot set " + name);
      assertThat(client.run("SELECT @winnow_" + name)).isEqualTo("NULL");
    }
    assertThat(client.run("SET @`winnow_target` = 'x'")).contains("#WN002", "no option target");
    assertThat(client.run("SET @winnow_stopOnError = 5")).contains("#WN002", "write stopOnErrors");
    assertThat(client.run("SET @winnow_stopOnErrors = 'many'")).contains("#WN002");
  }

  @Test
  void aPercentageMayBeSetInTwoStepsButTakesNoRowsBetween() throws IOException {
    assertThat(client.run("SET @winnow_maxErrorPercent = 10", "INSERT INTO p VALUES (1,'a')"))
        .contains("#WN002", "minRowsForPercent");
    assertThat(client.run("SET @winnow_minRowsForPercent = 1", "INSERT INTO c VALUES (1,9)"))
        .contains("#WN001");
  }

  @Test
  void optionsDoNotChangeUnderRowsAndForgetNoRejectedParent() throws IOException {
    db.execute("INSERT INTO p VALUES (1,'old')");
    assertThat(
            client.run("BEGIN", "INSERT INTO p VALUES (1,'new')", "SET @winnow_stopOnErrors = 9"))
        .contains("#WN003");
    assertThat(client.run("COMMIT", "SET @winnow_stopOnErrors = 9", "INSERT INTO c VALUES (1,1)"))
        .isEqualTo("ok 0");
    assertThat(rejected()).last().isEqualTo("PARENT_REJECTED c PARENT_REJECTED");
  }

  @Test
  void underAutoCommitAStopFailsOnlyItsOwnStatement() throws IOException {
    client.run("SET @winnow_stopOnErrors = 1, @winnow_onStop = 'commit'");
    assertThat(client.run("INSERT INTO p VALUES (1,'a'),(1,'b'),(2,'c'),(2,'d'),(3,'e')"))
        .contains("#WN001");
    assertThat(client.run("SHOW ERRORS")).startsWith("Error|1644|WN001");
    assertThat(client.run("INSERT INTO p VALUES (4,'a'),(4,'b')")).isEqualTo("ok 1");
    assertThat(ids("p")).isEqualTo("1 2 4");
  }

  @Test
  void aStopAtCommitEndsTheTransactionAndLeavesNothing() throws IOException {
    client.run(
        "SET @winnow_maxErrors = 0", "BEGIN", "INSERT INTO p VALUES (1,'a'),(2,'b'),(2,'c')");
    assertThat(client.run("COMMIT")).contains("#WN001", "a failed COMMIT ends it");
    assertThat(client.run("INSERT INTO p VALUES (3,'a')")).isEqualTo("ok 1");
    assertThat(client.inTransaction()).isFalse();
    assertThat(ids("p")).isEqualTo("3");
  }

  @Test
  void afterTheProxysCommitTheClientIsStillInItsTransaction() throws IOException {
    client.run(
        "SET @winnow_maxErrors = 0, @winnow_onStop = 'commit'",
        "BEGIN",
        "INSERT INTO p VALUES (1,'a')",
        "INSERT INTO c VALUES (1,1)");
    assertThat(client.run("INSERT INTO p VALUES (1,'b')")).contains("#WN001");
    client.run("DELETE FROM c");
    assertThat(client.inTransaction()).isTrue();
    client.run("ROLLBACK");
    assertThat(ids("c")).isEqualTo("1");
  }

  @Test
  void rejectsThatComeAtCommitAreItsWarnings() throws IOException {
    client.run(
        "SET @winnow_orphanRowHandling = 'hold'",
        "BEGIN",
        "INSERT INTO c VALUES (1,1),(2,9)",
        "INSERT INTO p VALUES (1,'a')",
        "COMMIT");
    assertThat(client.ok.warnings()).isEqualTo(1);
    assertThat(client.run("SHOW WARNINGS")).contains("ORPHAN");
    assertThat(ids("c")).isEqualTo("1");
  }

  @Test
  void aStatementThatFailsHalfwayLeavesNoRowsToBeSentTwice() throws IOException {
    db.execute(
        "CREATE TRIGGER t BEFORE INSERT ON p FOR EACH ROW IF NEW.id = 9 THEN SIGNAL SQLSTATE '70100'; END IF");
    String insert = "INSERT INTO p VALUES (1,'a'),(2,'too long'),(9,'b')";
    assertThat(client.run(insert)).startsWith("error 1644 #70100");
    assertThat(client.run("BEGIN", insert)).startsWith("error 1644 #70100");
    assertThat(client.run("COMMIT")).contains("#WN005");
    assertThat(client.run("INSERT INTO p VALUES (3,'c')")).isEqualTo("ok 1");
    assertThat(ids("p")).isEqualTo("3");
  }

  @Test
  void aDeadlockInAPrepareEndsTheLoadsTransactionToo() throws Exception {
    db.execute("CREATE TABLE a (id INT)");
    client.run(
        "SET @winnow_onHierarchyError = 'skipHierarchy'",
        "SET autocommit = 0",
        "INSERT INTO p VALUES (1,'a')",
        "INSERT INTO c VALUES (1,1)");
    try (RawClient other = new RawClient(db.login())) {
      // It locks the tables by name, and so holds a while it waits for p.
      other.send(
          new PayloadBuilder()
              .number(0x03, 1)
              .ascii("RENAME TABLE a TO b, p TO q, q TO p")
              .build());
      String waiting =
          "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE '%metadata lock'";
      while (db.rows(waiting).isEmpty()) {
        TimeUnit.MILLISECONDS.sleep(10);
      }
      client.send(new PayloadBuilder().number(0x16, 1).ascii("SELECT id FROM a").build());
      assertThat(client.answer()).startsWith("error 1213");
      assertThat(other.answer()).isEqualTo("ok 0");
    }
    // The parent went with the transaction, so this orphan has no hierarchy to take with it.
    assertThat(client.run("INSERT INTO c VALUES (2,1)")).isEqualTo("ok 0");
    assertThat(client.run("INSERT INTO p VALUES (2,'b')")).isEqualTo("ok 1");
    assertThat(client.run("COMMIT")).isEqualTo("ok 0");
    assertThat(ids("p")).isEqualTo("2");
    assertThat(rejected()).containsExactly("ORPHAN c MISSING_PARENT");
  }

  @Test
  void noRowIsWrittenAgainAfterTheCommandThatChangesTheDatabase() throws IOException {
    client.run(
        "SET @winnow_onHierarchyError = 'skipHierarchy', @winnow_hierarchyEnd = 'commit'",
        "BEGIN",
        "INSERT INTO p VALUES (1,'a'),(2,'b')",
        "INSERT INTO c VALUES (1,1),(1,2)");
    client.send(new PayloadBuilder().number(0x02, 1).ascii("information_schema").build());
    assertThat(client.answer()).isEqualTo("ok 0");

    // As after USE: the first hierarchy's inserts would now name another database's tables.
    assertThat(client.run("COMMIT")).contains("#WN001");
    assertThat(ids("p")).isEmpty();
  }

  @Test
  void aClientThatVanishesIsRolledBack() throws IOException {
    client.run("BEGIN", "INSERT INTO p VALUES (1,'a'),(1,'b')");
    client.close();
    // This waits for the vanished session's lock.
    db.execute("INSERT INTO p VALUES (1,'other')");
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p DUPLICATE_KEY");
  }

  @Test
  void aSessionThatDiesGivesAnErrorAndNeverAnOk() throws Exception {
    for (String next : List.of("COMMIT", "INSERT INTO p VALUES (2,'b')", "SELECT 1")) {
      try (RawClient doomed = new RawClient(proxied.login())) {
        String id = doomed.run("BEGIN", "INSERT INTO p VALUES (1,'a')", "SELECT CONNECTION_ID()");
        db.execute("KILL " + id, "DELETE FROM p WHERE id = 1");
        assertThat(answerOrLoss(doomed, next)).startsWith("error");
      }
    }
    assertThat(ids("p")).isEmpty();
  }

  @Test
  void aMalformedPacketEndsOnlyItsOwnConnection() throws Exception {
    List<byte[]> packets =
        List.of(
            new byte[] {0, 0, 0, 0},
            new byte[] {1, 0, 0, 5, 0x0E},
            new byte[] {2, 0, 0, 0, 0x17, 1});
    for (byte[] packet : packets) {
      try (RawClient bad = new RawClient(proxied.login())) {
        bad.socket.getOutputStream().write(packet);
        bad.packets.sequence(packet[3] + 1);
        assertThat(bad.answer()).startsWith("error 1835 #08S01");
        assertThat(bad.packets.awaitPacket()).isFalse();
      }
    }
    client.send(new byte[] {0x12});
    assertThat(client.answer()).startsWith("error 1047");
    assertThat(client.run("SELECT 1")).isEqualTo("1");
  }

  @Test
  void anOversizedPacketIsRefused() throws Exception {
    try (ProxiedDatabase small = ProxiedDatabase.before(db, "max-packet=1K");
        RawClient bad = new RawClient(small.login())) {
      assertThat(bad.run("SELECT '" + "x".repeat(100_000) + "'"))
          .contains("error 1153", "--max-packet");
    }
  }

  @Test
  void anIdleClientSeesItsSessionEnd() throws IOException {
    db.execute("KILL " + client.run("SELECT CONNECTION_ID()"));
    while (client.packets.awaitPacket()) {
      assertThat(client.packets.read(1 << 10)[0]).as("an error").isEqualTo((byte) 0xFF);
    }
    assertThat(client.socket.getInputStream().read()).isEqualTo(-1);
  }

  @Test
  void relayedStatementsSeeEachOthersCounts() throws IOException {
    db.execute("INSERT INTO p VALUES (1,'a'),(2,'b'),(3,'c')");
    client.run(
        "SET @z = 1", "SELECT SQL_CALC_FOUND_ROWS * FROM p LIMIT 1", "SET @f = FOUND_ROWS()");
    assertThat(client.run("SELECT @f")).isEqualTo("3");
  }

  private static String answerOrLoss(RawClient doomed, String sql) {
    try {
      return doomed.run(sql);
    } catch (IOException closedMeanwhile) {
      return "error: the connection is closed";
    }
  }
}
