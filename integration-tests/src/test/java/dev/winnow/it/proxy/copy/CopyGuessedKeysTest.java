package dev.winnow.it.proxy.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.support.Cases;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Children that name their parents by line number, after one line was left out. */
class CopyGuessedKeysTest extends CopyFixture {

  @Test
  void theyWaitUntilAQueryHasNamedTheParents() throws SQLException {
    db.execute(
        "CREATE TABLE n (id serial PRIMARY KEY, name varchar(5))",
        "CREATE TABLE k (id int, nid int REFERENCES n)");
    assertThat(copy("COPY n (name) FROM STDIN", "a\ntoo long\nc\n")).isEqualTo(2);

    assertThat(Cases.failure("WN003", () -> copy("COPY k FROM STDIN", "1\t1\n2\t2\n")).getMessage())
        .contains("generated keys");
    long key = Cases.numbers(proxied, "SELECT id FROM n WHERE name = 'c'").get(0);
    assertThat(copy("COPY k FROM STDIN", "3\t" + key + "\n")).isEqualTo(1);
    assertThat(db.rows("SELECT k.id, name FROM k JOIN n ON n.id = nid")).containsExactly("3|c");
  }
}
