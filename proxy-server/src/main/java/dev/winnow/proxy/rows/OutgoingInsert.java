package dev.winnow.proxy.rows;

import java.util.List;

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
}
