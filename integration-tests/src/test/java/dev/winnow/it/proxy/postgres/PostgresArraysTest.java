package dev.winnow.it.proxy.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Login;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Unnested arrays as clients other than JDBC bind them. */
class PostgresArraysTest extends RawClientFixture {

  private static final String INSERT =
      "INSERT INTO t SELECT unnest($1::int[]), unnest($2::text[]) RETURNING id";
  private static final int INT2 = 21;
  private static final int INT4 = 23;
  private static final int TEXT = 25;

  @Test
  void aBadElementOfABinaryArrayIsOneReject() throws IOException {
    try (RawClient client = connect("")) {
      client.parse("a", INSERT).describe('S', "a");
      assertThat(client.sync()).contains("t 1007 1009");

      client.call(
          "a",
          array(INT4, 1, 2, 3, new byte[5], 5, 6),
          array(TEXT, "a", "nul\0", "\377", "d", "e"));

      assertThat(client.sync())
          .contains("D 1", "D 5", "D 6")
          .noneMatch(line -> line.startsWith("E"));
    }
    assertThat(proxied.db().rows("SELECT id, coalesce(note, '-') FROM t ORDER BY id"))
        .containsExactly("1|a", "5|e", "6|-");
  }

  @Test
  void anElementHasTheTypeOfItsArray() throws IOException {
    proxied
        .db()
        .execute("DROP TYPE IF EXISTS mood CASCADE; CREATE TYPE mood AS ENUM ('ok', 'sad')");
    int mood = Integer.parseInt(proxied.db().rows("SELECT 'mood'::regtype::oid").get(0));
    try (RawClient client = connect("")) {
      client
          .parse(
              "",
              "INSERT INTO t (id, note) SELECT * FROM UNNEST(($1)::bigint[], ($2)::mood[])",
              1005)
          .call(
              "",
              array(INT2, (short) 1, (short) 1, (short) 2, (short) 3),
              array(mood, "ok", "ok", "glad", "sad"));
      assertThat(client.sync()).noneMatch(line -> line.startsWith("E"));
      client.run("INSERT INTO t SELECT a, $2 FROM unnest($1::int[]) a", "{4,x,\"5\"}", "same");
      assertThat(client.sync()).noneMatch(line -> line.startsWith("E"));
      client.run(
          "INSERT INTO t SELECT a::int, b FROM (VALUES ('y'::int, $2), (6, $1)) v (a, b)",
          "one",
          "two");
      assertThat(client.sync()).noneMatch(line -> line.startsWith("E"));
    }
    assertThat(proxied.db().rows("SELECT * FROM t ORDER BY id"))
        .containsExactly("1|ok", "3|sad", "4|same", "5|same", "6|one");
  }

  @Test
  void withoutABadRowTheAnswersAreTheServers() throws IOException {
    List<String> direct = play(proxied.db().login());
    freshTables();

    assertThat(play(proxied.login())).containsExactlyElementsOf(direct);
  }

  private List<String> play(Login login) throws IOException {
    List<String> heard = new ArrayList<>();
    try (RawClient client = connect(login, "")) {
      client.parse("a", INSERT).describe('S', "a");
      client.call("a", array(INT4, 1, 2), "{a}");
      client.call("a", "{}", null).call("a", RawClient.encode(0, 0, INT4), "{}");
      client.call("a", "{{3},{4}}", "[0:1]={c,d}").call("a", "{5}", "{e}");
      client.bind("p", "a", 1, "{6,7,8}", "{f,g,h}").describe('P', "p");
      heard.addAll(client.execute("p", 2).execute("p", 2).sync());
      client.run("INSERT INTO strict SELECT unnest($1::int[])", "{1,2}");
      client.run("INSERT INTO t SELECT a, a FROM unnest($1::int[]) a", array(INT4, 9, 10));
      heard.addAll(client.sync());
      heard.addAll(
          client.ask(
              "INSERT INTO s (code) SELECT * FROM unnest('{1,2}'::int[]) RETURNING *; SELECT 1"));
      for (Object broken :
          List.of("{11,", array(TEXT, "11"), RawClient.encode(1, 0, INT4, 2, 1, 4, 11))) {
        heard.addAll(
            brief(client.call("a", broken, "{a}").sync()).stream()
                .filter(line -> !line.equals("2"))
                .toList());
      }
      heard.addAll(client.ask("INSERT INTO s (code) SELECT * FROM (VALUES ('3'), ('4')) v"));
      heard.addAll(client.ask("INSERT INTO t (id, nope) SELECT * FROM (VALUES (1, 2), (3, 4)) v"));
    }
    for (String table : List.of("t", "s", "strict")) {
      heard.add(table + proxied.db().rows("SELECT * FROM " + table + " ORDER BY id"));
    }
    return heard;
  }

  /** An array in the binary format. */
  private static byte[] array(int type, Object... elements) throws IOException {
    List<Object> parts = new ArrayList<>(List.of(1, 0, type, elements.length, 1));
    for (Object element : elements) {
      byte[] bytes =
          element instanceof String text ? text.getBytes(ISO_8859_1) : RawClient.encode(element);
      parts.add(RawClient.encode(bytes.length, bytes));
    }
    return RawClient.encode(parts.toArray());
  }
}
