package dev.winnow.proxy.mysql.loaddata;

import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A LOAD DATA LOCAL statement of a form that the proxy can carry out as inserts.
 *
 * @param tableText the table and its partitions, as they are spelled
 * @param charset null for the database's
 * @param targets a column's name or a {@code @variable} for each field; empty for all columns
 */
public record LoadDataStatement(
    String file,
    List<Identifier> table,
    String tableText,
    @Nullable String charset,
    FileFormat format,
    List<Target> targets,
    List<Assignment> assignments) {

  /** Where a field goes. */
  public record Target(Identifier name, boolean variable) {}

  /** One item after SET. */
  public record Assignment(Identifier column, String expression) {}

  /** Whether the table has every column that is named. If not, the server says so. */
  public boolean fits(Table target) {
    return targets.stream()
            .allMatch(field -> field.variable() || target.column(field.name()) != null)
        && assignments.stream().allMatch(item -> target.column(item.column()) != null);
  }
}
