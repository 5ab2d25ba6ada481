package dev.winnow.cli.format;

import dev.winnow.cli.file.Columns;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.HeaderSearch;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.Records;
import dev.winnow.cli.file.TextLines;
import dev.winnow.internal.sql.ValueText.Form;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A CSV or TSV file. Its delimiter, and the line of its header, are found by the table's columns.
 */
final class CsvGrid implements Grid {
  private static final int MAX_LINES_OF_A_HEADER = 10;

  private final InputBytes bytes;
  private final FileSettings settings;
  private final Consumer<String> notes;
  private final char delimiter;
  private final int titleLines;
  private final List<String> headings;
  private final long headerLine;
  private final int width;
  // Whether its writer may quote every cell, so that quotes say nothing of NULL.
  private final boolean allQuoted;
  // Whether a space follows each delimiter.
  private final boolean padded;
  private volatile @Nullable Boolean linesEndInDelimiter;
  private boolean notedQuotes;

  /**
   * Finds the header, and fails if rows may lie above it.
   *
   * @param usualDelimiters those to try unless the user has named one, the likeliest first
   */
  CsvGrid(
      InputBytes bytes,
      String usualDelimiters,
      FileSettings settings,
      @Nullable Columns columns,
      Consumer<String> notes)
      throws IOException {
    this.bytes = bytes;
    this.settings = settings;
    this.notes = notes;
    List<String> first = new ArrayList<>();
    try (TextLines lines = new TextLines(bytes, settings.encoding())) {
      boolean whole = false;
      // A pipe's writer may wait for the load before it goes on.
      for (String line = lines.next();
          line != null;
          line = whole || first.size() > HeaderSearch.MAX_TITLE_LINES ? null : lines.next()) {
        first.add(line);
        whole = !bytes.atHand() && search(first, usualDelimiters, columns).getValue().whole();
      }
    }
    Map.Entry<Character, HeaderSearch> best = search(first, usualDelimiters, columns);
    this.delimiter = best.getKey();
    this.titleLines = best.getValue().index();
    best.getValue().requireOnlyTitle(bytes.name(), columns, notes);
    try (TextLines lines = new TextLines(bytes, settings.encoding())) {
      CsvRecords records = new CsvRecords(lines, delimiter, titleLines, 0);
      CsvFields header = settings.header() ? records.next() : null;
      if (header == null && settings.header()) {
        throw bytes.empty();
      }
      this.headings = header == null ? List.of() : List.copyOf(header.texts());
      this.headerLine = header == null ? 0 : records.line();
      this.allQuoted = header == null || header.allQuoted();
    }
    this.width =
        settings.header()
            ? headings.size()
            : columns == null ? (int) best.getValue().named() : columns.width();
    this.padded =
        headings.size() > 1 && headings.stream().skip(1).allMatch(text -> text.startsWith(" "));
  }

  @Override
  public List<String> headings() {
    return headings;
  }

  @Override
  public long headerLine() {
    return headerLine;
  }

  @Override
  public Records read(LongConsumer progress) throws IOException {
    return new Reading(new TextLines(bytes, settings.encoding(), progress));
  }

  @Override
  public long maxRecords() throws IOException {
    return TextLines.count(bytes, settings.encoding());
  }

  @Override
  public boolean atHand() {
    return bytes.atHand();
  }

  @Override
  public boolean mayHaveDecimalCommas() {
    return delimiter == ';';
  }

  @Override
  public List<String> cells(String text) {
    List<String> cells = CsvFields.guess(text, delimiter).texts();
    return cells.size() < width ? List.of() : cells;
  }

  private Map.Entry<Character, HeaderSearch> search(
      List<String> lines, String usualDelimiters, @Nullable Columns columns) {
    return Objects.toString(settings.delimiter(), usualDelimiters)
        .chars()
        .mapToObj(
            unit ->
                Map.entry(
                    (char) unit,
                    HeaderSearch.in(rows(lines, (char) unit, columns), columns, settings.header())))
        .min(Map.Entry.comparingByValue(HeaderSearch.ORDER))
        .orElseThrow();
  }

  /** The cells of each line, or of the record that starts there if a heading holds a line break. */
  private static List<List<String>> rows(
      List<String> lines, char delimiter, @Nullable Columns columns) {
    List<List<String>> rows = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      List<String> cells = CsvFields.guess(lines.get(i), delimiter).texts();
      if (lines.get(i).contains("\"")) {
        String more =
            String.join("", lines.subList(i, Math.min(lines.size(), i + MAX_LINES_OF_A_HEADER)));
        List<String> whole = CsvFields.guess(more, delimiter).texts();
        boolean better =
            columns == null
                ? whole.size() > cells.size()
                : HeaderSearch.named(whole, columns) > HeaderSearch.named(cells, columns);
        cells = better ? whole : cells;
      }
      rows.add(cells);
    }
    return rows;
  }

  private CsvRecords afterHeader(TextLines lines) {
    CsvRecords records = new CsvRecords(lines, delimiter, titleLines, width);
    if (settings.header()) {
      records.next();
    }
    return records;
  }

  private boolean hasSpareCell(CsvFields cells) {
    return cells.texts().size() == width + 1
        && cells.texts().get(width).isBlank()
        && !cells.quoted(width);
  }

  /** On a few lines alone, it is likelier to come from a delimiter inside a value. */
  private boolean linesEndInDelimiter() {
    Boolean known = linesEndInDelimiter;
    if (known == null) {
      long balance = 0;
      try (TextLines lines = new TextLines(bytes, settings.encoding())) {
        CsvRecords records = afterHeader(lines);
        for (CsvFields cells = records.next(); cells != null; cells = records.next()) {
          balance += hasSpareCell(cells) ? 1 : -4;
        }
      } catch (IOException failure) {
        throw bytes.unreadable(failure);
      }
      known = balance > 0;
      linesEndInDelimiter = known;
    }
    return known;
  }

  private final class Reading implements Records {
    private final TextLines lines;
    private final CsvRecords records;
    private CsvFields cells = new CsvFields();
    private int size;
    private boolean quotesTell;
    private @Nullable String problem;

    Reading(TextLines lines) {
      this.lines = lines;
      this.records = afterHeader(lines);
    }

    @Override
    public boolean next() {
      CsvFields next = records.next();
      if (next == null) {
        return false;
      }
      cells = next;
      size = cells.texts().size();
      if (hasSpareCell(cells) && linesEndInDelimiter()) {
        size--;
      }
      quotesTell = !(allQuoted && cells.quotedUpTo(size));
      problem = records.problem();
      if (problem == null
          && padded
          && size == width
          && cells.texts().stream().anyMatch(text -> text.startsWith(" \""))) {
        problem = "a space comes before an opening quote";
      }
      if (problem == null && !notedQuotes && size > 1 && size == width && records.mayBeSeveral()) {
        notedQuotes = true;
        notes.accept(
            "%s, line %d: a quoted value spans lines that each look like a row. It is read as one value, so check its quotes."
                .formatted(bytes.name(), line()));
      }
      return true;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public String text(int cell) {
      String text = cells.text(cell);
      return padded && cell > 0 && !cells.quoted(cell) && text.startsWith(" ")
          ? text.substring(1)
          : text;
    }

    @Override
    public Form form(int cell) {
      return quotesTell && cells.quoted(cell) ? Form.QUOTED : Form.BARE;
    }

    @Override
    public long line() {
      return records.line();
    }

    @Override
    public @Nullable String problem() {
      return problem;
    }

    @Override
    public String raw() {
      return TextLines.withoutEnd(records.text());
    }

    @Override
    public String spelled() {
      return records.text();
    }

    @Override
    public int weight() {
      return records.characters();
    }

    @Override
    public void close() throws IOException {
      lines.close();
    }
  }
}
