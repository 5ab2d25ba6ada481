package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.proxy.postgres.message.Argument;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row that is no part of an INSERT's text, and so has its own way to the server. */
public interface SelfSentRow extends Row {
  /** What such rows share. Rows with the same object can be sent, and journalled, together. */
  interface Sender {
    /** Gets rows ready, all of which have this sender. */
    PreparedWrite prepare(List<Row> rows, WriteOptions writeOptions);

    /** Journals one of its rows, apart from the row's source. */
    void writeRow(Row row, DataOutput out) throws IOException;

    Row readRow(RowSource source, DataInput in) throws IOException;
  }

  /** Null for a row of an INSERT's text. */
  static @Nullable Sender senderOf(Row row) {
    return row instanceof SelfSentRow own ? own.sender() : null;
  }

  Sender sender();

  @Override
  RowSource source();

  /** One of the row's values as the client sent it, for a query of the engine's. */
  Argument argument(int position);
}
