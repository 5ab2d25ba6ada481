package dev.winnow.proxy.postgres.backend;

import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.rows.WireInsert;
import java.util.Map;

/**
 * How the client wants what its inserts return.
 *
 * @param shapes the columns that it has been told of
 */
public record ExpectedResults(Formats formats, Map<WireInsert, RowDescription> shapes) {
  public static final ExpectedResults NONE = new ExpectedResults(Formats.TEXT, Map.of());

  /** The keys that Winnow reads back follow the client's columns, as text. */
  Formats formats(WireInsert insert, int keys) {
    RowDescription shape = shapes.get(insert);
    return shape == null ? Formats.TEXT : formats.thenText(shape.width(), keys);
  }

  boolean fit(WireInsert insert, RowDescription returned) {
    return shapes.getOrDefault(insert, returned).sameTypes(returned);
  }
}
