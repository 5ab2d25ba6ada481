package dev.winnow.internal.statement;

import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.sql.Tuple;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rows share a statement. Rows that the application wrote in one stay in one, unless
 * a value has been pinned. Rows that it sent apart are merged only within {@link MergeLimits}. The
 * order of rows never changes.
 */
public final class InsertPacker<I extends TextInsert<P>, P, R extends TextRow<I, P>> {
  // The protocols count a statement's parameters in 16 bits, which some clients take as signed.
  private static final int MAX_PARAMETERS = 32_000;

  private static final int MAX_BYTES_OF_TUPLES = 64 << 20;

  private final List<R> rows;
  private final @Nullable MergeLimits limits;
  private final boolean evenSizes;
  private int from;

  /**
   * Starts at the first row.
   *
   * @param evenSizes whether merged statements should be of one size, so that they share a plan and
   *     go in one batch; else all but the last are full
   */
  public InsertPacker(List<R> rows, @Nullable MergeLimits limits, boolean evenSizes) {
    this.rows = rows;
    this.limits = limits;
    this.evenSizes = evenSizes;
  }

  public boolean hasNext() {
    return from < rows.size();
  }

  /** The first row of the next statement. */
  public R peek() {
    return rows.get(from);
  }

  /**
   * The rows of the next statement.
   *
   * @param alone whether its first row needs a statement of its own
   */
  public List<R> next(boolean alone) {
    int start = from;
    from = alone ? from + 1 : peek().oneOfSeveral() ? endOfStatement() : endOfMerged();
    return from == start + 1 ? List.of(rows.get(start)) : rows.subList(start, from);
  }

  /** Whether the rows of a statement were sent in separate ones. */
  public static boolean merged(List<? extends Row> together) {
    return together.size() > 1 && !together.get(0).oneOfSeveral();
  }

  public static List<Tuple> tuples(List<? extends TextRow<?, ?>> together) {
    List<Tuple> tuples = new ArrayList<>(together.size());
    together.forEach(row -> tuples.add(row.tuple()));
    return tuples;
  }

  private int endOfStatement() {
    R first = peek();
    int to = from + 1;
    while (first.pins() == null
        && to < rows.size()
        && rows.get(to).pins() == null
        && rows.get(to).sameStatement(first)) {
      to++;
    }
    if (first.insert().text().selection() == null || TextRow.wholeQuery(rows.subList(from, to))) {
      return to;
    }
    // As tuples, a query's rows repeat its parameters, and may be too much for one statement.
    long bytes = first.statementBytes();
    int end = from + 1;
    for (int parameters = first.tuple().parameterCount() + first.tailParameters().size();
        end < to;
        end++) {
      parameters += rows.get(end).tuple().parameterCount();
      bytes += rows.get(end).statementBytes();
      if (parameters > MAX_PARAMETERS || bytes > MAX_BYTES_OF_TUPLES) {
        break;
      }
    }
    return end;
  }

  private int endOfMerged() {
    R first = peek();
    if (limits == null || !first.mergeable() || !first.insert().text().sharesAStatement()) {
      return from + 1;
    }
    int end = Math.min(rows.size(), from + maxRows(first, limits));
    long bytes = first.statementBytes();
    int to = from + 1;
    for (; to < end; to++) {
      R row = rows.get(to);
      bytes += row.statementBytes();
      if (bytes > limits.maxBytes() || !row.mergeable() || !row.fitsStatementOf(first)) {
        break;
      }
    }
    return to;
  }

  private int maxRows(R first, MergeLimits limits) {
    Row.Pins pins = first.pins();
    int parameters =
        first.tuple().parameterCount()
            + (pins == null ? 0 : pins.replaced().size() + pins.added().size());
    int max = Math.max(1, Math.min(limits.maxRows(), MAX_PARAMETERS / Math.max(1, parameters)));
    int statements = (rows.size() + max - 1) / max;
    return evenSizes ? (rows.size() + statements - 1) / statements : max;
  }
}
