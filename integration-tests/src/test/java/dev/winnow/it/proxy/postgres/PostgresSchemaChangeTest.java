package dev.winnow.it.proxy.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables and settings that change between two statements neither bend rows nor hide them. */
class PostgresSchemaChangeTest extends RawClientFixture {
  private static final String RETURNING = "INSERT INTO t (id) VALUES ($1) RETURNING *";
  private static final String TO_TEXT = "ALTER TABLE t ALTER id TYPE text";
  // The bytes of a euro sign in UTF-8.
  private static final String EURO = "\u00e2\u0082\u00ac";

  @Test
  void aParseSeesWhatAnotherSessionAltered() throws IOException {
    try (RawClient client = connect("")) {
      client.run(RETURNING, "007").sync();
      proxied.db().execute(TO_TEXT + ", ADD more int");
      assertThat(client.run(RETURNING, "008").sync()).contains("D 008|NULL|NULL", "C INSERT 0 1");
    }
  }

  @Test
  void aParseSeesWhatARoutineAltered() throws IOException {
    try (RawClient client = connect("")) {
      client.ask("BEGIN");
      client.run(RETURNING, "007").sync();
      client.ask("DO $$ BEGIN " + TO_TEXT + "; END $$");
      assertThat(client.run(RETURNING, "008").sync()).contains("D 008|NULL");
    }
  }

  @Test
  void aParseSeesTheTimeZoneThatAFunctionSet() throws IOException {
    String insert = "INSERT INTO made VALUES ($1, '2020-01-01') RETURNING at";
    try (RawClient client = connect("-c TimeZone=UTC")) {
      client.ask("CREATE TABLE made (id int, at timestamptz)");
      client.ask(
          "CREATE FUNCTION pg_temp.move() RETURNS void LANGUAGE sql"
              + " AS $$ SET TimeZone = 'Asia/Tokyo' $$");
      client.ask("BEGIN");
      assertThat(client.run(insert, "1").sync()).contains("D 2020-01-01 00:00:00+00");
      client.ask("SELECT pg_temp.move()");
      assertThat(client.run(insert, "2").sync()).contains("D 2020-01-01 00:00:00+09");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ADD more int", "ALTER id TYPE real"})
  void anInsertThatNoLongerReturnsWhatWasDescribedStoresNothing(String change) throws IOException {
    try (RawClient client = connect("")) {
      client.parse("a", RETURNING).describe('S', "a").sync();
      proxied.db().execute("ALTER TABLE t " + change);
      assertThat(brief(client.call("a", "1").sync())).endsWith("E 0A000", "Z I");
    }
    assertThat(ids("t")).isEmpty();
  }

  @Test
  void pgjdbcPreparesAnewWhenTheResultHasChanged() throws SQLException {
    try (Connection connection = proxied.connect("prepareThreshold=1");
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO s (code) VALUES (?) RETURNING *")) {
      int code = 0;
      for (String change : List.of("ADD a int", "ADD b int", "DROP a", "DROP b")) {
        proxied.db().execute("ALTER TABLE s " + change);
        for (int i = 0; i < 2; i++) {
          insert.setInt(1, ++code);
          try (ResultSet row = insert.executeQuery()) {
            assertThat(row.next()).isTrue();
            assertThat(row.getInt("code")).isEqualTo(code);
          }
        }
      }
    }
    assertThat(ids("s")).hasSize(8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"client_encoding = latin1", "standard_conforming_strings = off"})
  void aTextThatWouldNowMeanSomethingElseIsRefused(String setting) throws IOException {
    String insert = "INSERT INTO t VALUES (1, '" + EURO + "\\n')";
    try (RawClient client = connect("-c client_encoding=UTF8")) {
      assertThat(brief(client.ask("SET " + setting + ";" + insert))).contains("E WN003");
      client.parse("a", insert).parse("b", "INSERT INTO t VALUES (2, 'plain')").sync();
      client.ask("SET " + setting);
      assertThat(brief(client.call("a").sync())).containsExactly("E WN003", "Z I");
      client.call("b").sync();
    }
    assertThat(ids("t")).containsExactly("2");
  }
}
