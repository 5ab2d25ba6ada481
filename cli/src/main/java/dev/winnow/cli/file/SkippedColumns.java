package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.Column;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The headings and keys whose values one load leaves out, each given as {@code HEADING} or {@code
 * TABLE.HEADING}. Where several tables are filled, a bare heading may have been meant for any one
 * of them, so it must not leave out a real column.
 */
public final class SkippedColumns {
  private final List<String> names;
  private @Nullable String doubt;

  public SkippedColumns(List<String> given) {
    this.names = given.stream().map(TargetTable::loose).toList();
  }

  public boolean skips(TargetTable table, String heading) {
    if (names.isEmpty()) {
      return false;
    }
    String qualified = table.name() + "." + heading;
    if (names.contains(TargetTable.loose(qualified))
        || names.contains(TargetTable.loose(table.table().target().schema() + "." + qualified))) {
      return true;
    }
    if (!names.contains(TargetTable.loose(heading))) {
      return false;
    }
    Field field = doubt == null ? table.field(heading) : null;
    if (field != null && field.column().filling() != Column.Filling.COMPUTED) {
      doubt =
          "--skip-column would leave out %1$s, which is a column of %2$s, but this load fills several tables. Name the table that is meant, as in --skip-column %2$s.%1$s."
              .formatted(field.name(), table.name());
    }
    return true;
  }

  /** Refuses a bare heading that leaves out a real column of one table among several. */
  public void requireClear(List<TableFile> files) throws IOException {
    if (names.isEmpty()) {
      return;
    }
    Set<TargetTable> tables = new HashSet<>();
    for (TableFile file : files) {
      tables.add(file.table());
      if (!file.hasHeader()) {
        file.scan(
            (field, text, literal) -> text,
            row -> row.descendants().forEach(child -> tables.add(child.shape().target())));
      }
    }
    if (doubt != null && tables.size() > 1) {
      throw Failure.wrongUse(doubt);
    }
  }
}
