package dev.winnow.it.frameworks.springdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.frameworks.springdata.Shop.Front;
import dev.winnow.it.frameworks.springdata.Shop.Style;
import dev.winnow.it.servers.Database;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.DataIntegrityViolationException;

/** An application with no limit set declares its import alone. */
class SpringDataScopeTest {
  @ParameterizedTest
  @CsvSource({"POSTGRESQL, DRIVER", "POSTGRESQL, PROXY", "MYSQL, DRIVER", "MYSQL, PROXY"})
  void onlyTheImportLeavesRowsOut(Database kind, Front front, @TempDir Path folder)
      throws SQLException {
    try (Shop shop = new Shop(kind, front, Style.SEQUENCE, "", folder.resolve("rejects.jsonl"))) {
      List<PurchaseOrder> orders =
          List.of(PurchaseOrder.of("A", "new", 1, -1), PurchaseOrder.of("A", "repeat", 1));

      assertThat(kindsOfRejects(shop.importer(), orders, kind, front))
          .containsExactly("INVALID", "DUPLICATE_PARENT", "PARENT_REJECTED");

      assertThatThrownBy(() -> shop.orders().save(PurchaseOrder.of("A", "again")))
          .isInstanceOf(DataIntegrityViolationException.class);
      assertThat(shop.stored()).containsExactly("A|new|A/0");
      assertThat(shop.rejects()).hasSize(3);
    }
  }

  private static List<String> kindsOfRejects(
      OrderImport importer, List<PurchaseOrder> orders, Database kind, Front front)
      throws SQLException {
    if (front == Front.DRIVER) {
      return importer.importOrders(orders).stream().map(reject -> reject.kind().name()).toList();
    }
    List<Map<String, Object>> rejects =
        kind == Database.POSTGRESQL
            ? importer.importThroughProxy(orders)
            : importer.importThroughMySqlProxy(orders);
    return rejects.stream().map(reject -> (String) reject.get("kind")).toList();
  }
}
