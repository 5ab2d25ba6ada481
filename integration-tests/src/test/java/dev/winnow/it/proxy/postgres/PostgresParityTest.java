package dev.winnow.it.proxy.postgres;

import static dev.winnow.it.proxy.postgres.RawClient.encode;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Login;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Without a bad row, a client gets the very messages that the server would give it. */
class PostgresParityTest extends RawClientFixture {
  private static final String INSERT = "INSERT INTO t VALUES ($1, $2)";
  private static final String PREPARED =
      "SELECT name FROM pg_prepared_statements UNION ALL SELECT name FROM pg_cursors";
  private static final String TALKING =
      """
    CREATE OR REPLACE FUNCTION talk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      RAISE NOTICE 'row % %', NEW.id, repeat('x', CASE NEW.id WHEN 7 THEN 70000 ELSE 1 END);
      IF NEW.id = 0 THEN RAISE disk_full; END IF;
      RETURN NEW;
    END $$;
    CREATE TRIGGER talk BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION talk();
    CREATE CONSTRAINT TRIGGER late AFTER INSERT ON claim INITIALLY DEFERRED
      FOR EACH ROW EXECUTE FUNCTION talk()
    """;

  /** Adds each answer that it gets to a list. */
  interface Script {
    void play(RawClient client, List<String> heard) throws IOException;
  }

  private static Named<Script> queries(String name, String... queries) {
    return named(
        name,
        (client, heard) -> {
          for (String sql : queries) {
            heard.addAll(client.ask(sql));
          }
        });
  }

  static Stream<Named<Script>> simple() {
    return Stream.of(
        queries(
            "savepoints whose names differ in case",
            "BEGIN",
            "SAVEPOINT \"A\"",
            "INSERT INTO t VALUES (1)",
            "SAVEPOINT A",
            "INSERT INTO t VALUES (2)",
            "ROLLBACK TO \"a\"",
            "SELECT id FROM t",
            "ROLLBACK TO \"A\"",
            "SELECT id FROM t",
            "COMMIT"),
        queries(
            "a row that becomes several",
            "INSERT INTO t VALUES (generate_series(1, 3)) RETURNING id",
            "INSERT INTO t VALUES (generate_series(5, 4)) RETURNING id"),
        queries("nothing", "", ";", "-- c", "INSERT INTO t VALUES (1);;"),
        queries(
            "several statements",
            "INSERT INTO t VALUES (1); SELECT count(*) FROM t; INSERT INTO t VALUES (2), (3); UPDATE t SET note = 'x'"),
        queries(
            "a failure undoes the whole Query",
            "INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); SELECT 1 / 0; INSERT INTO t VALUES (3)"),
        queries(
            "a write before a failing insert",
            "INSERT INTO strict VALUES (1); INSERT INTO missing VALUES (2)"),
        queries(
            "positions",
            "SELECT 'Ã©'; INSERT INTO t VALUES (1); INSERT INTO t (id, nope) VALUES (2, 3)",
            "INSERT INTO t VALUES (1);  SELECT nope",
            "INSERT INTO t VALUES (1), (nope())",
            "INSERT INTO t VALUES (1, 2, 3)"),
        queries(
            "control among statements",
            "INSERT INTO t VALUES (1); BEGIN; INSERT INTO t VALUES (2)",
            "ROLLBACK",
            "BEGIN; INSERT INTO t VALUES (3); COMMIT; INSERT INTO t VALUES (4); SELECT 1 / 0",
            "INSERT INTO t VALUES (5); COMMIT; INSERT INTO t VALUES (6); ROLLBACK"),
        queries(
            "an aborted transaction",
            "BEGIN",
            "INSERT INTO t VALUES (1)",
            "SELECT nope",
            "INSERT INTO t VALUES (2)",
            "SAVEPOINT a",
            "COMMIT",
            "COMMIT"),
        queries(
            "a fault of the statement aborts",
            "BEGIN",
            "INSERT INTO t VALUES (1)",
            "INSERT INTO missing VALUES (1)",
            "SELECT 1",
            "ROLLBACK"),
        queries(
            "savepoints",
            "SAVEPOINT a",
            "BEGIN",
            "INSERT INTO t VALUES (1)",
            "SAVEPOINT a",
            "INSERT INTO t VALUES (2)",
            "SELECT nope",
            "ROLLBACK TO a",
            "INSERT INTO t VALUES (3)",
            "RELEASE a",
            "SAVEPOINT b",
            "RELEASE a",
            "ROLLBACK TO b",
            "COMMIT AND CHAIN",
            "INSERT INTO t VALUES (4)",
            "ABORT"),
        queries(
            "isolation",
            "BEGIN",
            "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE",
            "INSERT INTO t VALUES (1)",
            "SHOW transaction_isolation",
            "END",
            "BEGIN READ ONLY; INSERT INTO t VALUES (2)",
            "ROLLBACK"),
        queries(
            "returning",
            "INSERT INTO s (code) VALUES (5), (6) RETURNING *, id + 1 AS next",
            "INSERT INTO s (code) VALUES (7) RETURNING id; INSERT INTO s (code) VALUES (8) RETURNING id",
            "SELECT lastval()",
            "INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING RETURNING id",
            "INSERT INTO t VALUES (1), (2), (3) ON CONFLICT DO NOTHING RETURNING id",
            "INSERT INTO t VALUES (1), (4) ON CONFLICT DO NOTHING",
            "INSERT INTO s DEFAULT VALUES RETURNING id"),
        queries(
            "a strict table",
            "INSERT INTO strict VALUES (1)",
            "INSERT INTO strict VALUES (2), (1)",
            "INSERT INTO t SELECT 1 UNION ALL SELECT 1"),
        queries(
            "encodings and escapes",
            "SET client_encoding = LATIN1",
            "INSERT INTO t VALUES (1, 'é')",
            "SET client_encoding = SJIS",
            "INSERT INTO t VALUES (2, E'\u0095\\'); INSERT INTO t VALUES (3, '')",
            "RESET client_encoding",
            "SET standard_conforming_strings = off; SET escape_string_warning = off",
            "INSERT INTO t VALUES (4, 'a\\';'); INSERT INTO t VALUES (5, 'b')"),
        queries(
            "a table that is made and undone",
            "CREATE TABLE made (a int); INSERT INTO made VALUES (1); SELECT 1 / 0",
            "CREATE TABLE made (a text, b int); INSERT INTO made VALUES ('x', 2); TABLE made"),
        queries(
            "copying out",
            "INSERT INTO t VALUES (1, 'a'); COPY t TO STDOUT",
            "COPY t TO STDOUT (FORMAT csv)"),
        queries(
            "notices before a failure",
            TALKING,
            "INSERT INTO t VALUES (0)",
            "INSERT INTO t VALUES (1), (0), (2)",
            "BEGIN",
            "INSERT INTO claim VALUES (1), (0)",
            "COMMIT"),
        queries(
            "many notices, and a long one",
            TALKING,
            IntStream.rangeClosed(1, 1_500)
                .mapToObj(id -> "(" + id + ")")
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""))),
        queries(
            "prepared statements and cursors",
            "BEGIN",
            PREPARED,
            "INSERT INTO t VALUES (1), (2)",
            PREPARED,
            "COMMIT",
            PREPARED,
            "INSERT INTO t VALUES (1), (nope)",
            PREPARED),
        queries(
            "a trigger's notices",
            "CREATE OR REPLACE FUNCTION say() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE NOTICE 'row %', NEW.id; RETURN CASE WHEN NEW.id = 2 THEN NULL ELSE NEW END; END $$; CREATE TRIGGER say BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION say()",
            "INSERT INTO t VALUES (1), (2), (3)",
            "INSERT INTO t VALUES (4), (2), (5) RETURNING id"));
  }

  static Stream<Named<Script>> extended() {
    return Stream.of(
        named(
            "a pipeline",
            (c, heard) ->
                heard.addAll(
                    c.parse("a", INSERT)
                        .call("a", "1", "x")
                        .call("a", "2", null)
                        .run("SELECT count(*) FROM t")
                        .run(INSERT, "3", "?")
                        .run(INSERT, "4", "$1")
                        .sync())),
        named(
            "a pipeline is atomic",
            (c, heard) ->
                heard.addAll(
                    c.run("INSERT INTO strict VALUES (1)")
                        .run(INSERT, "1", "x")
                        .run("SELECT 1 / 0")
                        .run(INSERT, "2", "x")
                        .sync())),
        named(
            "also across a Flush",
            (c, heard) -> {
              heard.addAll(c.run(INSERT, "1", "x").send('H').until("C"));
              heard.addAll(
                  c.run("INSERT INTO missing VALUES ($1)", "1").run(INSERT, "2", "x").sync());
            }),
        named(
            "an earlier failure skips the inserts",
            (c, heard) -> {
              heard.addAll(
                  c.run("SELECT nope")
                      .parse("a", INSERT)
                      .call("a", "1", "x")
                      .query("SELECT 1")
                      .sync());
              heard.addAll(c.call("a", "1", "x").sync());
            }),
        named(
            "several Syncs at once",
            (c, heard) -> {
              c.run("SELECT nope")
                  .send('S')
                  .run(INSERT, "1", "x")
                  .send('S')
                  .run("SELECT 1")
                  .send('S')
                  .run(INSERT, "2", "x")
                  .send('S')
                  .send('S');
              for (int i = 0; i < 5; i++) {
                heard.addAll(c.until("Z"));
              }
            }),
        named(
            "a subquery after RETURNING sees the earlier inserts",
            (c, heard) -> {
              c.parse("a", INSERT + " RETURNING (SELECT count(*) FROM t)");
              heard.addAll(c.call("a", "1", "x").call("a", "2", "x").call("a", "3", "x").sync());
            }),
        named(
            "control in a pipeline",
            (c, heard) -> {
              heard.addAll(
                  c.run(INSERT, "1", "x")
                      .run("BEGIN")
                      .run(INSERT, "2", "x")
                      .run("SAVEPOINT a")
                      .run(INSERT, "3", "x")
                      .sync());
              heard.addAll(
                  c.run("ROLLBACK TO a")
                      .run("COMMIT")
                      .run(INSERT, "4", "x")
                      .run("ROLLBACK")
                      .run(INSERT, "5", "x")
                      .sync());
            }),
        named(
            "binary parameters of no stated type",
            (c, heard) -> {
              heard.addAll(
                  c.parse("a", "INSERT INTO t (note, id) VALUES ($2, $1), ($2, $1 + 1)")
                      .describe('S', "a")
                      .send('H')
                      .until("n"));
              heard.addAll(c.call("a", encode(7), "x").sync());
              heard.addAll(c.run(INSERT, encode(9), "y").sync());
            }),
        named(
            "row limits and formats",
            (c, heard) ->
                heard.addAll(
                    c.parse("", "INSERT INTO s (code) VALUES ($1), (2), (3) RETURNING id, code")
                        .describe('S', "")
                        .bind("p", "", 1, "1")
                        .describe('P', "p")
                        .execute("p", 2)
                        .run(INSERT, "1", "x")
                        .execute("p", 1)
                        .execute("p", 0)
                        .send('C', 'P', "p")
                        .execute("p", 0)
                        .sync())),
        named(
            "the unnamed statement and a cursor survive",
            (c, heard) -> {
              heard.addAll(
                  c.parse("", "SELECT generate_series(1, 3)")
                      .bind("", "", 0)
                      .execute("", 1)
                      .parse("a", INSERT)
                      .bind("i", "a", 0, "1", "x")
                      .execute("i", 0)
                      .execute("", 1)
                      .sync());
              heard.addAll(c.call("").sync());
            }),
        named(
            "the unnamed statement outlasts the proxy's own",
            (c, heard) -> {
              heard.addAll(
                  c.parse("", "SELECT $1::int").parse("b", "BEGIN").parse("a", INSERT).sync());
              heard.addAll(c.call("b").describe('S', "").call("a", "1", "x").call("", "5").sync());
              heard.addAll(c.call("a", "2", "x").bind("", "none", 0).parse("", "SELECT 6").sync());
              heard.addAll(c.parse("r", "ROLLBACK").call("r").call("", "7").sync());
            }),
        named(
            "the proxy's statements are neither listed nor dropped",
            (c, heard) -> {
              c.ask(
                  "CREATE OR REPLACE FUNCTION forget() RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'DEALLOCATE ALL'; END $$");
              int id = 0;
              for (String sql :
                  List.of(
                      "SELECT 1",
                      PREPARED,
                      "BEGIN",
                      "SELECT forget()",
                      "DO $$ BEGIN PERFORM forget(); END $$",
                      "DEALLOCATE ALL",
                      PREPARED)) {
                heard.addAll(c.run(INSERT, "" + ++id, "x").run(INSERT, "" + ++id, "x").sync());
                heard.addAll(c.ask(sql));
              }
            }),
        named(
            "a COPY that is refused early or late",
            (c, heard) -> {
              heard.addAll(c.ask("COPY missing FROM STDIN"));
              heard.addAll(c.ask("BEGIN READ ONLY; COPY t FROM STDIN"));
              heard.addAll(c.ask("COPY t FROM STDIN"));
              c.ask("ROLLBACK; BEGIN");
              heard.addAll(c.query("COPY t FROM STDIN (FREEZE)").send('c').until("Z"));
            }),
        named(
            "misuse",
            (c, heard) -> {
              heard.addAll(c.parse("a", INSERT).parse("a", "SELECT 1").sync());
              heard.addAll(c.parse("b", "SELECT 1").parse("b", INSERT).sync());
              heard.addAll(c.call("a", "1").sync());
              heard.addAll(c.call("a", "1", "x").execute("", 0).sync());
              heard.addAll(c.send('C', 'S', "a").call("a", "1", "x").sync());
              heard.addAll(c.parse("", "INSERT INTO t (nope) VALUES ($1)").sync());
              heard.addAll(c.call("", "1").sync());
              heard.addAll(c.run("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)").sync());
            }),
        named(
            "prepared statements by SQL",
            (c, heard) -> {
              for (String forget :
                  List.of(
                      "DEALLOCATE A",
                      "DEALLOCATE ALL",
                      "EXECUTE a (0, 'x'); DEALLOCATE PREPARE a",
                      "DISCARD ALL")) {
                heard.addAll(
                    c.parse("a", INSERT).call("a", String.valueOf(heard.size() + 1), "x").sync());
                heard.addAll(c.ask(forget));
                heard.addAll(c.call("a", "1", "x").sync());
              }
              heard.addAll(c.run(INSERT, "99", "x").sync());
            }),
        named(
            "a setting in a pipeline",
            (c, heard) -> {
              c.run("SET client_encoding = LATIN1").run("INSERT INTO t VALUES (1, 'é')").sync();
              heard.addAll(c.ask("RESET client_encoding"));
            }),
        named(
            "a function call",
            (c, heard) -> {
              int int4pl = 177;
              byte[] call = encode(int4pl, (short) 0, (short) 2, 1, '1', 1, '2', (short) 0);
              heard.addAll(c.send('F', (Object) call).until("Z"));
              c.ask("BEGIN");
              heard.addAll(c.run(INSERT, "1", "x").send('F', (Object) call).until("Z"));
            }),
        named(
            "a strict COPY",
            (c, heard) -> {
              heard.addAll(
                  c.query("COPY strict FROM STDIN")
                      .send('d', "1\n".getBytes(ISO_8859_1))
                      .send('c')
                      .until("Z"));
              heard.addAll(
                  c.run("COPY strict FROM STDIN")
                      .send('S')
                      .send('d', "2\n".getBytes(ISO_8859_1))
                      .send('c')
                      .sync());
              heard.addAll(
                  c.query("COPY strict FROM STDIN")
                      .send('d', "x\n".getBytes(ISO_8859_1))
                      .until("Z"));
              heard.addAll(
                  c.send('d', "3\n".getBytes(ISO_8859_1))
                      .send('c')
                      .query("COPY strict FROM STDIN")
                      .send('f', "no")
                      .until("Z"));
            }),
        named(
            "a COPY among statements",
            (c, heard) -> {
              heard.addAll(
                  c.query("INSERT INTO t VALUES (1); COPY t FROM STDIN").send('c').until("Z"));
              heard.addAll(
                  c.query("COPY t (id) FROM STDIN; SELECT 1 / 0")
                      .send('d', "2\n".getBytes(ISO_8859_1))
                      .send('c')
                      .until("Z"));
              heard.addAll(
                  c.run("COPY t (id) FROM STDIN")
                      .send('S')
                      .send('d', "3\n".getBytes(ISO_8859_1))
                      .send('c')
                      .sync());
            }));
  }

  @ParameterizedTest
  @MethodSource({"simple", "extended"})
  void answersAsTheServerDoes(Script script) throws IOException {
    List<String> direct = play(script, proxied.db().login());
    freshTables();
    assertThat(String.join("\n", play(script, proxied.login())))
        .isEqualTo(String.join("\n", direct));
  }

  @ParameterizedTest
  @MethodSource({"simple", "extended"})
  void answersSoWhereNoLoadIsDeclared(Script script) throws IOException {
    List<String> direct = play(script, proxied.db().login());
    for (String options : List.of("excludeTables=strict", "tolerate=none")) {
      freshTables();
      try (ProxiedDatabase undeclared = ProxiedDatabase.undeclaredBefore(proxied.db(), options)) {
        assertThat(String.join("\n", play(script, undeclared.login())))
            .as(options)
            .isEqualTo(String.join("\n", direct));
      }
    }
  }

  /** The proxy has answered the Parse and the Bind, and binds the values to a portal of its own. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoneRowGetsTheServersError(boolean afterASkippedRow) throws IOException {
    Script script =
        (c, heard) -> {
          c.ask("INSERT INTO t VALUES (1)");
          for (String begin : List.of("SELECT 1", "BEGIN")) {
            for (String[] row : new String[][] {{"1", "x"}, {"2", "too long"}, {"two", "x"}}) {
              String literal =
                  "INSERT INTO t VALUES ('%s', '%s') RETURNING id".formatted(row[0], row[1]);
              c.ask(begin);
              heard.addAll(
                  c.run(INSERT, (Object[]) row).run("INSERT INTO strict VALUES (1)").sync());
              c.ask("ROLLBACK; " + begin);
              heard.addAll(c.run("INSERT INTO strict VALUES (2)").run(literal).sync());
              c.ask("ROLLBACK; " + begin);
              heard.addAll(c.ask(literal));
              c.ask("ROLLBACK; " + begin);
              heard.addAll(c.ask("INSERT INTO t VALUES (3); " + literal + "; SELECT 1"));
              c.ask("ROLLBACK");
            }
          }
          heard.removeIf(answer -> answer.matches("[12n]|T .*"));
          heard.replaceAll(answer -> answer.replace("portal \"winnow_0\"", "unnamed portal"));
        };
    Script withLoad =
        (c, heard) -> {
          if (afterASkippedRow) {
            c.ask("INSERT INTO claim VALUES (1), (1)");
          }
          script.play(c, heard);
        };
    List<String> direct = play(withLoad, proxied.db().login());
    freshTables();
    try (ProxiedDatabase undeclared = ProxiedDatabase.undeclaredBefore(proxied.db(), "")) {
      assertThat(play(withLoad, undeclared.login())).containsExactlyElementsOf(direct);
    }
  }

  private List<String> play(Script script, Login login) throws IOException {
    List<String> heard = new ArrayList<>();
    try (RawClient client = connect(login, "")) {
      script.play(client, heard);
      heard.addAll(client.ask("ROLLBACK"));
    }
    for (String table : List.of("t", "s", "strict")) {
      heard.add(table + proxied.db().rows("SELECT * FROM " + table + " ORDER BY id"));
    }
    return heard;
  }
}
