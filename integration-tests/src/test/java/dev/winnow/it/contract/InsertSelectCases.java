package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.FrontDifference;
import dev.winnow.it.support.Setup;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An INSERT … SELECT that holds all its rows is a load, like INSERT … VALUES. */
abstract class InsertSelectCases extends Cases {

  private static final String PARENTS = "INSERT INTO p SELECT unnest(?::int[]), unnest(?::text[])";
  private static final String CHILDREN =
      "INSERT INTO c SELECT id, pid, ? FROM unnest(?::int[], ?::int[]) u (id, pid)";

  InsertSelectCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    onlyOn(Database.POSTGRESQL, Database.H2, Database.SQLITE);
    createParentAndChild();
  }

  @Test
  void aValuesListIsALoadWithNoOptionSet() throws SQLException {
    WinnowConnection connection = openAsGiven("");
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO p (id, name) SELECT * FROM (VALUES (?, 'a'), (2, NULL), (?, ?)) AS v")) {
      bind(insert, 1, 3, "c");
      assertThat(insert.executeUpdate()).isEqualTo(2);
    }

    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|a", "3|c");
    assertThat(rejected()).containsExactly("INVALID p 2");
    assertThat(connection.report().strictInserts()).isZero();
  }

  @Test
  void boundArraysOfUnequalLengthArePaddedWithNull() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    Connection connection = openAutoCommit("");
    String arrays = on(Database.H2) ? "CAST(? AS INT ARRAY), CAST(? AS VARCHAR ARRAY)" : "?, ?";
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO p SELECT * FROM UNNEST(" + arrays + ")")) {
      insert.setArray(1, connection.createArrayOf("integer", row(1, 1, 2, 3, 4, 5)));
      insert.setObject(2, new String[] {"a\"\\,", "dup", "too long", "NULL", null});
      assertThat(insert.executeUpdate()).isEqualTo(2);
    }

    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|a\"\\,", "3|NULL");
    assertThat(faults())
        .containsExactly("DUPLICATE_KEY id", "TOO_LONG name", "NULL_VALUE name", "NULL_VALUE name");
    assertThat(field(rejects().get(1).get("row"), "id").isInt()).isTrue();
    assertThat(field(rejects().get(1).get("row"), "name").asText()).isEqualTo("too long");
  }

  @Test
  void everyFormGivesOneRejectForABadElementAndAKeyForEachRow() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id AUTO_ID, name VARCHAR(9), qty BIGINT, price NUMERIC(5, 2))");
    List<String> queries =
        List.of(
            "SELECT * FROM UNNEST(('{a,\"b''\\\\\",c}')::varchar(9)[],"
                + " ('{1,x,-3}'::int2[])::bigint[], ('{1.5,2.5,NULL}'::numeric[])::numeric(5, 2)[])",
            "SELECT * FROM UNNEST((ARRAY['a', E'b''\\\\', 'c'])::varchar(9)[],"
                + " (ARRAY[1,'x', -3])::bigint[], (ARRAY[1.5,2.5,NULL])::numeric(5, 2)[])",
            "SELECT p0::VARCHAR, p1::BIGINT, p2::NUMERIC(5, 2) FROM (VALUES ('a', 1, 1.5, 0),"
                + " ('b''\\', 'x', 2.5, 1), ('c', -3, NULL, 2)) AS imp_sen(p0, p1, p2, sen_counter)"
                + " ORDER BY sen_counter",
            "(SELECT unnest(ARRAY['a', 'b''\\', 'c']), unnest('{1, x ,-3}'::int[]) AS q,"
                + " unnest(CAST('{1.5,2.5}' AS numeric[])))",
            "VALUES (unnest(ARRAY['a', 'b''\\', 'c']), unnest('{1,x,-3}'::int[]), unnest(ARRAY[1.5, 2.5]))",
            "SELECT u.n, q, p FROM unnest('{1.5,2.5}'::numeric[], ARRAY['a', 'b''\\', 'c'],"
                + " '{1,x,-3}'::int[]) WITH ORDINALITY u (p, n, q, i) ORDER BY i");
    Connection connection = openAutoCommit("");
    for (String query : queries) {
      db.execute("TRUNCATE t");
      List<Long> keys =
          numbers(connection, "INSERT INTO t (name, qty, price) " + query + " RETURNING t.id");

      assertThat(keys).as(query).hasSize(3).doesNotHaveDuplicates();
      assertThat(db.rows("SELECT id, name, qty, coalesce(price, 0) FROM t ORDER BY id"))
          .as(query)
          .containsExactly(keys.get(0) + "|a|1|1.50", keys.get(2) + "|c|-3|0");
    }

    assertThat(rejects())
        .extracting(reject -> reject.get("row").toString())
        .hasSameSizeAs(queries)
        .containsOnly("{\"name\":\"b'\\\\\",\"qty\":\"x\",\"price\":2.5}");
    assertThat(faults()).containsOnly("BAD_VALUE qty");
  }

  @Test
  void boundValuesUnderCastsAreRecordedAsValues() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id AUTO_ID, name VARCHAR(9), price NUMERIC(5, 2))");
    try (PreparedStatement insert =
        openAutoCommit("")
            .prepareStatement(
                "INSERT INTO t (name, price) SELECT p0::VARCHAR, p1::NUMERIC(5, 2) FROM (VALUES"
                    + " (?::VARCHAR, ?, 0), (?::VARCHAR, ?, 1)) AS imp_sen(p0, p1, sen_counter)"
                    + " ORDER BY sen_counter",
                new String[] {"id"})) {
      bind(insert, "a", new BigDecimal("1000.5"), "b", new BigDecimal("1.005"));
      insert.executeUpdate();
      List<Long> keys = numbers(insert.getGeneratedKeys());

      assertThat(db.rows("SELECT * FROM t")).containsExactly(keys.get(1) + "|b|1.01");
    }
    assertThat(rejects().get(0).get("row").toString())
        .isEqualTo("{\"name\":\"a\",\"price\":1000.5}");
    assertThat(faults()).containsExactly("OUT_OF_RANGE price");
  }

  @Test
  void theGoodRowsOfADirtyStatementAreWhatTheyWouldBeDirectly() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    db.execute("CREATE TYPE \"Mood\" AS ENUM ('ok', 'sad')");
    String columns =
        " (id INT CHECK (id > 0), cut TEXT, rounded NUMERIC, at TIMESTAMP, mood \"Mood\", doc JSONB,"
            + " bytes BYTEA, ratio FLOAT8, flag BOOLEAN, day DATE, note TEXT, line INT)";
    create("direct" + columns, "loaded" + columns);
    try (Connection direct = DriverManager.getConnection(db.url())) {
      sendManyTypes(direct, "direct", 2);
    }
    sendManyTypes(openAutoCommit(""), "loaded", -2);

    assertThat(db.rows("SELECT * FROM loaded ORDER BY id"))
        .hasSize(2)
        .isEqualTo(db.rows("SELECT * FROM direct WHERE id <> 2 ORDER BY id"));
    assertThat(db.rows("SELECT cut, rounded FROM loaded WHERE id = 1")).containsExactly("abc|1.3");
    assertThat(rejected()).containsExactly("INVALID loaded -2");
  }

  private static void sendManyTypes(Connection connection, String table, int second)
      throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO "
                + table
                + " SELECT a, b, c, d, e, f, g, h, i, j, upper(b) || ?, n * 10 FROM unnest(?,"
                + " ?::varchar(3)[], ?::numeric(3, 1)[], ?, ?, ?::jsonb[], ?, ?, ?, ?::date[])"
                + " WITH ORDINALITY AS u (a, b, c, d, e, f, g, h, i, j, n)")) {
      insert.setString(1, "!");
      insert.setObject(2, new int[] {1, second, 3});
      insert.setObject(3, new String[] {"abcdef", "b", " "});
      insert.setArray(4, connection.createArrayOf("numeric", row("1.25", "2", "NaN")));
      insert.setArray(
          5,
          connection.createArrayOf(
              "timestamptz",
              row("2026-01-05 10:00+09", null, Timestamp.valueOf("2026-01-05 10:00:00"))));
      insert.setArray(6, connection.createArrayOf("\"Mood\"", row("ok", "ok", "sad")));
      insert.setObject(7, new String[] {"{\"a\": [1, \"\\\\\"]}", "1", "null"});
      insert.setObject(8, new byte[][] {{0, 92, -1}, {}, {}});
      insert.setObject(9, new double[] {0.1, 2, 1e-300});
      insert.setArray(10, connection.createArrayOf("bool", row(true, null, false)));
      insert.setObject(11, "{2026-01-05,NULL,infinity}", Types.OTHER);
      insert.executeUpdate();
    }
  }

  @Test
  void aCastInTheFirstRowHoldsForTheOthers() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id INT CHECK (id > 0), at TIMESTAMP)");
    run(
        openAutoCommit(""),
        "INSERT INTO t SELECT * FROM (VALUES (0, '2026-01-05'::date), (1, '2026-01-06 10:00')) v");

    assertThat(db.rows("SELECT id, at::text FROM t")).containsExactly("1|2026-01-06 00:00:00");
  }

  @Test
  void plainStringsMayStandBesideACastOne() throws SQLException {
    run(
        openAutoCommit(""),
        "INSERT INTO p SELECT * FROM (VALUES (1, CAST('a' AS VARCHAR)), (1, 'b'), (2, 'c')) v");

    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|a", "2|c");
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1");
  }

  @Test
  void aBadElementOfABoundArrayIsOneReject() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    Connection connection = openAutoCommit("");
    try (PreparedStatement insert = connection.prepareStatement(PARENTS)) {
      insert.setArray(1, connection.createArrayOf("int4", row("1", "x", "3", "99999999999")));
      insert.setString(2, "{a,b,c,d}");
      assertThat(insert.executeUpdate()).isEqualTo(2);
    }

    assertThat(ids("p")).containsExactly(1, 3);
    assertThat(faults()).containsExactly("BAD_VALUE id", "OUT_OF_RANGE id");
  }

  @Test
  void aCleanStatementReachesTheServerOnceAndAsItWasWritten() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id INT PRIMARY KEY, n INT, query TEXT DEFAULT current_query(), at TIMESTAMP)");
    db.execute(
        "CREATE TABLE fired (n INT)",
        "CREATE FUNCTION fire() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO fired VALUES (1); RETURN NULL; END'",
        "CREATE TRIGGER fire AFTER INSERT ON t EXECUTE FUNCTION fire()");
    WinnowConnection connection = openAutoCommit("");
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO t (id, n, at) SELECT a, ?, now() FROM unnest(?::int[]) u (a)")) {
      bind(insert, 7, IntStream.range(0, 20_000).toArray());
      assertThat(insert.executeUpdate()).isEqualTo(20_000);
    }

    assertThat(db.rows("SELECT DISTINCT query FROM t"))
        .singleElement()
        .asString()
        .contains("unnest");
    assertThat(db.rows("SELECT count(*) FROM fired")).containsExactly("1");
    assertThat(connection.report().written()).isEqualTo(20_000);
  }

  @Test
  void aDirtyStatementMayHaveMoreValuesThanTheProtocolHasParameters() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id INT CHECK (id > 0), a INT, b INT, c INT, d INT, e INT, f INT, g INT)");
    try (PreparedStatement insert =
        openAutoCommit("")
            .prepareStatement("INSERT INTO t SELECT a, a, a, a, a, a, a, ? FROM unnest(?) a")) {
      bind(insert, 7, IntStream.range(0, 9_000).map(i -> 8_999 - i).toArray());
      assertThat(insert.executeUpdate()).isEqualTo(8_999);
    }

    assertThat(db.rows("SELECT count(DISTINCT id), sum(g) FROM t WHERE id = f"))
        .containsExactly("8999|62993");
    assertThat(rejected()).containsExactly("INVALID t 0");
  }

  @Test
  void aBatchCountsEachExecutionAndEmptyArraysInsertNothing() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    WinnowConnection connection = openAutoCommit("");
    try (PreparedStatement insert = connection.prepareStatement(PARENTS)) {
      addAll(
          insert,
          row(new int[] {1}, new String[] {"a"}),
          row(new int[] {2, 1, 3}, new String[] {"b", "dup", "c"}),
          row(new int[0], new String[0]),
          row(new int[] {4}, new String[] {"d"}),
          row(new int[] {5}, new String[] {"e"}));
      assertThat(insert.executeBatch()).containsExactly(1, 2, 0, 1, 1);
      bind(insert, null, new String[0]);
      assertThat(insert.executeUpdate()).isZero();
    }

    assertThat(ids("p")).containsExactly(1, 2, 3, 4, 5);
    assertThat(connection.report().received()).isEqualTo(6);
    assertThat(connection.report().strictInserts()).isZero();
  }

  @Test
  void aBatchGivesAKeyForEachElementThoughItsArraysDifferInType() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id AUTO_ID, n INT CHECK (n > 0))");
    try (PreparedStatement insert =
        openAutoCommit("")
            .prepareStatement("INSERT INTO t (n) SELECT unnest(?)", new String[] {"id"})) {
      addAll(insert, row(new int[] {1, 0}), row(new long[] {3, 4}));
      insert.executeBatch();
      List<Long> keys = numbers(insert.getGeneratedKeys());

      assertThat(db.rows("SELECT * FROM t ORDER BY n"))
          .containsExactly(keys.get(0) + "|1", keys.get(2) + "|3", keys.get(3) + "|4");
    }
  }

  @Test
  void anUpsertKeepsItsClauseItsParametersAndItsResult() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    db.execute("INSERT INTO p VALUES (1, 'old'), (2, 'same')");
    try (PreparedStatement upsert =
        openAutoCommit("")
            .prepareStatement(
                PARENTS
                    + " ON CONFLICT (id) DO UPDATE SET name = excluded.name || ?"
                    + " WHERE p.* IS DISTINCT FROM excluded.* RETURNING id")) {
      bind(upsert, new int[] {1, 2, 3}, new String[] {"new", "same", "c"}, "!");
      assertThat(numbers(upsert.executeQuery())).containsExactly(1L, 3L);
      bind(upsert, new int[] {4, 3, 5}, new String[] {null, "d", "e"}, "?");
      assertThat(numbers(upsert.executeQuery())).hasSize(3).endsWith(3L, 5L);
    }

    assertThat(db.rows("SELECT * FROM p ORDER BY id"))
        .containsExactly("1|new!", "2|same", "3|d?", "5|e");
    assertThat(rejected()).containsExactly("INVALID p 4");
  }

  @Test
  void debeziumsUpsertOfArraysIsALoad() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    db.execute("INSERT INTO p VALUES (1, 'old')");
    Connection connection = openAsGiven("");
    String upsert =
        "INSERT INTO p (id,name) SELECT * FROM UNNEST(%s::integer[],%s::text[]) AS t(id,name)"
            + " ON CONFLICT (id) DO UPDATE SET name=EXCLUDED.name";
    execute(
        connection,
        upsert.formatted("ARRAY[?,?]", "ARRAY[cast(? as text),cast(? as text)]"),
        1,
        2,
        "new",
        "too long");
    execute(
        connection,
        upsert.formatted("?", "?"),
        connection.createArrayOf("integer", row(3, 4)),
        connection.createArrayOf("text", row("c", null)));

    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|new", "3|c");
    assertThat(rejected()).containsExactly("INVALID p 2", "INVALID p 4");
  }

  @Test
  void standardSpellingsAreLoadsToo() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    run(
        openAutoCommit(""),
        "INSERT INTO p SELECT a, UPPER(b) FROM UNNEST(ARRAY[1, 1, -2], CAST(ARRAY['a', 'dup', 'b'] AS VARCHAR ARRAY)) WITH ORDINALITY u (a, b, n) ORDER BY n",
        "INSERT INTO p SELECT a::INT, b::VARCHAR FROM (VALUES (3, NULL, 0), (4, 'd', 1)) AS v (a, b, n) ORDER BY n");

    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("-2|B", "1|A", "4|d");
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1", "INVALID p 3");
  }

  @Test
  void aChildMayComeBeforeItsParentInOneArray() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id INT PRIMARY KEY, boss INT REFERENCES t)");
    Connection connection = openAutoCommit("");
    String insert = "INSERT INTO t SELECT * FROM unnest(?, ?)";
    execute(connection, insert, new int[] {1, 2}, new int[] {2});
    execute(connection, insert, new int[] {3, 4, 5}, new int[] {5, 9, 1});

    assertThat(ids("t")).containsExactly(1, 2, 3, 5);
    assertThat(rejected()).containsExactly("ORPHAN t 4");
  }

  @Test
  void aNulOrHalfASurrogatePairInOneElementCostsNoOtherRow() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    notWhere(FrontDifference.VENDOR_BINDS_VALUES);
    execute(openAutoCommit(""), PARENTS, new int[] {1, 2, 3}, new String[] {"\0", "b", "\uD800"});

    assertThat(ids("p")).containsExactly(2);
    assertThat(faults()).containsExactly("BAD_VALUE name", "BAD_VALUE name");
  }

  @Test
  void aStopKeepsTheEarlierHierarchiesWhole() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    Connection connection = open("stopOnErrors=2&onStop=commit");
    execute(connection, PARENTS, new int[] {1, 2, 3, 4}, new String[] {"a", null, "c", "d"});
    execute(connection, CHILDREN, 1, new int[] {1, 2, 3, 4}, new int[] {1, 2, 3, 4});
    stop(
        () -> {
          execute(connection, CHILDREN, 1, new int[] {5, 3}, new int[] {1, 3});
          connection.commit();
        });

    assertThat(db.rows("SELECT * FROM p")).containsExactly("1|a");
    assertThat(ids("c")).containsExactly(1, 5);
    assertThat(rejected())
        .containsExactly(
            "INVALID p 2",
            "PARENT_REJECTED c 2",
            "DUPLICATE_CHILD c 3",
            "ROLLED_BACK p 3",
            "ROLLED_BACK c 3");
  }

  @Test
  void rowsAreWrittenAgainFromAJournalOnDisk() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    Connection connection = open("onHierarchyError=skipHierarchy");
    db.execute("ALTER TABLE p ADD note TEXT");
    execute(
        connection,
        "INSERT INTO p SELECT *, ? FROM unnest(?, ?::varchar(5)[])",
        "n".repeat(3_000_000),
        new int[] {1, 2},
        new String[] {"a", "b"});
    run(
        connection,
        "INSERT INTO p (id, name) SELECT * FROM unnest('{3,4}'::int[], '{c,d}'::varchar(5)[])");
    execute(connection, CHILDREN, 1, new int[] {1, 2, 3, 3}, new int[] {1, 2, 3, 4});
    connection.commit();

    assertThat(db.rows("SELECT id, name, coalesce(length(note), 0) FROM p ORDER BY id"))
        .containsExactly("1|a|3000000", "2|b|3000000", "3|c|0");
    assertThat(db.rows("SELECT * FROM c ORDER BY id")).containsExactly("1|1|1", "2|2|1", "3|3|1");
  }

  @Test
  void aCheckpointPassesOverTheRowsThatAreDone() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    try (Connection first = open("checkpoint=feed")) {
      execute(first, PARENTS, new int[] {1, 2}, new String[] {"a", null});
      first.commit();
      execute(first, PARENTS, new int[] {3, 4}, new String[] {"c", "d"});
    }
    WinnowConnection again = open("checkpoint=feed");
    execute(again, PARENTS, new int[] {1, 2}, new String[] {"a", null});
    execute(again, PARENTS, new int[] {3, 4}, new String[] {"c", "d"});
    again.commit();

    assertThat(ids("p")).containsExactly(1, 3, 4);
    assertThat(again.report().passedOver()).isEqualTo(2);
    assertThat(rejected()).containsExactly("INVALID p 2");
  }

  @Test
  void whatIsNotUnderstoodStaysStrictAndIsCounted() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    WinnowConnection connection = openAutoCommit("");
    run(connection, "INSERT INTO p SELECT DISTINCT a, 'a' FROM unnest(ARRAY[1, 1]) a");
    run(connection, "INSERT INTO p SELECT * FROM unnest(ARRAY['(2,b)', '(3,c)']::p[])");
    execute(connection, PARENTS, new int[][] {{4}, {5}}, new String[] {"d", "e"});
    failure(
        "23505",
        () -> execute(connection, PARENTS, new int[][] {{6}, {1}}, new String[] {"f", "g"}));
    failure("22P02", () -> execute(connection, PARENTS, "{7,8", "{h,i}"));
    execute(
        connection,
        "INSERT INTO p SELECT * FROM unnest(?)",
        connection.createArrayOf("p", row("(8,j)", "(9,k)")));

    assertThat(ids("p")).containsExactly(1, 2, 3, 4, 5, 8, 9);
    assertThat(connection.report().strictInserts()).isEqualTo(6);
    assertThat(connection.report().received()).isZero();
  }

  @Test
  void oneElementIsNoLoadUnlessDeclared() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    Connection connection = openAsGiven("");
    execute(connection, PARENTS, new int[] {1}, new String[] {"a"});
    failure("23505", () -> execute(connection, PARENTS, new int[] {1}, new String[] {"a"}));

    assertThat(rejectFile).doesNotExist();
  }

  private static void execute(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      bind(insert, values);
      insert.execute();
    }
  }
}
