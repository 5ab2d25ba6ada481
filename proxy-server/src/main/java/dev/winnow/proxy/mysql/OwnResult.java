package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.Ending;
import dev.winnow.proxy.mysql.packet.Payload;
import dev.winnow.proxy.mysql.packet.PlainValues;
import dev.winnow.proxy.mysql.packet.RowFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that the proxy sends in the server's place. */
final class OwnResult {
  private final Session session;
  private final List<ColumnDefinition> columns;
  private final RowFormat format;
  private final Ending.Done eof;

  /** Sends the columns. */
  OwnResult(Session session, List<ColumnDefinition> columns, RowFormat format)
      throws IOException, DatabaseError {
    this.session = session;
    this.columns = columns;
    this.format = format;
    this.eof = Ending.Done.eof(session.wire.statusFlags());
    session.packets.write(new Payload().counted(columns.size()).done());
    for (ColumnDefinition column : columns) {
      session.packets.write(column.payload());
    }
    session.packets.write(eof.payload());
  }

  void add(List<byte @Nullable []> values) throws IOException {
    session.packets.write(format.write(values, columns));
  }

  void addValues(List<? extends @Nullable Object> values) throws IOException {
    List<byte @Nullable []> bytes = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      bytes.add(
          PlainValues.bytes(format, columns.get(i).type(), values.get(i), session.link.messages()));
    }
    add(bytes);
  }

  /** The packet that ends the rows, unsent. */
  Ending.Done end() {
    return eof;
  }
}
