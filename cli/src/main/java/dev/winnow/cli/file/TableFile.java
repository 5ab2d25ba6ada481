package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowSink;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import dev.winnow.internal.backend.Column;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One input file, and the table that it is for. A format is a subclass, which cuts the bytes into
 * records and makes their rows with a {@link RowBuilder}.
 *
 * <p>A file may be read many times: to find its header, to see how it spells numbers, to order it
 * among others, and to load it. Each reading must give the same rows.
 */
public abstract class TableFile {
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
      SkippedColumns skipped,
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

  private static final int LINES_OF_A_SMALL_FILE = 100;

  protected final Source source;
  // Two tables' fields may be equal.
  private final IdentityHashMap<Field, Converter> converters = new IdentityHashMap<>();
  private final CellReader converter =
      (field, text, literal) -> converterOf(field).value(field, text, literal);
  private @Nullable FileSurvey survey;
  private final FutureTask<Long> lines = new FutureTask<>(this::countLines);
  private @Nullable ReadAhead ahead;
  private boolean counting;

  /** Fails if the file cannot be opened, or holds nothing. */
  protected TableFile(Source source) throws IOException {
    this.source = source;
    try (TextLines text = source.lines()) {
      if (text.nextFilled() == null) {
        throw empty();
      }
    }
  }

  public final String name() {
    return source.bytes().name();
  }

  public final TargetTable table() {
    return source.table();
  }

  /** Reads the rows, with their values converted. The sink gets them on the calling thread. */
  public final void read(RowSink sink) throws IOException, SQLException {
    LongConsumer progress = bytes -> inTurn(() -> source.progress().accept(bytes));
    try (TextLines text = new TextLines(source.bytes(), source.settings().encoding(), progress)) {
      RowReader rows = reader(text, converter);
      // Nested rows' tables are looked up on the load's connection, which is for one thread.
      boolean flat = !mayNest();
      for (InputRow row = rows.next(); row != null; row = rows.next()) {
        sink.add(row);
        if (flat && text.number() > LINES_OF_A_SMALL_FILE && source.bytes().atHand()) {
          ahead = new ReadAhead(rows);
          ahead.sendTo(sink);
          return;
        }
      }
    }
  }

  /** Reads all rows with the values that the cells give, which does not count as progress. */
  final void scan(CellReader cells, Consumer<InputRow> each) throws IOException {
    try (TextLines text = source.lines()) {
      RowReader rows = reader(text, cells);
      for (InputRow row = rows.next(); row != null; row = rows.next()) {
        each.accept(row);
      }
    }
  }

  final FileSurvey survey() {
    if (survey == null) {
      survey = new FileSurvey(this);
    }
    return survey;
  }

  /** Whether its form suggests a country that writes decimal commas. */
  protected boolean mayHaveDecimalCommas() {
    return false;
  }

  /** Whether all its records have the same headings, which are known once it is open. */
  protected boolean hasHeader() {
    return false;
  }

  /** Whether its records can state this column of its table. */
  public boolean mayState(Column column) {
    return true;
  }

  /**
   * At least as many as it has records. It reads all once, and so fails if any part cannot be read.
   */
  public long maxRecords() throws IOException {
    try {
      lines.run();
      return lines.get();
    } catch (ExecutionException failure) {
      throw Failure.of(Objects.requireNonNull(failure.getCause()));
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The load was interrupted.");
    }
  }

  /** Says that {@link #maxRecords} will soon be asked, so that it need not hold the load up. */
  public final void countAhead() {
    if (!counting && source.bytes().atHand()) {
      counting = true;
      Thread counter = new Thread(lines, "winnow-counter");
      counter.setDaemon(true);
      counter.start();
    }
  }

  /** Whether its records may hold rows of other tables. */
  public boolean mayNest() {
    return false;
  }

  /** The tables of the rows that are nested in its records. */
  public final Set<TargetTable> nestedTables() throws IOException {
    Set<TargetTable> nested = new HashSet<>();
    if (mayNest()) {
      scan(
          (field, text, literal) -> text,
          row -> row.descendants().forEach(child -> nested.add(child.shape().target())));
    }
    return nested;
  }

  /** Makes rows of the lines, from the first on. */
  protected abstract RowReader reader(TextLines lines, CellReader cells);

  /** Tells the user what was found out about the input. */
  protected final void note(String text) {
    inTurn(() -> source.notes().accept(text));
  }

  /** Names a line for messages. */
  protected final String place(long line) {
    return name() + ", line " + line;
  }

  /**
   * Rejects a row that leaves out a key which the database would generate, but which it must state.
   * Among rows with keys, one without is more likely a line of totals than a new row.
   */
  protected final void requireKeys(RowBuilder row, CellReader cells) {
    if (!cells.equals(converter)) {
      return;
    }
    TargetTable table = row.target();
    for (Field key : table.generatedKeys()) {
      if (row.lacks(key) && mayState(key.column())) {
        if (table.keysToState().contains(key.column())) {
          row.refuseWithout(key, "other rows of this load point to it");
        } else if (survey().of(key).stated()) {
          row.refuseWithout(key, "other rows of this file state it");
        }
      }
    }
  }

  /** An export that failed often leaves such a file. */
  protected final Failure empty() {
    return Failure.fatal(
        name() + " is empty. Check the program that wrote it, or leave it out of the load.");
  }

  private void inTurn(Runnable action) {
    if (ahead != null && ahead.isCurrentThread()) {
      ahead.inTurn(action);
    } else {
      action.run();
    }
  }

  private long countLines() throws IOException {
    try (TextLines text = source.lines()) {
      while (text.next() != null) {
        // Only their number matters.
      }
      return text.number();
    }
  }

  private Converter converterOf(Field field) {
    Converter own = converters.get(field);
    if (own == null) {
      FileSettings settings = source.settings();
      Conventions conventions = new ConventionDetector(this, field, this::note);
      own = new Converter(settings.decimalSign(), settings.datePattern(), conventions);
      converters.put(field, own);
    }
    return own;
  }
}
