package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.SharedObjects;
import dev.winnow.internal.backend.TemporaryFile;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.ReturnedValues;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.store.ByteSink;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The spilled part of a journal, in blocks that are read one at a time. */
final class JournalFile implements AutoCloseable {
  private static final int BLOCK_BYTES = 256 << 10;

  private record Block(long firstOrdinal, int entries, long offset, int length) {}

  private final RowCodec codec;
  private final TemporaryFile file = new TemporaryFile();
  private final List<Block> blocks = new ArrayList<>();
  // Layouts, columns, links and keys: few, so they stay in memory and are written as numbers.
  private final SharedObjects<Object> shared = new SharedObjects<>();

  JournalFile(RowCodec codec) throws IOException {
    this.codec = codec;
  }

  void append(long firstOrdinal, List<JournalEntry> entries) throws IOException {
    List<Block> added = new ArrayList<>();
    ByteSink bytes = new ByteSink(BLOCK_BYTES + BLOCK_BYTES / 8);
    DataOutputStream out = new DataOutputStream(bytes);
    int first = 0;
    HierarchyLabel previous = null;
    for (int i = 0; i < entries.size(); i++) {
      JournalEntry entry = entries.get(i);
      write(entry, !entry.label().equals(previous), out);
      previous = entry.label();
      if (bytes.size() >= BLOCK_BYTES || i == entries.size() - 1) {
        added.add(new Block(firstOrdinal + first, i + 1 - first, file.size(), bytes.size()));
        file.append(bytes.toByteArray(), bytes.size());
        bytes.reset();
        first = i + 1;
        previous = null;
      }
    }
    blocks.addAll(added);
  }

  void scan(long from, Journal.Visitor visitor) throws DatabaseError {
    try {
      for (Block block : blocks) {
        if (block.firstOrdinal() + block.entries() > from) {
          byte[] bytes = new byte[block.length()];
          file.read(block.offset(), bytes, 0, bytes.length);
          DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
          HierarchyLabel label = () -> "";
          for (int i = 0; i < block.entries(); i++) {
            JournalEntry entry = read(in, label);
            label = entry.label();
            visitor.visit(block.firstOrdinal() + i, entry);
          }
        }
      }
    } catch (IOException failure) {
      throw TemporaryFile.failure(failure);
    }
  }

  private void write(JournalEntry entry, boolean newLabel, DataOutput out) throws IOException {
    TableRow row = entry.row();
    out.writeInt(shared.numberOf(row.layout()));
    codec.writeRow(row.sent(), out);
    out.writeLong(row.position());
    out.writeBoolean(row.strict());
    out.writeBoolean(row.awaitsParents());
    writeValues(row.learned(), out);
    ReturnedValues returned = row.returned();
    out.writeBoolean(returned != null);
    if (returned != null) {
      out.writeLong(returned.digest());
      writeValues(returned.defaults(), out);
    }
    out.writeShort(row.storedSpellings().size());
    for (Map.Entry<Link, Object> spelling : row.storedSpellings().entrySet()) {
      out.writeInt(shared.numberOf(spelling.getKey()));
      codec.writeValue(spelling.getValue(), out);
    }
    codec.writeValue(newLabel ? entry.label().text() : null, out);
    out.writeLong(entry.hierarchy());
    out.writeBoolean(entry.stray());
    out.writeInt(entry.replaces() == null ? -1 : shared.numberOf(entry.replaces()));
  }

  private JournalEntry read(DataInput in, HierarchyLabel previous) throws IOException {
    TableRow row =
        new TableRow((Layout) shared.get(in.readInt()), codec.readRow(in), in.readLong());
    if (in.readBoolean()) {
      row.makeStrict();
    }
    if (in.readBoolean()) {
      row.awaitParents();
    }
    for (int left = in.readShort(); left > 0; left--) {
      row.learn((Column) shared.get(in.readInt()), codec.readValue(in));
    }
    if (in.readBoolean()) {
      row.returned(readReturned(in));
    }
    for (int left = in.readShort(); left > 0; left--) {
      row.respell((Link) shared.get(in.readInt()), Objects.requireNonNull(codec.readValue(in)));
    }
    HierarchyLabel label = codec.readValue(in) instanceof String text ? () -> text : previous;
    long hierarchy = in.readLong();
    boolean stray = in.readBoolean();
    int replaces = in.readInt();
    return new JournalEntry(
        row, hierarchy, label, stray, replaces < 0 ? null : (KeySpace) shared.get(replaces));
  }

  private void writeValues(Map<Column, ? extends @Nullable Object> values, DataOutput out)
      throws IOException {
    out.writeShort(values.size());
    for (Map.Entry<Column, ? extends @Nullable Object> value : values.entrySet()) {
      out.writeInt(shared.numberOf(value.getKey()));
      codec.writeValue(value.getValue(), out);
    }
  }

  private ReturnedValues readReturned(DataInput in) throws IOException {
    long digest = in.readLong();
    Map<Column, Object> defaults = new LinkedHashMap<>();
    for (int left = in.readShort(); left > 0; left--) {
      defaults.put((Column) shared.get(in.readInt()), Objects.requireNonNull(codec.readValue(in)));
    }
    return new ReturnedValues(digest, defaults);
  }

  @Override
  public void close() {
    file.close();
  }
}
