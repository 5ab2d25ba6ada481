package dev.winnow.cli.file;

import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowReader;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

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
   */
  public record Source(
      InputBytes bytes,
      TargetTable table,
      TargetTables tables,
      FileSettings settings,
      Consumer<String> notes) {
    /** Reads the bytes as text, from the start. */
    public TextLines lines(LongConsumer progress) throws IOException {
      return new TextLines(bytes, settings.encoding(), progress);
    }
  }

  protected final Source source;
  private final Converter converter;
  private long lines = -1;

  protected TableFile(Source source) {
    this.source = source;
    this.converter = new Converter(new ConventionDetector(this, source.settings(), source.notes()));
  }

  @Override
  public final String name() {
    return source.bytes().name();
  }

  public final TargetTable table() {
    return source.table();
  }

  /** Reads the rows, with their values converted. */
  public final RowReader rows(LongConsumer progress) throws IOException {
    return open(converter, progress);
  }

  /**
   * At least as many as it has records. It reads all once, and so fails if any part cannot be read.
   */
  public long maxRecords() throws IOException {
    if (lines < 0) {
      try (TextLines text = source.lines(bytes -> {})) {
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
      try (RowReader rows = open((field, text, literal) -> text, bytes -> {})) {
        for (InputRow row = rows.next(); row != null; row = rows.next()) {
          row.descendants().forEach(child -> nested.add(child.shape().target()));
        }
      }
    }
    return nested;
  }

  /** Names a line for messages. */
  protected final String place(long line) {
    return name() + ", line " + line;
  }
}
