package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.format.CsvRowReader;
import dev.winnow.cli.format.CsvStart;
import dev.winnow.cli.format.JsonRowReader;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowReader;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One input, and the table that it is for. */
public final class TableFile {
  private final InputBytes input;
  private final TargetTable table;
  private final TargetTables tables;
  private final FileSettings settings;
  private final Converter converter;
  private final Map<TargetTable, RowSource.Feed> feeds = new HashMap<>();
  // Null for JSON Lines.
  private final @Nullable CsvStart start;
  private long lines = -1;

  /**
   * Looks at the start of the input, and fails if its header does not fit the table.
   *
   * @param notes is told what was found out about the input, which the user should know
   */
  public TableFile(
      InputBytes input,
      TargetTable table,
      TargetTables tables,
      FileSettings settings,
      Consumer<String> notes)
      throws IOException {
    this.input = input;
    this.table = table;
    this.tables = tables;
    this.settings = settings;
    this.converter = new Converter(new ConventionDetector(this, settings, notes));
    FileSettings.Format format = settings.format() == null ? format() : settings.format();
    try (TextLines text = lines(bytes -> {})) {
      this.start =
          format == FileSettings.Format.JSONL
              ? null
              : CsvStart.find(name(), text, delimiters(format), table, settings);
    }
    open(converter, bytes -> {}).close();
    if (start != null && start.titleLines() > 0) {
      notes.accept(
          name()
              + " has its header on line "
              + (start.titleLines() + 1)
              + ". What lies above is passed over.");
    }
  }

  public String name() {
    return input.name();
  }

  public TargetTable table() {
    return table;
  }

  /** The tables that it has given rows to so far, with the count of those that were written. */
  public Map<TargetTable, RowSource.Feed> feeds() {
    return feeds;
  }

  public RowReader rows(LongConsumer progress) throws IOException {
    return open(converter, progress);
  }

  /** Reads all the text once, and so fails if any of it cannot be read. */
  public long countLines() throws IOException {
    if (lines < 0) {
      try (TextLines text = lines(bytes -> {})) {
        long count = 0;
        while (text.next() != null) {
          count++;
        }
        lines = count;
      }
    }
    return lines;
  }

  /** Whether its records may hold rows of other tables. */
  public boolean mayNest() {
    return start == null && table.table().pointedTo();
  }

  /** The tables of the rows that are nested in its records. */
  public Set<TargetTable> nestedTables() throws IOException, SQLException, DatabaseError {
    Set<TargetTable> nested = new HashSet<>();
    if (mayNest()) {
      try (RowReader rows = open((field, text, literal) -> text, bytes -> {})) {
        for (InputRow row = rows.next(); row != null; row = rows.next()) {
          row.descendants().forEach(child -> nested.add(child.shape().target()));
        }
      }
    }
    return nested;
  }

  boolean mayHaveDecimalCommas() {
    return start != null && start.delimiter() == ';';
  }

  RowReader open(CellReader cells, LongConsumer progress) throws IOException {
    Function<TargetTable, RowSource.Feed> newFeed = any -> new RowSource.Feed(name());
    Drafts drafts = new Drafts(name(), cells, into -> feeds.computeIfAbsent(into, newFeed));
    TextLines text = lines(progress);
    try {
      return start == null
          ? new JsonRowReader(text, table, tables, settings, drafts)
          : new CsvRowReader(text, start, table, settings, drafts);
    } catch (Failure failure) {
      text.close();
      throw failure;
    }
  }

  private TextLines lines(LongConsumer progress) throws IOException {
    return new TextLines(input, settings.encoding(), progress);
  }

  private FileSettings.Format format() throws IOException {
    String name = name().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "jsonl", "ndjson", "json" -> FileSettings.Format.JSONL;
      case "tsv", "tab" -> FileSettings.Format.TSV;
      case "csv" -> FileSettings.Format.CSV;
      default -> startsWithObject() ? FileSettings.Format.JSONL : FileSettings.Format.CSV;
    };
  }

  private boolean startsWithObject() throws IOException {
    try (TextLines text = lines(bytes -> {})) {
      String line = text.next();
      while (line != null && line.isBlank()) {
        line = text.next();
      }
      return line != null && line.strip().startsWith("{");
    }
  }

  private List<Character> delimiters(FileSettings.Format format) {
    if (settings.delimiter() != null) {
      return List.of(settings.delimiter());
    }
    return format == FileSettings.Format.TSV
        ? List.of('\t', ',', ';', '|')
        : List.of(',', ';', '\t', '|');
  }
}
