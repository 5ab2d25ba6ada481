package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.convert.ValueFormat;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowSink;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import dev.winnow.internal.backend.Column;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One input, and the table that it is for. A subclass makes its rows with a {@link RowBuilder}.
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
      String name,
      TargetTable table,
      TargetTables tables,
      FileSettings settings,
      Mapping mapping,
      Columns columns,
      Consumer<String> notes,
      LongConsumer progress) {}

  /** One reading of the file. */
  public interface RowReader extends Closeable {
    /** Null after the last. */
    @Nullable InputRow next();
  }

  private static final int ROWS_OF_A_SMALL_FILE = 100;

  protected final Source source;
  // Two tables' fields may be equal.
  private final IdentityHashMap<Field, Converter> converters = new IdentityHashMap<>();
  private final CellReader converter =
      (field, text, literal) -> converterOf(field).value(field, text, literal);
  private final Map<TargetTable, Columns> nested = new HashMap<>();
  // The loading thread asks for them while another reads.
  private final Map<String, String> formats = new ConcurrentHashMap<>();
  private @Nullable FileSurvey survey;
  private final FutureTask<Long> lines = new FutureTask<>(this::countRecords);
  private @Nullable ReadAhead ahead;
  private boolean counting;

  protected TableFile(Source source) {
    this.source = source;
  }

  public final String name() {
    return source.name();
  }

  public final TargetTable table() {
    return source.table();
  }

  /** Reads the rows, with their values converted. The sink gets them on the calling thread. */
  public final void read(RowSink sink) throws IOException, SQLException {
    LongConsumer progress = bytes -> inTurn(() -> source.progress().accept(bytes));
    try (RowReader rows = reader(converter, progress)) {
      // Nested rows' tables are looked up on the load's connection, which is for one thread.
      boolean flat = !mayNest();
      for (InputRow row = rows.next(); row != null; row = rows.next()) {
        sink.add(row);
        if (flat && row.source().record() > ROWS_OF_A_SMALL_FILE && atHand()) {
          ahead = new ReadAhead(rows);
          ahead.sendTo(sink);
          return;
        }
      }
    }
  }

  /** Reads all rows with the values that the cells give, which does not count as progress. */
  final void scan(CellReader cells, Consumer<InputRow> each) throws IOException {
    try (RowReader rows = reader(cells, bytes -> {})) {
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
    if (!counting && atHand()) {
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
    Set<TargetTable> tables = new HashSet<>();
    if (mayNest()) {
      scan(
          (field, text, literal) -> text,
          row -> row.descendants().forEach(child -> tables.add(child.shape().target())));
    }
    return tables;
  }

  /** Makes rows of the records, from the first on. */
  protected abstract RowReader reader(CellReader cells, LongConsumer progress) throws IOException;

  /** Works out {@link #maxRecords}. */
  protected abstract long countRecords() throws IOException;

  /** Whether a reading never waits for another program, so that any thread may do it. */
  protected abstract boolean atHand();

  /** The rules for a table whose rows are nested in the records. */
  protected final Columns columnsOf(TargetTable table) {
    return table.equals(table())
        ? source.columns()
        : nested.computeIfAbsent(table, same -> new Columns(table, source.mapping(), name()));
  }

  /** How its columns spell numbers and dates, as far as that has been said or found. */
  final Map<String, String> formats() {
    return new TreeMap<>(formats);
  }

  /** Notes what a column's values have shown of their spelling. */
  final void found(Field field, Conventions.Clue clue) {
    formats.put(field.name(), clue.word());
  }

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
    TargetTable table = row.target();
    if (table.generatedKeys().isEmpty() || !cells.equals(converter)) {
      return;
    }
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

  private void inTurn(Runnable action) {
    if (ahead != null && ahead.isCurrentThread()) {
      ahead.inTurn(action);
    } else {
      action.run();
    }
  }

  private Converter converterOf(Field field) {
    Converter own = converters.get(field);
    if (own == null) {
      Columns columns =
          nested.entrySet().stream()
              .filter(child -> child.getKey().owns(field))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(source.columns());
      ValueFormat format = columns.format(field, source.settings().format());
      formats.compute(field.name(), (name, none) -> format.spelledFor(field));
      own = new Converter(format, new ConventionDetector(this, field, this::note));
      converters.put(field, own);
    }
    return own;
  }
}
