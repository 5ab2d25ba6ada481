package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.schema.TableRows;
import java.util.List;

/**
 * Rows of one table that may be written.
 *
 * @param generated the identifying columns that the database fills for each of them
 * @param readBack those of them whose values the rows should learn
 * @param headroom how many refusals are sure to change nothing for the rows after them
 */
public record Offer(TableRows rows, List<Column> generated, List<Column> readBack, long headroom) {
  Offer withoutIdentity() {
    return new Offer(rows, withoutIdentity(generated), withoutIdentity(readBack), headroom);
  }

  private static List<Column> withoutIdentity(List<Column> columns) {
    return columns.stream().filter(column -> !column.identity()).toList();
  }
}
