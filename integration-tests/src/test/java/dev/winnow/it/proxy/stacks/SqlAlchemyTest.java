package dev.winnow.it.proxy.stacks;

import dev.winnow.it.servers.Database;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SqlAlchemyTest extends StackCases {
  SqlAlchemyTest() {
    super(Stack.SQLALCHEMY);
  }

  @ParameterizedTest
  @MethodSource("databases")
  void addCommitsEachOrder(Database kind) throws SQLException {
    assertImports(kind, "add", Orders.dirty(20));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void addAllGivesEachOrderItsKey(Database kind) throws SQLException {
    // Enough lines for two statements, of which each has at most 1,000 rows.
    assertImports(kind, "add_all", Orders.dirty(400));
  }

  @Test
  void addAllWorksWithPsycopg2Too() throws SQLException {
    assertImports(Database.POSTGRESQL, "add_all_with_psycopg2", Orders.dirty(100));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void aMigrationWithABadSeedRowIsNotNotedAsDone(Database kind)
      throws
          SQLException { // On PostgreSQL all of Alembic's migrations share a transaction with the
    // making of its history.
    assertBadSeedFails(
        kind,
        TOO_LONG,
        kind == Database.POSTGRESQL
            ? "SELECT to_regclass('alembic_version')"
            : "SELECT * FROM alembic_version");
  }
}
