package dev.winnow.cli.order;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowReader;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The rows of several files for one table, in the order in which the files were named. */
final class JoinedFiles implements RowReader {
  private final Iterator<TableFile> files;
  private final LongConsumer progress;
  private @Nullable RowReader current;

  JoinedFiles(List<TableFile> files, LongConsumer progress) {
    this.files = files.iterator();
    this.progress = progress;
  }

  @Override
  public @Nullable InputRow next() throws IOException {
    InputRow row = current == null ? null : current.next();
    while (row == null && files.hasNext()) {
      close();
      current = files.next().rows(progress);
      row = current.next();
    }
    return row;
  }

  @Override
  public void close() throws IOException {
    if (current != null) {
      current.close();
    }
  }
}
