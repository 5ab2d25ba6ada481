package dev.winnow.internal.binding;

import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.SharedObjects;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes the sources of rows to one temporary file, and reads them back. */
public final class SourceCodec {
  private final ValueCodec texts = new ValueCodec();
  private final SharedObjects<RowSource.Feed> feeds = new SharedObjects<>();

  public void write(RowSource source, DataOutput out) throws IOException {

    out.writeInt(feeds.numberOf(source.feed()));
    out.writeLong(source.record());
    out.writeLong(source.line());
    texts.write(source.raw(), out);
    texts.write(source.text(), out);
    out.writeInt(source.flaws().size());
    for (RowSource.Flaw flaw : source.flaws()) {
      out.writeUTF(flaw.code());
      out.writeInt(flaw.position());
      texts.write(flaw.description(), out);
    }
  }

  public RowSource read(DataInput in) throws IOException {
    RowSource.Feed feed = feeds.get(in.readInt());
    long record = in.readLong();
    long line = in.readLong();
    String raw = (String) texts.read(in);
    String text = (String) texts.read(in);
    List<RowSource.Flaw> flaws = new ArrayList<>(0);
    for (int left = in.readInt(); left > 0; left--) {
      flaws.add(
          new RowSource.Flaw(
              in.readUTF(), in.readInt(), (String) Objects.requireNonNull(texts.read(in))));
    }
    return new RowSource(feed, record, line, raw, flaws, text);
  }
}
