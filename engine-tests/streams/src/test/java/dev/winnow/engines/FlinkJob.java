package dev.winnow.engines;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/** A Flink SQL job in a mini cluster, with two tasks for each table, which restarts on failure. */
final class FlinkJob {
  private static final String ORDER_COLUMNS = "id BIGINT, customer STRING, total INT";

  private final StreamExecutionEnvironment streams;
  private final StreamTableEnvironment tables;
  private final StatementSet inserts;
  private final String recipe;
  private final String key;

  FlinkJob(Route route, String url, EngineCases.Mode mode, int restarts) throws IOException {
    Configuration settings =
        new Configuration()
            .set(CoreOptions.DEFAULT_PARALLELISM, 2)
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(500))
            .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
            .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, restarts)
            .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(100));
    streams = StreamExecutionEnvironment.createLocalEnvironment(settings);
    tables = StreamTableEnvironment.create(streams);
    inserts = tables.createStatementSet();
    String text = Recipes.text("flink.sql").replace("THE_URL", url);
    recipe = route == Route.DRIVER_CLASS ? text : text.replaceFirst("'driver' = .*", "");
    key = mode == EngineCases.Mode.UPSERT ? ", PRIMARY KEY (id) NOT ENFORCED" : "";
  }

  /** Each row passes the hook on its way to the sink. */
  FlinkJob orders(Feed feed, MapFunction<Row, Row> hook) {
    return insert(
        "orders",
        ORDER_COLUMNS,
        Types.ROW(Types.LONG, Types.STRING, Types.INT),
        feed.orders().stream().map(o -> Row.of(o.id(), o.customer(), o.total())).toList(),
        hook);
  }

  FlinkJob lines(Feed feed, MapFunction<Row, Row> hook) {
    return insert(
        "order_lines",
        "id BIGINT, order_id BIGINT, quantity INT",
        Types.ROW(Types.LONG, Types.LONG, Types.INT),
        feed.lines().stream().map(l -> Row.of(l.id(), l.orderId(), l.quantity())).toList(),
        hook);
  }

  void run() throws Exception {
    inserts.execute().getJobClient().orElseThrow().getJobExecutionResult().get();
  }

  private FlinkJob insert(
      String table,
      String columns,
      TypeInformation<Row> type,
      List<Row> rows,
      MapFunction<Row, Row> hook) {
    tables.executeSql(recipe.replace("orders", table).replace(ORDER_COLUMNS, columns + key));
    tables.createTemporaryView("new_" + table, streams.fromData(rows, type).map(hook, type));
    inserts.addInsertSql("INSERT INTO %s SELECT * FROM new_%s".formatted(table, table));
    return this;
  }
}
