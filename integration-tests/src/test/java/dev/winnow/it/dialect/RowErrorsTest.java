package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.HSQLDB;
import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.DatabaseError.Origin;
import dev.winnow.internal.backend.TableFacts.Check;
import dev.winnow.internal.backend.TableFacts.UniqueKey;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.it.servers.Database;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The row errors that most databases share, provoked on each. */
class RowErrorsTest {
  private static final String MISLEADING =
      "x' for key 'y' for column 'z' at row 1\") (t: \"q\" Key (w)=(";

  private static Session claims(Database kind) throws Exception {
    Session session =
        new Session(
            kind,
            "CREATE TABLE claims (id INT PRIMARY KEY, a INT, b VARCHAR(80), CONSTRAINT ab UNIQUE (a, b))",
            """
            CREATE TABLE items (id INT NOT NULL, a INT, b VARCHAR(80), code VARCHAR(3),
              qty SMALLINT, price DECIMAL(4,1), due DATE,
              CONSTRAINT to_claim FOREIGN KEY (a, b) REFERENCES claims (a, b),
              CONSTRAINT positive CHECK (qty > 0))""");
    if (kind == SQLITE) {
      session.execute("PRAGMA foreign_keys = ON");
    }
    return session;
  }

  @ParameterizedTest
  @EnumSource
  void duplicatesNameTheirKeyAsTheCatalogDoes(Database kind) throws Exception {
    try (Session s = claims(kind)) {
      s.execute("INSERT INTO claims VALUES (1, 1, '" + MISLEADING.replace("'", "''") + "')");
      List<UniqueKey> keys = s.describe("claims").uniqueKeys();
      assertNames(s, s.blame("INSERT INTO claims VALUES (1, 2, 'b')"), keys.get(0));
      assertNames(s, s.blame("INSERT INTO claims VALUES (2, 1, ?)", MISLEADING), keys.get(1));
    }
  }

  private static void assertNames(Session s, RowError error, UniqueKey key) {
    List<String> columns = s.isAnyOf(H2, POSTGRESQL, SQLITE) ? key.columns() : List.of();
    // H2 2.1 names the index, not its constraint.
    String name =
        s.database.before(H2, 2, 2) ? error.constraint() : s.isAnyOf(SQLITE) ? null : key.name();
    assertThat(error).isEqualTo(new RowError(ErrorCode.DUPLICATE_KEY, name, columns));
  }

  @ParameterizedTest
  @EnumSource
  void missingParent(Database kind) throws Exception {
    try (Session s = claims(kind)) {
      assertThat(s.blame("INSERT INTO items (id, a, b) VALUES (1, 9, ?)", MISLEADING))
          .isEqualTo(
              new RowError(
                  ErrorCode.MISSING_PARENT,
                  kind == SQLITE ? null : s.stored("to_claim"),
                  s.isAnyOf(SQLITE, HSQLDB) ? List.of() : s.names("a", "b")));
    }
  }

  @ParameterizedTest
  @EnumSource
  void nullAndMissingValues(Database kind) throws Exception {
    try (Session s = claims(kind)) {
      RowError expected = new RowError(ErrorCode.NULL_VALUE, null, s.names("id"));
      assertThat(s.blame("INSERT INTO items (id) VALUES (NULL)")).isEqualTo(expected);
      assertThat(s.blame("INSERT INTO items (b) VALUES (?)", MISLEADING)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @EnumSource
  void failedCheck(Database kind) throws Exception {
    try (Session s = claims(kind)) {
      s.database.assumeChecks();
      assertThat(
              s.blame(
                  "INSERT INTO items (id, qty, b) VALUES (1, 0, ?)",
                  "\nno partition of relation x"))
          .isEqualTo(new RowError(ErrorCode.CHECK_FAILED, s.stored("positive"), List.of()));
    }
  }

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void tooLong(Database kind) throws Exception {
    try (Session s = claims(kind)) {
      assertThat(
              s.blame(
                  "INSERT INTO items (id, code) VALUES (1, '"
                      + MISLEADING.replace("'", "''")
                      + "')"))
          .isEqualTo(
              new RowError(
                  ErrorCode.TOO_LONG, null, kind == POSTGRESQL ? List.of() : s.names("code")));
    }
  }

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void outOfRange(Database kind) throws Exception {
    try (Session s = claims(kind)) {
      for (String column : List.of("qty", "price")) {
        assertThat(s.blame("INSERT INTO items (id, " + column + ") VALUES (1, 99999)"))
            .isEqualTo(
                new RowError(
                    ErrorCode.OUT_OF_RANGE,
                    null,
                    s.isAnyOf(POSTGRESQL, HSQLDB) ? List.of() : s.names(column)));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void badNumbersAndDates(Database kind) throws Exception {
    try (Session s = claims(kind)) {
      for (String text : List.of("abc", "12abc", MISLEADING.replace("'", "''"))) {
        assertThat(s.blame("INSERT INTO items (id, qty) VALUES (1, '" + text + "')"))
            .isEqualTo(
                new RowError(
                    ErrorCode.BAD_VALUE,
                    null,
                    s.isAnyOf(POSTGRESQL, HSQLDB) ? List.of() : s.names("qty")));
      }
      for (String text : List.of("nope", "2026-13-45")) {
        assertThat(s.blame("INSERT INTO items (id, due) VALUES (1, '" + text + "')"))
            .isEqualTo(
                new RowError(
                    ErrorCode.BAD_VALUE,
                    null,
                    s.isAnyOf(MYSQL, MARIADB) ? s.names("due") : List.of()));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL", "MARIADB", "POSTGRESQL"})
  void badEnumsAndJson(Database kind) throws Exception {
    try (Session s = new Session(kind)) {
      if (kind == POSTGRESQL) {
        s.execute("CREATE TYPE letter AS ENUM ('a')");
      }
      s.execute("CREATE TABLE t (e " + (kind == POSTGRESQL ? "letter" : "ENUM('a')") + ", j JSON)");
      assertThat(s.blame("INSERT INTO t (e) VALUES ('z')").code()).isEqualTo(ErrorCode.BAD_VALUE);
      RowError json =
          s.blame("INSERT INTO t (j) VALUES ('{x'" + (kind == H2 ? " FORMAT JSON)" : ")"));
      assertThat(json.code())
          .isEqualTo(kind == MARIADB ? ErrorCode.CHECK_FAILED : ErrorCode.BAD_VALUE);
      assertThat(json.columns()).isEqualTo(s.isAnyOf(MYSQL, MARIADB) ? List.of("j") : List.of());
    }
  }

  @ParameterizedTest
  @EnumSource
  void batchErrorIsJudgedLikeTheRowsOwn(Database kind) throws Exception {
    try (Session s = claims(kind);
        PreparedStatement insert =
            s.connection.prepareStatement("INSERT INTO claims VALUES (?, NULL, ?)")) {
      s.execute("INSERT INTO claims (id) VALUES (2)");
      for (int id = 1; id <= 3; id++) {
        insert.setInt(1, id);
        insert.setString(2, MISLEADING);
        insert.addBatch();
      }
      DatabaseError error = Session.errorOf(Origin.EXECUTION, insert::executeBatch);
      assertThat(error.getCause())
          .isInstanceOf(kind == SQLITE ? SQLException.class : BatchUpdateException.class);
      assertThat(s.dialect.rowError(error))
          .isEqualTo(s.blame("INSERT INTO claims (id) VALUES (2)"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = "HSQLDB", mode = EnumSource.Mode.EXCLUDE)
  void namesThatNeedQuotesSurviveTheMessage(Database kind) throws Exception {
    try (Session s = new Session(kind)) {
      String column = "Größe \"x\"";
      assumeFalse(s.database.before(H2, 2, 1), "it cannot check a column with such a name");
      String quoted = s.dialect.quote(column);
      s.execute(
          "CREATE TABLE t (%1$s INT NOT NULL, CONSTRAINT %2$s CHECK (%1$s > 0), CONSTRAINT %3$s UNIQUE (%1$s))"
              .formatted(quoted, s.dialect.quote("it's ök"), s.dialect.quote("one.önly")),
          "INSERT INTO t VALUES (1)");
      assertThat(s.blame("INSERT INTO t VALUES (NULL)").columns()).containsExactly(column);
      assertNames(s, s.blame("INSERT INTO t VALUES (1)"), s.describe("t").uniqueKeys().get(0));
      s.database.assumeChecks();
      assertThat(s.blame("INSERT INTO t VALUES (0)").constraint()).isEqualTo("it's ök");
      assertThat(s.describe("t").checks()).containsExactly(new Check("it's ök", List.of(column)));
    }
  }
}
