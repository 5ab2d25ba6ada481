package dev.winnow.proxy.server;

import dev.winnow.internal.metrics.Counters;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The names and meanings of the metrics. They are read at each scrape, and cost nothing between.
 */
final class Metrics extends PrometheusRegistry {
  Metrics(SharedResources shared, ClientThreads clients) {
    ConnectionCounts connectionCounts = shared.connectionCounts();
    MemoryBudget memory = shared.memory();
    Counters engine = Counters.ALL;
    gauge("connections_open", "Clients being served.", clients::count);
    counter(
        "connections_accepted", "Clients that were let in to log in.", connectionCounts::accepted);
    counter("connections_refused", "Clients turned away.", "reason", connectionCounts::refused);
    gauge("statement_memory_bytes", "Shared memory that statements hold.", memory::used);
    gauge("statements_waiting", "Statements that wait for memory.", memory::waiting);
    counter("statements_refused", "Statements refused for want of memory.", memory::refusals);
    counter("rows_written", "Intercepted rows that were committed.", engine::getRowsWritten);
    counter("rejects", "Rejected rows, by kind.", "kind", engine::getRejectsByKind);
    counter("table_rejects", "Rejected rows, by table.", "table", engine::getRejectsByTable);
    counter("stops", "Loads that passed their limit.", engine::getStops);
  }

  private void gauge(String name, String help, LongSupplier value) {
    GaugeWithCallback.builder()
        .name("winnow_" + name)
        .help(help)
        .callback(scrape -> scrape.call((double) value.getAsLong()))
        .register(this);
  }

  private void counter(String name, String help, LongSupplier value) {
    counter(name, help).callback(scrape -> scrape.call((double) value.getAsLong())).register(this);
  }

  private void counter(String name, String help, String label, Supplier<Map<String, Long>> values) {
    counter(name, help)
        .labelNames(label)
        .callback(scrape -> values.get().forEach((key, n) -> scrape.call(n.doubleValue(), key)))
        .register(this);
  }

  private static CounterWithCallback.Builder counter(String name, String help) {
    return CounterWithCallback.builder().name("winnow_" + name + "_total").help(help);
  }
}
