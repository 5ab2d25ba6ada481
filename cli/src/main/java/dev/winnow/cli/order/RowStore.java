package dev.winnow.cli.order;

import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.SpillFile;
import dev.winnow.cli.loader.TargetTable.RowShape;
import dev.winnow.internal.backend.SharedObjects;
import dev.winnow.internal.binding.SourceCodec;
import dev.winnow.internal.binding.ValueCodec;
import dev.winnow.internal.store.ByteSink;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps blocks of rows in a temporary file. */
final class RowStore implements Closeable {
  /** Rows that are stored together. */
  final class Block {
    private final ByteSink bytes = new ByteSink();
    private final DataOutputStream out = new DataOutputStream(bytes);

    void add(InputRow row) throws IOException {
      write(row, out);
    }

    int size() {
      return bytes.size();
    }

    /** Gives the place of the block in the file. */
    long store() throws IOException {
      return file.add(bytes.toByteArray());
    }
  }

  /** A block's rows, and the place of the next. */
  record Stored(List<InputRow> rows, long next) {}

  private final SpillFile file = new SpillFile();
  private final ValueCodec values = new ValueCodec();
  private final SourceCodec sources = new SourceCodec();
  private final SharedObjects<RowShape> shapes = new SharedObjects<>();

  RowStore() throws IOException {}

  long end() {
    return file.end();
  }

  Stored read(long place) throws IOException {
    byte[] bytes = file.read(place);
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    List<InputRow> rows = new ArrayList<>();
    while (in.available() > 0) {
      rows.add(read(in));
    }
    return new Stored(rows, SpillFile.after(place, bytes));
  }

  private void write(InputRow row, DataOutput out) throws IOException {
    out.writeInt(shapes.numberOf(row.shape()));
    for (Object value : row.values()) {
      values.write(value, out);
    }
    sources.write(row.source(), out);
    out.writeInt(row.weight());
    out.writeInt(row.children().size());
    for (InputRow child : row.children()) {
      write(child, out);
    }
  }

  private InputRow read(DataInput in) throws IOException {
    RowShape shape = shapes.get(in.readInt());
    @Nullable Object[] own = new Object[shape.fields().size()];
    for (int i = 0; i < own.length; i++) {
      own[i] = values.read(in);
    }
    InputRow row = new InputRow(shape, own, sources.read(in), new ArrayList<>(0), in.readInt());
    for (int left = in.readInt(); left > 0; left--) {
      row.children().add(read(in));
    }
    return row;
  }

  @Override
  public void close() {
    file.close();
  }
}
