package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Column.Filling;
import dev.winnow.internal.backend.Column.Range;
import dev.winnow.internal.backend.KeyChecks;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableFacts.Check;
import dev.winnow.internal.backend.TableFacts.Enforcement;
import dev.winnow.internal.backend.TableFacts.ForeignKey;
import dev.winnow.internal.backend.TableFacts.UniqueKey;
import dev.winnow.internal.backend.TableId;
import dev.winnow.it.servers.Database;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The shapes of tables that belong to one database. */
class VendorDescribeTest {
  @ParameterizedTest
  @CsvSource({
    "MYSQL, MyISAM",
    "MYSQL, MEMORY",
    "MARIADB, MyISAM",
    "MARIADB, MEMORY",
    "MARIADB, Aria"
  })
  void mySqlEnginesWithoutRollback(Database kind, String engine) throws Exception {
    try (Session s =
        new Session(
            kind,
            "CREATE TABLE kept (id INT) ENGINE=" + engine,
            "CREATE TABLE hidden (id INT) COMMENT 'ENGINE=MyISAM'")) {
      assertThat(s.describe("kept").engineWithoutRollback()).isEqualTo(engine);
      assertThat(s.describe("hidden").engineWithoutRollback()).isNull();
      s.execute("CREATE TEMPORARY TABLE hidden (id INT) ENGINE=" + engine);
      assertThat(s.describe("hidden").engineWithoutRollback()).isEqualTo(engine);
      s.execute("SET sql_mode = 'ANSI'");
      assertThat(s.describe("kept").engineWithoutRollback()).isEqualTo(engine);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void mySqlTypesAndPrefixKeys(Database kind) throws Exception {
    try (Session s =
        new Session(
            kind,
            """
            CREATE TABLE t (u BIGINT UNSIGNED, m MEDIUMINT, words TINYTEXT, raw VARBINARY(5), e ENUM('unsigned'),
              padded VARCHAR(3) COLLATE utf8mb4_general_ci, made DATETIME DEFAULT CURRENT_TIMESTAMP,
              UNIQUE KEY head (words(3)))""")) {
      assertThat(s.column("t", "u").range()).isEqualTo(Range.unsigned(64));
      assertThat(s.column("t", "m").range()).isEqualTo(Range.signed(24));
      assertThat(s.column("t", "words").size()).isZero();
      assertThat(s.column("t", "raw").size()).isEqualTo(5);
      assertThat(s.column("t", "e").type()).isEqualTo(Column.Type.OTHER);
      assertThat(s.column("t", "padded").type()).isEqualTo(Column.Type.PADDED_TEXT);
      assertThat(s.column("t", "made"))
          .extracting(Column::scale, Column::filling)
          .containsExactly(0, Filling.DEFAULT);
      assertThat(s.describe("t").uniqueKeys())
          .containsExactly(new UniqueKey("head", List.of("words"), false, false, false));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void mySqlSessionSettingsChangeNothing(Database kind) throws Exception {
    try (Session s =
        new Session(
            kind,
            "CREATE TABLE t (id INT PRIMARY KEY, up INT CHECK (up > 0), v CHAR(3) DEFAULT '\\\\' COMMENT 'a''b CHECK (id)', FOREIGN KEY (up) REFERENCES t (id))")) {
      TableFacts usual = s.describe("t");
      assertThat(usual.checks())
          .extracting(Check::columns)
          .isEqualTo(s.database.enforcesChecks() ? List.of(List.of("up")) : List.of());
      s.execute(
          "SET foreign_key_checks = 0, sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', sql_quote_show_create = 0");
      assertThat(s.describe("t")).isEqualTo(usual);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void mySqlUserWithPrivilegesOnColumnsStillSeesTheEngine(Database kind) throws Exception {
    try (Session owner = new Session(kind, "CREATE TABLE t (id INT PRIMARY KEY) ENGINE=MyISAM");
        Session user = owner.userWith("INSERT (id)", "t")) {
      assertThat(user.describe("t").engineWithoutRollback()).isEqualTo("MyISAM");
    }
  }

  @Test
  void postgresPartitionsDoNotMultiplyKeys() throws Exception {
    try (Session s =
        new Session(
            POSTGRESQL,
            "CREATE TABLE p (id INT PRIMARY KEY) PARTITION BY LIST (id)",
            "CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1)",
            "CREATE TABLE p2 PARTITION OF p FOR VALUES IN (2)",
            "CREATE TABLE c (p INT REFERENCES p) PARTITION BY LIST (p)",
            "CREATE TABLE c1 PARTITION OF c FOR VALUES IN (1)")) {
      assertThat(s.describe("c").foreignKeys())
          .hasSize(1)
          .isEqualTo(s.describe("p").referencedBy());
      assertThat(s.describe("c1").foreignKeys())
          .extracting(key -> key.parent().name())
          .containsExactly("p");
    }
  }

  @Test
  void postgresDomainsAndTypes() throws Exception {
    try (Session s =
        new Session(
            POSTGRESQL,
            "CREATE DOMAIN short AS VARCHAR(4) NOT NULL CONSTRAINT filled CHECK (VALUE <> '')",
            "CREATE DOMAIN code AS short DEFAULT 'x'",
            "CREATE TABLE t (gone INT, c code, n NUMERIC, u UUID, a INT[], ts TIMESTAMPTZ)",
            "ALTER TABLE t DROP gone")) {
      TableFacts table = s.describe("t");
      assertThat(table.columns().get(0))
          .isEqualTo(new Column("c", Column.Type.TEXT, 4, -1, null, false, Filling.DEFAULT, true));
      assertThat(table.columns().subList(1, 5))
          .extracting(Column::type, Column::scale)
          .containsExactly(
              tuple(Column.Type.DECIMAL, -1),
              tuple(Column.Type.UUID, -1),
              tuple(Column.Type.OTHER, -1),
              tuple(Column.Type.TIMESTAMP, 6));
      assertThat(table.checks())
          .containsExactly(
              new Check(s.blame("INSERT INTO t VALUES ('')").constraint(), List.of("c")));
    }
  }

  @Test
  void postgresDeferredPartialAndCoveringKeys() throws Exception {
    try (Session s =
        new Session(
            POSTGRESQL,
            """
            CREATE TABLE t (a INT, b INT, v TEXT, CONSTRAINT late UNIQUE (b) DEFERRABLE INITIALLY DEFERRED,
              CONSTRAINT covering UNIQUE (a) INCLUDE (v),
              FOREIGN KEY (b) REFERENCES t (a) DEFERRABLE INITIALLY DEFERRED,
              FOREIGN KEY (a) REFERENCES t (a) DEFERRABLE)""",
            "CREATE UNIQUE INDEX part ON t (v) WHERE a > 0",
            "CREATE UNIQUE INDEX folded ON t (a, lower(v))")) {
      TableFacts table = s.describe("t");
      assertThat(table.uniqueKeys())
          .containsExactly(
              new UniqueKey("late", List.of("b"), false, true, true),
              new UniqueKey("covering", List.of("a"), false, true, false),
              new UniqueKey("part", List.of("v"), false, false, false),
              new UniqueKey("folded", List.of("a"), false, false, false));
      assertThat(table.foreignKeys())
          .extracting(ForeignKey::enforcement)
          .containsExactly(Enforcement.DEFERRED, Enforcement.IMMEDIATE);
    }
  }

  @Test
  void postgresSchemaWithoutUsageAbortsNothing() throws Exception {
    try (Session owner = new Session(POSTGRESQL, "CREATE TABLE t (id INT)");
        Session user = owner.userWith("INSERT", "t")) {
      user.connection.setAutoCommit(false);
      assertThat(user.describe("pg_toast", "t")).isNull();
      assertThat(user.describe("pg_temp", "t")).isNull();
      assertThat(user.describe("postgres", owner.database.name(), "t"))
          .isEqualTo(owner.describe("t").with(new KeyChecks(List.of(), true, false)));
    }
  }

  @Test
  void h2SearchPathSynonymsAndBackticks() throws Exception {
    try (Session s =
        new Session(
            H2,
            "CREATE SCHEMA far",
            "CREATE TABLE far.t (id INT)",
            "CREATE SYNONYM near FOR far.t",
            "SET SCHEMA_SEARCH_PATH PUBLIC, far",
            "SELECT * FROM `t`")) {
      TableId id = new TableId("FAR", "T");
      assertThat(s.describe("t").id()).isEqualTo(id);
      assertThat(s.describe("near").id()).isEqualTo(id);
      assertThat(s.describeQuoted("t").id()).isEqualTo(id);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE, CLAIMS, claims",
    "DATABASE_TO_UPPER=FALSE, Claims, Claims",
    "MODE=MySQL;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE, cLAIMS, Claims"
  })
  void h2LetterCaseSettings(String settings, String asked, String stored) throws Exception {
    try (Session usual = new Session(H2);
        Session s = usual.another("jdbc:h2:mem:;" + settings)) {
      s.execute(
          "CREATE TABLE Claims (id INT PRIMARY KEY CHECK (id > 0), up INT REFERENCES Claims (id))");
      TableFacts table = s.describe(asked);
      assertThat(table.id().name()).isEqualTo(stored);
      assertThat(table.columns()).extracting(Column::type).containsOnly(Column.Type.INTEGER);
      assertThat(table.uniqueKeys()).extracting(UniqueKey::primary).containsExactly(true);
      assertThat(table.foreignKeys()).hasSize(1);
      assertThat(table.checks()).hasSize(1);
    }
  }
}
