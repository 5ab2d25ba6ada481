package dev.winnow.it.proxy.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Older releases of psql run a COPY's data as SQL unless they are asked for it. The newest drop it
 * either way, so only the messages show that the proxy asks before it refuses.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CopyRefusalsTest {
  private static final String COPY = "COPY note (body) FROM STDIN";

  private ProxiedDatabase proxy;

  @BeforeAll
  void start() {
    proxy = ProxiedDatabase.undeclared(Database.POSTGRESQL, "excludeTables=strict&max-packet=1M");
    proxy
        .db()
        .execute(
            "CREATE TABLE claim (id serial PRIMARY KEY, n int CHECK (n > 0))",
            "CREATE TABLE note (body text, claim int REFERENCES claim)",
            "CREATE TABLE strict (body text)",
            "CREATE VIEW notes AS SELECT body FROM note");
  }

  @AfterAll
  void stop() {
    if (proxy != null) {
      proxy.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      textBlock =
          """
          # What the server refuses late
          COPY note (body) FROM STDIN (FREEZE) > 55000
          COPY strict FROM STDIN (FREEZE) > 55000
          COPY notes FROM STDIN > 42809
          BEGIN|COPY note (body) FROM STDIN FREEZE > 55000
          # Half of a limit
          SET winnow.maxErrorPercent = 5|COPY note (body) FROM STDIN > WN002
          # A load that has stopped
          BEGIN|SET LOCAL winnow.maxErrors = 0|INSERT INTO note VALUES ('', 9)|COPY note (body) FROM STDIN > WN001
          # A transaction that a refusal has aborted
          BEGIN|SET LOCAL winnow.nonsense = 1|COPY note (body) FROM STDIN > 25P02
          BEGIN|SET LOCAL winnow.nonsense = 1|COPY strict FROM STDIN WHERE true > 25P02
          # The same where the refusal has a state of the server's
          BEGIN|COPY note (body) FROM STDIN CSV HEADER|COPY note (body) FROM STDIN > 25P02
          # A table that a stop has rolled back
          SET winnow.maxErrors = 0|SET winnow.onStop = 'rollback'|BEGIN|CREATE TABLE made (body text NOT NULL)|INSERT INTO made VALUES (NULL)|COPY made FROM STDIN > 42P01
          # A stop in an earlier statement of the same query
          SET winnow.maxErrors = 0|INSERT INTO note VALUES ('', 9); COPY note (body) FROM STDIN > WN001
          # A guard, before a COPY that is relayed
          INSERT INTO claim (n) VALUES (0), (1)|COPY note (body) FROM STDIN WHERE true > WN003
          """)
  void theDataIsAskedForFirst(String queries, String state) throws IOException {
    assertAsksAndFails(lastAnswers(queries.split("\\|", -1)), state);
  }

  @Test
  void alsoThatOfAQueryThatIsTooLarge() throws IOException {
    String large = "SELECT '" + "x".repeat(1 << 20);

    assertAsksAndFails(lastAnswers(large + "'; " + COPY), "WN006");
    assertThat(lastAnswers(large + "; " + COPY + "'").get(0)).startsWith("E").contains("WN006");
  }

  private void assertAsksAndFails(List<String> answers, String state) {
    assertThat(answers).hasSize(3);
    assertThat(answers.get(0)).startsWith("G");
    assertThat(answers.get(1)).startsWith("E").contains(state);
    assertThat(proxy.db().rows("SELECT body FROM note")).isEmpty();
  }

  /** Without notices. Each COPY that asks gets one line, which is good as text but no CSV. */
  private List<String> lastAnswers(String... queries) throws IOException {
    List<String> answers = new ArrayList<>();
    try (RawClient client = RawClient.loggedIn(proxy.login(), "search_path", proxy.db().name())) {
      for (String query : queries) {
        answers.clear();
        client.query(query);
        String answer;
        do {
          answer = client.next();
          answers.add(answer);
          if (answer.startsWith("G")) {
            client.send('d', '"', 'x', '\n').send('c');
          }
        } while (!answer.startsWith("Z") && !answer.equals("closed"));
      }
    }
    answers.removeIf(answer -> answer.startsWith("N"));
    return answers;
  }
}
