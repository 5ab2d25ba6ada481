package dev.winnow.it.proxy.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.RejectKind;
import dev.winnow.it.servers.Database;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What must hold for every framework behind the proxy. A subclass adds the ways in which its own
 * imports.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StackCases {
  static final String LIMIT = "stopOnErrors=200";

  static final String TOO_LONG = "a name of over twenty letters";

  private final Stack stack;
  private final Map<Boolean, Application> applications = new HashMap<>();

  StackCases(Stack stack) {
    this.stack = stack;
  }

  List<Database> databases() {
    return List.of(Database.POSTGRESQL, Database.MYSQL, Database.MARIADB);
  }

  @AfterAll
  void endApplications() throws IOException {
    for (Application application : applications.values()) {
      application.close();
    }
  }

  @ParameterizedTest
  @MethodSource("databases")
  void migrationsAndOrdinaryWorkAreAsDirect(Database kind) throws SQLException {
    try (Shop direct = migrated(kind, null);
        Shop undeclared = migrated(kind, "");
        Shop declared = migrated(kind, LIMIT)) {
      List<Orders.Order> orders = Orders.clean(6).list();
      List<String> work = direct.transcript("crud", orders);
      assertSameLines(undeclared.transcript("crud", orders), work);
      assertSameLines(declared.transcript("crud", orders), work);
      // A limit makes a lone bad row a reject, so there the errors are not the same.
      assertSameLines(undeclared.transcript("errors"), direct.transcript("errors"));
      List<String> upserted = upserts(direct);
      assertSameLines(upserts(undeclared), upserted);
      assertSameLines(
          upserts(declared), upserted.stream().filter(line -> !line.startsWith("taken|")).toList());
      assertThat(undeclared.rejects()).isEmpty();
      assertThat(declared.rejects()).isEmpty();
    }
  }

  /**
   * The order that each returned key names, and then all orders. An upsert of several rows is a
   * load, which may leave other gaps between keys.
   */
  private static List<String> upserts(Shop shop) throws SQLException {
    List<String> lines = new ArrayList<>();
    for (JsonNode key : shop.run("upserts")) {
      lines.add(lines.size() + ": " + shop.rows("SELECT code FROM orders WHERE id = " + key));
    }
    lines.addAll(shop.rows("SELECT code, customer FROM orders ORDER BY id"));
    return lines;
  }

  private static void assertSameLines(List<String> proxied, List<String> direct) {
    assertThat(proxied)
        .as("only proxied: %s%nonly direct: %s", without(proxied, direct), without(direct, proxied))
        .isEqualTo(direct);
  }

  private static List<String> without(List<String> lines, List<String> others) {
    return lines.stream().filter(line -> !others.contains(line)).toList();
  }

  @ParameterizedTest
  @MethodSource("databases")
  void theRecipeStopsPastItsLimitAndOtherwiseGivesItsRejects(Database kind)
      throws SQLException, IOException {
    assertRecipe(kind, "recipe");
  }

  void assertRecipe(Database kind, String job) throws SQLException, IOException {
    Orders orders = Orders.dirty(10);
    try (Shop shop = migrated(kind, "")) {
      assertThat(shop.failure(job, orders.list(), shop.scope(5)))
          .contains("Winnow stopped the load", "stopOnErrors=5");
      assertThat(shop.rows("SELECT id FROM orders")).isEmpty();

      List<String> told = new ArrayList<>();
      for (JsonNode reject : shop.run(job, orders.list(), shop.scope(100))) {
        told.add(describe(reject, new ObjectMapper().readTree(reject.get("row").asText())));
      }
      assertThat(told)
          .containsExactlyInAnyOrderElementsOf(orders.rejects(RejectKind.PARENT_REJECTED));
      assertStored(shop, orders);
      afterRecipe(shop);
    }
  }

  /** Checks what else the stack's recipe promises. */
  void afterRecipe(Shop shop) throws SQLException {}

  /** A shop whose tables the framework's own migrations have made, by the same way in. */
  Shop migrated(Database kind, @Nullable String options) {
    Shop shop = empty(kind, options);
    try {
      shop.run("migrate", "washer");
      return shop;
    } catch (RuntimeException | AssertionError e) {
      shop.close();
      throw e;
    }
  }

  private Shop empty(Database kind, @Nullable String options) {
    // A framework keeps the SQL that it has written for one dialect.
    Application application =
        applications.computeIfAbsent(
            kind == Database.POSTGRESQL, dialect -> new Application(stack));
    return new Shop(application, kind, options);
  }

  /**
   * Runs migrations whose seed has a bad row, with no option.
   *
   * @param history a query for the migrations that are noted as done
   */
  void assertBadSeedFails(Database kind, String lastProduct, String history) throws SQLException {
    try (Shop direct = empty(kind, null);
        Shop proxied = empty(kind, "")) {
      direct.failure("migrate", lastProduct);
      assertThat(proxied.failure("migrate", lastProduct))
          .contains("Winnow left out a row for products", "tolerate=none");
      assertThat(proxied.rows(history)).isEqualTo(direct.rows(history));
    }
  }

  /** Runs an import that is told its orders' keys, with only the port and a limit set. */
  void assertImports(Database kind, String job, Orders orders) throws SQLException {
    try (Shop shop = migrated(kind, LIMIT)) {
      assertImports(shop, job, orders);
    }
  }

  static void assertImports(Shop shop, String job, Orders orders) throws SQLException {
    JsonNode keys = shop.run(job, orders.list());
    assertStored(shop, orders);
    assertRejects(shop, orders.rejects(RejectKind.PARENT_REJECTED));
    assertThat(keys)
        .as("a key for each order, skipped or not")
        .hasSize(orders.list().size())
        .doesNotHaveDuplicates()
        .allMatch(JsonNode::isIntegralNumber);
    List<String> believed = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Orders.Order order = orders.list().get(i);
      if (order.fault() == null) {
        believed.add(keys.get(i) + "|" + order.customer());
      }
    }
    assertThat(shop.rows("SELECT id, customer FROM orders"))
        .containsExactlyInAnyOrderElementsOf(believed);
  }

  /**
   * Runs an import that is told no keys, and so looks its orders up.
   *
   * @param lineOfBadOrder what becomes of a line with the key that the program uses for "not found"
   */
  void assertImportsByLookUp(Database kind, String job, Orders orders, RejectKind lineOfBadOrder)
      throws SQLException {
    try (Shop shop = migrated(kind, LIMIT)) {
      shop.run(job, orders.list());
      assertStored(shop, orders);
      assertRejects(shop, orders.rejects(lineOfBadOrder));
    }
  }

  static void assertStored(Shop shop, Orders orders) throws SQLException {
    assertThat(shop.rows("SELECT customer FROM orders"))
        .containsExactlyInAnyOrderElementsOf(
            orders.good().stream().map(Orders.Order::customer).toList());
    assertThat(
            shop.rows(
                "SELECT o.customer, l.label FROM order_lines l LEFT JOIN orders o ON o.id = l.order_id"))
        .as("each line with its own order")
        .containsExactlyInAnyOrderElementsOf(orders.goodLines());
  }

  private static void assertRejects(Shop shop, List<String> expected) {
    assertThat(shop.rejects())
        .map(reject -> describe(reject, reject.get("row")))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  static String describe(JsonNode reject, JsonNode row) {
    return reject.get("kind").asText()
        + " "
        + row.path(row.has("label") ? "label" : "customer").asText();
  }
}
