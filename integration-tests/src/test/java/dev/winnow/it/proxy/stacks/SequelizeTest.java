package dev.winnow.it.proxy.stacks;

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
}
