package dev.winnow.cli.rejects.sheets;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.PrivateFile;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.cli.loader.SpillFile;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.options.Options;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * Writes rejects for mending: a sheet or a CSV file for each table, in which every cell is text.
 */
public final class SheetExport {
  private static final int MAX_ROWS = 1_048_575;
  private static final int MAX_COLUMNS = 16_000;
  private static final int MAX_TABLES = 1_000;
  private static final int MAX_NAME_LENGTH = 27;
  private static final int ROWS_IN_MEMORY = 1_000;
  private static final String TEXT = "@";
  private static final String MARK = "FFC7CE";

  /** Gives the same rejects each time. */
  public interface Rejects {
    void read(Sink sink) throws IOException, SQLException;
  }

  /** Takes them. */
  public interface Sink {
    void take(StoredReject reject) throws IOException;
  }

  private record Sheet(String name, Set<String> headings, List<Long> places) {}

  private final Map<List<String>, Sheet> sheets = new LinkedHashMap<>();
  private final SpillFile spill;
  private final Options.ErrorFieldNames names;

  /** Reads the rejects into a temporary file, which the caller closes. */
  public SheetExport(Rejects rejects, SpillFile spill, Options.ErrorFieldNames names)
      throws IOException, SQLException {
    this.spill = spill;
    this.names = names;
    rejects.read(this::add);
  }

  public long records() {
    return sheets.values().stream().mapToLong(sheet -> sheet.places().size()).sum();
  }

  public void writeWorkbook(OutputStream out) throws IOException {
    Workbook book = new Workbook(out, "Winnow", null);
    if (sheets.isEmpty()) {
      book.newWorksheet("No rejects");
    }
    for (Sheet sheet : sheets.values()) {
      Worksheet cells = book.newWorksheet(sheet.name());
      List<String> header = header(sheet);
      for (int column = 0; column < header.size(); column++) {
        // So that what is typed there stays text too.
        cells.style(column).format(TEXT).set();
        cells.width(column, header.get(column).equals(SheetRow.REASON) ? 60 : 18);
        cells.inlineString(0, column, header.get(column));
        cells.style(0, column).format(TEXT).bold().set();
      }
      cells.freezePane(0, 1);
      int line = 0;
      for (long place : sheet.places()) {
        writeRow(row(place), sheet, cells, ++line);
        if (line % ROWS_IN_MEMORY == 0) {
          cells.flush();
        }
      }
      cells.finish();
    }
    book.finish();
  }

  /** Replaces the files of these tables in a folder. */
  public void writeCsv(Path folder, char delimiter) throws IOException {
    Files.createDirectories(folder);
    for (Sheet sheet : sheets.values()) {
      Path path = folder.resolve(sheet.name() + ".csv");
      try (PrivateFile file = new PrivateFile(path)) {
        Writer out = new OutputStreamWriter(file.out(), UTF_8);
        // Without it, Excel reads the file in a legacy encoding.
        out.write('\uFEFF');
        CsvWriter csv =
            CsvWriter.builder()
                .fieldSeparator(delimiter)
                .quoteStrategy(QuoteStrategies.NON_EMPTY)
                .build(out);
        csv.writeRecord(header(sheet).stream().map(SheetText::forCsv).toList());
        for (long place : sheet.places()) {
          csv.writeRecord(cells(row(place), sheet).stream().map(SheetText::forCsv).toList());
        }
        csv.flush();
        file.publish(path, StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  private void add(StoredReject reject) throws IOException {
    Sheet sheet =
        sheets.computeIfAbsent(
            List.of(reject.text("schema"), reject.table()),
            same ->
                new Sheet(unusedName(reject.table()), new LinkedHashSet<>(), new ArrayList<>()));
    sheet.headings().addAll(new SheetRow(reject).columns().keySet());
    sheet.places().add(spill.add(Json.bytes(reject.json())));
    if (sheet.places().size() > MAX_ROWS
        || sheet.headings().size() > MAX_COLUMNS
        || sheets.size() > MAX_TABLES) {
      throw Failure.fatal(
          "These rejects have more rows, columns or tables than a spreadsheet. Choose some with --table, --kind or --code.");
    }
  }

  /** One that both a sheet and a file can have. */
  private String unusedName(String table) {
    String plain = table.replaceAll("[^\\p{L}\\p{N}_ -]|^[_ ]|^$", "-");
    String stem = plain.substring(0, Math.min(plain.length(), MAX_NAME_LENGTH));
    return IntStream.iterate(1, number -> number + 1)
        .mapToObj(number -> number == 1 ? stem : stem + "-" + number)
        .filter(
            name ->
                sheets.values().stream().noneMatch(sheet -> sheet.name().equalsIgnoreCase(name)))
        .findFirst()
        .orElseThrow();
  }

  private SheetRow row(long place) throws IOException {
    try {
      return new SheetRow(
          StoredReject.of(Json.parse(new String(spill.read(place), UTF_8)), "", names));
    } catch (UnreadableRecord damaged) {
      throw new IOException("The export's temporary file is damaged.", damaged);
    }
  }

  private static List<String> header(Sheet sheet) {
    return Stream.concat(
            sheet.headings().stream(), Stream.of(SheetRow.REASON, SheetRow.SOURCE, SheetRow.ID))
        .toList();
  }

  private static List<String> cells(SheetRow row, Sheet sheet) {
    Map<String, String> columns = row.columns();
    Stream<String> values =
        sheet.headings().stream()
            .map(columns::get)
            .map(column -> column == null ? "" : row.text(column));
    return Stream.concat(
            values,
            Stream.of(row.reason(), row.reject().source(), Objects.toString(row.reject().id(), "")))
        .map(SheetText::shown)
        .toList();
  }

  private static void writeRow(SheetRow row, Sheet sheet, Worksheet into, int line) {
    Map<String, String> columns = row.columns();
    Set<String> faulty = row.faultyColumns();
    List<String> header = header(sheet);
    List<String> cells = cells(row, sheet);
    for (int i = 0; i < cells.size(); i++) {
      into.inlineString(line, i, cells.get(i));
      var style = into.style(line, i).format(TEXT);
      (faulty.contains(columns.get(header.get(i))) ? style.fillColor(MARK) : style).set();
    }
  }
}
