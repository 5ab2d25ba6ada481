package dev.winnow.cli.rejects.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.RejectKind;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.CommitStatus;
import dev.winnow.internal.reject.RejectTable;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One reject record, as the file spells it, wherever it was stored. */
public final class StoredReject {
  private static final int FORMAT = RejectTable.FORMAT;

  /** One thing that is wrong with a row. A part that the record leaves out is empty. */
  public record Fault(String code, String fields, String description) {}

  private final ObjectNode json;
  private final String place;
  private final RejectKind kind;
  private final Options.ErrorFieldNames names;

  private RejectState state = RejectState.OPEN;

  private StoredReject(
      ObjectNode json, String place, RejectKind kind, Options.ErrorFieldNames names) {
    this.json = json;
    this.place = place;
    this.kind = kind;
    this.names = names;
  }

  /**
   * Checks a record.
   *
   * @param place where people find it, such as "line 7"
   * @throws Failure if it is of a newer format, whose meaning cannot be guessed
   */
  public static StoredReject of(JsonNode json, String place, Options.ErrorFieldNames names)
      throws UnreadableRecord {
    if (!(json instanceof ObjectNode record) || !json.path("format").isIntegralNumber()) {
      throw new UnreadableRecord("is no reject record, as it has no whole number in \"format\"");
    }
    requireKnownFormat(json.path("format").bigIntegerValue(), place);
    require(json.path("format").bigIntegerValue().signum() > 0, "format", "1 or 2");
    require(json.path("table").isTextual(), "table", "text");
    require(json.path("row").isObject(), "row", "an object");
    for (String field : List.of("types", "generated", "source", "upsert", "settings")) {
      require(!json.hasNonNull(field) || json.path(field).isObject(), field, "an object");
    }
    for (String field :
        List.of(
            "schema",
            "id",
            "load",
            "zone",
            "checkpoint",
            "commit",
            "database",
            "job",
            "commit_status")) {
      require(!json.hasNonNull(field) || json.path(field).isTextual(), field, "text");
    }
    require(!json.has("counted") || json.path("counted").isBoolean(), "counted", "true or false");
    for (RejectKind kind : RejectKind.values()) {
      if (kind.name().equals(json.path("kind").asText())) {
        return new StoredReject(record, place, kind, names);
      }
    }
    throw new UnreadableRecord("needs one of " + List.of(RejectKind.values()) + " in \"kind\"");
  }

  static void requireKnownFormat(BigInteger format, String place) {
    if (format.compareTo(BigInteger.valueOf(FORMAT)) > 0) {
      throw Failure.fatal(
          "A newer Winnow wrote %s, in format %s. This one reads up to format %d; upgrade it."
              .formatted(place, format, FORMAT));
    }
  }

  private static void require(boolean holds, String field, String what) throws UnreadableRecord {
    if (!holds) {
      throw new UnreadableRecord("needs " + what + " in \"" + field + "\"");
    }
  }

  public ObjectNode json() {
    return json;
  }

  public String place() {
    return place;
  }

  /** Notes what has become of it. */
  public StoredReject in(RejectState now) {
    state = now;
    return this;
  }

  public RejectState state() {
    return state;
  }

  public RejectKind kind() {
    return kind;
  }

  public boolean counted() {
    return json.path("counted").asBoolean(kind != RejectKind.ROLLED_BACK);
  }

  /**
   * What became of its work. Format 1 does not tell, and counts as committed. Under a checkpoint
   * the ledger knows better.
   */
  public CommitStatus commitStatus() {
    String word = text("commit_status");
    if (word.isEmpty() && (json.path("format").intValue() == 1 || !text("commit").isEmpty())) {
      return CommitStatus.COMMITTED;
    }
    return Stream.of(CommitStatus.values())
        .filter(status -> status.word().equalsIgnoreCase(word))
        .findFirst()
        .orElse(CommitStatus.TENTATIVE);
  }

  /** Those of its session, by name; none in format 1. */
  public Map<String, String> settings() {
    return json.path("settings")
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, setting -> setting.getValue().asText()));
  }

  /** A field's text; empty if the record lacks it. */
  public String text(String field) {
    return json.hasNonNull(field) ? json.path(field).asText() : "";
  }

  public String table() {
    return text("table");
  }

  public long position() {
    return json.path("position").asLong();
  }

  /** The root of its hierarchy; empty for a stray, which is only counted with one. */
  public String hierarchy() {
    return json.path("stray").asBoolean() ? "" : text("hierarchy");
  }

  /** False if its time is not known. */
  public boolean isBefore(Instant moment) {
    try {
      return Instant.parse(text("time")).isBefore(moment);
    } catch (DateTimeException edited) {
      return false;
    }
  }

  /** What its load would have done with a stored row that has its key; null if nothing. */
  public RowSource.@Nullable Update update() {
    JsonNode source = json.path("source");
    return source.path("update_key").isEmpty()
        ? null
        : new RowSource.Update(
            source.path("update_key").valueStream().map(JsonNode::asText).toList(),
            source.path("update_columns").valueStream().map(JsonNode::asText).toList());
  }

  /** Whether a file's row states a unique key, by which it is known in other loads. */
  public boolean keyed() {
    return json.path("source").path("keyed").asBoolean();
  }

  /** Where in its file the row was read; empty if it came from none. */
  public String source() {
    JsonNode source = json.path("source");
    return source.isObject()
        ? source.path("file").asText()
            + ", record "
            + source.path("record").asText()
            + ", line "
            + source.path("line").asText()
        : "";
  }

  /** The text of a malformed record; null for any other. */
  public @Nullable String raw() {
    return json.path("source").path("raw").textValue();
  }

  public JsonNode row() {
    return json.path("row");
  }

  /**
   * The record's identity. One that has no {@code id} gets it from fields that a repair leaves
   * alone.
   *
   * @return null if it lacks those too
   */
  public @Nullable String id() {
    if (!text("id").isEmpty()) {
      return text("id");
    }
    return text("time").isEmpty() || position() == 0
        ? null
        : UUID.nameUUIDFromBytes((text("time") + " " + position()).getBytes(UTF_8)).toString();
  }

  /** The faults. Where the record has no codes, its kind stands for each. */
  public List<Fault> faults() {
    JsonNode codes = json.path(names.codes());
    JsonNode fields = json.path(names.fields());
    JsonNode descriptions = json.path(names.descriptions());
    int count = Math.max(Math.max(1, codes.size()), Math.max(fields.size(), descriptions.size()));
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Fault(
                    codes.path(i).asText(kind.name()),
                    fields.path(i).asText(""),
                    descriptions.path(i).asText("")))
        .toList();
  }

  /** Whether the record has its codes under the name that the options give. */
  public boolean hasCodes() {
    return json.path(names.codes()).isArray();
  }
}
