package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code winnow load --init} loses no stored row, and says what stays of the script. */
class InitScriptTest {
  private static final String GOOD = "id,name\n1,a\n2,b\n";
  private static final String DIRTY = "id,name\n1,a\n2,\n3,\n4,d\n";
  private static final String UNREADABLE = "id,nome\n1,a\n";
  private static final String CREATE =
      "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(5) NOT NULL)";

  @TempDir Path folder;
  private TestDatabase db;

  @AfterEach
  void dropDatabase() {
    if (db != null) {
      db.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTableIsEmptiedOnlyByALoadThatFinishes(Database kind) throws IOException {
    withOldRow(kind);
    String script = "CREATE TABLE IF NOT EXISTS u (n INT);\nDELETE FROM t;";
    boolean definitionsRollBack = kind == Database.POSTGRESQL || kind == Database.SQLITE;
    String outcome =
        definitionsRollBack
            ? "s.sql did was rolled back."
            : "up to line 1 was committed at once, and stays. The rest was rolled back.";

    keepsOldRow(load(script, UNREADABLE), 1, outcome);
    keepsOldRow(load("DELETE FROM t;\nnonsense;", GOOD), 1, "line 2", "was rolled back");
    keepsOldRow(load(script, ""), 1, "is empty", outcome);
    keepsOldRow(load(script, DIRTY, "-o", "stopOnErrors=1"), 3, outcome, "-o onStop=commit");
    keepsOldRow(load(script, DIRTY, "-o", "stopOnErrors=1", "-o", "onStop=rollback"), 3, outcome);
    assertThat(load("DELETE FROM t", GOOD, "--dry-run").exitCode()).isZero();
    assertThat(stored()).containsExactly("9|old");

    load(script, DIRTY).done();
    assertThat(stored()).containsExactly("1|a", "4|d");
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL", "MARIADB", "HSQLDB"})
  void aRemovalThatTheDatabaseWouldCommitIsRefused(Database kind) throws IOException {
    withOldRow(kind);
    for (String script :
        List.of(
            "TRUNCATE TABLE t",
            "DROP TABLE IF EXISTS t; " + CREATE,
            "DELETE FROM t; CREATE TABLE u (n INT)",
            "UPDATE t SET name = 'new'; CREATE TABLE u (n INT)",
            "ALTER TABLE t DROP COLUMN name",
            "CALL empty_all()")) {
      keepsOldRow(load(script, GOOD), 2, "line 1", "DELETE FROM");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "SQLITE"})
  void whereDefinitionsRollBackOnlyTheScriptsOwnCommitIsRefused(Database kind) throws IOException {
    withOldRow(kind);
    String anew = "DROP TABLE t; " + CREATE;
    String empty =
        kind == Database.SQLITE ? "PRAGMA journal_mode=WAL; DELETE FROM t" : "TRUNCATE t";

    keepsOldRow(load("BEGIN;\nDELETE FROM t;\nCOMMIT;", GOOD), 2, "line 2", "line 3 would commit");
    keepsOldRow(load(anew, UNREADABLE), 1, "was rolled back");
    keepsOldRow(load(empty, DIRTY, "-o", "maxErrors=0"), 3, "was rolled back");

    load(anew, GOOD).done();
    assertThat(stored()).containsExactly("1|a", "2|b");
    load(empty, DIRTY).done();
    assertThat(stored()).containsExactly("1|a", "4|d");
  }

  @ParameterizedTest
  @EnumSource
  void aSchemaThatDropsNoRowsLoadsAndAStopKeepsTheEarlierRows(Database kind) throws IOException {
    db = kind.create();

    Run stopped = load("DROP TABLE IF EXISTS t;\n" + CREATE, DIRTY, "-o", "stopOnErrors=1");

    assertThat(stopped.exitCode()).as(stopped.err()).isEqualTo(3);
    assertThat(stopped.err()).contains("were committed").doesNotContain("s.sql");
    assertThat(stored()).containsExactly("1|a");
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MARIADB", "SQLITE"})
  void aRestartDoesNotRemoveTheRowsThatItPassesOver(Database kind) throws IOException {
    withOldRow(kind);
    String[] options = {"-o", "stopOnErrors=1", "-o", "checkpoint=job", "-o", "onStop=commit"};
    assertThat(load("DELETE FROM t", DIRTY, options).exitCode()).isEqualTo(3);
    assertThat(stored()).containsExactly("1|a");
    String mended = DIRTY.replace("3,", "3,c");

    Run again = load("DELETE FROM t", mended, options);

    assertThat(again.exitCode()).isEqualTo(2);
    assertThat(again.err()).contains("Leave --init out");
    load("", mended, options).done();
    assertThat(stored()).containsExactly("1|a", "3|c", "4|d");
  }

  @ParameterizedTest
  @EnumSource(names = "MARIADB")
  void aTableThatCannotRollBackIsNotEmptied(Database kind) throws IOException {
    withOldRow(kind);
    db.execute("ALTER TABLE t ENGINE=MyISAM");

    keepsOldRow(load("DELETE FROM t", GOOD), 2, "ENGINE=InnoDB");
  }

  @ParameterizedTest
  @EnumSource(names = "POSTGRESQL")
  void aDumpsEmptySearchPathAndWorkOutsideATransactionDoNotHinder(Database kind)
      throws IOException {
    db = kind.create();
    String script =
        CREATE
            + "; CREATE INDEX CONCURRENTLY ON t (name);"
            + " SELECT pg_catalog.set_config('search_path', '', false);";

    load(script, DIRTY, "-o", "rejectTable=rejects").done();

    assertThat(stored()).containsExactly("1|a", "4|d");
    Run locked = load("TRUNCATE t, rejects", DIRTY, "-o", "rejectTable=rejects");
    assertThat(locked.err()).contains("Run it before the load");
    assertThat(stored()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void checksThatAScriptLeavesOffDoNotLetOrphansIn(Database kind) throws IOException {
    withOldRow(kind);
    db.execute(
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "INSERT INTO p VALUES (1), (9)",
        "ALTER TABLE t ADD FOREIGN KEY (id) REFERENCES p (id)");
    String script = "SET FOREIGN_KEY_CHECKS = 0; DELETE FROM t;";

    keepsOldRow(load(script, GOOD), 2, "Switch the checks on again");

    load(script + " SET FOREIGN_KEY_CHECKS = 1;", GOOD).done();
    assertThat(stored()).containsExactly("1|a");
  }

  @ParameterizedTest
  @EnumSource(names = "POSTGRESQL")
  void aFunctionMayRemoveRowsAsAProcedureMay(Database kind) throws IOException {
    withOldRow(kind);
    db.execute("CREATE FUNCTION purge() RETURNS void LANGUAGE sql AS 'DELETE FROM t'");

    keepsOldRow(load("SELECT purge()", DIRTY, "-o", "stopOnErrors=1"), 3, "-o onStop=commit");
    keepsOldRow(load("SELECT purge();\nCOMMIT;", GOOD), 2, "line 2 would commit");

    load("SELECT pg_catalog.set_config('work_mem', '8MB', false); COMMIT; SELECT purge()", GOOD)
        .done();
    assertThat(stored()).containsExactly("1|a", "2|b");
  }

  @ParameterizedTest
  @EnumSource(names = "POSTGRESQL")
  void rowsMayHaveAValueThatTheScriptAddsToAnEnum(Database kind) throws IOException {
    db = kind.create();
    db.execute("CREATE TYPE letter AS ENUM ('a')", "CREATE TABLE t (id INT, name letter)");

    load("ALTER TYPE letter ADD VALUE 'b'", GOOD).done();

    assertThat(stored()).containsExactly("1|a", "2|b");
  }

  private void withOldRow(Database kind) {
    db = kind.create();
    db.execute(CREATE, "INSERT INTO t VALUES (9, 'old')");
  }

  private void keepsOldRow(Run run, int exitCode, String... message) {
    assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
    assertThat(run.err()).contains(message);
    assertThat(stored()).containsExactly("9|old");
  }

  private List<String> stored() {
    return db.rows("SELECT * FROM t ORDER BY id");
  }

  private Run load(String script, String text, String... more) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("load", "--url", db.url(), "-o"));
    arguments.add("rejectFile=" + folder.resolve("rejects.jsonl"));
    arguments.add("--init=" + Files.writeString(folder.resolve("s.sql"), script));
    arguments.addAll(List.of(more));
    arguments.add("t=" + Files.writeString(folder.resolve("t.csv"), text));
    return Run.of(arguments);
  }
}
