package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.proxy.postgres.backend.SelfSentRow;
import dev.winnow.proxy.postgres.copy.format.BinaryFieldReader;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import dev.winnow.proxy.postgres.copy.format.CsvFieldReader;
import dev.winnow.proxy.postgres.copy.format.DataEncoding;
import dev.winnow.proxy.postgres.copy.format.FieldReader;
import dev.winnow.proxy.postgres.copy.format.RecordSplitter;
import dev.winnow.proxy.postgres.copy.format.TextFieldReader;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.postgres.values.TextEncoder;
import dev.winnow.proxy.text.WireCharset;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record as the client sent it. Its fields are read only if the engine asks for them. */
final class CopyRow implements SelfSentRow {
  private static final Object NULL = new Object();
  private static final int BYTES_OF_OBJECTS = 200;
  private static final int BYTES_FOR_EACH_VALUE = 32;

  private final Sender sender;
  private final Shape insert;
  private final RowSource source;
  private final byte[] bytes;
  private final int breaks;
  private final @Nullable Pins pins;
  private int asked;
  private int @Nullable [] ends;
  private @Nullable Object @Nullable [] values;

  CopyRow(
      Sender sender,
      Shape insert,
      byte[] bytes,
      int breaks,
      RowSource source,
      @Nullable Pins pins) {
    this.sender = sender;
    this.insert = insert;
    this.bytes = bytes;
    this.breaks = breaks;
    this.source = source;
    this.pins = pins;
  }

  byte[] bytes() {
    return bytes;
  }

  /** How many more lines it runs over. */
  int breaks() {
    return breaks;
  }

  @Nullable Pins pins() {
    return pins;
  }

  /** Whether Winnow decodes the column's type, and could not decode this field. */
  boolean undecoded(int position) {
    return Oids.decodedFromText(insert.slots.get(position).readLike())
        && value(position) instanceof String;
  }

  @Override
  public Sender sender() {
    return sender;
  }

  @Override
  public Shape insert() {
    return insert;
  }

  @Override
  public int width() {
    return insert.slots.size();
  }

  @Override
  public @Nullable Object value(int position) {
    asked++;
    if (values == null) {
      values = new Object[width()];
    }
    Object value = values[position];
    if (value == null) {
      int type = insert.slots.get(position).readLike();
      value = position < ends().length ? insert.fields.value(bytes, ends(), position, type) : null;
      values[position] = value == null ? NULL : value;
    }
    return value == NULL ? null : value;
  }

  /** Whether the engine has asked for all its values, as it does while it screens. */
  boolean allRead() {
    return asked >= width() && values != null && Arrays.stream(values).allMatch(Objects::nonNull);
  }

  void readAll() {
    for (int i = 0; i < width(); i++) {
      value(i);
    }
    // Or reading ahead would keep itself going.
    asked = 0;
  }

  /** A replay has another session, so a local time gets the offset that it had in this one. */
  @Override
  public @Nullable Object recorded(int position) {
    String interval = fullInterval(position);
    Object value = interval == null ? value(position) : interval;
    ZoneId zone = insert.zone;
    return value instanceof LocalDateTime local
            && zone != null
            && insert.slots.get(position).readLike() == Oids.TIMESTAMPTZ
        ? local.atZone(zone).withLaterOffsetAtOverlap().toOffsetDateTime()
        : value;
  }

  @Override
  public Argument argument(int position) {
    String interval = fullInterval(position);
    if (interval != null) {
      return new Argument(Oids.INTERVAL, false, interval.getBytes(StandardCharsets.US_ASCII));
    }
    return new Argument(
        insert.slots.get(position).type(),
        insert.binary,
        position < ends().length ? insert.fields.argument(bytes, ends(), position) : null);
  }

  /** Null unless the field is an interval that only its column's declaration explains. */
  private @Nullable String fullInterval(int position) {
    CopyTarget.Slot slot = insert.slots.get(position);
    return slot.type() == Oids.INTERVAL && !insert.binary && value(position) instanceof String text
        ? ShortIntervals.inFull(text, slot.declared())
        : null;
  }

  private int[] ends() {
    if (ends == null) {
      ends = insert.fields.ends(bytes, width());
    }
    return ends;
  }

  @Override
  public RowSource source() {
    return source;
  }

  @Override
  public boolean computed() {
    return false;
  }

  @Override
  public boolean verbatim() {
    return true;
  }

  @Override
  public boolean constant(int position) {
    return false;
  }

  @Override
  public boolean sameStatement(Row other) {
    return other instanceof CopyRow row && row.sender.equals(sender);
  }

  @Override
  public boolean oneOfSeveral() {
    return true;
  }

  @Override
  public Row with(Pins fixed) {
    return new CopyRow(sender, insert, bytes, breaks, source, fixed);
  }

  @Override
  public int weight() {
    return weight(width(), bytes.length);
  }

  static int weight(int width, int length) {
    return BYTES_OF_OBJECTS + BYTES_FOR_EACH_VALUE * width + 3 * length;
  }

  /** What the rows of one COPY have in common. */
  static final class Shape implements InsertShape {
    private final List<Identifier> table;
    private final List<Identifier> columns;
    private final List<CopyTarget.Slot> slots;
    private final boolean binary;
    private final WireCharset charset;
    private final FieldReader fields;

    /** The session's time zone; null if Java has none by its name. */
    private final @Nullable ZoneId zone;

    Shape(
        List<Identifier> table,
        List<CopyTarget.Slot> slots,
        CopyOptions options,
        DataEncoding encoding,
        @Nullable ZoneId zone) {
      List<String> names = slots.stream().map(CopyTarget.Slot::name).toList();
      this.table = table;
      this.columns = names.stream().map(name -> new Identifier(name, true)).toList();
      this.slots = slots;
      this.binary = options.format() == CopyOptions.Format.BINARY;
      this.zone = zone;
      this.charset = encoding.data();
      this.fields =
          switch (options.format()) {
            case TEXT -> new TextFieldReader(options, names, encoding);
            case CSV -> new CsvFieldReader(options, names, encoding);
            case BINARY -> new BinaryFieldReader(charset);
          };
    }

    boolean binary() {
      return binary;
    }

    /** Whether a header names just the columns, in their order. */
    boolean matches(RecordSplitter.RawRecord header) {
      int[] ends = fields.ends(header.bytes(), slots.size());
      return header.flaw() == null
          && ends.length == slots.size()
          && IntStream.range(0, ends.length)
              .allMatch(
                  i ->
                      slots.get(i).name().equals(fields.value(header.bytes(), ends, i, Oids.TEXT)));
    }

    /** A whole record, for a reject. */
    String raw(byte[] record) {
      return binary ? TextEncoder.text(record) : charset.decode(record);
    }

    @Override
    public List<Identifier> table() {
      return table;
    }

    @Override
    public List<Identifier> columns() {
      return columns;
    }

    @Override
    public boolean upsert() {
      return false;
    }

    @Override
    public boolean ignoresIdentityValues() {
      return false;
    }

    @Override
    public boolean returnsRows() {
      return false;
    }

    @Override
    public boolean mayReturn(Column column) {
      return false;
    }

    @Override
    public boolean template() {
      return false;
    }
  }
}
