package dev.winnow.cli.format;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.RowBuilder;
import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.file.TextLines;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.TargetTable.RowShape;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.ValueKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A CSV or TSV file. Its delimiter, and the line of its header, are found by the table's columns.
 */
final class CsvFile extends TableFile {
  private static final int MAX_TITLE_LINES = 30;

  /** How the file begins: with so many lines above its header. */
  private record Start(char delimiter, int titleLines) {}

  private final FileSettings settings;
  private final Start start;
  private final CsvHeader header;
  private final RowShape shape;
  private boolean notedQuotes;

  /**
   * Finds the header, and fails if it does not fit the table, or if rows may lie above it.
   *
   * @param usualDelimiters those to try unless the user has named one, the likeliest first
   */
  CsvFile(TableFile.Source source, String usualDelimiters) throws IOException {
    super(source);
    this.settings = source.settings();
    List<String> seen = new ArrayList<>();
    try (TextLines lines = source.lines()) {
      this.start = findStart(lines, seen, Objects.toString(settings.delimiter(), usualDelimiters));
    }
    int above = start.titleLines();
    for (int i = 0; i < above; i++) {
      if (mayBeData(seen.get(i), seen.get(above))) {
        throw Failure.fatal(
            "%s: line %d seems to be the header, but line %d above it looks like a row or another header. Put one header first, or remove the title."
                .formatted(name(), above + 1, i + 1));
      }
    }
    try (TextLines lines = source.lines()) {
      CsvRecords records = new CsvRecords(lines, start.delimiter(), above);
      CsvFields first = settings.header() ? records.next() : null;
      if (first == null && settings.header()) {
        throw empty();
      }
      this.header =
          first == null
              ? CsvHeader.none(table())
              : CsvHeader.of(first, table(), source.skipped(), place(records.line()));
    }
    this.shape = table().shape(header.fields().stream().filter(Objects::nonNull).toList());
    if (above > 0) {
      note(
          "%s has its header on line %s. What lies above is passed over."
              .formatted(name(), above + 1));
    }
  }

  @Override
  protected RowReader reader(TextLines lines, CellReader values) {
    CsvRecords records = new CsvRecords(lines, start.delimiter(), start.titleLines());
    if (settings.header()) {
      records.next();
    }
    return () -> nextRow(records, values);
  }

  @Override
  protected boolean hasHeader() {
    return true;
  }

  @Override
  public boolean mayState(Column column) {
    return shape.position(column) >= 0;
  }

  @Override
  protected boolean mayHaveDecimalCommas() {
    return start.delimiter() == ';';
  }

  /** A title fills few cells, and names one column at most, beside its value. */
  private boolean mayBeData(String line, String headerLine) {
    List<String> cells = filled(line);
    long named = cells.stream().filter(table()::knows).count();
    return named > 1
        || (named == 1 && cells.size() == 1)
        || (cells.size() > 1 && cells.size() * 2 > filled(headerLine).size());
  }

  private List<String> filled(String line) {
    return CsvFields.guess(line, start.delimiter()).texts().stream()
        .filter(cell -> !cell.isBlank())
        .toList();
  }

  /** The first line that is a whole header, or else the one that names the most columns. */
  private Start findStart(TextLines lines, List<String> seen, String delimiters) {
    boolean headed = settings.header();
    Start best = null;
    long most = 0;
    for (int above = 0; above <= MAX_TITLE_LINES; above++) {
      String line = lines.next();
      if (line == null) {
        break;
      }
      seen.add(line);
      if (line.isBlank()) {
        continue;
      }
      if (best == null) {
        best = new Start(delimiters.charAt(0), headed ? above : 0);
      }
      for (int i = 0; i < delimiters.length(); i++) {
        char delimiter = delimiters.charAt(i);
        List<String> cells = CsvFields.guess(line, delimiter).texts();
        long named = headed ? cells.stream().filter(table()::knows).count() : 0;
        if (headed
            ? named > 1
                && cells.stream()
                    .allMatch(
                        cell ->
                            table().knows(cell)
                                || cell.isBlank()
                                || source.skipped().skips(table(), cell))
            : cells.size() == table().positional().size()) {
          return new Start(delimiter, headed ? above : 0);
        }
        if (named > most) {
          most = named;
          best = new Start(delimiter, above);
        }
      }
    }
    return best == null ? new Start(delimiters.charAt(0), 0) : best;
  }

  private @Nullable InputRow nextRow(CsvRecords records, CellReader values) {
    CsvFields cells = records.next();
    if (cells == null) {
      return null;
    }
    long record = records.number() - (settings.header() ? 1 : 0);
    RowBuilder builder = new RowBuilder(shape, values, name(), record, records.line());
    List<String> texts = cells.texts();
    boolean quotesTell = !(header.allQuoted() && cells.allQuoted());
    String problem = records.problem() == null ? problem(texts) : records.problem();
    if (problem != null) {
      builder.malformed(problem, records.raw());
    }
    if (problem == null && !notedQuotes && texts.size() > 1 && records.mayBeSeveral(texts.size())) {
      notedQuotes = true;
      note(
          place(records.line())
              + ": a quoted value spans lines that each look like a row. It is read as one value, so check its quotes.");
    }
    int position = 0;
    for (int i = 0; i < header.fields().size() && i < texts.size(); i++) {
      Field field = header.fields().get(i);
      if (field != null) {
        String text = texts.get(i);
        if (header.padded() && i > 0 && !cells.quoted(i) && text.startsWith(" ")) {
          text = text.substring(1);
        }
        if (!isNull(field, text, quotesTell && cells.quoted(i))) {
          builder.set(position, text, false);
        }
        position++;
      }
    }
    requireKeys(builder, values);
    return builder.row(records.characters(), List.of());
  }

  private @Nullable String problem(List<String> texts) {
    int width = header.fields().size();
    if (texts.size() != width) {
      return "the record has " + Terminal.counted(texts.size(), "field") + ", not " + width;
    }
    if (texts.equals(header.texts())) {
      return "the record repeats the header";
    }
    for (int i = 0; i < header.texts().size(); i++) {
      if (header.fields().get(i) == null
          && header.texts().get(i).isBlank()
          && !texts.get(i).isBlank()
          && !source.skipped().skips(table(), "")) {
        return "field " + (i + 1) + " has a value and no heading (see --skip-column '')";
      }
      if (header.padded() && texts.get(i).startsWith(" \"")) {
        return "a space comes before an opening quote";
      }
    }
    return null;
  }

  private boolean isNull(Field field, String text, boolean quoted) {
    if (field.kind() != ValueKind.TEXT) {
      String bare = Conventions.bare(text);
      return bare.isEmpty() || settings.nulls().contains(bare);
    }
    return !quoted
        && (settings.nulls().isEmpty() ? text.isEmpty() : settings.nulls().contains(text));
  }
}
