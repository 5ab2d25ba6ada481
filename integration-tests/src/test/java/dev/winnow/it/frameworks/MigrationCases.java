package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.it.servers.Database;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What a migration tool must do through Winnow. Both tools run the scripts of one folder. */
abstract class MigrationCases extends FrameworkCases {
  /** Which scripts to run. */
  enum Scripts {
    /** Tables, seed rows, and a change to a seeded table. */
    CLEAN,
    /** The same, and then seed rows of which one is a duplicate. */
    WITH_A_BAD_SEED
  }

  MigrationCases(Database kind) {
    super(kind);
  }

  abstract void migrate(DataSource source, Scripts scripts) throws Exception;

  /** How many scripts the tool's history says that it ran to their end. */
  abstract int scriptsDone();

  /** Inserts that the tool's own tables must refuse, once it has migrated. */
  abstract List<String> badRowsForOwnTables();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void migratesOnceAndThenTheLoadIsTolerant(boolean aroundThePool) throws Exception {
    try (HikariDataSource pool = Pools.of(2, aroundThePool ? db.url() : url(""))) {
      DataSource source = aroundThePool ? wrap(pool).build() : pool;
      migrate(source, Scripts.CLEAN);
      migrate(source, Scripts.CLEAN);
      SpringClaims.inTransaction(source, spring -> spring.tableByTable(DirtyClaims.ALL));
    }

    assertThat(scriptsDone()).isEqualTo(2);
    assertThat(db.rows("SELECT * FROM products ORDER BY id")).containsExactly("1|null", "2|Visit");
    assertOnlyBadRowsWereLeftOut();
  }

  @Test
  void theToolsOwnTablesAreStrict() throws Exception {
    migrate(source(""), Scripts.CLEAN);
    JdbcTemplate jdbc = new JdbcTemplate(source(""));

    assertThat(badRowsForOwnTables())
        .allSatisfy(
            insert ->
                assertThatThrownBy(() -> jdbc.update(insert))
                    .isInstanceOf(DataIntegrityViolationException.class));
    assertThat(rejects()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBadSeedRowFailsItsScript(boolean declared) {
    DataSource source = new DriverManagerDataSource(declared ? url("") : undeclaredUrl());

    assertThatThrownBy(() -> migrate(source, Scripts.WITH_A_BAD_SEED))
        .rootCause()
        .hasMessageMatching("(?is).*duplicate.*");

    assertThat(scriptsDone()).isEqualTo(2);
    assertThat(ids("products")).containsExactly(1, 2);
    assertThat(rejects()).isEmpty();
  }

  DataSource source(String options) {
    return new DriverManagerDataSource(url(options));
  }
}
