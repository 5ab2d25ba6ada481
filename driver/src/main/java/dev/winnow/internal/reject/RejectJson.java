package dev.winnow.internal.reject;

import com.google.gson.stream.JsonWriter;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.store.ByteSink;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a reject, and their JSON, in the format that docs/reference/records.md describes.
 */
final class RejectJson {
  static final int FORMAT = 2;

  // Every line ends with its id and its status, so that its writer can find it without parsing.
  private static final String BEFORE_ID = ",\"id\":\"";
  private static final int ID_LENGTH = 36;
  static final int STATUS_IN_TAIL =
      BEFORE_ID.length() + ID_LENGTH + "\",\"commit_status\":\"".length();
  static final int TAIL_LENGTH =
      STATUS_IN_TAIL + CommitStatus.TENTATIVE.word().length() + "\"}\n".length();

  private static final Pattern POSITION = Pattern.compile(",\"position\":(\\d{1,18})");

  /** Takes a record's fields in the file's order. A value that has parts is a map or an array. */
  interface Visitor<E extends Exception> {
    void field(String name, @Nullable Object value) throws E;
  }

  /** A field's last value, and its JSON once that has come twice. */
  private static final class LastValue {
    @Nullable Object value;
    byte @Nullable [] json;
  }

  private final Options options;
  private final Utf8Json out;
  private final Map<String, LastValue> lastValues = new HashMap<>();

  RejectJson(Options options, Utf8Json out) {
    this.options = options;
    this.out = out;
  }

  static <E extends Exception> void visit(RejectRecord reject, Options options, Visitor<E> visitor)
      throws E {
    Options.ErrorFieldNames names = options.errorFields();
    visitor.field("format", FORMAT);
    visitor.field("kind", reject.kind().name());
    visitor.field("counted", reject.counted());
    visitor.field("table", reject.table());
    visitor.field("schema", reject.schema());
    visitor.field("position", reject.position());
    visitor.field("hierarchy", reject.hierarchy());
    if (reject.stray()) {
      visitor.field("stray", true);
    }
    if (reject.source() != null) {
      visitor.field("source", source(reject.source(), reject.row()));
    }
    Map<String, String> types = new LinkedHashMap<>();
    visitor.field("row", values(reject.row(), types));
    if (!reject.generated().isEmpty()) {
      visitor.field("generated", values(reject.generated(), types));
    }
    if (!types.isEmpty()) {
      visitor.field("types", types);
    }
    if (reject.upsert() != null) {
      visitor.field("upsert", reject.upsert());
    }
    visitor.field(names.count(), (long) reject.errorCodes().size());
    visitor.field(names.descriptions(), reject.errorDescriptions().toArray());
    visitor.field(names.fields(), reject.errorFields().toArray());
    visitor.field(names.codes(), reject.errorCodes().toArray());
    visitor.field("sql_state", reject.sqlState());
    visitor.field("vendor_code", (long) reject.vendorCode());
    visitor.field("constraint", reject.constraint());
    visitor.field("time", reject.time());
    RejectRecord.Origin origin = reject.origin();
    visitor.field("zone", origin.zone());
    if (!reject.session().settings().isEmpty()) {
      visitor.field("settings", reject.session().settings());
    }
    visitor.field("database", reject.session().database(reject.schema()));
    if (options.job() != null) {
      visitor.field("job", options.job());
    }
    visitor.field("load", origin.load());
    if (origin.checkpoint() != null) {
      visitor.field("checkpoint", origin.checkpoint());
      visitor.field("commit", origin.commit());
    }
    visitor.field("id", origin.id());
    visitor.field("commit_status", CommitStatus.TENTATIVE.word());
  }

  /** The id in the last {@link #TAIL_LENGTH} bytes of a line; empty if they are no record's. */
  static String idIn(String tail) {
    return tail.length() == TAIL_LENGTH && tail.startsWith(BEFORE_ID)
        ? tail.substring(BEFORE_ID.length(), BEFORE_ID.length() + ID_LENGTH)
        : "";
  }

  /** Whether those bytes have this id. */
  static boolean hasId(String tail, String id) {
    return tail.startsWith(id, BEFORE_ID.length()) && tail.startsWith(BEFORE_ID);
  }

  /** The position in the start of a line; 0 if it has none. */
  static long positionIn(String head) {
    Matcher position = POSITION.matcher(head);
    return position.find() ? Long.parseLong(position.group(1)) : 0;
  }

  /** Writes a record as one line. */
  void write(RejectRecord reject) throws IOException {
    JsonWriter json = new JsonWriter(out).beginObject();
    visit(
        reject,
        options,
        (name, value) -> {
          // An empty name leaves its field out.
          if (!name.isEmpty()) {
            write(json, name, value);
          }
        });
    json.endObject();
    out.write('\n');
  }

  /** Most fields repeat the record's before, and are copied. The first never is. */
  private void write(JsonWriter json, String name, @Nullable Object value) throws IOException {
    boolean plain =
        value instanceof String
            || value instanceof Long
            || value instanceof Boolean
            || value instanceof Instant
            || value instanceof Object[];
    LastValue last = plain ? lastValues.computeIfAbsent(name, first -> new LastValue()) : null;
    if (last == null || !Objects.deepEquals(last.value, value)) {
      if (last != null) {
        last.value = value;
        last.json = null;
      }
      writeField(json.name(name), out, value);
      return;
    }
    if (last.json == null) {
      ByteSink bytes = new ByteSink();
      try (Writer alone = new Utf8Json(bytes)) {
        writeField(new JsonWriter(alone).beginObject().name(name), alone, value);
      }
      last.json = bytes.toByteArray();
      // In place of the brace.
      last.json[0] = ',';
    }
    out.write(last.json);
  }

  static void writeField(JsonWriter json, Writer out, @Nullable Object value) throws IOException {
    if (value instanceof Map<?, ?> parts) {
      json.beginObject();
      for (Map.Entry<?, ?> part : parts.entrySet()) {
        JsonValues.write(json.name(String.valueOf(part.getKey())), out, part.getValue());
      }
      json.endObject();
    } else {
      JsonValues.write(json, out, value);
    }
  }

  private static Map<String, Object> source(RowSource source, Map<String, @Nullable Object> row) {
    Map<String, Object> parts = new LinkedHashMap<>();
    parts.put("file", source.feed().file());
    parts.put("record", source.record());
    parts.put("line", source.line());
    if (source.raw() != null) {
      parts.put("raw", source.raw());
    }
    if (source.feed().keyed(row)) {
      parts.put("keyed", true);
    }
    RowSource.Update update = source.feed().update();
    if (update != null) {
      parts.put("update_key", update.key().toArray());
      parts.put("update_columns", update.columns().toArray());
    }
    RowSource.Spelling spelling = source.feed().spelling();
    if (spelling != null) {
      String text = source.text();
      Map<String, String> headings = new LinkedHashMap<>(spelling.headings());
      Map<String, String> cells =
          new LinkedHashMap<>(text == null ? Map.of() : spelling.cells(text));
      // What the row says anyway would only make the record longer.
      headings.entrySet().removeIf(heading -> heading.getValue().equals(heading.getKey()));
      cells
          .entrySet()
          .removeIf(cell -> cell.getValue().equals(Objects.toString(row.get(cell.getKey()), "")));
      parts.put("headings", headings);
      parts.put("cells", cells);
      parts.put("formats", spelling.formats());
      parts.values().removeIf(part -> part instanceof Map<?, ?> map && map.isEmpty());
    }
    return parts;
  }

  /** The stored form of these values, whose types it notes. */
  private static Map<String, @Nullable Object> values(
      Map<String, @Nullable Object> values, Map<String, String> types) {
    Map<String, @Nullable Object> recorded = RowValues.recorded(values);
    for (Map.Entry<String, @Nullable Object> column : recorded.entrySet()) {
      String type = JsonValues.type(column.getValue());
      if (type != null) {
        types.put(column.getKey(), type);
      }
    }
    return recorded;
  }
}
