package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.mysql.packet.ValueCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that the proxy sends in the server's place. */
final class OwnResult {
  private final ClientSession session;
  private final List<ColumnDefinition> columns;
  private final RowFormat format;
  private final EndPacket.Ok eof;

  /** Sends the columns. */
  OwnResult(ClientSession session, List<ColumnDefinition> columns, RowFormat format)
      throws IOException, DatabaseError {
    this.session = session;
    this.columns = columns;
    this.format = format;
    this.eof = EndPacket.Ok.eof(session.wire.statusFlags());
    session.packets.write(new PayloadBuilder().lengthEncoded(columns.size()).build());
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
          ValueCodec.bytes(
              format, columns.get(i).type(), values.get(i), session.connection.messages()));
    }
    add(bytes);
  }

  /** The packet that ends the rows, unsent. */
  EndPacket.Ok end() {
    return eof;
  }
}
