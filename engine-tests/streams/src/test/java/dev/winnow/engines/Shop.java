package dev.winnow.engines;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.proxy.Proxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The tables that an engine loads, with Winnow set up before them as the recipes say. */
final class Shop implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final TestDatabase db;
  private final Path rejectFile;
  private final Proxy proxy;

  Shop(Route route, Database kind, Path folder) throws IOException {
    db = kind.create();
    db.execute(
        "CREATE TABLE orders (id BIGINT PRIMARY KEY, customer VARCHAR(20) NOT NULL,"
            + " total INT NOT NULL CHECK (total > 0))",
        "CREATE TABLE order_lines (id BIGINT PRIMARY KEY, order_id BIGINT NOT NULL,"
            + " quantity INT NOT NULL CHECK (quantity > 0),"
            + " FOREIGN KEY (order_id) REFERENCES orders (id))");
    rejectFile = folder.resolve("rejects.jsonl");
    proxy = route == Route.PROXY ? startProxy() : null;
  }

  String url() throws IOException {
    return proxy == null ? db.url(Recipes.urlOptions()) : db.urlAt(proxy.port(), "");
  }

  Login login() {
    return db.login();
  }

  int count(String table) {
    return Integer.parseInt(db.rows("SELECT COUNT(*) FROM " + table).get(0));
  }

  /** A bad row that came twice may have two records, but a good row must have none. */
  void assertLoaded(Feed feed) throws IOException {
    Set<String> bad = new TreeSet<>();
    feed.orders().stream().filter(o -> !o.good()).forEach(o -> bad.add("orders " + o.id()));
    feed.lines().stream().filter(l -> !l.good()).forEach(l -> bad.add("order_lines " + l.id()));
    assertThat(rejected()).containsExactlyInAnyOrderElementsOf(bad);
    assertThat(db.rows("SELECT id, customer, total FROM orders ORDER BY id"))
        .isEqualTo(
            feed.orders().stream()
                .filter(Feed.Order::good)
                .map(order -> order.id() + "|" + order.customer() + "|" + order.total())
                .toList());
    assertThat(db.rows("SELECT id, order_id, quantity FROM order_lines ORDER BY id"))
        .isEqualTo(
            feed.lines().stream()
                .filter(Feed.Line::good)
                .map(line -> line.id() + "|" + line.orderId() + "|" + line.quantity())
                .toList());
  }

  @Override
  public void close() throws IOException {
    try (db) {
      if (proxy != null) {
        proxy.close();
      }
    }
  }

  private Set<String> rejected() throws IOException {
    Set<String> rows = new TreeSet<>();
    if (proxy == null) {
      for (String record : db.rows("SELECT table_name, row_values FROM rejects")) {
        String[] fields = record.split("\\|", 2);
        rows.add(fields[0] + " " + JSON.readTree(fields[1]).get("id").asText());
      }
    } else {
      for (String line : Files.readAllLines(rejectFile)) {
        JsonNode record = JSON.readTree(line);
        rows.add(record.get("table").asText() + " " + record.get("row").get("id").asText());
      }
    }
    return rows;
  }

  private Proxy startProxy() throws IOException {
    Map<String, String> settings = Recipes.properties("proxy.properties");
    settings.replace("listen", Login.HOST + ":0");
    settings.replace(
        "target",
        "%s://%s:%d"
            .formatted(db.kind().name().toLowerCase(Locale.ROOT), Login.HOST, db.login().port()));
    settings.replace("rejectFile", rejectFile.toString());
    return Proxy.start(settings);
  }
}
