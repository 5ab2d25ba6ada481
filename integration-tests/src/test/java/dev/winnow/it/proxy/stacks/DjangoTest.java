package dev.winnow.it.proxy.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.RejectKind;
import dev.winnow.it.proxy.stacks.Orders.Fault;
import dev.winnow.it.servers.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DjangoTest extends StackCases {
  DjangoTest() {
    super(Stack.DJANGO);
  }

  @ParameterizedTest
  @MethodSource("databases")
  void saveGivesASkippedOrderAKeyOfItsOwn(Database kind) throws SQLException {
    assertImports(kind, "save", Orders.dirty(100));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void bulkCreateLoads(Database kind) throws SQLException {
    if (kind == Database.MYSQL) {
      assertImportsByLookUp(kind, "bulk_create", Orders.dirty(100), RejectKind.INVALID);
    } else {
      assertImports(kind, "bulk_create", bulkInput(kind, 200));
    }
  }

  /**
   * On PostgreSQL Django's foreign keys are deferred, so the orphans are found after the updates.
   */
  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, save_and_update, stopOnErrors=200",
    "POSTGRESQL, save_and_update, stopOnErrors=0",
    "POSTGRESQL, bulk_create_and_update, stopOnErrors=200",
    "MYSQL, save_and_update, stopOnErrors=200",
    "MARIADB, bulk_create_and_update, stopOnErrors=0"
  })
  void updatesAfterOrphansAreKept(Database kind, String job, String options) throws SQLException {
    List<Orders.Order> orders =
        new ArrayList<>((job.startsWith("bulk") ? bulkInput(kind, 20) : Orders.dirty(20)).list());
    // The program gives the order with this code a gift that does not exist.
    orders.set(
        10,
        new Orders.Order(
            "orphan", orders.get(10).customer(), orders.get(10).lines(), RejectKind.ORPHAN));
    try (Shop shop = migrated(kind, options)) {
      assertImports(shop, job, new Orders(orders));
      assertThat(shop.rows("SELECT DISTINCT lines_count FROM orders")).containsExactly("3");
    }
  }

  @Test
  void loaddataLeavesOutBadRowsOnPostgres() throws SQLException {
    assertImports(Database.POSTGRESQL, "loaddata", Orders.without(100, Fault.LONG_CUSTOMER));
  }

  @ParameterizedTest
  @CsvSource({"MYSQL", "MARIADB"})
  void loaddataLeavesOutBadRowsOnMySql(Database kind) throws SQLException {
    assertImports(kind, "loaddata", Orders.without(100, Fault.UNKNOWN_PRODUCT));
  }

  /**
   * It tries an UPDATE before each insert, and on MySQL switches the foreign keys off and checks
   * them itself.
   */
  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, LONG_CUSTOMER, value too long",
    "MYSQL, UNKNOWN_PRODUCT, has an invalid foreign key",
    "MARIADB, UNKNOWN_PRODUCT, has an invalid foreign key"
  })
  void loaddataFailsWhereNoInsertIsRefused(Database kind, Fault fault, String message)
      throws SQLException {
    try (Shop shop = migrated(kind, LIMIT)) {
      assertThat(shop.failure("loaddata", Orders.with(3, Set.of(fault)).list())).contains(message);
      assertThat(shop.rows("SELECT id FROM orders")).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("databases")
  void aMigrationWithABadSeedRowIsNotNotedAsDone(Database kind) throws SQLException {
    assertBadSeedFails(kind, "nut", "SELECT name FROM django_migrations");
  }

  @Test
  void bulkCreateCutsLongTextOnPostgresAsItDoesDirectly() throws SQLException {
    List<Orders.Order> orders = Orders.with(2, Set.of(Fault.LONG_CUSTOMER)).list();
    try (Shop direct = migrated(Database.POSTGRESQL, null);
        Shop proxied = migrated(Database.POSTGRESQL, LIMIT)) {
      assertThat(proxied.transcript("bulk_create", orders))
          .isEqualTo(direct.transcript("bulk_create", orders))
          .contains("1|o0|customer 0 and all t|0");
    }
  }

  /** On PostgreSQL Django casts a long text to its column's length, so that is no bad row. */
  private static Orders bulkInput(Database kind, int count) {
    return kind == Database.POSTGRESQL
        ? Orders.without(count, Fault.LONG_CUSTOMER)
        : Orders.dirty(count);
  }
}
