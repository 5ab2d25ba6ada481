package dev.winnow.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.convert.ColumnType;
import dev.winnow.cli.file.Records.Form;
import dev.winnow.cli.json.Json;
import dev.winnow.internal.dialect.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/** Spells Parquet's values as cells. Lists, maps and structures become JSON. */
final class ParquetValues {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  record Cell(Form form, String text) {}

  private ParquetValues() {}

  static ColumnType type(Type type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (isNested(type) || meaning instanceof JsonLogicalTypeAnnotation) {
      return ColumnType.of(ValueKind.JSON);
    }
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return new ColumnType(ValueKind.DECIMAL, decimal.getPrecision(), decimal.getScale());
    }
    if (meaning instanceof IntLogicalTypeAnnotation number
        && !number.isSigned()
        && number.getBitWidth() == Long.SIZE) {
      return new ColumnType(ValueKind.DECIMAL, 20, 0);
    }
    return ColumnType.of(kind(type));
  }

  static Cell cell(Group row, int field) {
    Type type = row.getType().getType(field);
    if (row.getFieldRepetitionCount(field) == 0 && !type.isRepetition(Type.Repetition.REPEATED)) {
      return new Cell(Form.NULL, "");
    }
    return isNested(type) ? new Cell(Form.JSON, json(row, field).toString()) : plain(row, field, 0);
  }

  private static boolean isNested(Type type) {
    return !type.isPrimitive() || type.isRepetition(Type.Repetition.REPEATED);
  }

  private static ValueKind kind(Type type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof TimestampLogicalTypeAnnotation stamp) {
      return stamp.isAdjustedToUTC() ? ValueKind.ZONED_TIMESTAMP : ValueKind.TIMESTAMP;
    }
    if (meaning instanceof StringLogicalTypeAnnotation
        || meaning instanceof EnumLogicalTypeAnnotation
        || meaning instanceof JsonLogicalTypeAnnotation) {
      return ValueKind.TEXT;
    }
    if (meaning instanceof DateLogicalTypeAnnotation
        || meaning instanceof TimeLogicalTypeAnnotation) {
      return meaning instanceof DateLogicalTypeAnnotation ? ValueKind.DATE : ValueKind.TIME;
    }
    if (meaning instanceof DecimalLogicalTypeAnnotation
        || meaning instanceof UUIDLogicalTypeAnnotation) {
      return meaning instanceof DecimalLogicalTypeAnnotation ? ValueKind.DECIMAL : ValueKind.UUID;
    }
    return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> ValueKind.BOOLEAN;
      case INT32, INT64 -> ValueKind.INTEGER;
      case FLOAT, DOUBLE -> ValueKind.FLOAT;
      // Those who still write it mean an instant.
      case INT96 -> ValueKind.ZONED_TIMESTAMP;
      case BINARY, FIXED_LEN_BYTE_ARRAY -> ValueKind.BINARY;
    };
  }

  private static Cell plain(Group row, int field, int index) {
    Type type = row.getType().getType(field);
    ValueKind kind = kind(type);
    if (kind == ValueKind.TEXT || kind == ValueKind.BINARY) {
      Binary bytes = row.getBinary(field, index);
      try {
        if (kind == ValueKind.TEXT) {
          return new Cell(Form.STRING, UTF_8.newDecoder().decode(bytes.toByteBuffer()).toString());
        }
      } catch (CharacterCodingException noText) {
        // As bytes, it is rejected by a column of text.
      }
      return new Cell(Form.BYTES, "\\x" + HexFormat.of().formatHex(bytes.getBytes()));
    }
    try {
      return new Cell(Form.LITERAL, literal(row, field, index, kind));
    } catch (DateTimeException | ArithmeticException outOfRange) {
      return new Cell(Form.LITERAL, row.getValueToString(field, index));
    }
  }

  private static String literal(Group row, int field, int index, ValueKind kind) {
    Type type = row.getType().getType(field);
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    PrimitiveTypeName stored = type.asPrimitiveType().getPrimitiveTypeName();
    boolean whole = stored == PrimitiveTypeName.INT32 || stored == PrimitiveTypeName.INT64;
    long number =
        stored == PrimitiveTypeName.INT32
            ? row.getInteger(field, index)
            : whole ? row.getLong(field, index) : 0;
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      BigInteger digits =
          whole
              ? BigInteger.valueOf(number)
              : new BigInteger(row.getBinary(field, index).getBytes());
      return new BigDecimal(digits, decimal.getScale()).toPlainString();
    }
    if (meaning instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
      return stored == PrimitiveTypeName.INT32
          ? Integer.toUnsignedString((int) number)
          : Long.toUnsignedString(number);
    }
    if (meaning instanceof TimeLogicalTypeAnnotation time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(
          LocalTime.ofNanoOfDay(since(number, time.getUnit()).toNanos()));
    }
    if (meaning instanceof TimestampLogicalTypeAnnotation stamp) {
      return moment(
          LocalDate.EPOCH.atStartOfDay().plus(since(number, stamp.getUnit())),
          stamp.isAdjustedToUTC());
    }
    if (stored == PrimitiveTypeName.INT96) {
      ByteBuffer parts = row.getInt96(field, index).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
      long nanos = parts.getLong();
      return moment(
          LocalDate.EPOCH
              .with(JulianFields.JULIAN_DAY, parts.getInt())
              .atStartOfDay()
              .plusNanos(nanos),
          true);
    }
    if (kind == ValueKind.UUID) {
      ByteBuffer parts = row.getBinary(field, index).toByteBuffer();
      return new UUID(parts.getLong(), parts.getLong()).toString();
    }
    return kind == ValueKind.DATE
        ? LocalDate.ofEpochDay(number).toString()
        : row.getValueToString(field, index);
  }

  private static Duration since(long count, LogicalTypeAnnotation.TimeUnit unit) {
    return Duration.of(count, ChronoUnit.valueOf(unit.name()));
  }

  private static String moment(LocalDateTime time, boolean inUtc) {
    return time.toLocalDate()
        + " "
        + DateTimeFormatter.ISO_LOCAL_TIME.format(time)
        + (inUtc ? "Z" : "");
  }

  private static JsonNode json(Group row, int field) {
    int count = row.getFieldRepetitionCount(field);
    if (!row.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
      return count == 0 ? NODES.nullNode() : json(row, field, 0);
    }
    return NODES
        .arrayNode()
        .addAll(IntStream.range(0, count).mapToObj(i -> json(row, field, i)).toList());
  }

  private static JsonNode json(Group row, int field, int index) {
    Type type = row.getType().getType(field);
    if (!type.isPrimitive()) {
      return json(row.getGroup(field, index));
    }
    String text = plain(row, field, index).text();
    return switch (kind(type)) {
      case BOOLEAN -> NODES.booleanNode(Boolean.parseBoolean(text));
      case INTEGER, DECIMAL, FLOAT ->
          text.matches(".*[NI].*")
              ? NODES.textNode(text)
              : DecimalNode.valueOf(new BigDecimal(text));
      default -> NODES.textNode(text);
    };
  }

  /**
   * A list and a map each hold one repeated group, whose fields are an element, or a key and a
   * value.
   */
  private static JsonNode json(Group group) {
    GroupType type = group.getType();
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    Type inner = type.getType(0);
    if (meaning instanceof ListLogicalTypeAnnotation) {
      boolean wrapped =
          !inner.isPrimitive()
              && inner.asGroupType().getFieldCount() == 1
              && !inner.getName().matches("array|.*_tuple");
      return !wrapped
          ? json(group, 0)
          : NODES
              .arrayNode()
              .addAll(
                  IntStream.range(0, group.getFieldRepetitionCount(0))
                      .mapToObj(i -> json(group.getGroup(0, i), 0))
                      .toList());
    }
    ObjectNode object = NODES.objectNode();
    if (meaning instanceof MapLogicalTypeAnnotation
        || meaning instanceof MapKeyValueTypeAnnotation) {
      for (int i = 0; i < group.getFieldRepetitionCount(0); i++) {
        Group entry = group.getGroup(0, i);
        object.set(
            Json.spell(json(entry, 0)),
            entry.getType().getFieldCount() > 1 ? json(entry, 1) : NODES.nullNode());
      }
    } else {
      IntStream.range(0, type.getFieldCount())
          .forEach(i -> object.set(type.getFieldName(i), json(group, i)));
    }
    return object;
  }
}
