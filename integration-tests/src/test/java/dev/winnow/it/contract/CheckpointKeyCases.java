package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A row that is passed over gives the key that it gave before. */
abstract class CheckpointKeyCases extends Cases {
  private static final String LAST_KEY_OF_MYSQL = "LAST_INSERT_ID()";

  CheckpointKeyCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    create(
        "p (id AUTO_ID, name VARCHAR(5) NOT NULL)",
        "c (pid INT, note VARCHAR(5), FOREIGN KEY (pid) REFERENCES p (id))");
  }

  @Test
  void keysAndPlaceholdersComeAgainAndNewChildrenFindTheirParents() throws SQLException {
    String options = "checkpoint=keys";
    List<Long> before;
    try (Connection first = openAutoCommit(options)) {
      before = parents(first, "a", null, "b");
    }

    Connection second = openAutoCommit(options);
    List<Long> again = parents(second, "a", null, "b", null, "c");
    batch(
        second,
        "c",
        IntStream.range(0, 5).mapToObj(i -> row(again.get(i), "of" + i)).toArray(Object[][]::new));

    assertThat(again).startsWith(before.toArray(Long[]::new)).doesNotHaveDuplicates();
    assertThat(family()).containsExactly("a|of0", "b|of2", "c|of4");
    assertThat(rejected()).filteredOn(reject -> reject.startsWith("PARENT_REJECTED c ")).hasSize(2);
  }

  @Test
  void aGeneratedUuidComesAgain() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    create(
        "u (id UUID DEFAULT "
            + (on(Database.H2) ? "RANDOM_UUID()" : "gen_random_uuid()")
            + " PRIMARY KEY, n INT)");
    List<Object> keys = new ArrayList<>();
    for (int pass = 0; pass < 2; pass++) {
      try (Connection connection = openAutoCommit("checkpoint=keys");
          PreparedStatement insert =
              connection.prepareStatement("INSERT INTO u (n) VALUES (1)", new String[] {"id"})) {
        insert.executeUpdate();
        ResultSet given = insert.getGeneratedKeys();
        given.next();
        keys.add(given.getObject(1));
      }
    }

    assertThat(keys.get(1)).isInstanceOf(UUID.class).isEqualTo(keys.get(0));
    assertThat(db.rows("SELECT id FROM u")).containsExactly(keys.get(0).toString());
  }

  @Test
  void theLastKeyIsThatOfTheRowPassedOver() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.SQLITE);
    String lastKey = on(Database.SQLITE) ? "last_insert_rowid()" : LAST_KEY_OF_MYSQL;
    try (Connection first = openAutoCommit("checkpoint=keys")) {
      run(first, "INSERT INTO p (name) VALUES ('a')", "INSERT INTO p (name) VALUES ('b')");
    }

    run(
        openAutoCommit("checkpoint=keys"),
        "INSERT INTO p (name) VALUES ('a')",
        "INSERT INTO p (name) VALUES ('b')",
        "INSERT INTO c VALUES (" + lastKey + ", 'ofb')");

    assertThat(family()).containsExactly("b|ofb");
  }

  @Test
  void savingProgressLeavesTheLastKeyAlone() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.SQLITE, Database.POSTGRESQL);
    String lastKey =
        on(Database.SQLITE)
            ? "last_insert_rowid()"
            : on(Database.POSTGRESQL) ? "lastval()" : LAST_KEY_OF_MYSQL;
    db.execute("INSERT INTO p (name) VALUES ('x'), ('y')");
    Connection connection = openAutoCommit("checkpoint=keys");

    run(connection, "INSERT INTO p (name) VALUES ('a')");

    assertThat(numbers(connection, "SELECT " + lastKey)).containsExactly(3L);
  }

  @Test
  void anUpsertCountsAsItDid() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.SQLITE, Database.MYSQL);
    create("u (code INT PRIMARY KEY, n INT)");
    db.execute("INSERT INTO u VALUES (1, 1)");
    String clause = on(Database.MYSQL) ? "ON DUPLICATE KEY UPDATE n = 2" : "ON CONFLICT DO NOTHING";
    for (int pass = 0; pass < 2; pass++) {
      try (Connection connection = openAutoCommit("checkpoint=keys");
          Statement statement = connection.createStatement()) {
        assertThat(statement.executeUpdate("INSERT INTO u VALUES (1, 2) " + clause))
            .isEqualTo(on(Database.MYSQL) ? 2 : 0);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(1, DEFAULT), (9, DEFAULT) ON CONFLICT DO NOTHING RETURNING id",
        "(nextval('numbers'), DEFAULT) RETURNING id",
        "(5, DEFAULT) RETURNING *",
        "(5, DEFAULT) RETURNING id + 1 AS id, token, id * 0.5, id > 0, NULL, now()::date"
      })
  void returningGivesWhatItGave(String rest) throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("d (id INT PRIMARY KEY, token UUID DEFAULT gen_random_uuid())");
    db.execute("CREATE SEQUENCE numbers START 7", "INSERT INTO d VALUES (1)");
    List<List<String>> answers = List.of(new ArrayList<>(), new ArrayList<>());
    for (List<String> answer : answers) {
      try (Connection connection = openAutoCommit("checkpoint=keys");
          Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery("INSERT INTO d VALUES " + rest)) {
        while (rows.next()) {
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            answer.add(String.valueOf(rows.getObject(i)));
          }
        }
      }
    }

    assertThat(answers.get(1)).isNotEmpty().isEqualTo(answers.get(0));
  }

  @Test
  void whereTheLastKeyCannotBeRestoredAskingForItFails() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    try (Connection first = openAutoCommit("checkpoint=keys")) {
      run(first, "INSERT INTO p (name) VALUES ('a')");
    }
    Connection second = openAutoCommit("checkpoint=keys");
    run(second, "SELECT nextval('p_id_seq')", "INSERT INTO p (name) VALUES ('a')");

    failure("55000", () -> run(second, "INSERT INTO c VALUES (lastval(), 'ofa')"));

    assertThat(rejects()).isEmpty();
  }

  private static List<Long> parents(Connection connection, String... names) throws SQLException {
    List<Long> keys = new ArrayList<>();
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO p (name) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      addAll(insert, Stream.of(names).map(name -> row(name)).toArray(Object[][]::new));
      insert.executeBatch();
      keys.addAll(numbers(insert.getGeneratedKeys()));
    }
    return keys;
  }

  private List<String> family() {
    return db.rows("SELECT p.name, c.note FROM c JOIN p ON p.id = c.pid ORDER BY p.name");
  }
}
