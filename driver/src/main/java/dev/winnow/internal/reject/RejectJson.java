package dev.winnow.internal.reject;

import com.google.gson.stream.JsonWriter;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.options.Options;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells a reject as one line of JSON, in the format that docs/rejects.md describes. */
final class RejectJson {
  private static final int FORMAT = 1;

  private final Options.ErrorFieldNames names;

  RejectJson(Options.ErrorFieldNames names) {
    this.names = names;
  }

  void write(RejectRecord reject, OutputStream bytes) throws IOException {
    try (Writer out = new Utf8Json(bytes)) {
      JsonWriter json = new JsonWriter(out).beginObject();
      json.name("format").value(FORMAT);
      json.name("kind").value(reject.kind().name());
      json.name("counted").value(reject.counted());
      json.name("table").value(reject.table());
      json.name("schema").value(reject.schema());
      json.name("position").value(reject.position());
      json.name("hierarchy").value(reject.hierarchy());
      if (reject.source() != null) {
        writeSource(json.name("source"), reject.source());
      }
      Map<String, String> types = new LinkedHashMap<>();
      writeValues(json.name("row"), out, reject.row(), types);
      if (!reject.generated().isEmpty()) {
        writeValues(json.name("generated"), out, reject.generated(), types);
      }
      if (!types.isEmpty()) {
        writeTypes(json.name("types"), types);
      }
      if (!names.count().isEmpty()) {
        json.name(names.count()).value(reject.errorCodes().size());
      }
      writeTexts(json, names.descriptions(), reject.errorDescriptions());
      writeTexts(json, names.fields(), reject.errorFields());
      writeTexts(json, names.codes(), reject.errorCodes());
      json.name("sql_state").value(reject.sqlState());
      json.name("vendor_code").value(reject.vendorCode());
      json.name("constraint").value(reject.constraint());
      json.name("time").value(reject.time().toString());
      RejectRecord.Origin origin = reject.origin();
      json.name("zone").value(origin.zone());
      json.name("id").value(origin.id());
      json.name("load").value(origin.load());
      if (origin.checkpoint() != null) {
        json.name("checkpoint").value(origin.checkpoint());
        json.name("commit").value(origin.commit());
      }
      json.endObject();
      out.write('\n');
    }
  }

  static void writeSource(JsonWriter json, RowSource source) throws IOException {
    json.beginObject();
    json.name("file").value(source.feed().file());
    json.name("record").value(source.record());
    json.name("line").value(source.line());
    if (source.raw() != null) {
      json.name("raw").value(source.raw());
    }
    json.endObject();
  }

  static void writeTypes(JsonWriter json, Map<String, String> types) throws IOException {
    json.beginObject();
    for (Map.Entry<String, String> type : types.entrySet()) {
      json.name(type.getKey()).value(type.getValue());
    }
    json.endObject();
  }

  static void writeTexts(JsonWriter json, List<String> texts) throws IOException {
    json.beginArray();
    for (String text : texts) {
      json.value(text);
    }
    json.endArray();
  }

  static void writeValues(
      JsonWriter json, Writer out, Map<String, @Nullable Object> values, Map<String, String> types)
      throws IOException {
    json.beginObject();
    for (Map.Entry<String, @Nullable Object> column : RowValues.recorded(values).entrySet()) {
      JsonValues.write(json.name(column.getKey()), out, column.getValue());
      String type = JsonValues.type(column.getValue());
      if (type != null) {
        types.put(column.getKey(), type);
      }
    }
    json.endObject();
  }

  private static void writeTexts(JsonWriter json, String field, List<String> texts)
      throws IOException {
    if (!field.isEmpty()) {
      writeTexts(json.name(field), texts);
    }
  }
}
