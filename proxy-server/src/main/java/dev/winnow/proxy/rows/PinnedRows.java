package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.statement.InsertPacker;
import dev.winnow.internal.statement.TextInsert;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Sends rows some of whose values have been fixed. Those of one statement stay in one. */
final class PinnedRows {
  // The protocols count a statement's parameters in 16 bits.
  private static final int MAX_PARAMETERS = 32_000;

  private PinnedRows() {}

  /** How many of the first rows, at least one, can go in one statement. */
  static int sharingStatement(List<WireRow> rows, MergeLimits limits) {
    WireRow first = rows.get(0);
    long bytes = first.weight();
    int parameters = parameters(first).size();
    int count = 1;
    for (; first.oneOfSeveral() && count < Math.min(rows.size(), limits.maxRows()); count++) {
      WireRow row = rows.get(count);
      if (!row.sameStatement(first) || !TextInsert.sameColumns(pins(first), row.pins())) {
        break;
      }
      bytes += row.weight();
      parameters += parameters(row).size();
      if (bytes > limits.maxBytes() || parameters > MAX_PARAMETERS) {
        break;
      }
    }
    return count;
  }

  static OutgoingInsert insert(List<WireRow> rows, InsertText text) {
    WireRow first = rows.get(0);
    Row.Pins pins = pins(first);
    List<Parameter> parameters = new ArrayList<>();
    rows.forEach(row -> parameters.addAll(parameters(row)));
    parameters.addAll(first.tailParameters());
    String sql =
        rows.size() == 1
            ? first.sqlAlone(text)
            : text.sqlWithParameters(
                InsertPacker.tuples(rows),
                pins.replaced().keySet(),
                List.copyOf(pins.added().keySet()),
                pins.implied(),
                pins.overriding());
    return new OutgoingInsert(sql, true, parameters, rows, false, false);
  }

  private static List<Parameter> parameters(WireRow row) {
    Row.Pins pins = pins(row);
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < row.width(); i++) {
      if (pins.replaced().containsKey(i)) {
        parameters.add(Parameter.own(pins.replaced().get(i)));
      } else {
        parameters.addAll(row.parameters(i));
      }
    }
    pins.added().values().forEach(value -> parameters.add(Parameter.own(value)));
    return parameters;
  }

  private static Row.Pins pins(WireRow row) {
    return Objects.requireNonNull(row.pins());
  }
}
