package dev.winnow.cli.file;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Something to load: a file, a workbook's sheet, or what another database has given. */
public interface Input {
  /** For messages and rejects. */
  String name();

  /** As it is stored; -1 if that is not known. */
  long size() throws IOException;

  /**
   * Sees it as headings and cells.
   *
   * @param columns null where there is no table to find the header by
   */
  Grid grid(FileSettings settings, @Nullable Columns columns, Consumer<String> notes)
      throws IOException;

  /** Looks at its start, and fails if that does not fit its table. */
  default TableFile open(TableFile.Source source) throws IOException {
    return new GridFile(source, grid(source.settings(), source.columns(), source.notes()));
  }
}
