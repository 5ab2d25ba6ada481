package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableFacts.Check;
import dev.winnow.internal.backend.TableFacts.Enforcement;
import dev.winnow.internal.backend.TableFacts.ForeignKey;
import dev.winnow.internal.backend.TableId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes of SQLite's tables. */
class SqliteDescribeTest {
  @Test
  void sqliteForeignKeys() throws Exception {
    try (Session s =
        new Session(
            SQLITE,
            "CREATE TABLE Parent (B TEXT, A INT, Code INT UNIQUE, PRIMARY KEY (A, B))",
            """
            CREATE TABLE c (x INT REFERENCES parent (code) DEFERRABLE INITIALLY DEFERRED, -- REFERENCES none
              y INT, z TEXT DEFAULT 'REFERENCES', lost INT REFERENCES nowhere,
              FOREIGN KEY (Y, Z) REFERENCES PARENT NOT DEFERRABLE INITIALLY DEFERRED,
              CONSTRAINT [named key] FOREIGN KEY (y) REFERENCES parent (CODE) DEFERRABLE INITIALLY DEFERRED)""")) {
      assertThat(s.describe("C").foreignKeys())
          .isEqualTo(s.describe("parent").referencedBy())
          .allMatch(key -> key.parent().equals(new TableId("main", "Parent")))
          .extracting(
              ForeignKey::name,
              ForeignKey::childColumns,
              ForeignKey::parentColumns,
              ForeignKey::enforcement)
          .containsExactly(
              tuple("", List.of("x"), List.of("Code"), Enforcement.NONE_DEFERRED),
              tuple("", List.of("y", "z"), List.of("A", "B"), Enforcement.NONE),
              tuple("named key", List.of("y"), List.of("Code"), Enforcement.NONE_DEFERRED));
      s.execute("PRAGMA foreign_keys = ON");
      assertThat(s.describe("c").foreignKeys())
          .extracting(ForeignKey::enforcement)
          .containsExactly(Enforcement.DEFERRED, Enforcement.IMMEDIATE, Enforcement.DEFERRED);
    }
  }

  @Test
  void sqliteAffinitiesAndRowids() throws Exception {
    try (Session s =
        new Session(
            SQLITE,
            "CREATE TABLE t (a TINYINT, b VARCHAR(3), c BLOB, d, e DOUBLE, f DECIMAL(4,1), g DATE)",
            "CREATE TABLE clustered (id INTEGER PRIMARY KEY) WITHOUT ROWID",
            "CREATE TABLE descending (id INTEGER PRIMARY KEY DESC)",
            "ATTACH ':memory:' AS extra",
            "CREATE TABLE extra.t (id INTEGER NOT NULL PRIMARY KEY)",
            "CREATE TABLE extra.only_here (id)")) {
      assertThat(s.describe("t").columns())
          .allMatch(column -> column.size() == 0 && column.scale() == -1 && column.range() == null)
          .extracting(column -> column.type().name())
          .containsExactly("INTEGER", "TEXT", "BINARY", "OTHER", "FLOAT", "DECIMAL", "DECIMAL");
      assertThat(s.column("clustered", "id"))
          .extracting(Column::identity, Column::nullable)
          .containsExactly(false, false);
      assertThat(s.column("descending", "id").identity()).isFalse();
      assertThat(s.describe("EXTRA", "t").columns())
          .extracting(Column::identity, Column::nullable)
          .containsExactly(tuple(true, true));
      assertThat(s.describe("only_here").id()).isEqualTo(new TableId("extra", "only_here"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a INT CHECK (\"a\" > 0)",
        "a INT CHECK ( /* why */ a > 0\n)",
        "a INT CONSTRAINT needed NOT NULL CHECK (a > 0)",
        "a INT CONSTRAINT needed NOT NULL, CHECK (a > 0)",
        "a INT, CONSTRAINT single UNIQUE (a), CHECK (A > 0)"
      })
  void sqliteNamesChecksInItsOwnWay(String definition) throws Exception {
    try (Session s = new Session(SQLITE, "CREATE TABLE t (" + definition + ")")) {
      assertThat(s.describe("t").checks())
          .containsExactly(
              new Check(s.blame("INSERT INTO t VALUES (0)").constraint(), List.of("a")));
    }
  }
}
