package dev.winnow.internal.reject;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.winnow.internal.options.Options;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells a reject as one line of JSON, in the format that docs/rejects.md describes. */
final class RejectJson {
  private static final int FORMAT = 1;

  private final JsonFactory factory = new JsonFactory();
  private final Options.ErrorFieldNames names;

  RejectJson(Options.ErrorFieldNames names) {
    this.names = names;
  }

  void write(RejectRecord reject, OutputStream out) throws IOException {
    try (JsonGenerator json = factory.createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      json.writeStartObject();
      json.writeNumberField("format", FORMAT);
      json.writeStringField("kind", reject.kind().name());
      json.writeBooleanField("counted", reject.counted());
      json.writeStringField("table", reject.table());
      json.writeStringField("schema", reject.schema());
      json.writeNumberField("position", reject.position());
      json.writeStringField("hierarchy", reject.hierarchy());
      Map<String, String> types = new LinkedHashMap<>();
      writeValues(json, "row", reject.row(), types);
      if (!reject.generated().isEmpty()) {
        writeValues(json, "generated", reject.generated(), types);
      }
      if (!types.isEmpty()) {
        json.writeObjectFieldStart("types");
        for (Map.Entry<String, String> type : types.entrySet()) {
          json.writeStringField(type.getKey(), type.getValue());
        }
        json.writeEndObject();
      }
      if (!names.count().isEmpty()) {
        json.writeNumberField(names.count(), reject.errorCodes().size());
      }
      writeTexts(json, names.descriptions(), reject.errorDescriptions());
      writeTexts(json, names.fields(), reject.errorFields());
      writeTexts(json, names.codes(), reject.errorCodes());
      json.writeStringField("sql_state", reject.sqlState());
      json.writeNumberField("vendor_code", reject.vendorCode());
      json.writeStringField("constraint", reject.constraint());
      json.writeStringField("time", reject.time().toString());
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  private static void writeValues(
      JsonGenerator json,
      String field,
      Map<String, @Nullable Object> values,
      Map<String, String> types)
      throws IOException {
    json.writeObjectFieldStart(field);
    for (Map.Entry<String, @Nullable Object> column : values.entrySet()) {
      json.writeFieldName(column.getKey());
      JsonValues.write(json, column.getValue());
      String type = JsonValues.type(column.getValue());
      if (type != null) {
        types.put(column.getKey(), type);
      }
    }
    json.writeEndObject();
  }

  private static void writeTexts(JsonGenerator json, String field, List<String> texts)
      throws IOException {
    if (!field.isEmpty()) {
      json.writeFieldName(field);
      json.writeArray(texts.toArray(String[]::new), 0, texts.size());
    }
  }
}
