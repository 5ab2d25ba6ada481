package dev.winnow.cli.rejects;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.rejects.source.RejectFileSource;
import dev.winnow.cli.rejects.source.StoredReject;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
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
  // A spreadsheet keeps 15 digits of a number, and 32,767 characters of a cell.
  private static final int MAX_DIGITS = 15;
  private static final int MAX_CHARACTERS = 32_000;
  private static final Pattern STARTS_AS_A_WORD = Pattern.compile("[\\p{L}\\[{]");

  /** Truth values, and a word before a number: MARCH1, Dez 25, EUR 5. */
  private static final Pattern CONVERTED_WORDS =
      Pattern.compile("(?i)(?:true|false|\\p{L}{1,10}[\\s./,-]*+\\d[\\d\\s./,:-]*+(?:[ap]m)?)\\s*");

  private final RejectSelection selection;
  private final char delimiter;
  private final Set<String> columns = new LinkedHashSet<>();
  private long written;

  CsvExport(RejectSelection selection, char delimiter) {
    this.selection = selection;
    this.delimiter = delimiter;
  }

  /** Reads the source twice, first for its columns, and says how many records it wrote. */
  long write(Writer out, Terminal terminal) throws IOException, SQLException {
    if (selection.source() instanceof RejectFileSource file
        && Files.exists(file.path())
        && !Files.isRegularFile(file.path())) {
      throw Failure.wrongUse(
          "CSV needs a file that can be read twice, which " + file.name() + " is not.");
    }
    selection.read(this::noteColumns, warning -> {});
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
    selection.read(reject -> csv.writeRecord(cells(reject)), terminal::warn);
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
    FIELDS.forEach(field -> cells.add(cell(reject.json().path(field))));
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

  /** Text gets an apostrophe before it, unless it can only be taken for words. */
  private static String cell(String text) {
    boolean words =
        STARTS_AS_A_WORD.matcher(text).lookingAt() && !CONVERTED_WORDS.matcher(text).matches();
    return (words || text.isEmpty() ? "" : "'") + Terminal.shortened(text, MAX_CHARACTERS);
  }
}
