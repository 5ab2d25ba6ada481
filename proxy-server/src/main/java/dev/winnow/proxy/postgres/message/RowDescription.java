package dev.winnow.proxy.postgres.message;

import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A RowDescription without its formats. */
public record RowDescription(List<RowDescription.Entry> entries) {
  private static final int BYTES_AFTER_NAME = 19;

  /**
   * One column.
   *
   * @param name one character for each byte
   * @param column its number in the table that it plainly comes from, or 0
   */
  public record Entry(String name, int table, int column, int type, int length, int modifier) {
    /** A column of the proxy's own results, of whole numbers or else of text. */
    public static Entry own(String name, boolean numeric) {
      return new Entry(name, 0, 0, numeric ? Oids.INT8 : Oids.TEXT, numeric ? Long.BYTES : -1, -1);
    }
  }

  public static RowDescription read(byte[] bytes) throws MalformedMessage {
    return new RowDescription(
        new MessageBody(bytes).list(BYTES_AFTER_NAME, RowDescription::readEntry));
  }

  private static Entry readEntry(MessageBody body) throws MalformedMessage {
    Entry entry =
        new Entry(
            body.name(),
            body.int32(),
            (short) body.int16(),
            body.int32(),
            body.int16(),
            body.int32());
    body.int16();
    return entry;
  }

  public int width() {
    return entries.size();
  }

  public int type(int index) {
    return entries.get(index).type();
  }

  public boolean sameTypes(RowDescription other) {
    boolean same = width() == other.width();
    for (int i = 0; same && i < width(); i++) {
      same = type(i) == other.type(i);
    }
    return same;
  }

  public RowDescription first(int width) {
    return width == width() ? this : new RowDescription(entries.subList(0, width));
  }

  public List<String> names(WireCharset charset) {
    return entries.stream()
        .map(entry -> charset.decode(entry.name().getBytes(StandardCharsets.ISO_8859_1)))
        .toList();
  }

  public void write(MessageWriter out, Formats formats) throws IOException {
    int length = Short.BYTES;
    for (Entry entry : entries) {
      length += entry.name().length() + BYTES_AFTER_NAME;
    }
    out.header('T', length).int16(width());
    for (int i = 0; i < width(); i++) {
      Entry entry = entries.get(i);
      out.name(entry.name()).int32(entry.table());
      out.int16(entry.column()).int32(entry.type()).int16(entry.length()).int32(entry.modifier());
      out.int16(formats.binary(i) ? 1 : 0);
    }
  }
}
