package dev.winnow.cli.rejects.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.reject.Device;
import dev.winnow.internal.reject.RotatedFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The file beside a reject file that tells of its loads, and of the records that are no longer
 * open. It is only appended to, and holds no row's value. A replay's files share that of their
 * source.
 */
public record RejectHistory(Path path) {
  private static final int FORMAT = 1;
  private static final int IDS_IN_A_LINE = 1_000;
  private static final Pattern SUFFIX =
      Pattern.compile("(\\.replay-\\d+|" + RotatedFiles.STAMP + ")?(\\.jsonl)?$");

  /** One table's part in a load. */
  public record TableCounts(
      String table, List<String> inputs, long read, long written, long rejected) {}

  /** One run of {@code winnow load}, or of a plan's task. */
  public record Load(Instant time, String database, boolean stopped, List<TableCounts> tables) {}

  private interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  static RejectHistory of(Path rejectFile) {
    return new RejectHistory(rejectFile.resolveSibling(stem(rejectFile) + ".history"));
  }

  /** A reject file's name, without what a replay or a rotation adds to it. */
  public static String stem(Path rejectFile) {
    return SUFFIX.matcher(String.valueOf(rejectFile.getFileName())).replaceFirst("");
  }

  public void add(Load load) throws IOException {
    append(
        List.of(
            line(
                load.time(),
                json -> {
                  json.writeStringField("database", load.database());
                  json.writeBooleanField("stopped", load.stopped());
                  json.writeArrayFieldStart("tables");
                  for (TableCounts counts : load.tables()) {
                    json.writeStartObject();
                    json.writeStringField("table", counts.table());
                    json.writeNumberField("read", counts.read());
                    json.writeNumberField("written", counts.written());
                    json.writeNumberField("rejected", counts.rejected());
                    writeTexts(json, "inputs", counts.inputs());
                    json.writeEndObject();
                  }
                  json.writeEndArray();
                })));
  }

  public void add(RejectState state, List<String> ids) throws IOException {
    List<String> lines = new ArrayList<>();
    for (List<String> some : Sql.slices(ids, IDS_IN_A_LINE)) {
      lines.add(
          line(
              Instant.now(),
              json -> {
                json.writeStringField("state", state.word());
                writeTexts(json, "ids", some);
              }));
    }
    append(lines);
  }

  /** Gives the loads, oldest first. */
  public void readLoads(Consumer<Load> reader) throws IOException {
    read(
        line -> {
          if (line.has("tables")) {
            List<TableCounts> tables =
                line.path("tables")
                    .valueStream()
                    .map(
                        table ->
                            new TableCounts(
                                table.path("table").asText(),
                                table.path("inputs").valueStream().map(JsonNode::asText).toList(),
                                table.path("read").asLong(),
                                table.path("written").asLong(),
                                table.path("rejected").asLong()))
                    .toList();
            reader.accept(
                new Load(
                    Instant.parse(line.path("time").asText()),
                    line.path("database").asText(),
                    line.path("stopped").asBoolean(),
                    tables));
          }
        });
  }

  /** Gives each change of a record's state, oldest first. */
  void readStates(BiConsumer<String, RejectState> reader) throws IOException {
    read(
        line -> {
          for (RejectState state : RejectState.values()) {
            if (state.word().equals(line.path("state").asText())) {
              line.path("ids").forEach(id -> reader.accept(id.asText(), state));
            }
          }
        });
  }

  /** It builds no tree, for which Jackson would take a tenth of a second to start. */
  private static String line(Instant time, Fields fields) throws IOException {
    StringWriter line = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(line)) {
      json.setHighestNonEscapedChar(Byte.MAX_VALUE);
      json.writeStartObject();
      json.writeNumberField("format", FORMAT);
      json.writeStringField("time", time.toString());
      fields.write(json);
      json.writeEndObject();
    }
    return line.toString();
  }

  private static void writeTexts(JsonGenerator json, String name, List<String> texts)
      throws IOException {
    json.writeFieldName(name);
    json.writeArray(texts.toArray(String[]::new), 0, texts.size());
  }

  private void read(Consumer<JsonNode> reader) throws IOException {
    if (!Files.isRegularFile(path)) {
      return;
    }
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(Files.newInputStream(path), UTF_8))) {
      for (String text = lines.readLine(); text != null; text = lines.readLine()) {
        try {
          JsonNode line = Json.parse(text);
          if (line.path("format").asInt() > FORMAT) {
            throw Failure.fatal("A newer Winnow wrote " + path + ". Upgrade this one.");
          }
          reader.accept(line);
        } catch (UnreadableRecord | DateTimeParseException torn) {
          // Its records then show as open, and the next replay notes them again.
        }
      }
    }
  }

  private void append(List<String> lines) throws IOException {
    if (lines.isEmpty()) {
      return;
    }
    if (Device.isAt(path)) {
      throw new IOException(path + " is no ordinary file. Remove it.");
    }
    boolean posix = path.getFileSystem().supportedFileAttributeViews().contains("posix");
    FileAttribute<?>[] owner =
        posix
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    try (FileChannel file =
        FileChannel.open(
            path, Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND), owner)) {
      for (String line : lines) {
        // The first line feed ends what a crash may have left.
        Channels.newOutputStream(file).write(("\n" + line).getBytes(UTF_8));
      }
      file.force(true);
    }
  }
}
