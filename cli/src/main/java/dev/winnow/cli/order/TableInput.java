package dev.winnow.cli.order;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.RowSink;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.Link;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The files of one table, and all the tables that they give rows to. */
record TableInput(TargetTable table, List<TableFile> files, Set<TargetTable> nested) {
  boolean fills(TableId id) {
    return tables().anyMatch(own -> own.table().id().equals(id));
  }

  Stream<TargetTable> tables() {
    return Stream.concat(Stream.of(table), nested.stream());
  }

  /** False if a file has no column for a key that rows of other files point to. */
  boolean statesLinkedKeys() {
    return files.stream().allMatch(file -> table.keysToState().stream().allMatch(file::mayState));
  }

  /** The links that need rows of the other. */
  Stream<Link> linksTo(TableInput other) {
    return tables()
        .flatMap(own -> own.table().constraints().stream())
        .filter(link -> !equals(other) && !link.self() && other.fills(link.parent().table()))
        .filter(
            link ->
                !(fills(link.parent().table())
                    && !link.child().table().equals(table.table().id())));
  }

  /**
   * Gives the files' rows, in the order in which the files were named, but each after those that it
   * points to.
   */
  void read(RowSink sink) throws IOException, SQLException {
    if (!table.table().selfLinked()) {
      readFiles(sink);
      return;
    }
    try (RowStore store = new RowStore()) {
      ParentsFirst sorter = new ParentsFirst(table.table(), store);
      readFiles(sorter::add);
      sorter.sendTo(sink);
    }
  }

  private void readFiles(RowSink sink) throws IOException, SQLException {
    for (TableFile file : files) {
      file.read(sink);
    }
  }
}
