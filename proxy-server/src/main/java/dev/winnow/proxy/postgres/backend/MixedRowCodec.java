package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.SharedObjects;
import dev.winnow.internal.binding.SourceCodec;
import dev.winnow.proxy.rows.WireRow;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Journals the rows of INSERT texts and of COPYs side by side. */
final class MixedRowCodec extends WireRow.Codec {
  private static final int OF_INSERT = -1;

  private final SharedObjects<SelfSentRow.Sender> senders = new SharedObjects<>();
  private final SourceCodec sources = new SourceCodec();

  @Override
  public void writeRow(Row row, DataOutput out) throws IOException {
    if (row instanceof SelfSentRow own) {
      out.writeInt(senders.numberOf(own.sender()));
      sources.write(own.source(), out);
      own.sender().writeRow(row, out);
    } else {
      out.writeInt(OF_INSERT);
      super.writeRow(row, out);
    }
  }

  @Override
  public Row readRow(DataInput in) throws IOException {
    int number = in.readInt();
    return number == OF_INSERT
        ? super.readRow(in)
        : senders.get(number).readRow(sources.read(in), in);
  }
}
