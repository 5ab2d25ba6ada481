package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.proxy.postgres.values.Oids;
import java.util.BitSet;
import java.util.List;

/**
 * Saves the server a COPY that would fail. Once it has refused a field that Winnow could not decode
 * either, each row with such a field in that column is tried alone. The server still judges it.
 */
final class Doubts {
  private final BitSet columns = new BitSet();
  // Those in which the server reads spellings that Winnow does not.
  private final BitSet trusted = new BitSet();

  /** Fails, naming the first doubtful row, unless that is the only one. */
  void check(List<CopyRow> rows) throws DatabaseError {
    for (int i = 0; i < rows.size() && rows.size() > 1 && !columns.isEmpty(); i++) {
      for (int at = columns.nextSetBit(0); at >= 0; at = columns.nextSetBit(at + 1)) {
        if (undecoded(rows.get(i), at)) {
          throw new DatabaseError(
                  DatabaseError.Origin.ALIGNMENT,
                  SqlStates.REFUSED,
                  0,
                  "A row must be tried alone.",
                  DatabaseError.Detail.NONE,
                  null)
              .atRow(i);
        }
      }
    }
  }

  void refused(List<CopyRow> rows, DatabaseError error) {
    int at = error.valuePosition();
    if (rows.size() == 1 && at >= 0 && !trusted.get(at) && undecoded(rows.get(0), at)) {
      columns.set(at);
    }
  }

  void accepted(List<CopyRow> rows) {
    if (rows.size() == 1) {
      columns.stream().filter(at -> undecoded(rows.get(0), at)).forEach(trusted::set);
      columns.andNot(trusted);
    }
  }

  private static boolean undecoded(CopyRow row, int position) {
    return Oids.decodedFromText(row.insert().slots.get(position).readLike())
        && row.value(position) instanceof String;
  }
}
