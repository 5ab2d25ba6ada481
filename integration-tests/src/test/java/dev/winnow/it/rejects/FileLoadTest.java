package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code winnow load} on each database. */
class FileLoadTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
  void nestedRowsGetGeneratedKeysAcrossAStopAndARestart(Database kind) throws IOException {
    String key =
        switch (kind) {
          case MYSQL, MARIADB -> "INT AUTO_INCREMENT";
          case SQLITE -> "INTEGER";
          default -> "INT GENERATED ALWAYS AS IDENTITY";
        };
    String claims =
        """
        {"name":"a","lines":[{"qty":1},{"qty":2}]}
        {"name":null,"lines":[{"qty":3}]}
        {"name":"c","lines":[{"qty":4},{"qty":"x"}]}
        {"name":"d","lines":[{"qty":6}]}
        """;
    String stored =
        "SELECT name, qty FROM claims LEFT JOIN claim_lines ON claim_id = id ORDER BY qty";
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE claims (id " + key + " PRIMARY KEY, name VARCHAR(5) NOT NULL)",
          "CREATE TABLE claim_lines (claim_id INT, qty INT, FOREIGN KEY (claim_id) REFERENCES claims (id))");
      String[] options = {"-o", "stopOnErrors=2", "-o", "checkpoint=job"};

      Run stopped = load(db, "claims", claims, options);
      assertThat(stopped.exitCode()).as(stopped.err()).isEqualTo(3);
      assertThat(db.rows(stored)).containsExactly("a|1", "a|2");

      load(db, "claims", claims.replace("\"x\"", "5"), options).done();
      assertThat(db.rows(stored)).containsExactly("a|1", "a|2", "c|4", "c|5", "d|6");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void aFileLoadsThroughAViewThatShowsItsKeys(Database kind) throws IOException {
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE claims (id INT PRIMARY KEY, name VARCHAR(5), due DATE, hidden INT)",
          "CREATE TABLE claim_lines (claim_id INT, qty INT, FOREIGN KEY (claim_id) REFERENCES claims (id))",
          "CREATE VIEW v AS SELECT id, name AS title, due AS paid FROM claims",
          "CREATE VIEW coded AS SELECT id AS code FROM claims");
      String claims =
          """
          {"id":1,"title":"a","paid":"2024-12-25","lines":[{"qty":1}]}
          {"id":2,"title":"toolong","lines":[{"qty":2}]}
          """;

      assertThat(load(db, "v", claims).done().out()).containsPattern("v +2 +1 +1");
      assertThat(load(db, "coded", "code\n3\n").err()).contains("view", "hierarchy=none");

      assertThat(
              db.rows("SELECT name, due, qty FROM claims LEFT JOIN claim_lines ON claim_id = id"))
          .containsExactly("a|2024-12-25|1");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
  void valuesConvertByTheirColumnsAndOnlyADryRunLeavesNothing(Database kind) throws IOException {
    String stamp = kind == Database.MYSQL || kind == Database.MARIADB ? "DATETIME" : "TIMESTAMP";
    // Enough rows for each database's fastest way of writing.
    String text =
        "n,amount,ratio,paid,due,seen,note\n"
            + "9000000000,12.50,0.25,yes,25/12/2024,2024-01-02T03:04:05Z,Zoë\n".repeat(150)
            + ",,,,,,\"\"x\n1,,,,,,\n2,,,maybe,,,\n";
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE t (n BIGINT, amount DECIMAL(6, 2), ratio DOUBLE PRECISION, paid BOOLEAN, due DATE, seen "
              + stamp
              + ", note VARCHAR(5))");
      load(db, "t", text, "--dry-run").done();
      assertThat(db.rows("SELECT n FROM t")).isEmpty();

      assertThat(load(db, "t", text).done().out()).containsPattern("153 +151 +2");
      assertThat(
              db.rows(
                  "SELECT COUNT(*) FROM t WHERE n = 9000000000 AND amount = 12.5 AND ratio = 0.25 AND paid"
                      + " AND due = '2024-12-25' AND seen = '2024-01-02 03:04:05' AND note = 'Zoë'"))
          .containsExactly("150");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "SQLITE"})
  void aDryRunTakesItsScriptBack(Database kind) throws IOException {
    String script =
        Files.writeString(folder.resolve("s.sql"), "CREATE TABLE t (n INT PRIMARY KEY, j JSON);")
            .toString();
    String text = "{\"n\":1,\"j\":{\"a\":[1]}}\n{\"n\":1}";
    try (TestDatabase db = kind.create()) {
      assertThat(load(db, "t", text, "--dry-run", "--init", script).done().out())
          .contains("DUPLICATE_KEY");
      load(db, "t", text, "--init", script).done();
      assertThat(db.rows("SELECT * FROM t")).containsExactly("1|{\"a\":[1]}");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void whatMySqlWouldBendIsRejectedAndAnOffsetKeepsItsInstant(Database kind) throws IOException {
    String text =
        """
        id,ts,e,y,f
        1,2024-06-01T12:00:00+02:00,3,2024,1.25
        0,,,,
        2,,4,,
        3,,,24,
        4,,,2024.6,
        5,,,,1.239
        """;
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, ts TIMESTAMP NULL,"
              + " e ENUM('3', '2', '1', 'x'), y YEAR, f FLOAT(5, 2))");
      String zone =
          Files.writeString(folder.resolve("s.sql"), "SET time_zone = '+05:45';").toString();
      load(db, "t", text, "--init", zone).done();
      assertThat(db.rows("SELECT id, UNIX_TIMESTAMP(ts), e FROM t"))
          .containsExactly("1|1717236000|3");
    }
  }

  @ParameterizedTest
  @EnumSource(names = "POSTGRESQL")
  void moneyAndArraysAreNotRounded(Database kind) throws IOException {
    String text =
        """
        id,m,a,ts
        1,"$1,234.50","{1.2,3}",2024-06-01 12:00
        2,1.239,,
        3,"1,5",,
        4,,{1.26},
        """;
    try (TestDatabase db = kind.create()) {
      db.execute("CREATE TABLE t (id INT, m MONEY, a NUMERIC(4, 1)[], ts TIMESTAMPTZ)");
      load(db, "t", text).done();
      assertThat(db.rows("SELECT id, m::numeric::text, a::text FROM t"))
          .containsExactly("1|1234.50|{1.2,3.0}");
    }
  }

  @ParameterizedTest
  @EnumSource(names = "MARIADB")
  void aTableThatCannotRollBackGetsARemedyForTheCommandLine(Database kind) throws IOException {
    try (TestDatabase db = kind.create()) {
      db.execute("CREATE TABLE t (n INT) ENGINE=MyISAM");
      Run refused = load(db, "t", "n\n1\n");
      assertThat(refused.exitCode()).isEqualTo(1);
      assertThat(refused.err().strip())
          .endsWith("so Winnow wrote nothing to it. Run ALTER TABLE t ENGINE=InnoDB.");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MARIADB", "SQLITE"})
  void anEmptyRecordGetsItsDefaults(Database kind) throws IOException {
    try (TestDatabase db = kind.create()) {
      db.execute("CREATE TABLE t (a INT DEFAULT 7, b INT DEFAULT 8)");
      load(db, "t", "{}\n{}\n").done();
      assertThat(db.rows("SELECT a, b FROM t")).containsExactly("7|8", "7|8");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MARIADB", "SQLITE"})
  void nestedRowsGetAKeyThatADefaultGives(Database kind) throws IOException {
    String random = kind == Database.SQLITE ? "hex(randomblob(8))" : "UUID()";
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE p (id VARCHAR(36) DEFAULT ("
              + random
              + ") NOT NULL PRIMARY KEY, name VARCHAR(5) NOT NULL)",
          "CREATE TABLE c (pid VARCHAR(36), qty INT, FOREIGN KEY (pid) REFERENCES p (id))");
      String text =
          """
          {"name":"a","c":[{"qty":1}]}
          {"name":null,"c":[{"qty":2}]}
          {"name":"c","c":[{"qty":3}]}
          """;
      load(db, "p", text).done();
      assertThat(db.rows("SELECT name, qty FROM c LEFT JOIN p ON pid = id ORDER BY qty"))
          .containsExactly("a|1", "c|3");
    }
  }

  @Test
  void aTotalsLineIsNotGivenAKeyByItsReplay() throws IOException {
    try (TestDatabase db = Database.SQLITE.create()) {
      db.execute("CREATE TABLE sales (id INTEGER PRIMARY KEY, amount INT)");
      load(db, "sales", "id,amount\n1,5\n2,6\n,11\n").done();
      Path rejects = folder.resolve("rejects.jsonl");
      List<String> replay = List.of("rejects", "replay", rejects.toString(), "--url", db.url());

      assertThat(Run.of(replay).done().err()).contains("line 1 is not sent: id was empty");
      assertThat(db.rows("SELECT id FROM sales")).containsExactly("1", "2");

      ReplayFixture.edit(rejects, "\"row\":\\{", "$0\"id\":null,");
      Run.of(replay).done();
      assertThat(db.rows("SELECT amount FROM sales WHERE id = 3")).containsExactly("11");
    }
  }

  private Run load(TestDatabase db, String table, String text, String... more) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("load", "--url", db.url(), "-o"));
    arguments.add("rejectFile=" + folder.resolve("rejects.jsonl"));
    arguments.addAll(List.of(more));
    arguments.add(table + "=" + Files.writeString(folder.resolve("input"), text));
    return Run.of(arguments);
  }
}
