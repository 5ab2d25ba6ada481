package dev.winnow.internal.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.DatabaseError.Detail;
import dev.winnow.internal.backend.DatabaseError.Origin;
import dev.winnow.internal.vendor.Dialects;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DialectsTest {
  @ParameterizedTest
  @CsvSource({
    "H2, 2.5.252, H2Dialect",
    "MySQL, 9.6.0, MySqlDialect",
    "MySQL, 5.5.5-10.11.6-MariaDB, MariaDbDialect",
    "MariaDB, 8.4.0, MySqlDialect",
    "PostgreSQL, 15.18, PostgresDialect",
    "SQLite, 3.54.1, SqliteDialect",
    "Oracle, Oracle Database 19c, OracleDialect",
    "Microsoft SQL Server, 16.00.1000, SqlServerDialect",
    "MySQL, 5.7.44-log, MySqlDialect",
    "MariaDB, 10.2.44-MariaDB, MariaDbDialect",
    "PostgreSQL, 12.22 (Debian 12.22-1), PostgresDialect",
    "PostgreSQL, 19beta1, PostgresDialect",
    "SQLite, 3.35.0, SqliteDialect",
    "Apache Derby, 10.16, DerbyDialect",
    "HSQL Database Engine, 2.7.4, HsqldbDialect",
    "Firebird, 1.0, GenericDialect"
  })
  void picksByProduct(String name, String version, String dialect) throws DatabaseError {
    assertThat(Dialects.of(new Product(name, version, "\"", true)).getClass().getSimpleName())
        .isEqualTo(dialect);
  }

  @ParameterizedTest
  @CsvSource({
    "H2, 1.4.200 (2019-10-14), H2",
    "MySQL, 5.6.51-log, MySQL",
    "MySQL, 5.5.5-10.1.48-MariaDB, MariaDB",
    "MariaDB, 5.5.68-MariaDB, MariaDB",
    "PostgreSQL, 9.6.24, PostgreSQL",
    "PostgreSQL, 11.22, PostgreSQL",
    "SQLite, 3.8.11, SQLite",
    "SQLite, 3.34.1, SQLite"
  })
  void refusesAnOldVersionByName(String name, String version, String server) {
    assertThatThrownBy(() -> Dialects.of(new Product(name, version, "\"", true)))
        .hasMessageContaining("cannot work with " + server + " " + version)
        .hasMessageContaining("or later");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "H2",
        "MySQL",
        "MariaDB",
        "PostgreSQL",
        "SQLite",
        "Oracle",
        "Microsoft SQL Server",
        "Other"
      })
  void verdictOnAMessageOfAnyShapeNeverThrows(String name) throws DatabaseError {
    Dialect dialect = Dialects.of(new Product(name, name, "\"", true));
    List<String> states =
        List.of("23505", "23506", "23503", "23513", "22001", "22004", "22018", "23000");
    List<Integer> codes =
        List.of(1, 275, 1048, 1062, 1366, 1452, 1555, 2627, 2628, 3140, 3819, 4025, 12899);
    List<String> pieces =
        List.of(
            "\"",
            "'",
            "`",
            "(",
            ")",
            ".",
            ": ",
            ", ",
            "\\",
            "\n",
            "U&\"",
            "\\+FFFFFF",
            "/*",
            "x",
            " ON ",
            "CONSTRAINT ",
            " FOREIGN KEY (",
            " for key '",
            " for column ",
            "UNIQUE constraint failed: ",
            ")=(");
    Random random = new Random(1);
    int blamed = 0;
    for (int i = 0; i < 5_000; i++) {
      String message =
          random
              .ints(random.nextInt(12), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      DatabaseError error =
          new DatabaseError(
              Origin.EXECUTION,
              states.get(random.nextInt(states.size())),
              codes.get(random.nextInt(codes.size())),
              message,
              Detail.NONE,
              null);
      blamed += dialect.rowError(error) == null ? 0 : 1;
    }
    assertThat(blamed).isPositive();
    assertThat(dialect.rowError(DatabaseError.own("WN001", "stopped"))).isNull();
  }
}
