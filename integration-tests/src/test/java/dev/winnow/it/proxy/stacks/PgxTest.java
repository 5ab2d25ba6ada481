package dev.winnow.it.proxy.stacks;

import dev.winnow.RejectKind;
import dev.winnow.it.servers.Database;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class PgxTest extends StackCases {
  PgxTest() {
    super(Stack.PGX);
  }

  @Override
  List<Database> databases() {
    return List.of(Database.POSTGRESQL);
  }

  @Test
  void aBatchGivesEachOrderItsKey() throws SQLException {
    assertImports(Database.POSTGRESQL, "batch", Orders.dirty(200));
  }

  @Test
  void unnestGivesEachOrderItsKey() throws SQLException {
    assertImports(Database.POSTGRESQL, "unnest", Orders.dirty(200));
  }

  @Test
  void copyFromLoads() throws SQLException {
    assertImportsByLookUp(Database.POSTGRESQL, "copyFrom", Orders.dirty(100), RejectKind.ORPHAN);
  }
}
