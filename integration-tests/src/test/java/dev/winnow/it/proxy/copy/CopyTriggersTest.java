package dev.winnow.it.proxy.copy;

import static dev.winnow.it.proxy.copy.CopyClient.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How often a COPY's triggers fire. Their notices tell, since no rollback takes those back. */
class CopyTriggersTest extends CopyFixture {
  private static final String COPY = "COPY t (id, a) FROM STDIN";
  private static final String FILLER = "x".repeat(10_000);

  // So many such rows are more than the engine takes at once.
  private static final int MANY = 700;

  @BeforeEach
  void createTable() {
    db.execute(
        """
        CREATE TABLE p (id int PRIMARY KEY);
        CREATE TABLE t (id int PRIMARY KEY, a text, p int REFERENCES p DEFAULT 1);
        INSERT INTO p VALUES (1);
        CREATE SEQUENCE fired;
        CREATE FUNCTION begun() RETURNS trigger LANGUAGE plpgsql AS
          $$BEGIN RAISE NOTICE 'begun %', nextval('fired'); RETURN NULL; END$$;
        CREATE FUNCTION added() RETURNS trigger LANGUAGE plpgsql AS
          $$BEGIN RAISE NOTICE 'added %', (SELECT count(*) FROM added); RETURN NULL; END$$;
        CREATE TRIGGER begun BEFORE INSERT ON t EXECUTE FUNCTION begun();
        CREATE TRIGGER added AFTER INSERT ON t REFERENCING NEW TABLE added EXECUTE FUNCTION added()
        """);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, MANY})
  void cleanDataIsOneStatement(int rows) throws SQLException {
    String data = rows == 0 ? "" : lines(rows, i -> i + "\t" + FILLER);

    assertThat(copy(COPY, data)).isEqualTo(rows);
    execute("DELETE FROM t");
    proxied.setAutoCommit(false);
    assertThat(copy(COPY, data)).isEqualTo(rows);
    proxied.commit();

    assertThat(notices()).containsExactly("begun 1", "added " + rows, "begun 2", "added " + rows);
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("" + rows);
  }

  @Test
  void noRowsAreNoOtherWorkBesideASkippedRow() throws SQLException {
    try (ProxiedDatabase undeclared = ProxiedDatabase.undeclaredBefore(db, "");
        Connection connection = undeclared.connect()) {
      connection.setAutoCommit(false);
      assertThat(CopyClient.in(connection, "COPY p FROM STDIN", "2\n2\n")).isOne();
      assertThat(CopyClient.in(connection, COPY, "")).isZero();
      connection.commit();
    }
    assertThat(db.rows("SELECT id FROM p ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void alsoWhereKeysMustBeReadBack() throws SQLException {
    db.execute(
        "ALTER TABLE t ADD k uuid UNIQUE DEFAULT gen_random_uuid()",
        "CREATE TABLE c (k uuid REFERENCES t (k))");

    assertThat(copy(COPY, lines(15_001, i -> i + "\tx"))).isEqualTo(15_001);

    assertThat(notices()).containsExactly("begun 1", "added 15001");

    // The engine could not write these as one statement, and the server alone knows no hierarchy.
    execute("DELETE FROM t");
    proxied.setAutoCommit(false);
    execute("SET LOCAL winnow.maxErrors = 0");
    assertThat(failure(() -> copy(COPY, lines(15_001, i -> i + "\tx"))).getSQLState())
        .isEqualTo("WN006");
  }

  @Test
  void muchCleanDataStillOpensHierarchies() throws SQLException {
    db.execute("CREATE TABLE c (t int REFERENCES t, n int NOT NULL)");
    proxied.setAutoCommit(false);
    execute("SET LOCAL winnow.onHierarchyError = 'skipHierarchy'");

    assertThat(copy(COPY, lines(MANY, i -> i + "\t" + FILLER))).isEqualTo(MANY);
    assertThat(notices()).containsExactly("begun 1", "added " + MANY);
    execute("INSERT INTO c VALUES (1, 1), (2, 1), (2, NULL)");
    proxied.commit();

    assertThat(db.rows("SELECT id FROM t WHERE id < 4 ORDER BY id")).containsExactly("1", "3");
    assertThat(db.rows("SELECT t FROM c")).containsExactly("1");
  }

  @Test
  void aDeferredOrphanAmongMuchDataIsOneReject() throws SQLException {
    db.execute("ALTER TABLE t ALTER CONSTRAINT t_p_fkey DEFERRABLE INITIALLY DEFERRED");
    String data = lines(MANY, i -> i + "\t" + FILLER + "\t" + (i == 650 ? 9 : 1));

    assertThat(copy("COPY t FROM STDIN", data)).isEqualTo(MANY - 1);
    assertThat(faults()).containsExactly("650 MISSING_PARENT p");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1\trepeat", "x\tno number", "short"})
  void muchDirtyDataIsStillALoad(String bad) throws SQLException {
    proxied.setAutoCommit(false);
    assertThat(copy(COPY, lines(MANY, i -> i == 650 ? bad : i + "\t" + FILLER)))
        .isEqualTo(MANY - 1);
    proxied.commit();

    assertThat(faults()).singleElement().asString().startsWith("650 ");
    assertThat(
            notices().stream()
                .filter(notice -> notice.startsWith("added"))
                .mapToInt(notice -> Integer.parseInt(notice.substring("added ".length())))
                .sum())
        .isEqualTo(MANY - 1);
  }

  @Test
  void muchCleanDataPassesNeitherAStopNorASkippedKeyNorACheckpoint() throws SQLException {
    String data = lines(MANY, i -> i + "\t" + FILLER);
    proxied.setAutoCommit(false);
    execute("SET LOCAL winnow.maxErrors = 0");
    failure(() -> execute("INSERT INTO t VALUES (NULL)"));
    assertThat(failure(() -> copy(COPY, data)).getSQLState()).isEqualTo("WN001");
    proxied.rollback();

    db.execute("ALTER TABLE p ADD name text");
    execute("INSERT INTO p VALUES (1, 'another'), (2, 'new')");
    assertThat(copy("COPY t FROM STDIN", data.replace("\n", "\t1\n"))).isZero();
    proxied.clearWarnings();
    assertThat(copy("COPY t FROM STDIN", data.replace("\n", "\t2\n"))).isEqualTo(MANY);
    assertThat(notices()).hasSize(2).endsWith("added " + MANY);
    proxied.rollback();

    proxied.setAutoCommit(true);
    execute("SET winnow.checkpoint = 'feed'");
    assertThat(copy(COPY, data)).isEqualTo(MANY);
    proxied.close();
    proxied = proxy.connect();
    execute("SET winnow.checkpoint = 'feed'");
    copy(COPY, data);
    assertThat(notices()).isEmpty();
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("" + MANY);
  }

  @Test
  void eachRowsNoticeComesOnceThoughRowsAreTriedAgain() throws SQLException {
    db.execute(
        """
        CREATE TABLE r (id int CHECK (id % 10 <> 4));
        CREATE FUNCTION seen() RETURNS trigger LANGUAGE plpgsql AS
          $$BEGIN RAISE NOTICE '%', NEW.id; RETURN NEW; END$$;
        CREATE TRIGGER seen BEFORE INSERT ON r FOR EACH ROW EXECUTE FUNCTION seen()
        """);
    String data = lines(30, Integer::toString);

    assertThat(copy("COPY r FROM STDIN", data)).isEqualTo(27);

    assertThat(notices())
        .filteredOn(notice -> !notice.startsWith("Winnow"))
        .isEqualTo(data.lines().toList());
  }

  private List<String> notices() throws SQLException {
    List<String> notices = new ArrayList<>();
    for (SQLWarning each = proxied.getWarnings(); each != null; each = each.getNextWarning()) {
      notices.add(each.getMessage());
    }
    return notices;
  }
}
