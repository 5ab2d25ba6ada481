package dev.winnow.it.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.schema.Overview;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table's definition tells all that MySQL's information schema would. */
class MySqlDefinitionTest {
  private static final String SINCE_MYSQL_8 =
      "INVISIBLE|SRID 0|DEFAULT \\(UUID_TO_BIN\\S+\\)|UNIQUE KEY u2 .*?,";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET sql_mode = DEFAULT",
        "SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', sql_quote_show_create = 0"
      })
  void bothGiveTheSameFacts(String setting) throws SQLException, DatabaseError {
    boolean old;
    try (TestDatabase db = Database.MYSQL.create()) {
      old = db.before(Database.MYSQL, 8, 0);
    }
    try (Session session =
        new Session(
            Database.MYSQL,
            """
            CREATE TABLE k (
              id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY,
              a VARCHAR(15) CHARACTER SET latin1 DEFAULT 'NOT NULL' COMMENT 'AUTO_INCREMENT, \\\\',
              b VARCHAR(2) COLLATE utf8mb4_bin, c TEXT, `odd ``name` VARCHAR(9) NOT NULL,
              d INT INVISIBLE DEFAULT NULL, e INT AS (n + 1) STORED NOT NULL, n TINYINT(1) DEFAULT -1,
              f TIMESTAMP(3) NULL DEFAULT NOW(3) ON UPDATE NOW(3), g BINARY(16) DEFAULT (UUID_TO_BIN(UUID())),
              h ENUM('x', 'it''s unsigned'), `key` DECIMAL(5,2) CHECK (`key` IS NOT NULL),
              j POINT NOT NULL SRID 0, up INT UNSIGNED, bits BIT(3) DEFAULT b'101',
              UNIQUE KEY u1 (a(2), b DESC), UNIQUE KEY u2 ((n + 1)), UNIQUE u3 (b, `key`), SPATIAL (j),
              FOREIGN KEY (up) REFERENCES k (ID))
            """
                .replaceAll(old ? SINCE_MYSQL_8 : "^", ""),
            """
            CREATE TABLE `a child` (
              k INT UNSIGNED, b VARCHAR(2) COLLATE utf8mb4_bin, m DECIMAL(5,2), t VARCHAR(3),
              CONSTRAINT z FOREIGN KEY (k) REFERENCES k (id) ON DELETE CASCADE,
              CONSTRAINT y FOREIGN KEY (b, m) REFERENCES k (b, `key`) ON UPDATE CASCADE)
              CHARACTER SET latin1
            """,
            "CREATE TRIGGER t BEFORE INSERT ON k FOR EACH ROW SET NEW.n = 1",
            "CREATE TABLE parts (id INT PRIMARY KEY, t VARCHAR(3)) PARTITION BY HASH (id) PARTITIONS 2",
            "CREATE TEMPORARY TABLE passing (id INT AUTO_INCREMENT UNIQUE, t VARCHAR(3) NOT NULL)",
            setting)) {
      Dialect dialect = session.dialect;
      Overview defined =
          new Schema(new JdbcBackend(session.connection, dialect), dialect, null).overview();

      for (String table : List.of("k", "a child", "parts", "passing")) {
        List<Identifier> name = List.of(new Identifier(table, true));
        TableFacts listed = dialect.describe(session.catalog, name);

        assertThat(dialect.describe(defined, name)).isNotNull().isEqualTo(listed);
        assertThat(dialect.insertTraits(defined, listed))
            .isEqualTo(dialect.insertTraits(session.catalog, listed));
      }
    }
  }
}
