package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.convert.AmbiguousValue;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Conventions.Clue;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.DatePattern;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.convert.UnconvertibleValue;
import dev.winnow.cli.convert.ValueFormat;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.dialect.ValueKind;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a replay from sending, unedited, what a file load could not read. */
final class UnreadValues {
  /** The load's flags are not known here, so only spellings that need none are taken. */
  private static final Conventions PLAIN =
      new Conventions() {

        @Override
        public Clue sign(String number, @Nullable Clue own) {
          return Clue.DECIMAL_POINT;
        }

        @Override
        public Clue order(char separator) throws AmbiguousValue {
          throw new AmbiguousValue("may have the day or the month first");
        }
      };

  private static final Converter CONVERTER =
      new Converter(
          new ValueFormat(Conventions.Clue.DECIMAL_POINT, new DatePattern("uuuu-MM-dd")), PLAIN);

  private UnreadValues() {}

  /**
   * Puts converted values in place of a record's unread texts.
   *
   * @param mended by column, whether a text that was mended in a spreadsheet is in its file's
   *     formats
   * @throws UnsendableRecord if it is still malformed, or a text still does not convert
   */
  static void convert(StoredReject reject, TargetTable table, Map<String, Boolean> mended)
      throws UnsendableRecord {
    if (reject.raw() != null) {
      throw new UnsendableRecord(
          "its record was malformed, so its values are a guess. Correct them, and then remove raw from its source.");
    }
    for (Field key : table.generatedKeys()) {
      String lacksKey = key.name() + TargetTable.NOT_GENERATED;
      if (reject.row().propertyStream().noneMatch(value -> key.equals(table.column(value.getKey())))
          && reject.faults().stream().anyMatch(fault -> fault.description().startsWith(lacksKey))) {
        throw new UnsendableRecord(
            key.name()
                + " was empty in its file, and is not generated. Write it in row, or write null there to have it generated.");
      }
    }
    Map<String, RecordedValue> converted = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> type : reject.json().path("types").properties()) {
      JsonNode value = reject.row().path(type.getKey());
      Field field = table.column(type.getKey());
      Boolean ownFormats = mended.get(type.getKey());
      if (field != null && ownFormats != null) {
        String format = reject.json().path("source").path("formats").path(type.getKey()).asText("");
        converted.put(type.getKey(), mendedValue(field, value, ownFormats ? format : null));
      } else if (field != null
          && type.getValue().asText().equals(RowSource.UNREAD)
          && value.isValueNode()
          && !value.isNull()) {
        converted.put(type.getKey(), RecordedValue.of(value(field, value)));
      }
    }
    converted.forEach(
        (name, value) -> {
          reject.json().withObjectProperty("row").set(name, value.json());
          if (value.type().isEmpty()) {
            reject.json().withObjectProperty("types").remove(name);
          } else {
            reject.json().withObjectProperty("types").put(name, value.type());
          }
        });
  }

  /** A number or date of the spreadsheet's own has no format. A text may have an empty one. */
  private static RecordedValue mendedValue(Field field, JsonNode cell, @Nullable String format)
      throws UnsendableRecord {
    String text = cell.asText("");
    if (cell.isNull() || (field.kind() != ValueKind.TEXT && text.isBlank())) {
      return RecordedValue.NULL;
    }
    Conventions.Clue order =
        Stream.of(Conventions.Clue.DAY_FIRST, Conventions.Clue.MONTH_FIRST)
            .filter(each -> each.word().equals(format))
            .findFirst()
            .orElse(null);
    Conventions shown =
        new Conventions() {
          @Override
          public Clue sign(String number, @Nullable Clue own) throws AmbiguousValue {
            if (own == null && number.indexOf(',') >= 0) {
              throw new AmbiguousValue("may have a decimal sign or a separator between thousands");
            }
            return own == null ? Clue.DECIMAL_POINT : own;
          }

          @Override
          public Clue order(char separator) throws AmbiguousValue {
            return order != null ? order : PLAIN.order(separator);
          }
        };
    try {
      ValueFormat given =
          format == null || format.isEmpty() || order != null
              ? ValueFormat.NONE
              : ValueFormat.NONE.with(format);
      Object value = new Converter(given, shown).value(field, text, format == null);
      return field.kind() == ValueKind.JSON
          ? new RecordedValue(cell, "json")
          : RecordedValue.of(value);
    } catch (UnconvertibleValue | AmbiguousValue still) {
      throw new UnsendableRecord(
          "its mended %s %s. Write it as the file's other rows do, and a date as in 2024-12-31."
              .formatted(
                  field.name(),
                  String.valueOf(still.getMessage()).replaceFirst("(?s)( \\(see |\\. ).*", "")));
    }
  }

  private static Object value(Field field, JsonNode json) throws UnsendableRecord {
    try {
      if (field.numeric() && json.asText().contains(",")) {
        throw new AmbiguousValue("has a comma");
      }
      return CONVERTER.value(field, json.asText(), json.isNumber());
    } catch (UnconvertibleValue | AmbiguousValue still) {
      throw new UnsendableRecord(
          field.name()
              + " did not convert to its column's type, and still does not. Write it as in 1234.5, true or 2024-12-31 13:45:00.");
    }
  }
}
