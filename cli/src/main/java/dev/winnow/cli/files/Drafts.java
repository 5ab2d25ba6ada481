package dev.winnow.cli.files;

import dev.winnow.cli.convert.Cells;
import dev.winnow.internal.backend.RowSource;
import java.util.function.Function;

/** Starts the rows of one reading of a file. */
final class Drafts {
  private final String file;
  private final Cells cells;
  private final Function<Destination, RowSource.Feed> feeds;

  Drafts(String file, Cells cells, Function<Destination, RowSource.Feed> feeds) {
    this.file = file;
    this.cells = cells;
    this.feeds = feeds;
  }

  Draft start(Destination table, Shape shape, long record, long line) {
    return new Draft(shape, cells, feeds.apply(table), record, line);
  }

  String place(long line) {
    return file + ", line " + line;
  }
}
