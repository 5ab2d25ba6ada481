package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.HSQLDB;
import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Column.Filling;
import dev.winnow.internal.backend.Column.Range;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableFacts.Check;
import dev.winnow.internal.backend.TableFacts.Enforcement;
import dev.winnow.internal.backend.TableFacts.ForeignKey;
import dev.winnow.internal.backend.TableFacts.UniqueKey;
import dev.winnow.it.servers.Database;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The shapes of tables that every database has. */
class DescribeTest {
  private static final String[] FAMILY = {
    "CREATE TABLE p (z INT NOT NULL, a INT NOT NULL, code INT, PRIMARY KEY (z, a), CONSTRAINT p_code UNIQUE (code))",
    """
    CREATE TABLE c (id INT PRIMARY KEY, z1 INT, a1 INT, z2 INT, a2 INT, up INT,
      CONSTRAINT one FOREIGN KEY (z1, a1) REFERENCES p (z, a) ON DELETE CASCADE,
      CONSTRAINT two FOREIGN KEY (z2, a2) REFERENCES p (z, a),
      CONSTRAINT tree FOREIGN KEY (up) REFERENCES c (id),
      CONSTRAINT ordered CHECK (a1 < a2))"""
  };

  @ParameterizedTest
  @EnumSource
  void keys(Database kind) throws Exception {
    try (Session s = new Session(kind, FAMILY)) {
      TableFacts parent = s.describe("p");
      TableFacts child = s.describe("c");
      ForeignKey one =
          new ForeignKey(
              s.stored("one"),
              child.id(),
              s.names("z1", "a1"),
              parent.id(),
              s.names("z", "a"),
              true,
              enforcement(kind));
      ForeignKey two =
          new ForeignKey(
              s.stored("two"),
              child.id(),
              s.names("z2", "a2"),
              parent.id(),
              s.names("z", "a"),
              false,
              enforcement(kind));
      ForeignKey tree =
          new ForeignKey(
              s.stored("tree"),
              child.id(),
              s.names("up"),
              child.id(),
              s.names("id"),
              false,
              enforcement(kind));

      assertThat(child.foreignKeys()).containsExactlyInAnyOrder(one, two, tree);
      assertThat(child.referencedBy()).containsExactly(tree);
      assertThat(parent.foreignKeys()).isEmpty();
      assertThat(parent.referencedBy()).containsExactlyInAnyOrder(one, two);
      assertThat(parent.uniqueKeys())
          .extracting(UniqueKey::columns, UniqueKey::primary, UniqueKey::plain, UniqueKey::deferred)
          .containsExactly(
              tuple(s.names("z", "a"), true, true, false),
              tuple(s.names("code"), false, true, false));
      assertThat(parent.engineWithoutRollback()).isNull();
      assertThat(s.describeQuoted(child.id().schema(), child.id().name())).isEqualTo(child);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "SQLITE"})
  void keyMayListItsParentsColumnsInAnotherOrder(Database kind) throws Exception {
    try (Session s =
        new Session(
            kind,
            FAMILY[0],
            "CREATE TABLE c (x INT, y INT, FOREIGN KEY (x, y) REFERENCES p (a, z))")) {
      ForeignKey key = s.describe("c").foreignKeys().get(0);
      assertThat(key.parentColumns().get(key.childColumns().indexOf(s.stored("x"))))
          .isEqualTo(s.stored("a"));
    }
  }

  private static Enforcement enforcement(Database kind) {
    return kind == SQLITE ? Enforcement.NONE : Enforcement.IMMEDIATE;
  }

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void userWithOnlyInsertAndSelectSeesTheSame(Database kind) throws Exception {
    try (Session owner = new Session(kind, FAMILY);
        Session user = owner.userWith("INSERT, SELECT", "p", "c")) {
      assertThat(user.describe("c")).isEqualTo(owner.describe("c"));
      assertThat(user.describe("p")).isEqualTo(owner.describe("p"));
      assertThat(user.describe("nowhere")).isNull();
      assertThat(user.dialect.syntax(user.catalog)).isEqualTo(owner.dialect.syntax(owner.catalog));
    }
  }

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void columns(Database kind) throws Exception {
    try (Session s =
        new Session(
            kind,
            """
            CREATE TABLE t (n SMALLINT NOT NULL, big BIGINT DEFAULT 3, d DECIMAL(6,2) DEFAULT NULL,
              f DOUBLE PRECISION, c CHAR(2), v VARCHAR(7) DEFAULT 'NULL', due DATE, ts TIMESTAMP(3)%s)"""
                .formatted(kind == Database.MYSQL ? " NULL" : ""))) {
      // The default collations of MariaDB and MySQL 5.7 ignore trailing spaces.
      Column.Type varchar =
          kind == MARIADB || s.database.before(Database.MYSQL, 8, 0)
              ? Column.Type.PADDED_TEXT
              : Column.Type.TEXT;
      assertThat(s.describe("t").columns())
          .containsExactly(
              new Column(
                  s.stored("n"),
                  Column.Type.INTEGER,
                  0,
                  0,
                  Range.signed(16),
                  false,
                  Filling.NONE,
                  true),
              new Column(
                  s.stored("big"),
                  Column.Type.INTEGER,
                  0,
                  0,
                  Range.signed(64),
                  true,
                  Filling.DEFAULT,
                  true),
              new Column(s.stored("d"), Column.Type.DECIMAL, 6, 2, null, true, Filling.NONE, true),
              new Column(s.stored("f"), Column.Type.FLOAT, 0, -1, null, true, Filling.NONE, true),
              new Column(
                  s.stored("c"), Column.Type.PADDED_TEXT, 2, -1, null, true, Filling.NONE, true),
              new Column(s.stored("v"), varchar, 7, -1, null, true, Filling.DEFAULT, true),
              new Column(s.stored("due"), Column.Type.DATE, 0, -1, null, true, Filling.NONE, true),
              new Column(
                  s.stored("ts"),
                  Column.Type.TIMESTAMP,
                  0,
                  kind == HSQLDB ? -1 : 3,
                  null,
                  true,
                  Filling.NONE,
                  true));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "H2, INT GENERATED BY DEFAULT AS IDENTITY, '', IDENTITY",
    "H2, INT GENERATED ALWAYS AS IDENTITY, '', IDENTITY_ALWAYS",
    "MYSQL, INT AUTO_INCREMENT, STORED, IDENTITY",
    "MARIADB, INT AUTO_INCREMENT, VIRTUAL, IDENTITY",
    "POSTGRESQL, SERIAL, STORED, IDENTITY",
    "POSTGRESQL, INT GENERATED BY DEFAULT AS IDENTITY, STORED, IDENTITY",
    "POSTGRESQL, INT GENERATED ALWAYS AS IDENTITY, STORED, IDENTITY_ALWAYS",
    "SQLITE, INTEGER, STORED, IDENTITY",
    "SQLITE, INT, VIRTUAL, NONE",
    "HSQLDB, INT GENERATED BY DEFAULT AS IDENTITY, '', IDENTITY"
  })
  void generatedColumns(Database kind, String key, String storage, Filling filling)
      throws Exception {
    try (Session s =
        new Session(
            kind,
            "CREATE TABLE t (id "
                + key
                + " PRIMARY KEY, n INT, g INT GENERATED ALWAYS AS (n + 1) "
                + storage
                + ")")) {
      assertThat(s.describe("t").columns())
          .extracting(Column::filling, Column::nullable, Column::positional)
          .containsExactly(
              tuple(filling, kind == SQLITE, true),
              tuple(Filling.NONE, true, true),
              tuple(Filling.COMPUTED, true, kind != SQLITE));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL", "MARIADB"})
  void invisibleColumnIsNotPositional(Database kind) throws Exception {
    try (Session s = new Session(kind)) {
      assumeFalse(s.database.before(Database.MYSQL, 8, 0), "it has no invisible columns");
      s.execute("CREATE TABLE t (hidden INT INVISIBLE, shown INT)");
      assertThat(s.describe("t").columns())
          .extracting(Column::positional)
          .containsExactly(false, true);
    }
  }

  @ParameterizedTest
  @EnumSource(names = "HSQLDB", mode = EnumSource.Mode.EXCLUDE)
  void checksAreNamedAsTheirErrorsNameThem(Database kind) throws Exception {
    try (Session s =
        new Session(
            kind,
            """
            CREATE TABLE t (a INT CHECK (a > 0), b INT, c INT, abs INT, v VARCHAR(9),
              CHECK ( abs(b) < c ), CONSTRAINT named CHECK (v <> 'a, b)'))""")) {
      s.database.assumeChecks();
      List<Check> checks = s.describe("t").checks();
      assertThat(checks)
          .containsExactlyInAnyOrder(
              new Check(s.blame("INSERT INTO t (a) VALUES (0)").constraint(), s.names("a")),
              new Check(
                  s.blame("INSERT INTO t (b, c) VALUES (2, 1)").constraint(), s.names("b", "c")),
              new Check(s.blame("INSERT INTO t (v) VALUES ('a, b)')").constraint(), s.names("v")));
    }
  }

  @ParameterizedTest
  @EnumSource
  void viewHasColumnsAndNoKeys(Database kind) throws Exception {
    try (Session s = new Session(kind, FAMILY)) {
      s.execute("CREATE VIEW v AS SELECT up, id FROM c");
      TableFacts view = s.describe("v");
      assertThat(view.columns()).extracting(Column::name).isEqualTo(s.names("up", "id"));
      assertThat(view)
          .isEqualTo(
              new TableFacts(
                  view.id(), view.columns(), List.of(), List.of(), List.of(), List.of(), null));
    }
  }

  @ParameterizedTest
  @EnumSource(names = "HSQLDB", mode = EnumSource.Mode.EXCLUDE)
  void temporaryTableHidesAStoredOne(Database kind) throws Exception {
    try (Session s = new Session(kind, FAMILY)) {
      // H2 refuses to give a temporary table a stored one's name.
      String name = kind == H2 ? "scratch" : "c";
      s.execute(
          "CREATE "
              + (kind == H2 ? "LOCAL " : "")
              + "TEMPORARY TABLE "
              + name
              + " (k INT PRIMARY KEY, CONSTRAINT big CHECK (k > 9))");
      TableFacts table = s.describe(name);
      assertThat(table.columns()).extracting(Column::name).isEqualTo(s.names("k"));
      assertThat(table.uniqueKeys()).extracting(UniqueKey::columns).containsExactly(s.names("k"));
      // H2 2.1 does not list a temporary table's checks.
      if (s.database.enforcesChecks() && !s.database.before(H2, 2, 2)) {
        assertThat(table.checks()).containsExactly(new Check(s.stored("big"), s.names("k")));
      }
      assertThat(table.foreignKeys()).isEmpty();
      assertThat(s.describeQuoted(table.id().schema(), table.id().name())).isEqualTo(table);
    }
  }
}
