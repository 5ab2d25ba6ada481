package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.proxy.postgres.backend.SelfSentRow;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.values.Oids;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One record as the client sent it. Its fields are read only if the engine asks for them. */
final class CopyRow implements SelfSentRow {
  private static final Object NULL = new Object();
  private static final int BYTES_OF_OBJECTS = 200;
  private static final int BYTES_FOR_EACH_VALUE = 32;

  private final Sender sender;
  private final CopyShape insert;
  private final RowSource source;
  final byte[] bytes;

  /** How many more lines it runs over. */
  final int breaks;

  final @Nullable Pins pins;
  private int @Nullable [] ends;
  private @Nullable Object @Nullable [] values;

  CopyRow(
      Sender sender,
      CopyShape insert,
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

  @Override
  public Sender sender() {
    return sender;
  }

  @Override
  public CopyShape insert() {
    return insert;
  }

  @Override
  public int width() {
    return insert.slots.size();
  }

  @Override
  public @Nullable Object value(int position) {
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
    return values != null && Arrays.stream(values).allMatch(Objects::nonNull);
  }

  void readAll() {
    for (int i = 0; i < width(); i++) {
      value(i);
    }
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
    return BYTES_OF_OBJECTS + BYTES_FOR_EACH_VALUE * width() + 3 * bytes.length;
  }
}
