package dev.winnow.engines;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.runtime.InternalSinkRecord;
import org.apache.kafka.connect.runtime.errors.ProcessingContext;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/** Debezium's sink task for one topic, called as a Connect worker calls it. */
final class DebeziumTask implements AutoCloseable {
  private static final int MAX_POLL_RECORDS = 500;
  private static final Schema ORDER =
      SchemaBuilder.struct()
          .field("id", Schema.INT64_SCHEMA)
          .field("customer", Schema.OPTIONAL_STRING_SCHEMA)
          .field("total", Schema.INT32_SCHEMA)
          .build();
  private static final Schema LINE =
      SchemaBuilder.struct()
          .field("id", Schema.INT64_SCHEMA)
          .field("order_id", Schema.INT64_SCHEMA)
          .field("quantity", Schema.INT32_SCHEMA)
          .build();

  private final SinkTask task;
  private final TopicPartition partition;

  DebeziumTask(Map<String, String> settings) throws ReflectiveOperationException {
    SinkConnector connector =
        Class.forName(settings.get("connector.class"))
            .asSubclass(SinkConnector.class)
            .getConstructor()
            .newInstance();
    connector.start(settings);
    task = connector.taskClass().asSubclass(SinkTask.class).getConstructor().newInstance();
    task.start(connector.taskConfigs(1).get(0));
    partition = new TopicPartition(settings.get("topics"), 0);
    task.open(List.of(partition));
  }

  /** Gives the task the rows of its topic between two offsets, and throws what would fail it. */
  void deliver(Feed feed, int from, int to) {
    for (int poll = from; poll < to; poll += MAX_POLL_RECORDS) {
      task.put(
          IntStream.range(poll, Math.min(to, poll + MAX_POLL_RECORDS))
              .mapToObj(offset -> record(feed, offset))
              .toList());
    }
    // The task keeps a failure until the next poll, which may be empty.
    task.put(List.of());
  }

  /** The offset that the task would commit now, and a restart would begin at. */
  int offset() {
    return (int)
        task.preCommit(Map.of(partition, new OffsetAndMetadata(0))).get(partition).offset();
  }

  @Override
  public void close() {
    task.close(List.of(partition));
    task.stop();
  }

  private SinkRecord record(Feed feed, int offset) {
    Struct value;
    if (partition.topic().equals("orders")) {
      Feed.Order order = feed.orders().get(offset);
      value =
          new Struct(ORDER)
              .put("id", order.id())
              .put("customer", order.customer())
              .put("total", order.total());
    } else {
      Feed.Line line = feed.lines().get(offset);
      value =
          new Struct(LINE)
              .put("id", line.id())
              .put("order_id", line.orderId())
              .put("quantity", line.quantity());
    }
    // The task takes its offsets only from records of the worker's own class.
    return new InternalSinkRecord(
        new ProcessingContext<>(new ConsumerRecord<>(partition.topic(), 0, offset, null, null)),
        new SinkRecord(partition.topic(), 0, null, null, value.schema(), value, offset));
  }
}
