package dev.winnow.it.frameworks.springdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.it.frameworks.springdata.Shop.Front;
import dev.winnow.it.frameworks.springdata.Shop.Style;
import dev.winnow.it.servers.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.orm.ObjectOptimisticLockingFailureException;

/** Repositories, with nothing set but the URL or port and a limit. */
@ParameterizedClass
@MethodSource("shops")
class SpringDataJpaTest {
  private static final String TOO_LONG = "much too long";

  private static Shop shop;

  @Parameter(0)
  Database kind;

  @Parameter(1)
  Front front;

  @Parameter(2)
  Style style;

  private int earlierRejects;

  /** MariaDB, with {@code -Dwinnow.mariadb=true}, is the same again with real sequences. */
  static List<Arguments> shops() {
    List<Arguments> shops = new ArrayList<>();
    for (Database kind :
        List.of(
            Database.POSTGRESQL,
            Boolean.getBoolean("winnow.mariadb") ? Database.MARIADB : Database.MYSQL)) {
      for (Front front : Front.values()) {
        for (Style style : Style.values()) {
          shops.add(Arguments.of(kind, front, style));
        }
      }
    }
    return shops;
  }

  @BeforeParameterizedClassInvocation
  static void start(Database kind, Front front, Style style, @TempDir Path folder) {
    shop = null;
    shop = new Shop(kind, front, style, "stopOnErrors=50", folder.resolve("rejects.jsonl"));
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    if (shop != null) {
      shop.close();
    }
  }

  @BeforeEach
  void empty() {
    shop.db.execute("DELETE FROM order_lines", "DELETE FROM orders");
    earlierRejects = shop.rejects().size();
  }

  @Test
  void anImportStoresEveryGoodLineUnderItsOwnOrder() {
    List<PurchaseOrder> orders = new ArrayList<>();
    List<String> good = new ArrayList<>();
    for (int n = 0; n < 100; n++) {
      orders.add(
          switch (n) {
            case 17 -> PurchaseOrder.of("I17", TOO_LONG, 1, 2, 3);
            case 53 -> PurchaseOrder.of("I3", "repeat", 1, 2, 3);
            default -> PurchaseOrder.of("I" + n, "new", 1, n == 71 ? -2 : 2, 3);
          });
      for (int line = 0; line < 3 && n != 17 && n != 53; line++) {
        good.add("I%1$d|new|I%1$d/%2$d".formatted(n, line));
      }
    }
    good.remove("I71|new|I71/1");

    shop.orders().saveAll(orders);

    assertThat(shop.stored()).containsExactlyInAnyOrderElementsOf(good);
    assertThat(recorded())
        .containsExactlyInAnyOrder(
            "INVALID I17",
            "PARENT_REJECTED I17/0",
            "PARENT_REJECTED I17/1",
            "PARENT_REJECTED I17/2",
            "DUPLICATE_PARENT I3",
            "PARENT_REJECTED I3/0",
            "PARENT_REJECTED I3/1",
            "PARENT_REJECTED I3/2",
            "INVALID I71/1");
    assertThat(shop.db.rows("SELECT id, reference FROM orders"))
        .containsExactlyInAnyOrderElementsOf(
            orders.stream()
                .filter(order -> order.status.equals("new"))
                .map(order -> order.id + "|" + order.reference)
                .toList());
  }

  @Test
  void aBatchWhoseRowsAreAllBadGoesThrough() {
    shop.orders().save(PurchaseOrder.of("B", "new", -1, -2));

    assertThat(shop.stored()).containsExactly("B|new|null");
    assertThat(recorded()).containsExactly("INVALID B/0", "INVALID B/1");
  }

  @Test
  void aSetterAfterSaveAllChangesStoredEntities() {
    List<PurchaseOrder> orders = goodBadAndGood("S");

    shop.inTransaction(
        () -> {
          shop.orders().saveAll(orders);
          orders.get(0).status = "imported";
          orders.get(0).lines.get(0).label = "changed";
          orders.get(2).status = "imported";
        });

    assertThat(shop.stored()).containsExactlyInAnyOrder("S1|imported|changed", "S3|imported|S3/0");
  }

  @Test
  void aSetterOnASkippedOrderFailsWithItsKeyAndTheRemedy() {
    List<PurchaseOrder> orders = goodBadAndGood("O");

    Throwable thrown =
        failureOf(() -> shop.orders().saveAll(orders).forEach(order -> order.status = "imported"));

    assertRefused(thrown, "orders", orders.get(1).id);
    // The pool's connection and its prepared statements are as good as before.
    List<PurchaseOrder> next = List.of(PurchaseOrder.of("O4", "new"));
    shop.inTransaction(() -> shop.orders().saveAll(next).get(0).status = "imported");
    assertThat(shop.stored()).containsExactly("O4|imported|null");
  }

  @Test
  void aSetterOnASkippedLineFailsToo() {
    List<PurchaseOrder> orders = goodBadAndGood("L");
    OrderLine skipped = orders.get(2).lines.get(1);

    Throwable thrown =
        failureOf(
            () -> {
              shop.orders().saveAll(orders);
              skipped.quantity = 1;
            });

    assertRefused(thrown, "order_lines", skipped.id);
  }

  @Test
  void anUpdateQueryReachesTheStoredOrdersAlone() {
    List<Integer> counts = new ArrayList<>();

    shop.inTransaction(
        () ->
            shop.orders()
                .saveAll(goodBadAndGood("Q"))
                .forEach(order -> counts.add(shop.orders().setStatus(order.id, "imported"))));

    assertThat(counts).containsExactly(1, 0, 1);
    assertThat(shop.stored()).containsExactlyInAnyOrder("Q1|imported|Q1/0", "Q3|imported|Q3/0");
  }

  @Test
  void aRealConflictIsStillHibernatesOwn() {
    Long id = shop.orders().save(PurchaseOrder.of("V", "new")).id;

    Throwable thrown =
        failureOf(
            () -> {
              PurchaseOrder order = shop.orders().findById(id).orElseThrow();
              shop.db.execute("UPDATE orders SET version = 7 WHERE id = " + id);
              shop.orders().saveAllAndFlush(goodBadAndGood("V"));
              order.status = "late";
            });

    assertThat(thrown).isInstanceOf(ObjectOptimisticLockingFailureException.class);
    assertThat(shop.stored()).containsExactly("V|new|null");
  }

  @Test
  void ordinaryWorkIsAsWithoutWinnow() {
    OrderRepository orders = shop.orders();
    orders.save(PurchaseOrder.of("C1", "new", 1, 2));
    PurchaseOrder second = orders.save(PurchaseOrder.of("C2", "new", 1));
    PurchaseOrder third = orders.save(PurchaseOrder.of("C3", "new", 1));

    second.status = "paid";
    assertThat(orders.save(second).version).isOne();
    shop.inTransaction(() -> orders.findByReference("C1").lines.remove(0));
    orders.deleteById(third.id);

    assertThat(orders.findAll(PageRequest.of(1, 1, Sort.by("reference"))))
        .extracting(order -> order.status)
        .containsExactly("paid");
    assertThat(orders.count()).isEqualTo(2);
    assertThat(shop.stored()).containsExactlyInAnyOrder("C1|new|C1/1", "C2|paid|C2/0");
    assertThat(recorded()).isEmpty();
  }

  /** The second order is bad, and so is the third's second line. */
  private static List<PurchaseOrder> goodBadAndGood(String prefix) {
    return List.of(
        PurchaseOrder.of(prefix + 1, "new", 1),
        PurchaseOrder.of(prefix + 2, TOO_LONG, 1),
        PurchaseOrder.of(prefix + 3, "new", 1, -1));
  }

  private static Throwable failureOf(Runnable work) {
    Throwable thrown = catchThrowable(() -> shop.inTransaction(work));
    assertThat(thrown).as("the transaction's failure").isNotNull();
    return thrown;
  }

  private static void assertRefused(Throwable thrown, String table, Long id) {
    assertThat(NestedExceptionUtils.getMostSpecificCause(thrown))
        .hasMessageContaining("Winnow left out a row for %s (id=%d)", table, id)
        .hasMessageContaining("Set every value before you save")
        .hasFieldOrPropertyWithValue("SQLState", "WN003");
    assertThat(shop.stored()).isEmpty();
  }

  /** This test's rejects, each as its kind and its reference or label. */
  private List<String> recorded() {
    return shop.rejects().stream()
        .skip(earlierRejects)
        .map(
            reject -> {
              JsonNode row = reject.get("row");
              return reject.get("kind").asText()
                  + " "
                  + row.get(row.has("label") ? "label" : "reference").asText();
            })
        .toList();
  }
}
