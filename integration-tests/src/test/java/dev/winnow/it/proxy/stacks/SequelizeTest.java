package dev.winnow.it.proxy.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.RejectKind;
import dev.winnow.it.servers.Database;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SequelizeTest extends StackCases {
  SequelizeTest() {
    super(Stack.SEQUELIZE);
  }

  @ParameterizedTest
  @MethodSource("databases")
  void createGivesASkippedOrderAKeyOfItsOwn(Database kind) throws SQLException {
    assertImports(kind, "create", Orders.dirty(100));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void bulkCreateGivesEachOrderItsKey(Database kind) throws SQLException {
    assertImports(kind, "bulkCreate", Orders.dirty(200));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void aMigrationWithABadSeedRowIsNotNotedAsDone(Database kind) throws SQLException {
    assertBadSeedFails(kind, TOO_LONG, "SELECT name FROM sequelize_meta");
  }

  /** Sequelize sends an order's lines at the same time, on several connections of its pool. */
  @ParameterizedTest
  @MethodSource("databases")
  void createWithIncludeLoads(Database kind) throws SQLException {
    Orders orders = Orders.dirty(20);
    try (Shop shop = migrated(kind, LIMIT)) {
      shop.run("createWithInclude", orders.list());
      assertStored(shop, orders);
      // Only the connection that skipped an order knows why it is missing.
      assertThat(shop.rejects())
          .map(reject -> describe(reject, reject.get("row")).replace("PARENT_REJECTED", "ORPHAN"))
          .containsExactlyInAnyOrderElementsOf(orders.rejects(RejectKind.ORPHAN));
    }
  }
}
