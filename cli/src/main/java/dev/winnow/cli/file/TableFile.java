package dev.winnow.cli.file;

import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowSink;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One input file, and the table that it is for. A format is a subclass, which cuts the bytes into
 * records and makes their rows with a {@link RowBuilder}.
 *
 * <p>A file may be read many times: to find its header, to see how it spells numbers, to order it
 * among others, and to load it. Each reading must give the same rows.
 */
public abstract class TableFile implements ConventionDetector.Sample {
  /**
   * What a format is given.
   *
   * @param tables where nested rows find theirs
   * @param notes is told what was found out about the input, which the user should know
   * @param progress is told of the stored bytes as they are read for the load itself
   */
  public record Source(
      InputBytes bytes,
      TargetTable table,
      TargetTables tables,
      FileSettings settings,
      Consumer<String> notes,
      LongConsumer progress) {
    /** Reads the bytes as text, from the start, which does not count as progress. */
    public TextLines lines() throws IOException {
      return new TextLines(bytes, settings.encoding(), count -> {});
    }
  }

  /** One reading of the file. */
  protected interface RowReader {
    /** Null after the last. */
    @Nullable InputRow next();
  }

  protected final Source source;
  private final Converter converter;
  private long lines = -1;

  protected TableFile(Source source) {
    this.source = source;
    FileSettings settings = source.settings();
    this.converter =
        new Converter(
            settings.decimalSign(),
            settings.datePattern(),
            new ConventionDetector(this, source.notes()));
  }

  @Override
  public final String name() {
    return source.bytes().name();
  }

  public final TargetTable table() {
    return source.table();
  }

  /** Reads the rows, with their values converted. */
  public final void read(RowSink sink) throws IOException, SQLException {
    try (TextLines text =
        new TextLines(source.bytes(), source.settings().encoding(), source.progress())) {
      RowReader rows = reader(text, converter);
      for (InputRow row = rows.next(); row != null; row = rows.next()) {
        sink.add(row);
      }
    }
  }

  @Override
  public final void survey(CellReader cells, Predicate<InputRow> wantsMore) throws IOException {
    try (TextLines text = source.lines()) {
      RowReader rows = reader(text, cells);
      InputRow row = rows.next();
      while (row != null && wantsMore.test(row)) {
        row = rows.next();
      }
    }
  }

  /**
   * At least as many as it has records. It reads all once, and so fails if any part cannot be read.
   */
  public long maxRecords() throws IOException {
    if (lines < 0) {
      try (TextLines text = source.lines()) {
        while (text.next() != null) {
          // Only their number matters.
        }
        lines = text.number();
      }
    }
    return lines;
  }

  /** Whether its records may hold rows of other tables. */
  public boolean mayNest() {
    return false;
  }

  /** The tables of the rows that are nested in its records. */
  public final Set<TargetTable> nestedTables() throws IOException {
    Set<TargetTable> nested = new HashSet<>();
    if (mayNest()) {
      survey(
          (field, text, literal) -> text,
          row -> {
            row.descendants().forEach(child -> nested.add(child.shape().target()));
            return true;
          });
    }
    return nested;
  }

  /** Makes rows of the lines, from the first on. */
  protected abstract RowReader reader(TextLines lines, CellReader cells);

  /** Names a line for messages. */
  protected final String place(long line) {
    return name() + ", line " + line;
  }
}
