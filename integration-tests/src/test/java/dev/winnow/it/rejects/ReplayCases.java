package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Mended rows load once, and what still fails is recorded anew. */
abstract class ReplayCases extends ReplayFixture {
  ReplayCases(Setup setup) {
    super(setup);
  }

  @Test
  void mendedRowsAndOrphansWhoseParentsArrivedLoadOnce() throws SQLException, IOException {
    createParentAndChild();
    Connection load = open("");
    batch(load, "c", row(10, 1, 1), row(11, 2, 1), row(12, 3, 1));
    insert(load, "p", 3, "too long");
    load.commit();
    db.execute("INSERT INTO p VALUES (1, 'late')");
    edit(rejectFile, "too long", "ok");
    byte[] source = Files.readAllBytes(rejectFile);

    assertThat(replay().out()).contains("3  loaded", "1  still rejected", left(1) + ": 1 record.");
    assertThat(replay().out()).contains("0  loaded", "3  loaded by an earlier replay");

    assertThat(ids("c")).containsExactly(10, 12);
    assertThat(rejectFile).hasBinaryContent(source);
    JsonNode anew = read(left(1)).get(0);
    JsonNode first = rejects().get(rejected().indexOf("ORPHAN c 11"));
    assertThat(anew.get("id")).isEqualTo(first.get("id"));
    assertThat(anew.get("time")).isNotEqualTo(first.get("time"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(left(1))))
        .isEqualTo("rw-------");

    db.execute("INSERT INTO p VALUES (2, 'later')");
    assertThat(replay(left(1)).done().out()).contains("1  loaded", "Nothing is left");
    assertThat(replay(left(2)).done().out()).contains("0  loaded", "Nothing is left");
    assertThat(ids("c")).containsExactly(10, 11, 12);
  }

  @Test
  void equalRowsOfAKeylessTableEachLoadOnce() throws SQLException, IOException {
    create("t (n INT CHECK (n > 0))");
    batch(openAutoCommit(""), "t", row(-1), row(-1));
    edit(rejectFile, ":-1}", ":1}");

    replay();
    edit(rejectFile, ":1}", ":2}");
    replay();

    assertThat(db.rows("SELECT n FROM t")).containsExactly("1", "1");
  }

  @Test
  void aRowThatFailsForANewReasonSaysSo() throws SQLException, IOException {
    createParentAndChild();
    insert(openAutoCommit("errorCodesField=why&errorFieldsField="), "c", 1, 9, 0);
    edit(rejectFile, "(\"qty\"):0", "$1:5");

    replay("-o", "errorCodesField=why", "-o", "errorFieldsField=");

    JsonNode anew = read(left(1)).get(0);
    assertThat(anew.get("kind").asText()).isEqualTo("ORPHAN");
    assertThat(anew.get("why").toString()).isEqualTo("[\"MISSING_PARENT\"]");
    assertThat(anew.fieldNames()).toIterable().doesNotContain("error_codes", "error_fields", "");
  }

  @Test
  void recordsThatCannotBeSentAreNamedAndKept() throws SQLException, IOException {
    createParentAndChild();
    batch(
        openAutoCommit(""),
        "c",
        IntStream.rangeClosed(1, 7).mapToObj(id -> row(id, 9, 1)).toArray(Object[][]::new));
    db.execute("INSERT INTO p VALUES (9, 'late')");
    List<String> lines = new ArrayList<>(Files.readAllLines(rejectFile));
    lines.set(0, lines.get(0).replaceFirst("(?i)\"table\":\"c\"", "\"table\":\"c; DROP TABLE p\""));
    lines.set(1, lines.get(1).replaceFirst("(?i)\"qty\":", "\"qty) VALUES (1\":"));
    lines.set(2, lines.get(2).replaceFirst("(?i)(\"qty\"):1", "$1:[1]"));
    lines.set(3, lines.get(3).substring(0, 40));
    lines.set(
        4,
        lines.get(4).replaceFirst("(?i)(\"qty\"):1", "$1:{\"sql\":\"1 + * 2\",\"parameters\":[]}"));
    lines.set(
        5,
        lines
            .get(5)
            .replaceFirst("(?i)(\"qty\"):1", "$1:{\"sql\":\"1), (8, 9, 1\",\"parameters\":[]}"));
    Files.write(rejectFile, lines);

    Run run = replay("--run-expressions");

    assertThat(run.err())
        .containsPattern("line 1 is not sent: this user sees no table")
        .containsPattern("line 2 is not sent: . has no column qty")
        .containsPattern("(?i)line 3 is not sent: the value of qty is not")
        .contains(
            "line 4 is cut short",
            "line 5 is not sent: the database will not run",
            "line 6 is not sent: the SQL of an expression");
    assertThat(ids("c")).containsExactly(7);
    assertThat(Files.readAllLines(left(1))).isEqualTo(lines.subList(0, 6));
  }

  /**
   * All rows share a statement, which the last one's value fails, so it is sent again in halves.
   */
  @Test
  void aBadRowCountsOnceThoughItsBatchIsHalved() throws SQLException, IOException {
    createParentAndChild();
    batch(
        openAutoCommit(""),
        "c",
        IntStream.rangeClosed(1, 16)
            .mapToObj(id -> row(id, id == 13 ? 8 : 9, id == 16 ? 2 : 1))
            .toArray(Object[][]::new));
    db.execute("INSERT INTO p VALUES (9, 'late'), (10, 'other')");
    // With 2 it fails, by an error that is not taken for a bad value's.
    String sql =
        on(Database.SQLITE)
            ? "('a' LIKE 'a' ESCAPE substr('xy', 1, ?))"
            : on(Database.H2)
                ? "CASEWHEN(? = 2, SIGNAL('42000', 'no'), 1)"
                : "(SELECT 1 FROM p WHERE id - 8 <= ?)";
    edit(rejectFile, "(\"qty\"):(\\d)", "$1:{\"sql\":\"" + sql + "\",\"parameters\":[$2]}");

    Run run = replay("--run-expressions", "-o", "stopOnErrors=1");

    assertThat(run.err()).contains("line 16 is not sent: the database will not run");
    assertThat(ids("c")).hasSize(14).doesNotContain(13, 16);
    assertThat(kindsIn(left(1))).containsExactly("ORPHAN", "ORPHAN");
  }

  @Test
  void anExpressionRunsOnlyWhenAsked() throws SQLException, IOException {
    create("t (n INT CHECK (n > 0), s VARCHAR(9))");
    try (PreparedStatement insert =
        openAutoCommit("").prepareStatement("INSERT INTO t VALUES (0, UPPER(?))")) {
      insert.setString(1, "abc");
      insert.executeUpdate();
    }
    edit(rejectFile, "(\"n\"):0", "$1:1");

    assertThat(replay().err()).contains("line 1 is not sent", "--run-expressions");
    assertThat(db.rows("SELECT s FROM t")).isEmpty();
    replay("--run-expressions");
    assertThat(db.rows("SELECT s FROM t")).containsExactly("ABC");
  }

  @Test
  void aStopStoresNothing() throws SQLException {
    createParentAndChild();
    batch(openAutoCommit(""), "c", row(1, 1, 1), row(2, 2, 1), row(3, 2, 1));
    db.execute("INSERT INTO p VALUES (1, 'late')");

    Run stopped = replay(rejectFile, "-o", "stopOnErrors=1", "-o", "onStop=commit");

    assertThat(stopped.exitCode()).as(stopped.err()).isEqualTo(3);
    assertThat(ids("c")).isEmpty();
    assertThat(rejectFile.getParent().toFile().list()).containsExactly("rejects.jsonl");
    replay();
    assertThat(ids("c")).containsExactly(1);
  }

  @Test
  void uncountedRepeatsAreSentOnlyWhenAsked() throws SQLException {
    createParentAndChild();
    batch(
        openAutoCommit("duplicateParentRowHandling=firstRow"),
        "p",
        row(1, "first"),
        row(1, "last"));

    assertThat(replay("-o", "duplicateParentRowHandling=lastRow").out()).contains("1  repeats");
    assertThat(db.rows("SELECT name FROM p")).containsExactly("first");
    replay("-o", "duplicateParentRowHandling=lastRow", "--include-repeats");
    assertThat(db.rows("SELECT name FROM p")).containsExactly("last");
    db.execute("UPDATE p SET name = 'later'");
    replay("-o", "duplicateParentRowHandling=lastRow", "--include-repeats");
    assertThat(db.rows("SELECT name FROM p")).containsExactly("later");
  }

  @Test
  void workThatACheckpointDidNotCommitIsLeftToItsRestart() throws SQLException, IOException {
    notOn(Database.HSQLDB);
    create("t (n INT CHECK (n > 0))");
    try (Connection load = open("checkpoint=nightly")) {
      insert(load, "t", -1);
      load.commit();
      insert(load, "t", -2);
      load.rollback();
    }
    edit(rejectFile, "(\"n\"):-", "$1:");

    assertThat(replay("-o", "checkpoint=nightly").out()).contains("1  left to the restart");
    assertThat(db.rows("SELECT n FROM t")).containsExactly("1");
    replay("--include-uncommitted");
    assertThat(db.rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "2");
  }

  @Test
  void anOlderRejectDoesNotReplaceTheStoredRow() throws SQLException, IOException {
    create("versions (id INT PRIMARY KEY, note VARCHAR(9) CHECK (note <> 'wrong'))");
    String lastRow = "duplicateParentRowHandling=lastRow";
    batch(openAutoCommit(lastRow), "versions", row(1, "wrong"), row(1, "new"));
    edit(rejectFile, "\"wrong\"", "\"old\"");

    replay("-o", lastRow);

    assertThat(db.rows("SELECT note FROM versions")).containsExactly("new");
    assertThat(kindsIn(left(1))).containsExactly("DUPLICATE_PARENT");
  }

  @Test
  void aRejectTableIsUpdatedInPlace() throws SQLException {
    notOn(Database.SQLITE);
    create(CLAIMS, LINES);
    try (Connection load =
        DriverManager.getConnection(db.winnowUrl("stopOnErrors=0&rejectTable=bad_rows"))) {
      load.setAutoCommit(false);
      claim(load, "bad", "a", "wrong");
      load.commit();
    }
    assertThat(rejects("summary", "-o", "rejectTable=bad_rows").done().out())
        .contains("3 records in table bad_rows", "2  PARENT_REJECTED");
    // The parent fails again while its children are not selected, and must stay their parent.
    rejects("replay", "--reject-table", "bad_rows", "--table", "claims").done();
    db.execute("UPDATE bad_rows SET row_values = '{\"name\":\"mended\"}' WHERE kind = 'INVALID'");

    rejects("replay", "--reject-table", "bad_rows", "--table", "claims").done();
    assertThat(db.rows("SELECT kind FROM bad_rows"))
        .containsExactly("PARENT_REJECTED", "PARENT_REJECTED");
    rejects("replay", "--reject-table", "bad_rows").done();
    rejects("replay", "--reject-table", "bad_rows").done();

    assertThat(lines()).containsExactly("mended|a");
    assertThat(db.rows("SELECT kind, error_count, error_codes FROM bad_rows"))
        .containsExactly("INVALID|1|[\"CHECK_FAILED\"]");

    db.execute("UPDATE bad_rows SET row_values = '{'");
    assertThat(rejects("replay", "--reject-table", "bad_rows").done().err())
        .containsPattern("id \\S+ has text in row_values that is cut short");
    db.execute("UPDATE bad_rows SET format_version = 3");
    Run newer = rejects("list", "--reject-table", "bad_rows");
    assertThat(newer.exitCode()).isOne();
    assertThat(newer.err()).contains("A newer Winnow wrote a row of table bad_rows, in format 3");
  }
}
