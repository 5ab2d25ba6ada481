package dev.winnow.cli.file;

import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.loader.RowShape;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.RowSource;
import java.util.function.Function;

/** Starts the rows of one reading of a file. */
public final class Drafts {
  private final String file;
  private final CellReader cells;
  private final Function<TargetTable, RowSource.Feed> feeds;

  Drafts(String file, CellReader cells, Function<TargetTable, RowSource.Feed> feeds) {
    this.file = file;
    this.cells = cells;
    this.feeds = feeds;
  }

  public RowBuilder start(TargetTable table, RowShape shape, long record, long line) {
    return new RowBuilder(shape, cells, feeds.apply(table), record, line);
  }

  public String place(long line) {
    return file + ", line " + line;
  }
}
