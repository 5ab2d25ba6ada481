package dev.winnow.it.proxy.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DrizzleTest extends StackCases {
  DrizzleTest() {
    super(Stack.DRIZZLE);
  }

  @ParameterizedTest
  @MethodSource("databases")
  void anInsertOfOneGivesASkippedOrderAKeyOfItsOwn(Database kind) throws SQLException {
    assertImports(kind, "insertEach", Orders.dirty(100));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void anInsertOfManyGivesEachOrderItsKey(Database kind) throws SQLException {
    assertImports(kind, "insertAll", Orders.dirty(200));
  }

  @Test
  void keysThatItMakesItselfAllComeBack() {
    try (Shop shop = migrated(Database.MYSQL, LIMIT)) {
      assertThat(shop.run("insertWithOwnKeys", List.of("a", "long", "c")).findValuesAsText("id"))
          .containsExactly("k1", "k2", "k3");
      assertThat(shop.rejects()).hasSize(1);
    }
  }

  @Test
  void theRecipeForItsDriverAloneWorksToo() throws SQLException, IOException {
    assertRecipe(Database.POSTGRESQL, "recipeWithoutDrizzle");
  }

  @ParameterizedTest
  @MethodSource("databases")
  void aMigrationWithABadSeedRowIsNotNotedAsDone(Database kind) throws SQLException {
    assertBadSeedFails(
        kind,
        TOO_LONG,
        "SELECT hash FROM "
            + (kind == Database.POSTGRESQL ? "drizzle." : "")
            + "__drizzle_migrations");
  }
}
