package dev.winnow.cli.order;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowReader;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.Link;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of one table, and all the tables that they give rows to. */
record TableInput(TargetTable table, List<TableFile> files, Set<TargetTable> nested) {
  boolean fills(TableId id) {
    return tables().anyMatch(own -> own.table().id().equals(id));
  }

  Stream<TargetTable> tables() {
    return Stream.concat(Stream.of(table), nested.stream());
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
   * The files' rows, in the order in which the files were named, but each after those that it
   * points to.
   */
  RowReader rows(LongConsumer progress) {
    Iterator<TableFile> unread = files.iterator();
    RowReader joined =
        new RowReader() {
          private @Nullable RowReader current;

          @Override
          public @Nullable InputRow next() throws IOException {
            InputRow row = current == null ? null : current.next();
            while (row == null && unread.hasNext()) {
              close();
              current = unread.next().rows(progress);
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
        };
    return table.table().selfLinked() ? new ParentsFirst(joined, table.table()) : joined;
  }
}
