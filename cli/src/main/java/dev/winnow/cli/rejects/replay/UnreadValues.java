package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.AmbiguousValue;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.DatePattern;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.convert.UnconvertibleValue;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps a replay from sending, unedited, what a file load could not read. */
final class UnreadValues {
  /** The load's flags are not known here, so only spellings that need none are taken. */
  private static final Conventions PLAIN =
      new Conventions() {
        private final DatePattern iso = new DatePattern("uuuu-MM-dd");

        @Override
        public Clue givenSign() {
          return Clue.DECIMAL_POINT;
        }

        @Override
        public DatePattern givenPattern() {
          return iso;
        }

        @Override
        public Clue sign(String number, @Nullable Clue own) {
          return Clue.DECIMAL_POINT;
        }

        @Override
        public Clue order(char separator) throws AmbiguousValue {
          throw new AmbiguousValue("may have the day or the month first");
        }
      };

  private final Connection catalog;
  private final Dialect dialect;
  private final Converter converter = new Converter(PLAIN);
  private final Map<TableId, List<Field>> fields = new HashMap<>();

  UnreadValues(Connection catalog, Dialect dialect) {
    this.catalog = catalog;
    this.dialect = dialect;
  }

  /**
   * Puts converted values in place of a record's unread texts.
   *
   * @throws UnsendableRecord if it is still malformed, or a text still does not convert
   */
  void convert(StoredReject reject, Table table) throws UnsendableRecord {
    if (reject.raw() != null) {
      throw new UnsendableRecord(
          "its record was malformed, so its values are a guess. Correct them, and then remove raw from its source.");
    }
    Map<String, Object> converted = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> type : reject.json().path("types").properties()) {
      JsonNode value = reject.row().path(type.getKey());
      Column column = table.column(new Identifier(type.getKey(), true));
      if (column != null
          && type.getValue().asText().equals(RowSource.UNREAD)
          && value.isValueNode()
          && !value.isNull()) {
        converted.put(type.getKey(), value(field(table, column), value));
      }
    }
    converted.forEach((name, value) -> put(reject.json(), name, value));
  }

  private Object value(Field field, JsonNode json) throws UnsendableRecord {
    try {
      if (field.numeric() && json.asText().contains(",")) {
        throw new AmbiguousValue("has a comma");
      }
      return converter.value(field, json.asText(), json.isNumber());
    } catch (UnconvertibleValue | AmbiguousValue still) {
      throw new UnsendableRecord(
          field.name()
              + " did not convert to its column's type, and still does not. Write it as in 1234.5, true or 2024-12-31 13:45:00.");
    }
  }

  private static void put(ObjectNode record, String name, Object value) {
    ObjectNode row = record.withObjectProperty("row");
    String type = "";
    if (value instanceof Boolean truth) {
      row.put(name, truth);
    } else if (value instanceof byte[] bytes) {
      row.put(name, Base64.getEncoder().encodeToString(bytes));
      type = "binary";
    } else if (value instanceof Number number && !(value instanceof Double)) {
      row.put(name, new BigDecimal(number.toString()));
    } else {
      row.put(name, value.toString());
      type =
          Map.<Class<?>, String>of(
                  Double.class, "double",
                  UUID.class, "uuid",
                  LocalDate.class, "local_date",
                  LocalTime.class, "local_time",
                  LocalDateTime.class, "local_timestamp",
                  OffsetDateTime.class, "timestamp_with_offset")
              .getOrDefault(value.getClass(), "");
    }
    if (type.isEmpty()) {
      record.withObjectProperty("types").remove(name);
    } else {
      record.withObjectProperty("types").put(name, type);
    }
  }

  private Field field(Table table, Column column) {
    try {
      if (!fields.containsKey(table.id())) {
        fields.put(table.id(), Field.of(table, dialect, catalog));
      }
    } catch (SQLException failure) {
      throw Failure.of(failure);
    }
    return Objects.requireNonNull(fields.get(table.id()))
        .get(table.facts().columns().indexOf(column));
  }
}
