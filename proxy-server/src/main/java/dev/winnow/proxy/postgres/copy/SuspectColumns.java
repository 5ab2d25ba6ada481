package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import java.util.BitSet;
import java.util.List;

/**
 * Saves the server a COPY that would fail. Once it has refused a field that Winnow could not decode
 * either, each row with such a field in that column is tried alone. The server still judges it.
 */
final class SuspectColumns {
  private final BitSet suspect = new BitSet();
  // Those in which the server reads spellings that Winnow does not.
  private final BitSet trusted = new BitSet();

  /** Fails, naming the first doubtful row, unless that is the only one. */
  void check(List<CopyRow> rows) throws DatabaseError {
    for (int i = 0; i < rows.size() && rows.size() > 1 && !suspect.isEmpty(); i++) {
      for (int at = suspect.nextSetBit(0); at >= 0; at = suspect.nextSetBit(at + 1)) {
        if (rows.get(i).undecoded(at)) {
          throw DatabaseError.unaligned("A row must be tried alone.").atRow(i);
        }
      }
    }
  }

  void refused(List<CopyRow> rows, DatabaseError error) {
    int at = error.valuePosition();
    if (rows.size() == 1 && at >= 0 && !trusted.get(at) && rows.get(0).undecoded(at)) {
      suspect.set(at);
    }
  }

  void accepted(List<CopyRow> rows) {
    if (rows.size() == 1) {
      suspect.stream().filter(at -> rows.get(0).undecoded(at)).forEach(trusted::set);
      suspect.andNot(trusted);
    }
  }
}
