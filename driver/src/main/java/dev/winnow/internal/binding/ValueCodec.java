package dev.winnow.internal.binding;

import dev.winnow.internal.backend.SharedObjects;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.NotSerializableException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.SQLType;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes values and bound parameters to one temporary file, and reads them back unchanged. */
@SuppressWarnings("EnumOrdinal") // The file does not outlive the process.
public final class ValueCodec {
  private enum Tag {
    NULL,
    INTEGER,
    LONG,
    DOUBLE,
    BOOLEAN,
    SHORT_TEXT,
    LONG_TEXT,
    BYTES,
    DECIMAL,
    UUID,
    TIMESTAMP,
    DATE,
    LOCAL_DATE,
    LOCAL_DATE_TIME,
    SETTER_CALL,
    SERIALISED,
    SHARED
  }

  private static final Tag[] TAGS = Tag.values();
  private static final SetterCall.Form[] FORMS = SetterCall.Form.values();
  // writeUTF takes 65,535 bytes, and up to three for a character.
  private static final int MAX_SHORT_TEXT = 20_000;

  private final Serialization serialization = new Serialization();
  // What is small and recurs, or cannot be written, stays in memory and is written as a number.
  private final SharedObjects<Object> shared = new SharedObjects<>();

  @SuppressWarnings("JavaUtilDate")
  public void write(@Nullable Object value, DataOutput out) throws IOException {
    if (value == null) {
      tag(Tag.NULL, out);
    } else if (value instanceof Integer number) {
      tag(Tag.INTEGER, out).writeInt(number);
    } else if (value instanceof Long number) {
      tag(Tag.LONG, out).writeLong(number);
    } else if (value instanceof String text) {
      writeText(text, out);
    } else if (value instanceof Double number) {
      tag(Tag.DOUBLE, out).writeDouble(number);
    } else if (value instanceof Boolean truth) {
      tag(Tag.BOOLEAN, out).writeBoolean(truth);
    } else if (value instanceof byte[] bytes) {
      writeBytes(bytes, tag(Tag.BYTES, out));
    } else if (value instanceof BigDecimal number) {
      writeBytes(number.unscaledValue().toByteArray(), tag(Tag.DECIMAL, out));
      out.writeInt(number.scale());
    } else if (value instanceof UUID id) {
      tag(Tag.UUID, out).writeLong(id.getMostSignificantBits());
      out.writeLong(id.getLeastSignificantBits());
    } else if (value.getClass() == Timestamp.class) {
      tag(Tag.TIMESTAMP, out).writeLong(((Timestamp) value).getTime());
      out.writeInt(((Timestamp) value).getNanos());
    } else if (value.getClass() == Date.class) {
      tag(Tag.DATE, out).writeLong(((Date) value).getTime());
    } else if (value instanceof LocalDate date) {
      tag(Tag.LOCAL_DATE, out).writeLong(date.toEpochDay());
    } else if (value instanceof LocalDateTime time) {
      tag(Tag.LOCAL_DATE_TIME, out).writeLong(time.toLocalDate().toEpochDay());
      out.writeLong(time.toLocalTime().toNanoOfDay());
    } else if (value instanceof SetterCall setterCall) {
      writeSetterCall(setterCall, tag(Tag.SETTER_CALL, out));
    } else {
      writeOther(value, out);
    }
  }

  public @Nullable Object read(DataInput in) throws IOException {
    return switch (TAGS[in.readByte()]) {
      case NULL -> null;
      case INTEGER -> in.readInt();
      case LONG -> in.readLong();
      case DOUBLE -> in.readDouble();
      case BOOLEAN -> in.readBoolean();
      case SHORT_TEXT -> in.readUTF();
      case LONG_TEXT -> ByteBuffer.wrap(readBytes(in)).asCharBuffer().toString();
      case BYTES -> readBytes(in);
      case DECIMAL -> new BigDecimal(new BigInteger(readBytes(in)), in.readInt());
      case UUID -> new UUID(in.readLong(), in.readLong());
      case TIMESTAMP -> {
        Timestamp stamp = new Timestamp(in.readLong());
        stamp.setNanos(in.readInt());
        yield stamp;
      }
      case DATE -> new Date(in.readLong());
      case LOCAL_DATE -> LocalDate.ofEpochDay(in.readLong());
      case LOCAL_DATE_TIME ->
          LocalDate.ofEpochDay(in.readLong()).atTime(LocalTime.ofNanoOfDay(in.readLong()));
      case SETTER_CALL -> readSetterCall(in);
      case SERIALISED -> serialization.read(readBytes(in));
      case SHARED -> shared.get(in.readInt());
    };
  }

  private void writeSetterCall(SetterCall setterCall, DataOutput out) throws IOException {
    share(setterCall.setter(), out);
    out.writeByte(setterCall.form().ordinal());
    write(setterCall.value(), out);
    out.writeByte(setterCall.extras().size());
    for (Object extra : setterCall.extras()) {
      if (extra instanceof Calendar || extra instanceof SQLType) {
        share(extra, out);
      } else {
        write(extra, out);
      }
    }
  }

  private SetterCall readSetterCall(DataInput in) throws IOException {
    Method setter = (Method) Objects.requireNonNull(read(in));
    SetterCall.Form form = FORMS[in.readByte()];
    Object value = read(in);
    List<@Nullable Object> extras = new ArrayList<>(0);
    for (int left = in.readByte(); left > 0; left--) {
      extras.add(read(in));
    }
    return new SetterCall(setter, form, value, extras);
  }

  private void writeOther(Object value, DataOutput out) throws IOException {
    byte[] bytes;
    try {
      bytes = serialization.write(value);
    } catch (NotSerializableException mustStayInMemory) {
      share(value, out);
      return;
    }
    writeBytes(bytes, tag(Tag.SERIALISED, out));
  }

  private void share(Object value, DataOutput out) throws IOException {
    tag(Tag.SHARED, out).writeInt(shared.numberOf(value));
  }

  private static void writeText(String text, DataOutput out) throws IOException {
    if (text.length() <= MAX_SHORT_TEXT) {
      tag(Tag.SHORT_TEXT, out).writeUTF(text);
    } else {
      ByteBuffer units = ByteBuffer.allocate(2 * text.length());
      units.asCharBuffer().put(text);
      writeBytes(units.array(), tag(Tag.LONG_TEXT, out));
    }
  }

  private static DataOutput tag(Tag tag, DataOutput out) throws IOException {
    out.writeByte(tag.ordinal());
    return out;
  }

  private static void writeBytes(byte[] bytes, DataOutput out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }
}
