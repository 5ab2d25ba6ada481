package dev.winnow.cli.rejects;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.rejects.sheets.SheetText;
import dev.winnow.cli.rejects.source.RejectState;
import dev.winnow.cli.rejects.source.StoredReject;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One line for each record, with a column for each column of the rejected rows. Values are spelled
 * so that a spreadsheet neither runs nor converts them.
 */
final class CsvExport {
  private static final int MAX_COLUMNS = 16_000;
  private static final List<String> FIELDS =
      List.of("table", "kind", "counted", "position", "hierarchy", "time", "id");

  private static final List<String> SOURCE_FIELDS = List.of("file", "record", "line", "raw");
  // A spreadsheet keeps 15 digits of a number.
  private static final int MAX_DIGITS = 15;

  private final RejectSelection selection;
  private final Set<RejectState> states;
  private final char delimiter;
  private final Set<String> columns = new LinkedHashSet<>();
  private long written;

  CsvExport(RejectSelection selection, Set<RejectState> states, char delimiter) {
    this.states = states;
    this.selection = selection;
    this.delimiter = delimiter;
  }

  /** Reads the source twice, first for its columns, and says how many records it wrote. */
  long write(Writer out, Terminal terminal) throws IOException, SQLException {
    selection.requireRereadable();
    selection.read(states, this::noteColumns, warning -> {});
    // Without it, Excel reads the file in a legacy encoding.
    out.write('\uFEFF');
    CsvWriter csv =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .quoteStrategy(QuoteStrategies.NON_EMPTY)
            .build(out);
    List<String> header = new ArrayList<>(FIELDS);
    SOURCE_FIELDS.forEach(field -> header.add("source." + field));
    header.addAll(
        List.of("error_codes", "error_fields", "error_descriptions", "commit_status", "job"));
    columns.forEach(column -> header.add("row." + column));
    csv.writeRecord(header);
    selection.read(states, reject -> csv.writeRecord(cells(reject)), terminal::warn);
    csv.flush();
    return written;
  }

  private void noteColumns(StoredReject reject) {
    reject.row().fieldNames().forEachRemaining(columns::add);
    if (columns.size() > MAX_COLUMNS) {
      throw Failure.fatal(
          "The rows have more columns than a spreadsheet. Export one table at a time, with --table.");
    }
  }

  private List<String> cells(StoredReject reject) {
    if (!reject.row().propertyStream().allMatch(value -> columns.contains(value.getKey()))) {
      throw Failure.fatal("Rows with new columns arrived during the export. Run it again.");
    }
    List<String> cells = new ArrayList<>();
    FIELDS.forEach(
        field ->
            cells.add(
                field.equals("hierarchy")
                    ? cell(reject.hierarchy())
                    : cell(reject.json().path(field))));
    SOURCE_FIELDS.forEach(field -> cells.add(cell(reject.json().path("source").path(field))));
    cells.add(joined(reject, StoredReject.Fault::code));
    cells.add(joined(reject, StoredReject.Fault::fields));
    cells.add(joined(reject, StoredReject.Fault::description));
    cells.add(reject.commitStatus().word());
    cells.add(cell(reject.text("job")));
    columns.forEach(column -> cells.add(cell(reject.row().path(column))));
    written++;
    return cells;
  }

  private static String joined(StoredReject reject, Function<StoredReject.Fault, String> part) {
    return cell(reject.faults().stream().map(part).collect(Collectors.joining(" | ")));
  }

  /** NULL is an empty cell, and so is a value that the row lacks. */
  private static String cell(JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return "";
    }
    if (value.isBoolean()) {
      return value.asText();
    }
    if (value.isNumber()) {
      BigDecimal number = value.decimalValue();
      if (number.precision() <= MAX_DIGITS && number.scale() >= 0 && number.scale() <= MAX_DIGITS) {
        return number.toPlainString();
      }
    }
    String text = Json.spell(value);
    return text.isEmpty() ? "'" : cell(text);
  }

  private static String cell(String text) {
    return SheetText.forCsv(text);
  }
}
