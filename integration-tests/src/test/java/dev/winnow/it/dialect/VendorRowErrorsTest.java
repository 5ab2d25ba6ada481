package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.HSQLDB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.it.servers.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Row errors, and their look-alikes, that belong to one database. */
class VendorRowErrorsTest {
  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void mySqlBadBytesAndMissingPartitions(Database kind) throws Exception {
    try (Session s =
        new Session(
            kind,
            "CREATE TABLE t (id INT, v TEXT) PARTITION BY LIST (id) (PARTITION p VALUES IN (1))")) {
      assertThat(s.blame("INSERT INTO t VALUES (1, x'ff')"))
          .isEqualTo(new RowError(ErrorCode.BAD_VALUE, null, List.of("v")));
      assertThat(s.blame("INSERT INTO t VALUES (2, '')").code()).isEqualTo(ErrorCode.NO_PARTITION);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void mySqlTellsNotANumberFromAMissingColumn(Database kind) throws Exception {
    try (Session s = new Session(kind, "CREATE TABLE t (v DECIMAL(4,1))")) {
      assertThat(s.blame("INSERT INTO t VALUES (?)", Double.NaN).code())
          .isEqualTo(ErrorCode.BAD_VALUE);
      assertThat(s.blame("INSERT INTO t VALUES (-Infinity)").code()).isEqualTo(ErrorCode.BAD_VALUE);
      s.assertFatal(s.errorOf("INSERT INTO t VALUES (nanny)"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void mySqlTriggerRefusesOnlyWithAStateAboutTheRow(Database kind) throws Exception {
    try (Session s =
        new Session(
            kind,
            "CREATE TABLE t (id INT)",
            """
            CREATE TRIGGER refuse BEFORE INSERT ON t FOR EACH ROW CASE NEW.id
              WHEN 1 THEN SIGNAL SQLSTATE '45000';
              WHEN 2 THEN SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = 1062;
              WHEN 3 THEN SIGNAL SQLSTATE '23000';
              WHEN 4 THEN SIGNAL SQLSTATE '40001';
              WHEN 5 THEN SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1062;
            END CASE""")) {
      for (int id = 1; id <= 3; id++) {
        assertThat(s.blame("INSERT INTO t VALUES (?)", id).code())
            .isEqualTo(ErrorCode.TRIGGER_REFUSED);
      }
      for (int id = 4; id <= 5; id++) {
        DatabaseError retry = s.errorOf("INSERT INTO t VALUES (?)", id);
        s.assertFatal(retry);
        assertThat(s.dialect.endsTransaction(retry)).isFalse();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void theServerDecidesTheDialectWhicheverClientIsUsed(Database kind) throws Exception {
    try (Session own = new Session(kind, "CREATE TABLE t (id INT, CONSTRAINT c CHECK (id > 0))")) {
      String url = own.database.url();
      String crossed =
          kind == MYSQL
              ? url.replace("jdbc:mysql", "jdbc:mariadb").replace("DISABLED", "disable")
              : url.replace("jdbc:mariadb", "jdbc:mysql").replace("disable", "DISABLED");
      try (Session s = own.another(crossed)) {
        assertThat(s.dialect).hasSameClassAs(own.dialect);
        assertThat(s.describe("t")).isEqualTo(own.describe("t"));
        own.database.assumeChecks();
        assertThat(s.blame("INSERT INTO t VALUES (0)").constraint()).isEqualTo("c");
      }
    }
  }

  @Test
  void postgresPartitions() throws Exception {
    try (Session s =
        new Session(
            POSTGRESQL,
            "CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY LIST (id)",
            "CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1)",
            "INSERT INTO t VALUES (1)")) {
      assertThat(s.blame("INSERT INTO t VALUES (2)").code()).isEqualTo(ErrorCode.NO_PARTITION);
      assertThat(s.blame("INSERT INTO t1 VALUES (2)").code()).isEqualTo(ErrorCode.NO_PARTITION);
      assertThat(s.blame("INSERT INTO t VALUES (1)"))
          .isEqualTo(new RowError(ErrorCode.DUPLICATE_KEY, "t1_pkey", List.of("id")));
    }
  }

  @Test
  void postgresExclusionsExpressionsAndNulCharacters() throws Exception {
    try (Session s =
        new Session(
            POSTGRESQL,
            "CREATE TABLE t (r INT4RANGE, v TEXT, CONSTRAINT apart EXCLUDE USING gist (r WITH &&))",
            "CREATE UNIQUE INDEX folded ON t (lower(v))",
            "INSERT INTO t VALUES ('[1,5)', '\n(r)=(')")) {
      assertThat(s.blame("INSERT INTO t (r) VALUES ('[2,3)')"))
          .isEqualTo(new RowError(ErrorCode.EXCLUSION_VIOLATED, "apart", List.of("r")));
      assertThat(s.blame("INSERT INTO t (v) VALUES (?)", "\n(r)=("))
          .isEqualTo(new RowError(ErrorCode.DUPLICATE_KEY, "folded", List.of()));
      assertThat(s.blame("INSERT INTO t (v) VALUES (?)", "a\0b").code())
          .isEqualTo(ErrorCode.BAD_VALUE);
      assertThat(s.errorOf("INSERT INTO t (r) VALUES ('x')").detail().position()).isEqualTo(27);
    }
  }

  @Test
  void postgresBlamesOnlyAnIndexEntryForALimit() throws Exception {
    try (Session s = new Session(POSTGRESQL, "CREATE TABLE t (v TEXT UNIQUE)")) {
      for (int size : new int[] {2_000, 20_000}) {
        byte[] incompressible = new byte[size];
        new Random(1).nextBytes(incompressible);
        assertThat(
                s.blame("INSERT INTO t VALUES (?)", HexFormat.of().formatHex(incompressible))
                    .code())
            .isEqualTo(ErrorCode.TOO_LONG);
      }
      DatabaseError other =
          s.errorOf("INSERT INTO t VALUES (array_fill(1, ARRAY[2000000000])::text)");
      assertThat(other.state()).isEqualTo("54000");
      s.assertFatal(other);
    }
  }

  @Test
  void postgresTriggers() throws Exception {
    try (Session s =
        new Session(
            POSTGRESQL,
            "CREATE TABLE t (id INT)",
            """
            CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
              IF NEW.id = 1 THEN RAISE 'no'; END IF;
              ASSERT NEW.id <> 2;
              RAISE SQLSTATE '40001';
            END $$""",
            "CREATE TRIGGER refuse BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION refuse()")) {
      assertThat(s.blame("INSERT INTO t VALUES (1)").code()).isEqualTo(ErrorCode.TRIGGER_REFUSED);
      assertThat(s.blame("INSERT INTO t VALUES (2)").code()).isEqualTo(ErrorCode.TRIGGER_REFUSED);
      s.assertFatal(s.errorOf("INSERT INTO t VALUES (3)"));
      s.assertFatal(s.errorOf("INSERT INTO t VALUES (?)", "12"));
    }
  }

  @Test
  void postgresUpsertThatStrandsChildrenIsNoOrphan() throws Exception {
    try (Session s =
        new Session(
            POSTGRESQL,
            "CREATE TABLE p (id INT PRIMARY KEY)",
            "CREATE TABLE c (p INT REFERENCES p)",
            "INSERT INTO p VALUES (1)",
            "INSERT INTO c VALUES (1)")) {
      s.assertFatal(s.errorOf("INSERT INTO p VALUES (1) ON CONFLICT (id) DO UPDATE SET id = 2"));
    }
  }

  @Test
  void sqliteStrictTypesRowidsAndTriggers() throws Exception {
    try (Session s =
        new Session(
            SQLITE,
            "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER) STRICT",
            "CREATE TABLE bare (v)",
            "CREATE UNIQUE INDEX folded ON bare (lower(v))",
            "INSERT INTO bare (rowid, v) VALUES (1, 'a')",
            "CREATE TRIGGER refuse BEFORE INSERT ON t WHEN NEW.id = 7 BEGIN SELECT RAISE(ABORT, 'UNIQUE constraint failed: t.id'); END")) {
      assertThat(s.blame("INSERT INTO t (n) VALUES ('abc')"))
          .isEqualTo(new RowError(ErrorCode.BAD_VALUE, null, List.of("n")));
      assertThat(s.blame("INSERT INTO t (id) VALUES ('abc')").code())
          .isEqualTo(ErrorCode.BAD_VALUE);
      assertThat(s.blame("INSERT INTO t (id) VALUES (7)"))
          .isEqualTo(new RowError(ErrorCode.TRIGGER_REFUSED, null, List.of()));
      assertThat(s.blame("INSERT INTO bare (rowid) VALUES (1)").code())
          .isEqualTo(ErrorCode.DUPLICATE_KEY);
      assertThat(s.blame("INSERT INTO bare VALUES ('A')").constraint())
          .isEqualTo(s.describe("bare").uniqueKeys().get(0).name())
          .isEqualTo("folded");
    }
  }

  @Test
  void hsqldbTrigger() throws Exception {
    try (Session s =
        new Session(
            HSQLDB,
            "CREATE TABLE t (id INT)",
            "CREATE TRIGGER refuse BEFORE INSERT ON t FOR EACH ROW BEGIN ATOMIC SIGNAL SQLSTATE '45000'; END")) {
      assertThat(s.blame("INSERT INTO t VALUES (1)").code()).isEqualTo(ErrorCode.TRIGGER_REFUSED);
    }
  }

  @Test
  void h2TriggerRefusesUnlessItWrapsAFatalError() throws Exception {
    try (Session s =
        new Session(
            H2,
            "CREATE TABLE t (how VARCHAR)",
            "CREATE TRIGGER refuse BEFORE INSERT ON t FOR EACH ROW CALL '"
                + Refusal.class.getName()
                + "'")) {
      String insert = "INSERT INTO t VALUES (?)";
      for (String how : List.of("signal", "unchecked", "wrap row error")) {
        assertThat(s.blame(insert, how).code()).isEqualTo(ErrorCode.TRIGGER_REFUSED);
      }
      for (String how :
          List.of("wrap missing table", "signal missing table", "overflow", "wrap deadlock")) {
        DatabaseError error = s.errorOf(insert, how);
        s.assertFatal(error);
        assertThat(s.dialect.endsTransaction(error)).isEqualTo(how.equals("wrap deadlock"));
      }
    }
  }

  /** Fails in the way that the row asks for. */
  public static final class Refusal implements org.h2.api.Trigger {
    @Override
    public void fire(Connection connection, Object[] before, Object[] row) throws SQLException {
      switch ((String) row[0]) {
        case "signal" -> throw new SQLException("no", "45000");
        case "wrap row error" ->
            throw new IllegalStateException(failure(connection, "CALL CAST('x' AS INT)"));
        case "wrap missing table" ->
            throw new IllegalStateException(failure(connection, "TABLE nowhere"));
        case "signal missing table" ->
            throw new SQLException("no", "45000", failure(connection, "TABLE nowhere"));
        case "wrap deadlock" ->
            throw new IllegalStateException(new SQLException("deadlock", "40001", 40001));
        case "overflow" -> throw new StackOverflowError();
        default -> throw new IllegalArgumentException("no");
      }
    }

    private static SQLException failure(Connection connection, String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        return catchThrowableOfType(SQLException.class, () -> statement.execute(sql));
      }
    }
  }
}
