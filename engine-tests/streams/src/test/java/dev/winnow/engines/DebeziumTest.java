package dev.winnow.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Debezium's JDBC sink for Kafka Connect, with a connector for each table. */
class DebeziumTest extends EngineCases {
  @ParameterizedTest
  @EnumSource
  void aRestartThatSendsRecordsAgainStoresEachGoodRowOnce(Mode mode) throws Exception {
    Feed feed = Feed.dirty();
    int ordersOffset;
    int linesOffset;
    try (DebeziumTask orders = start("orders", mode);
        DebeziumTask lines = start("order_lines", mode)) {
      orders.deliver(feed, 0, 600);
      lines.deliver(feed, 0, 1_700);
      ordersOffset = orders.offset();
      linesOffset = lines.offset();
      assertThat(List.of(ordersOffset, linesOffset)).containsExactly(600, 1_700);
      // These are stored, but their offsets are never committed.
      orders.deliver(feed, 600, 1_300);
      lines.deliver(feed, 1_700, 3_800);
    }
    try (DebeziumTask orders = start("orders", mode);
        DebeziumTask lines = start("order_lines", mode)) {
      orders.deliver(feed, ordersOffset, feed.orders().size());
      lines.deliver(feed, linesOffset, feed.lines().size());
      shop.assertLoaded(feed);

      // As after a reset of the offsets.
      lines.deliver(feed, 0, feed.lines().size());
      orders.deliver(feed, 0, feed.orders().size());
    }

    shop.assertLoaded(feed);
  }

  @Test
  void linesThatComeBeforeTheirOrdersFailTheTaskAndAreNotLost() throws Exception {
    Feed feed = Feed.dirty();
    int offset;
    try (DebeziumTask orders = start("orders", Mode.APPEND);
        DebeziumTask lines = start("order_lines", Mode.APPEND)) {
      orders.deliver(feed, 0, 1_100);
      Throwable failure = catchThrowable(() -> lines.deliver(feed, 0, feed.lines().size()));
      assertThat(sqlStates(failure)).contains(missingParent());
      offset = lines.offset();
      assertThat(offset).isEqualTo(3_000);
      orders.deliver(feed, 1_100, feed.orders().size());
    }
    try (DebeziumTask lines = start("order_lines", Mode.APPEND)) {
      lines.deliver(feed, offset, feed.lines().size());
    }

    shop.assertLoaded(feed);
  }

  @ParameterizedTest
  @EnumSource
  void aStreamOfBadRowsFailsTheTaskAndItsRestarts(Mode mode) throws Exception {
    Feed feed = Feed.turningBad();
    int offset = 0;

    for (int attempt = 0; attempt < 3; attempt++) {
      try (DebeziumTask orders = start("orders", mode)) {
        int from = offset;
        Throwable failure = catchThrowable(() -> orders.deliver(feed, from, feed.orders().size()));
        assertThat(sqlStates(failure)).contains("WN001");
        offset = orders.offset();
      }
    }

    assertStoppedEarly();
  }

  /** Without the run, the lines of the rejected orders would wait for them for ever. */
  @Test
  void aRunTellsARestartedWorkerWhichOrdersWereRejected(@TempDir Path folder) throws Exception {
    Feed feed = Feed.dirty();
    Map<String, String> ofOrders = settings("orders", Mode.APPEND);
    Map<String, String> ofLines = settings("order_lines", Mode.APPEND);
    // The proxy outlives the worker, and remembers them anyway.
    if (route != Route.PROXY) {
      ofOrders.merge("connection.url", "&winnow.run=shop", String::concat);
      ofLines.merge("connection.url", "&winnow.run=shop", String::concat);
    }

    DyingWorker.loadOrders(ofOrders, folder);
    try (DebeziumTask lines = new DebeziumTask(ofLines)) {
      lines.deliver(feed, 0, feed.lines().size());
    }

    shop.assertLoaded(feed);
  }

  private DebeziumTask start(String topic, Mode mode) throws Exception {
    return new DebeziumTask(settings(topic, mode));
  }

  private Map<String, String> settings(String topic, Mode mode) throws IOException {
    Map<String, String> settings = Recipes.properties("debezium.properties");
    settings.put("name", topic);
    settings.replace("topics", topic);
    settings.replace("connection.url", shop.url());
    settings.replace("connection.username", shop.login().user());
    settings.replace("connection.password", shop.login().password());
    if (route == Route.DRIVER_CLASS) {
      settings.putAll(Recipes.properties("debezium-driver-class.properties"));
    }
    if (mode == Mode.UPSERT) {
      settings.put("insert.mode", "upsert");
      settings.put("primary.key.mode", "record_value");
      settings.put("primary.key.fields", "id");
    }
    return settings;
  }
}
