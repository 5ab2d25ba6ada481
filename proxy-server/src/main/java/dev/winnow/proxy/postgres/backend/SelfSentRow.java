package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.proxy.postgres.message.Argument;
import java.util.List;

/** A row that is no part of an INSERT's text, and so has its own way to the server. */
public interface SelfSentRow extends Row {
  /** What such rows share. Rows with the same object can be sent, and journalled, together. */
  interface Sender {
    /** Gets rows ready, all of which have this sender. */
    PreparedWrite prepare(List<Row> rows, WriteOptions writeOptions);

    /** Only its {@code writeRow} and {@code readRow} are called. */
    RowCodec newCodec();
  }

  Sender sender();

  /** One of the row's values as the client sent it, for a query of the engine's. */
  Argument argument(int position);
}
