package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.statement.InsertPacker;
import dev.winnow.internal.statement.TextRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement to send, and the rows that it writes.
 *
 * @param marked whether the text has {@code ?} for its parameters, and {@code ??} for operators
 * @param whole whether it is one execution just as the client sent it, apart from what it returns
 * @param merged whether its rows came in separate statements
 */
public record OutgoingInsert(
    String sql,
    boolean marked,
    List<Parameter> parameters,
    List<WireRow> rows,
    boolean whole,
    boolean merged) {

  public WireInsert insert() {
    return rows.get(0).insert();
  }

  /**
   * The statements for these rows, in order.
   *
   * @param alsoReturning quoted columns to return after those that the client asks for
   * @param apart whether each row needs a statement of its own
   */
  public static List<OutgoingInsert> of(
      List<WireRow> rows,
      @Nullable MergeLimits mergeLimits,
      List<String> alsoReturning,
      boolean apart) {
    List<OutgoingInsert> all = new ArrayList<>(1);
    InsertText text = null;
    WireInsert previous = null;
    int from = 0;
    for (var packer = new InsertPacker<>(rows, mergeLimits, false); packer.hasNext(); ) {
      WireInsert insert = packer.peek().insert();
      if (text == null || !insert.equals(previous)) {
        text = insert.text().alsoReturning(alsoReturning);
        previous = insert;
      }
      List<WireRow> together = packer.next(apart);
      Row.Pins pins = together.get(0).pins();
      if (pins != null && mergeLimits != null && !apart) {
        int count = PinnedRows.sharingStatement(rows.subList(from, rows.size()), mergeLimits);
        together = rows.subList(from, from + count);
        for (int i = 1; i < count; i++) {
          packer.next(true);
        }
      }
      from += together.size();
      all.add(pins == null ? asSent(together, text) : PinnedRows.insert(together, text));
    }
    return all;
  }

  private static OutgoingInsert asSent(List<WireRow> together, InsertText text) {
    WireRow first = together.get(0);
    boolean marked = first.insert().spelling().prepared();
    if (TextRow.wholeQuery(together)) {
      return new OutgoingInsert(
          text.sql(), marked, first.writtenParameters(), together, true, false);
    }
    List<Parameter> parameters = new ArrayList<>();
    for (WireRow row : together) {
      if (row.tuple().parameterCount() > 0) {
        parameters.addAll(row.ownParameters());
      }
    }
    parameters.addAll(first.tailParameters());
    List<Tuple> tuples = InsertPacker.tuples(together);
    boolean merged = InsertPacker.merged(together);
    // A self-linked table's rows may have been put in another order.
    boolean whole = !merged && text.selection() == null && tuples.equals(text.tuples());
    return new OutgoingInsert(
        whole ? text.sql() : text.sqlFor(tuples), marked, parameters, together, whole, merged);
  }
}
