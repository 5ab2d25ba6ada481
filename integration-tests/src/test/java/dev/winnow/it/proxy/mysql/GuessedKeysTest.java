package dev.winnow.it.proxy.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Children that name their parents by line number, after one line was left out. */
@ParameterizedClass
@EnumSource(
    value = Database.class,
    names = {"MYSQL", "MARIADB"})
class GuessedKeysTest extends RawCases {
  private static final String LOAD = "LOAD DATA LOCAL INFILE 'rows' INTO TABLE ";

  @BeforeEach
  void createNumberedTables() {
    db.execute(
        "CREATE TABLE n (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(5))",
        "CREATE TABLE k (id INT, nid INT, FOREIGN KEY (nid) REFERENCES n (id))");
  }

  @Test
  void aFileTellsNoKeysSoItsChildrenWaitForAQuery() throws IOException {
    assertThat(client.load(LOAD + "n (name)", "a\ntoo long\nc\n")).isEqualTo("ok 2");

    assertThat(client.load(LOAD + "k", "1\t1\n2\t2\n")).contains("#WN003", "generated keys");
    String key = client.run("SELECT id FROM n WHERE name = 'c'");
    assertThat(client.load(LOAD + "k", "3\t" + key + "\n")).isEqualTo("ok 1");
    assertThat(ids("k")).isEqualTo("3");
  }

  @Test
  void anInsertIdTellsThem() throws IOException {
    client.run("INSERT INTO n (name) VALUES ('a'), ('too long'), ('c')");
    long first = client.ok.insertId();
    client.run(
        "INSERT INTO k VALUES (1, %d), (2, %d), (3, %d)".formatted(first, first + 1, first + 2));

    assertThat(db.rows("SELECT k.id, name FROM k JOIN n ON n.id = nid ORDER BY 1"))
        .containsExactly("1|a", "3|c");
  }
}
