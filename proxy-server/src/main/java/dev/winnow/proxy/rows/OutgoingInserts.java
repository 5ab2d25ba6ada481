package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.Tuple;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts rows into statements: as the client wrote them, or more to one where that is allowed. */
public final class OutgoingInserts {
  // Both protocols count a statement's parameters in 16 bits.
  private static final int MAX_PARAMETERS = 32_000;

  private final List<WireRow> rows;
  private final @Nullable MergeLimits mergeLimits;
  private final List<String> alsoReturning;
  private final boolean apart;
  private @Nullable InsertText lastText;
  private @Nullable InsertText lastLonger;

  private OutgoingInserts(
      List<WireRow> rows,
      @Nullable MergeLimits mergeLimits,
      List<String> alsoReturning,
      boolean apart) {
    this.rows = rows;
    this.mergeLimits = mergeLimits;
    this.alsoReturning = alsoReturning;
    this.apart = apart;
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
    OutgoingInserts cutter = new OutgoingInserts(rows, mergeLimits, alsoReturning, apart);
    List<OutgoingInsert> pieces = new ArrayList<>(1);
    for (int next = 0; next < rows.size(); ) {
      OutgoingInsert outgoingInsert = cutter.startingAt(next);
      pieces.add(outgoingInsert);
      next += outgoingInsert.rows().size();
    }
    return pieces;
  }

  private OutgoingInsert startingAt(int from) {
    WireRow first = rows.get(from);
    InsertText text = textOf(first);
    if (first.pins != null) {
      return pinned(first, first.pins, text);
    }
    boolean merges = !apart && !first.oneOfSeveral();
    int to = merges ? endOfMerged(from) : apart ? from + 1 : endOfStatement(from);
    List<WireRow> together = rows.subList(from, to);
    List<Tuple> tuples = new ArrayList<>(together.size());
    List<Parameter> parameters = new ArrayList<>();
    for (WireRow row : together) {
      tuples.add(row.tuple());
      if (row.tuple().parameterCount() > 0) {
        parameters.addAll(row.ownParameters());
      }
    }
    parameters.addAll(first.tailParameters());
    boolean merged = merges && together.size() > 1;
    // A self-linked table's rows may have been put in another order.
    boolean whole = !merged && tuples.equals(text.tuples());
    return new OutgoingInsert(
        whole ? text.sql() : text.sqlFor(tuples),
        first.insert().spelling().prepared(),
        parameters,
        together,
        whole,
        merged);
  }

  private int endOfStatement(int from) {
    int to = from + 1;
    while (to < rows.size()
        && rows.get(to).pins == null
        && rows.get(to).sameStatement(rows.get(from))) {
      to++;
    }
    return to;
  }

  private int endOfMerged(int from) {
    WireRow first = rows.get(from);
    InsertText text = first.insert().text();
    if (mergeLimits == null || !text.sharesAStatement() || standsAlone(first)) {
      return from + 1;
    }
    int most =
        Math.min(
            mergeLimits.maxRows(), MAX_PARAMETERS / Math.max(1, first.tuple().parameterCount()));
    long bytes = first.weight();
    int to = from + 1;
    for (; to < rows.size() && to - from < most; to++) {
      WireRow row = rows.get(to);
      bytes += row.weight();
      if (bytes > mergeLimits.maxBytes() || !joins(row, first)) {
        break;
      }
    }
    return to;
  }

  /** An expression may see earlier statements' rows. A file's rows came in one statement anyway. */
  private static boolean standsAlone(WireRow row) {
    return row.computed()
        && (row.source() == null
            || Mentions.subqueryIn(row.tuple().text(), row.insert().text().syntax()));
  }

  private static boolean joins(WireRow row, WireRow first) {
    if (row.pins != null || standsAlone(row) || row.oneOfSeveral()) {
      return false;
    }
    return row.insert().equals(first.insert())
        || (row.insert().spelling().equals(first.insert().spelling())
            && row.insert().text().differsOnlyInRows(first.insert().text()));
  }

  private static OutgoingInsert pinned(WireRow row, Row.Pins pins, InsertText text) {
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < row.width(); i++) {
      if (pins.replaced().containsKey(i)) {
        parameters.add(Parameter.own(pins.replaced().get(i)));
      } else {
        parameters.addAll(row.parameters(i));
      }
    }
    pins.added().values().forEach(value -> parameters.add(Parameter.own(value)));
    parameters.addAll(row.tailParameters());
    String sql =
        text.sqlWithParameters(
            row.tuple(),
            pins.replaced().keySet(),
            List.copyOf(pins.added().keySet()),
            pins.implied(),
            pins.overriding());
    return new OutgoingInsert(sql, true, parameters, List.of(row), false, false);
  }

  private InsertText textOf(WireRow row) {
    InsertText text = row.insert().text();
    if (lastLonger == null || !text.equals(lastText)) {
      lastText = text;
      lastLonger = text.alsoReturning(alsoReturning);
    }
    return lastLonger;
  }
}
