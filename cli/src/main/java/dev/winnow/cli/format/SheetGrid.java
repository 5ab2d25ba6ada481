package dev.winnow.cli.format;

import dev.winnow.cli.file.Columns;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.HeaderSearch;
import dev.winnow.cli.file.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook. Its header is found as in a CSV file. */
final class SheetGrid implements Grid {
  /** Starts a reading of all rows. */
  interface Opener {
    SheetRecords open() throws IOException;
  }

  private final Opener opener;
  private final List<String> headings;
  private final long headerLine;
  private final int width;

  SheetGrid(
      String name,
      Opener opener,
      FileSettings settings,
      @Nullable Columns columns,
      Consumer<String> notes)
      throws IOException {
    this.opener = opener;
    List<List<String>> rows = new ArrayList<>();
    long above = 0;
    try (SheetRecords records = opener.open()) {
      while (records.next()
          && (rows.isEmpty() || records.line() - above <= HeaderSearch.MAX_TITLE_LINES + 1)) {
        above =
            rows.isEmpty() && records.line() > HeaderSearch.MAX_TITLE_LINES
                ? records.line() - 1
                : above;
        rows.addAll(
            Collections.nCopies((int) (records.line() - above) - 1 - rows.size(), List.of()));
        rows.add(records.texts());
      }
    }
    int widest = rows.stream().mapToInt(List::size).max().orElse(0);
    // A row ends at its last value, where a line of CSV has all its delimiters.
    rows.replaceAll(
        row -> Stream.concat(row.stream(), Stream.generate(() -> "")).limit(widest).toList());
    HeaderSearch header = HeaderSearch.in(rows, columns, settings.header());
    header.requireOnlyTitle(name, columns, notes);
    boolean headed = settings.header() && !rows.isEmpty();
    this.headings = headed ? rows.get(header.index()) : List.of();
    this.headerLine = headed ? above + header.index() + 1 : 0;
    this.width = headed || columns == null ? widest : columns.width();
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
    return opener.open().after(headerLine, width);
  }
}
