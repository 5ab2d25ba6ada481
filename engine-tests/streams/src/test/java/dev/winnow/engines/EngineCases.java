package dev.winnow.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test by each route to each database. */
@ParameterizedClass
@MethodSource("dev.winnow.engines.Route#toEachDatabase")
@Timeout(300)
abstract class EngineCases {
  /** The statement that the engine writes with. */
  enum Mode {
    APPEND,
    UPSERT
  }

  @Parameter(0)
  Route route;

  @Parameter(1)
  Database kind;

  @AutoClose Shop shop;

  @BeforeEach
  void openShop(@TempDir Path folder) throws IOException {
    shop = new Shop(route, kind, folder);
  }

  static List<String> sqlStates(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .filter(SQLException.class::isInstance)
        .map(cause -> ((SQLException) cause).getSQLState())
        .toList();
  }

  /** The database's own error for a missing parent. */
  String missingParent() {
    return kind == Database.POSTGRESQL ? "23503" : "23000";
  }

  /** Of {@link Feed#turningBad}. A tenth of the rows are bad once 1,250 have come. */
  void assertStoppedEarly() {
    assertThat(shop.count("orders")).isBetween(500, 1_500);
  }
}
