package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.SKIPPED_ROWS_USE_UP_KEYS;
import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated keys line up with the rows sent, and no child lands under another parent. */
abstract class GeneratedKeyCases extends Cases {

  GeneratedKeyCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    create(
        "p (id AUTO_ID, name VARCHAR(5) UNIQUE)",
        "c (name VARCHAR(5) NOT NULL, pid INT, FOREIGN KEY (pid) REFERENCES p (id))");
    db.execute("INSERT INTO p (name) VALUES ('a')");
  }

  private List<String> families() {
    return db.rows("SELECT p.name, c.name FROM c LEFT JOIN p ON p.id = c.pid ORDER BY c.name");
  }

  private static void sendChildren(Connection connection, List<Long> keys, String... names)
      throws SQLException {
    assertThat(keys).hasSize(names.length).doesNotHaveDuplicates();
    for (int i = 0; i < names.length; i++) {
      insert(connection, "c", names[i], keys.get(i));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "batch,false",
    "batch,true",
    "named,false",
    "statement,false",
    "literal,false",
    "single,false",
    "single,true"
  })
  void eachRowGetsItsOwnKeyOrAPlaceholder(String way, boolean autoCommit) throws SQLException {
    Connection connection = autoCommit ? openAutoCommit("") : open("stopOnErrors=9");
    List<Long> keys = new ArrayList<>();
    String sql = "INSERT INTO p (name) VALUES (?)";
    if (way.equals("literal")) {
      try (Statement statement = connection.createStatement()) {
        statement.executeUpdate(
            "INSERT INTO p (name) VALUES ('a'), ('b'), ('c'), ('d'), ('b')",
            Statement.RETURN_GENERATED_KEYS);
        keys = numbers(statement.getGeneratedKeys());
      }
    } else {
      try (PreparedStatement insert =
          way.equals("named")
              ? connection.prepareStatement(sql, new String[] {on(Database.HSQLDB) ? "ID" : "id"})
              : connection.prepareStatement(
                  way.equals("statement") ? sql + ", (?), (?), (?), (?)" : sql,
                  Statement.RETURN_GENERATED_KEYS)) {
        keys = keysFor(way, insert, "a", "b", "c", "d", "b");
      }
    }

    sendChildren(connection, keys, "a", "b", "c", "d", "b2");
    connection.setAutoCommit(true);

    if (differs(SKIPPED_ROWS_USE_UP_KEYS)) {
      assertThat(keys).isSorted().allMatch(key -> key > 1);
    } else {
      assertThat(List.of(keys.get(0), keys.get(4))).allMatch(key -> key < 0);
    }
    assertThat(families()).containsExactly("b|b", "c|c", "d|d");
    assertThat(rejected())
        .containsExactly(
            "DUPLICATE_PARENT p a",
            "DUPLICATE_PARENT p b",
            "PARENT_REJECTED c a",
            "PARENT_REJECTED c b2");
  }

  private static List<Long> keysFor(String way, PreparedStatement insert, Object... names)
      throws SQLException {
    List<Long> keys = new ArrayList<>();
    if (way.equals("statement")) {
      bind(insert, names);
      insert.execute();
      return numbers(insert.getGeneratedKeys());
    }
    for (Object name : names) {
      bind(insert, name);
      if (way.equals("single")) {
        insert.executeUpdate();
        keys.addAll(numbers(insert.getGeneratedKeys()));
      } else {
        insert.addBatch();
      }
    }
    if (!way.equals("single")) {
      insert.executeBatch();
      keys = numbers(insert.getGeneratedKeys());
    }
    return keys;
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch", "statement"})
  void cleanRowsGetTheirKeysWhateverTheStep(String way) throws SQLException {
    // MySQL's plain client reads the step only when it connects, as MariaDB's did before 3.0.
    Connection connection =
        open(
            differs(VENDOR_JDBC_OBJECTS)
                    && (on(Database.MYSQL) || (on(Database.MARIADB) && kind.driverBefore(3, 0)))
                ? "sessionVariables=auto_increment_increment=5"
                : "");
    if (on(Database.MYSQL, Database.MARIADB)) {
      run(connection, "SET auto_increment_increment = 5");
    }
    String sql = "INSERT INTO p (name) VALUES (?)" + (way.equals("statement") ? ", (?), (?)" : "");

    try (PreparedStatement insert =
        connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS)) {
      assertThat(keysFor(way, insert, "x", "y", "z"))
          .isEqualTo(numbers(connection, "SELECT id FROM p WHERE name > 'a' ORDER BY name"));
    }
  }

  @Test
  void returningGivesARowForEachRowSent() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.MARIADB, Database.SQLITE);
    Connection connection = open("");
    List<Long> keys = new ArrayList<>();
    List<String> names = new ArrayList<>();

    for (String rows : List.of("('a')", "('b'), ('a'), ('c')")) {
      try (PreparedStatement insert =
              connection.prepareStatement(
                  "INSERT INTO p (name) VALUES " + rows + " RETURNING name, id AS k");
          ResultSet returned = insert.executeQuery()) {
        assertThat(returned.getMetaData().getColumnCount()).isEqualTo(2);
        while (returned.next()) {
          keys.add(returned.getLong("K"));
          names.add(returned.getString(1));
        }
      }
    }
    sendChildren(connection, keys, "a", "b", "a2", "c");
    connection.commit();

    assertThat(names).containsExactly("a", "b", "a", "c");
    assertThat(families()).containsExactly("b|b", "c|c");
  }

  @Test
  void aSkippedRowIsAnsweredThoughReturningHasAParameter() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.MARIADB, Database.SQLITE);

    try (PreparedStatement insert =
        open("")
            .prepareStatement("INSERT INTO p (name) VALUES (?) RETURNING id, length(name) + ?")) {
      bind(insert, "a", 1);
      assertThat(numbers(insert.executeQuery())).singleElement().isNotIn(0L, 1L);
    }
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p a");
  }

  @Test
  void returnedValuesReadAsTheVendorsWould() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create(
        "t (id UUID PRIMARY KEY DEFAULT gen_random_uuid(), n NUMERIC(5,2) UNIQUE, z TIMESTAMPTZ, l TIMESTAMP, d DATE, y BOOLEAN)");
    String sql =
        "INSERT INTO t (n, z, l, d, y) VALUES (1.5, '2026-01-02 03:04:05.678+02', '2026-01-02 03:04:05', '2026-01-02', NULL) RETURNING *";
    List<List<Object>> readings = new ArrayList<>();
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));

    for (Connection connection : List.of(db.connect(), open(""))) {
      connection.setAutoCommit(false);
      try (connection;
          Statement statement = connection.createStatement();
          ResultSet r = statement.executeQuery(sql)) {
        r.next();
        readings.add(
            Arrays.asList(
                r.getObject(1).getClass(),
                r.getBigDecimal(2),
                r.getInt(2),
                r.getDouble("n"),
                r.getString(3),
                r.getObject(3, OffsetDateTime.class),
                r.getTimestamp(3, tokyo),
                r.getTimestamp(4, tokyo),
                r.getObject(4, LocalDateTime.class),
                r.getDate(5),
                r.getDate(5, tokyo),
                r.getObject(5, LocalDate.class),
                r.getBoolean(6),
                r.wasNull(),
                r.getMetaData().getColumnTypeName(3),
                r.next()));
      }
    }

    assertThat(readings.get(1)).isEqualTo(readings.get(0));
  }

  @Test
  void aUuidKeyGetsAPlaceholderOfItsType() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    create(
        "u (id UUID DEFAULT "
            + (on(Database.H2) ? "RANDOM_UUID()" : "gen_random_uuid()")
            + " PRIMARY KEY, n INT UNIQUE)",
        "k (id INT, u UUID REFERENCES u (id))");
    Connection connection = open("");

    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO u (n) VALUES (?)", new String[] {"id"})) {
      addAll(insert, row(1), row(1), row(2));
      insert.executeBatch();
      ResultSet keys = insert.getGeneratedKeys();
      while (keys.next()) {
        insert(connection, "k", keys.getRow(), keys.getObject(1, UUID.class));
      }
    }
    connection.commit();

    assertThat(db.rows("SELECT k.id, n FROM k JOIN u ON u.id = k.u ORDER BY 1"))
        .containsExactly("1|1", "3|2");
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT u 1", "PARENT_REJECTED k 2");
  }

  @Test
  void theCallFailsWhereThereIsNoPlaceholder() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    create("d (id TIMESTAMP DEFAULT LOCALTIMESTAMP PRIMARY KEY, n INT CHECK (n > 0))");

    try (PreparedStatement insert =
        open("").prepareStatement("INSERT INTO d (n) VALUES (0)", new String[] {"id"})) {
      assertThat(failure("WN003", insert::executeUpdate).getMessage()).contains("no stand-in");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLastKeyAfterASkippedParentIsNoEarlierRows(boolean inTheInsert) throws SQLException {
    notOn(Database.H2, Database.HSQLDB);
    String lastKey =
        on(Database.POSTGRESQL)
            ? "currval('p_id_seq')"
            : on(Database.SQLITE) ? "last_insert_rowid()" : "LAST_INSERT_ID()";
    Connection connection = open("stopOnErrors=9");

    for (String name : List.of("b", "a", "c")) {
      insert(connection, "p (name)", name);
      run(
          connection,
          "INSERT INTO c VALUES ('"
              + name
              + "', "
              + (inTheInsert ? lastKey : numbers(connection, "SELECT " + lastKey).get(0))
              + ")");
    }
    connection.commit();

    assertThat(families()).containsExactly("b|b", "c|c");
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p a", "PARENT_REJECTED c a");
  }

  @Test
  void theLastKeyAfterACleanBatchIsTheVendors() throws SQLException {
    onlyOn(Database.MYSQL, Database.POSTGRESQL, Database.SQLITE);
    String lastKey =
        on(Database.POSTGRESQL)
            ? "lastval()"
            : on(Database.SQLITE) ? "last_insert_rowid()" : "LAST_INSERT_ID()";
    Connection connection = open("");

    batch(connection, "p (name)", row("x"), row("y"), row("z"));

    assertThat(numbers(connection, "SELECT " + lastKey))
        .isEqualTo(numbers(connection, "SELECT id FROM p WHERE name = 'z'"));
  }

  @Test
  void aReplayKeepsTheKeysThatWereFirstGiven() throws SQLException {
    Connection connection = open("onHierarchyError=skipHierarchy");
    List<Long> keys;
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO p (name) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      keys = keysFor("batch", insert, "x", "y", "z");
    }
    sendChildren(connection, keys, null, "y", "z");

    connection.commit();

    assertThat(db.rows("SELECT id, name FROM p WHERE name > 'a' ORDER BY id"))
        .containsExactly(keys.get(1) + "|y", keys.get(2) + "|z");
    assertThat(families()).containsExactly("y|y", "z|z");
  }

  @Test
  void aReplayKeepsKeysThatAreAlwaysGeneratedOrComeFromASequence() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    db.execute("CREATE SEQUENCE s");
    create(
        "q (id INT PRIMARY KEY, n INT GENERATED ALWAYS AS IDENTITY)",
        "k (id INT CHECK (id > 0), q INT REFERENCES q (id))");
    Connection connection = open("onHierarchyError=skipHierarchy&hierarchyEnd=commit");

    for (int id = 0; id < 3; id++) {
      run(
          connection,
          "INSERT INTO q (id) VALUES (nextval('s'))",
          "INSERT INTO k VALUES (" + id + ", currval('s'))");
    }
    connection.commit();

    assertThat(db.rows("SELECT q.id, n, k.id FROM q LEFT JOIN k ON k.q = q.id ORDER BY 1"))
        .containsExactly("2|2|1", "3|3|2");
  }

  @Test
  void theKeyOfASkippedParentGoesToNoOtherRow() throws SQLException {
    Connection connection = open("onHierarchyError=skipHierarchy");
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO p (name) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      List<Long> skipped = keysFor("single", insert, "x");
      sendChildren(connection, skipped, (String) null);
      List<Long> later = keysFor("batch", insert, "a", "y");

      sendChildren(
          connection, List.of(skipped.get(0), later.get(0), later.get(1)), "late", "a", "y");
    }
    connection.commit();

    assertThat(families()).containsExactly("y|y");
  }
}
