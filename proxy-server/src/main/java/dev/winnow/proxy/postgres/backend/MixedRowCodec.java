package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.binding.SourceCodec;
import dev.winnow.proxy.rows.WireRowCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Journals the rows of INSERT texts and of COPYs side by side. */
final class MixedRowCodec implements RowCodec {
  private static final int OF_INSERT = -1;

  private final RowCodec inserts = new WireRowCodec();
  private final Map<SelfSentRow.Sender, Integer> numbers = new HashMap<>();
  private final List<SelfSentRow.Sender> senders = new ArrayList<>();
  private final SourceCodec sources = new SourceCodec();

  @Override
  public void writeRow(Row row, DataOutput out) throws IOException {
    if (row instanceof SelfSentRow own) {
      int number = numbers.computeIfAbsent(own.sender(), sender -> senders.size());
      if (number == senders.size()) {
        senders.add(own.sender());
      }
      out.writeInt(number);
      sources.write(own.source(), out);
      own.sender().writeRow(row, out);
    } else {
      out.writeInt(OF_INSERT);
      inserts.writeRow(row, out);
    }
  }

  @Override
  public Row readRow(DataInput in) throws IOException {
    int number = in.readInt();
    return number == OF_INSERT
        ? inserts.readRow(in)
        : senders.get(number).readRow(sources.read(in), in);
  }

  @Override
  public void writeValue(@Nullable Object value, DataOutput out) throws IOException {
    inserts.writeValue(value, out);
  }

  @Override
  public @Nullable Object readValue(DataInput in) throws IOException {
    return inserts.readValue(in);
  }
}
