package dev.winnow.it.proxy.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** psycopg2 takes a failed COMMIT for the end of its transaction, and so sends no ROLLBACK. */
class StopAtCommitTest {
  private static final String SCRIPT =
      """
      import sys, psycopg2
      port, user, password, database, schema = sys.argv[1:]
      def connect():
          return psycopg2.connect(host="127.0.0.1", port=port, user=user, password=password,
                                  dbname=database, options="-c search_path=" + schema)
      loader = connect()
      loader.cursor().execute("INSERT INTO p VALUES (1), (2), (2)")
      try:
          loader.commit()
      except psycopg2.Error as stop:
          print(stop.pgcode)
      loader.rollback()
      other = connect().cursor()
      other.execute("LOCK TABLE p NOWAIT")
      other.execute("SELECT count(*) FROM p")
      print(other.fetchone()[0])
      """;

  @Test
  void noLockOutlivesTheRollback() throws IOException {
    try (ProxiedDatabase proxied = ProxiedDatabase.create(Database.POSTGRESQL, "maxErrors=0")) {
      proxied
          .db()
          .execute("CREATE TABLE p (id INT PRIMARY KEY)", "CREATE TABLE c (p INT REFERENCES p)");
      Login login = proxied.login();

      String printed =
          ProcessResult.run(
                  List.of(
                      ClientProgram.python("psycopg2").toString(),
                      "-",
                      "" + login.port(),
                      login.user(),
                      login.password(),
                      login.database(),
                      proxied.db().name()),
                  Map.of(),
                  SCRIPT.getBytes(StandardCharsets.UTF_8))
              .succeeded();

      assertThat(printed.lines()).containsExactly("WN001", "0");
    }
  }
}
