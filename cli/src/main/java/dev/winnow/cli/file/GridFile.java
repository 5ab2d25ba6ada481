package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.file.TableFile.RowReader;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.TargetTable.RowShape;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.RowSource;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the rows of a {@link Grid}, whose headings name the columns. */
final class GridFile extends TableFile {
  private final Grid grid;
  private final FileSettings settings;
  private final List<String> headings;
  // By cell; null where it is not loaded.
  private final @Nullable Field[] fields;
  // The cells that have no heading, and that the user has not chosen to skip.
  private final int[] unnamed;
  private final RowShape shape;

  /** Fails if the header does not fit the table. */
  GridFile(TableFile.Source source, Grid grid) {
    super(source);
    this.grid = grid;
    this.settings = source.settings();
    this.headings = grid.headings();
    Columns columns = source.columns();
    String place = grid.headerLine() == 0 ? name() : place(grid.headerLine());
    List<@Nullable Field> matched =
        headings.isEmpty() ? columns.inOrder() : columns.match(headings, place);
    this.fields = matched.toArray(new Field[0]);
    this.unnamed =
        IntStream.range(0, headings.size())
            .filter(
                i ->
                    matched.get(i) == null
                        && headings.get(i).isBlank()
                        && !columns.skips("", i + 1))
            .toArray();
    List<Field> given =
        Stream.concat(
                matched.stream().filter(Objects::nonNull), columns.constants().keySet().stream())
            .toList();
    for (Field field : table().required()) {
      if (!given.contains(field)) {
        throw Failure.fatal(
            "%s: the header lacks %s, which every row of %s needs. Add it, give it a default, or give it a value with --set."
                .formatted(place, field.name(), table().name()));
      }
    }
    table().requireUpdateKey(given, place);
    this.shape = table().shape(given);
    table().feed(name()).spelledBy(new Spelling());
  }

  @Override
  protected RowReader reader(CellReader cells, LongConsumer progress) throws IOException {
    Records records = grid.read(progress);
    return new RowReader() {
      private long number;

      @Override
      public @Nullable InputRow next() {
        return records.next() ? row(records, ++number, cells) : null;
      }

      @Override
      public void close() throws IOException {
        records.close();
      }
    };
  }

  @Override
  protected long countRecords() throws IOException {
    return grid.maxRecords();
  }

  @Override
  protected boolean atHand() {
    return grid.atHand();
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
    return grid.mayHaveDecimalCommas();
  }

  private InputRow row(Records cells, long number, CellReader values) {
    RowBuilder builder = new RowBuilder(shape, values, name(), number, cells.line());
    String problem = cells.problem() == null ? problem(cells) : cells.problem();
    if (problem != null) {
      builder.malformed(problem, cells.raw());
    } else {
      builder.spelled(cells.spelled());
    }
    int position = 0;
    for (int i = 0; i < fields.length && i < cells.size(); i++) {
      Field field = fields[i];
      if (field != null) {
        builder.set(position++, cells.text(i), cells.form(i), settings);
      }
    }
    builder.setConstants(source.columns());
    requireKeys(builder, values);
    return builder.row(cells.weight(), List.of());
  }

  private @Nullable String problem(Records cells) {
    if (cells.size() != fields.length) {
      return "the record has " + Terminal.counted(cells.size(), "field") + ", not " + fields.length;
    }
    for (int cell : unnamed) {
      if (!cells.text(cell).isBlank()) {
        return "field " + (cell + 1) + " has a value and no heading (see --skip-column '')";
      }
    }
    // Where the input declares its columns, no header can come among the rows.
    boolean repeats = !headings.isEmpty() && grid.headerLine() > 0;
    for (int i = 0; repeats && i < headings.size(); i++) {
      repeats = cells.text(i).equals(headings.get(i));
    }
    return repeats ? "the record repeats the header" : null;
  }

  /** It leaves out the cells that the user has chosen not to load. */
  private final class Spelling implements RowSource.Spelling {
    @Override
    public Map<String, String> headings() {
      return byColumn(headings);
    }

    @Override
    public Map<String, String> formats() {
      return GridFile.this.formats();
    }

    @Override
    public Map<String, String> cells(String text) {
      return byColumn(grid.cells(text));
    }

    private Map<String, String> byColumn(List<String> texts) {
      Map<String, String> named = new LinkedHashMap<>();
      for (int i = 0; i < fields.length && i < texts.size(); i++) {
        Field field = fields[i];
        if (field != null) {
          named.put(field.name(), texts.get(i));
        }
      }
      return named;
    }
  }
}
