package dev.winnow.it.proxy.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Login;
import dev.winnow.it.support.Cases;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** A Query that the proxy runs statement by statement is still judged as one text. */
class WholeQueryTest extends RawClientFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "begin; delete from t; insert into t values (2), (3); commit; selec 1",
        "insert into t values (2), (3); end; select 1; return 1",
        "insert into t values (2), (3); commit; select 'open",
        "begin|rollback; insert into t values (2), (3); selec 1|select 1",
        "begin|select nope|rollback; insert into t values (2), (3); selec 1|select 1",
        "begin|select nope|rollback; insert into t values (2), (3)",
        "begin|set transaction isolation level serializable; insert into t values (2), (3); commit",
        "begin work isolation level serializable; create table made (n int); insert into made values (1), (2) -- c\n; end transaction",
        "insert into t values (2), (3); commit; select nope"
      })
  void theAnswersAndRowsAreTheServers(String queries) throws IOException {
    List<String> direct = play(proxied.db().login(), queries);

    assertThat(play(proxied.login(), queries)).isEqualTo(direct);
  }

  @Test
  void aCopyOfSwappedDatesStoresNone() throws IOException, SQLException {
    proxied.db().execute("CREATE TABLE made (id date)");
    String dates =
        IntStream.rangeClosed(1, 13)
            .mapToObj("%02d/03/2024\n"::formatted)
            .collect(Collectors.joining());

    try (Connection connection = proxied.connect()) {
      CopyManager copier = connection.unwrap(PGConnection.class).getCopyAPI();
      Cases.run(connection, "SET DateStyle = 'ISO, MDY'");
      assertThat(
              (Throwable)
                  Cases.failure(
                      "WN003",
                      () -> copier.copyIn("COPY made FROM STDIN", new StringReader(dates))))
          .hasMessageContainingAll("line 13", "SET DateStyle = 'ISO, DMY'");
      assertThat(ids("made")).isEmpty();

      Cases.run(connection, "SET DateStyle = 'ISO, DMY'");
      assertThat(copier.copyIn("COPY made FROM STDIN", new StringReader(dates))).isEqualTo(13);
    }
  }

  private List<String> play(Login login, String queries) throws IOException {
    proxied.db().execute("DROP TABLE IF EXISTS made; DELETE FROM t; INSERT INTO t VALUES (1)");
    List<String> heard = new ArrayList<>();
    try (RawClient client = connect(login, "")) {
      for (String query : queries.split("\\|", -1)) {
        heard.addAll(client.ask(query));
      }
    }
    heard.addAll(ids("t"));
    return heard;
  }
}
