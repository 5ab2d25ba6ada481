package dev.winnow.it.proxy.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.RejectKind;
import dev.winnow.it.servers.Database;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RailsTest extends StackCases {
  RailsTest() {
    super(Stack.RAILS);
  }

  @ParameterizedTest
  @MethodSource("databases")
  void createCommitsEachOrderWithItsLines(Database kind) throws SQLException {
    assertImports(kind, "create", Orders.dirty(100));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void insertAllLoads(Database kind) throws SQLException {
    if (kind == Database.POSTGRESQL) {
      assertImports(kind, "insert_all", Orders.dirty(200));
    } else {
      assertImportsByLookUp(kind, "insert_all", Orders.dirty(100), RejectKind.INVALID);
    }
  }

  @Override
  void afterRecipe(Shop shop) throws SQLException {
    assertThat(shop.rows("SELECT id, lines_count FROM orders ORDER BY id"))
        .as("the counter cache")
        .isEqualTo(
            shop.rows(
                "SELECT order_id, COUNT(*) FROM order_lines GROUP BY order_id ORDER BY order_id"));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void aMigrationWithABadSeedRowIsNotNotedAsDone(Database kind) throws SQLException {
    assertBadSeedFails(kind, TOO_LONG, "SELECT version FROM schema_migrations");
  }

  /** Without its "!", it passes over duplicates by itself. */
  @ParameterizedTest
  @MethodSource("databases")
  void insertAllOfNewRowsLoads(Database kind) throws SQLException {
    assertImportsByLookUp(
        kind,
        "insert_all_new",
        Orders.without(100, Orders.Fault.REPEATED_CODE),
        kind == Database.POSTGRESQL ? RejectKind.PARENT_REJECTED : RejectKind.INVALID);
  }
}
