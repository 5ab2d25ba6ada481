package dev.winnow.cli.rejects.sheets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.ValueFormat;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.Records;
import dev.winnow.cli.file.Records.Form;
import dev.winnow.cli.input.Inputs;
import dev.winnow.cli.input.LoadInput;
import dev.winnow.cli.input.NamedInput;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.cli.loader.SpillFile;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.RowSource;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The rows of exported sheets that someone has mended and saved, by the ids of their records. */
public final class MendedSheets implements AutoCloseable {
  private record Row(String place, long stored) {}

  private final SpillFile spill = new SpillFile();
  private final Map<String, Row> rows = new LinkedHashMap<>();
  private final Set<String> found = new HashSet<>();

  /** Reads a workbook, a CSV file, or a folder of them. */
  public MendedSheets(Path path, Charset encoding) throws IOException {
    FileSettings settings =
        new FileSettings(encoding, null, true, List.of(), false, ValueFormat.NONE);
    boolean any = false;
    try (Inputs inputs = new Inputs(settings, null, note -> {})) {
      inputs.add(new LoadInput(null, path.toString()));
      for (NamedInput each : inputs.all()) {
        any |= read(each.input().name(), each.input().grid(settings, null, note -> {}));
      }
      if (!any) {
        throw Failure.fatal(
            "%s has no column %s, which ties each row to its reject. Mend what 'winnow rejects export' writes as .xlsx or into a folder."
                .formatted(path, SheetRow.ID));
      }
    } catch (IOException | RuntimeException failure) {
      spill.close();
      throw failure;
    }
  }

  /** Whether it has a row for this record. */
  public boolean has(StoredReject reject) {
    return rows.containsKey(reject.id());
  }

  /**
   * Puts the cells that differ from what was exported into the record, as text that is yet to be
   * read.
   *
   * @return by column, whether each of those is in its file's formats, and no number or date of the
   *     spreadsheet's own
   */
  public Map<String, Boolean> mend(StoredReject reject) throws IOException {
    Row row = rows.get(reject.id());
    if (row == null) {
      return Map.of();
    }
    found.add(Objects.requireNonNull(reject.id()));
    SheetRow exported = new SheetRow(reject);
    Map<String, String> columns = exported.columns();
    Map<String, Boolean> mended = new HashMap<>();
    for (Map.Entry<String, JsonNode> cell : cells(row).properties()) {
      String column = columns.getOrDefault(cell.getKey(), cell.getKey());
      String before = exported.text(column);
      String text = cell.getValue().path("text").asText();
      Form form = Form.valueOf(cell.getValue().path("form").asText());
      if (SheetText.shown(text).equals(SheetText.shown(before))
          && (form != Form.QUOTED || !reject.row().path(column).isNull())) {
        continue;
      }
      if (form == Form.ROUNDED
          || form == Form.ERROR
          || (SheetText.isCut(before) && text.endsWith("..."))) {
        throw Failure.fatal(
            "%s: the cell of %s holds an error, a number that has lost its last digits, or only the start of a long text. Type its value as text. Nothing was sent."
                .formatted(row.place(), cell.getKey()));
      }
      reject
          .json()
          .withObjectProperty("row")
          .put(column, text.isEmpty() && form != Form.QUOTED ? null : text);
      reject.json().withObjectProperty("types").put(column, RowSource.UNREAD);
      if (reject.json().path("source") instanceof ObjectNode source) {
        source.remove("raw");
        source.withObjectProperty("cells").put(column, text);
      }
      mended.put(column, form != Form.LITERAL);
    }
    return mended;
  }

  /** The places of the rows whose records have not come. */
  public List<String> withoutRecord() {
    return rows.entrySet().stream()
        .filter(row -> !found.contains(row.getKey()))
        .map(row -> row.getValue().place())
        .toList();
  }

  @Override
  public void close() {
    spill.close();
  }

  private JsonNode cells(Row row) throws IOException {
    try {
      return Json.parse(new String(spill.read(row.stored()), UTF_8));
    } catch (UnreadableRecord damaged) {
      throw new IOException("The replay's temporary file is damaged.", damaged);
    }
  }

  /** False for a sheet that was not exported. */
  private boolean read(String name, Grid grid) throws IOException {
    // A workbook's cells are text without any mark.
    boolean marked =
        name.toLowerCase(Locale.ROOT).matches("(?s).*\\.(csv|tsv|txt)") && !name.contains(".xlsx#");
    List<String> headings =
        grid.headings().stream().map(heading -> unmarked(heading, marked).strip()).toList();
    int idAt = headings.indexOf(SheetRow.ID);
    int reasonAt = headings.indexOf(SheetRow.REASON);
    try (Records records = grid.read(bytes -> {})) {
      while (idAt >= 0 && records.next()) {
        String place = name + ", row " + records.line();
        if (records.problem() != null || records.size() < headings.size()) {
          throw Failure.fatal(
              place
                  + ": its cells do not fit the headings. Save the file again from the spreadsheet. Nothing was sent.");
        }
        ObjectNode cells = Json.object();
        // What stands after the reason is Winnow's, or somebody's remarks.
        for (int i = 0; i < (reasonAt < 0 ? idAt : Math.min(reasonAt, idAt)); i++) {
          String text = records.text(i);
          Form form = marked ? (text.equals("'") ? Form.QUOTED : Form.BARE) : records.form(i);
          cells
              .putObject(headings.get(i))
              .put("text", unmarked(text, marked))
              .put("form", form.name());
        }
        String id = unmarked(records.text(idAt), marked).strip();
        Row earlier = rows.put(id, new Row(place, spill.add(Json.bytes(cells))));
        if (id.isEmpty() || earlier != null) {
          throw Failure.fatal(
              "%s: its %s is %s. Each row must keep its own, so load new rows from another file. Nothing was sent."
                  .formatted(
                      place,
                      SheetRow.ID,
                      earlier == null ? "empty" : "that of " + earlier.place()));
        }
      }
    }
    return idAt >= 0;
  }

  private static String unmarked(String text, boolean marked) {
    return marked && text.startsWith("'") ? text.substring(1) : text;
  }
}
