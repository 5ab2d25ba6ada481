package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Hierarchies of any shape, found by key as the database compares keys. */
abstract class LinkCases extends Cases {
  LinkCases(Setup setup) {
    super(setup);
  }

  @Test
  void compositeKeysLeadDownAnyDepth() throws SQLException {
    create(
        "a (id INT, region VARCHAR(5), PRIMARY KEY (region, id))",
        "b (id INT PRIMARY KEY, region VARCHAR(5), a INT, FOREIGN KEY (region, a) REFERENCES a (region, id))",
        "g (id INT CHECK (id > 0), b INT, FOREIGN KEY (b) REFERENCES b (id))");
    Connection connection = open("stopOnErrors=3&onStop=commit");
    batch(connection, "a", row(1, "n"), row(1, "s"), row(2, "n"));
    batch(
        connection,
        "b",
        row(3, "n", 2),
        row(2, "s", 1),
        row(1, "n", 1),
        row(4, "s", 2),
        row(5, "n", null));
    batch(connection, "g", row(31, 3), row(21, 2), row(0, 2), row(41, 4), row(-1, 2), row(11, 1));

    assertThat(stop(connection::commit).getMessage()).containsIgnoringCase("a(region=s, id=1)");

    assertThat(db.rows("SELECT * FROM a")).containsExactly("1|n");
    assertThat(ids("b")).containsExactly(1, 5);
    assertThat(ids("g")).containsExactly(11);
    assertThat(faults()).contains("MISSING_PARENT region,a", "PARENT_REJECTED b");
  }

  @Test
  void aLookupThatAKeptRowPointsToStays() throws SQLException {
    create(
        "p (id INT PRIMARY KEY)",
        "product (id INT PRIMARY KEY)",
        "c (id INT CHECK (id > 0), p INT, product INT, FOREIGN KEY (p) REFERENCES p (id), FOREIGN KEY (product) REFERENCES product (id))");
    Connection connection = open("maxErrors=0&onStop=commit");
    batch(connection, "p", row(1), row(2));
    batch(connection, "product", row(7), row(8));
    batch(connection, "c", row(10, 1, 7), row(0, 2, 8));

    stop(connection::commit);

    assertThat(ids("p")).containsExactly(1);
    assertThat(ids("product")).containsExactly(7);
    assertThat(ids("c")).containsExactly(10);
  }

  @Test
  void theCutMovesUpToARowThatPointsPastIt() throws SQLException {
    create(
        "p (id INT PRIMARY KEY)",
        "c (id INT CHECK (id > 0), p INT, other INT, FOREIGN KEY (p) REFERENCES p (id), FOREIGN KEY (other) REFERENCES p (id))");
    Connection connection = open("maxErrors=0&onStop=commit");
    batch(connection, "p", row(1), row(2), row(3));
    batch(connection, "c", row(10, 1, null), row(20, 2, 3), row(0, 3, null));

    assertThat(stop(connection::commit).getMessage()).containsIgnoringCase("p(id=2)");

    assertThat(ids("p")).containsExactly(1);
    assertThat(ids("c")).containsExactly(10);
  }

  @Test
  void aParentMayComeLaterInItsStatementButNotInItsBatch() throws SQLException {
    create("t (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES t (id))");
    Connection connection = open("");

    run(connection, "INSERT INTO t VALUES (1, 2), (2, NULL), (3, 3), (4, 99)");
    batch(connection, "t", row(5, 6), row(6, 1), row(7, 5));
    connection.commit();

    if (judgesOrphansAtCommit()) {
      assertThat(ids("t")).containsExactly(1, 2, 3, 5, 6, 7);
      assertThat(rejected()).containsExactly("ORPHAN t 4");
      return;
    }
    assertThat(ids("t")).containsExactly(1, 2, 3, 6);
    assertThat(rejected()).containsExactly("ORPHAN t 4", "ORPHAN t 5", "PARENT_REJECTED t 7");
  }

  @Test
  void declaredLinksAreEnforcedWhereTheDatabaseHasNone() throws SQLException {
    create("p (id INT, name VARCHAR(9))", "c (id INT, p INT)");
    db.execute("INSERT INTO p VALUES (1, 'old')", "INSERT INTO p VALUES (9, 'old')");
    Connection connection = open("hierarchy=c(p)->p(id)");

    batch(
        connection,
        "p",
        row(1, "dup"),
        row(2, "first"),
        row(2, "again"),
        row(null, "keyless"),
        row(null, "keyless"));
    batch(connection, "c", row(10, 1), row(20, 2), row(30, 3), row(90, 9), row(99, null));
    connection.commit();

    assertThat(db.rows("SELECT name FROM p"))
        .containsExactlyInAnyOrder("old", "old", "first", "keyless", "keyless");
    assertThat(ids("c")).containsExactly(20, 90, 99);
    assertThat(rejected())
        .containsExactly(
            "DUPLICATE_PARENT p 1", "DUPLICATE_PARENT p 2", "PARENT_REJECTED c 10", "ORPHAN c 30");
  }

  @Test
  void aDeclaredLinkToNothingIsAClearError() throws SQLException {
    create("p (id INT)", "c (id INT, p INT)");
    Connection connection = open("hierarchy=c(pid)->p(id)");

    assertThat(failure("WN002", () -> insert(connection, "c", 1, 1)).getMessage())
        .containsIgnoringCase("column pid of c");
  }

  static Stream<Arguments> spellings() {
    return Stream.of("case", "padding", "scale", "type")
        .flatMap(way -> Stream.of(Arguments.of(way, true), Arguments.of(way, false)));
  }

  /** Children spell their parents' keys in a way that only the database takes as equal. */
  @ParameterizedTest(name = "{0}, with constraints: {1}")
  @MethodSource("spellings")
  void keysCompareAsTheDatabaseComparesThem(String way, boolean constraints) throws SQLException {
    assumeFalse(
        on(Database.SQLITE) && (way.equals("padding") || way.equals("scale")),
        "SQLite neither pads nor rounds");
    String type =
        switch (way) {
          case "case" -> caseless();
          case "padding" -> "CHAR(5)";
          case "scale" -> "DECIMAL(6,2)";
          default -> "INT";
        };
    create(
        "p (k " + type + (constraints ? " PRIMARY KEY" : "") + ", id INT CHECK (id > 0))",
        "c (id INT CHECK (id > 0), k "
            + type
            + (constraints ? ", FOREIGN KEY (k) REFERENCES p (k))" : ")"));
    try (Connection vendor = db.connect()) {
      insert(vendor, "p", key(way, 9, false), 9);
    }
    Connection connection =
        open("stopOnErrors=4&onStop=commit" + (constraints ? "" : "&hierarchy=c(k)->p(k)"));
    batch(
        connection,
        "p",
        row(key(way, 9, true), 8),
        row(key(way, 7, false), 0),
        row(key(way, 1, false), 1),
        row(key(way, 2, false), 2));
    batch(
        connection,
        "c",
        row(20, key(way, 2, true)),
        row(90, key(way, 9, false)),
        row(70, key(way, 7, true)),
        row(10, key(way, 1, true)),
        row(0, key(way, 2, true)));

    stop(connection::commit);

    assertThat(ids("p")).containsExactly(1, 9);
    assertThat(ids("c")).containsExactly(10);
    // The generic dialect cannot ask whether two spellings are equal unless a row has one of them.
    String ofUnstoredParent =
        on(Database.HSQLDB) && way.equals("case") ? "ORPHAN" : "PARENT_REJECTED";
    assertThat(rejected())
        .contains("PARENT_REJECTED c 90", ofUnstoredParent + " c 70", "ROLLED_BACK c 20");
  }

  private static Object key(String way, int number, boolean respelled) {
    return switch (way) {
      case "case" -> (respelled ? "K" : "k") + number;
      case "padding" -> "k" + number + (respelled ? "  " : "");
      case "scale" -> new BigDecimal(number + (respelled ? ".501" : ".5"));
      default -> respelled ? new BigDecimal(number + ".0") : (Object) number;
    };
  }

  private String caseless() {
    if (on(Database.POSTGRESQL)) {
      assumeFalse(
          db.rows("SELECT 1 FROM pg_collation WHERE collprovider = 'i' LIMIT 1").isEmpty(),
          "this build lacks ICU");
      db.execute(
          "CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
    }
    return switch (kind) {
      case H2, HSQLDB -> "VARCHAR_IGNORECASE(5)";
      case SQLITE -> "TEXT COLLATE NOCASE";
      case POSTGRESQL -> "TEXT COLLATE caseless";
      default -> "VARCHAR(5)";
    };
  }

  @Test
  void keysThatTheDatabaseTellsApartStayApart() throws SQLException {
    String type =
        on(Database.MYSQL, Database.MARIADB) ? "VARCHAR(5) COLLATE utf8mb4_bin" : "VARCHAR(5)";
    create(
        "p (k " + type + " PRIMARY KEY, id INT CHECK (id > 0))",
        "c (id INT, k " + type + ", FOREIGN KEY (k) REFERENCES p (k))");
    db.execute("INSERT INTO p VALUES ('A', 9)");
    Connection connection = open("");

    batch(connection, "p", row("a", 0), row("b", 0));
    batch(connection, "c", row(1, "A"), row(2, "a"), row(3, "B"));
    connection.commit();

    assertThat(ids("c")).containsExactly(1);
    assertThat(rejected()).endsWith("PARENT_REJECTED c 2", "ORPHAN c 3");
  }
}
