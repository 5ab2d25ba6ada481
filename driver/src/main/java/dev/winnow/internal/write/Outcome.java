package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of a row that was tried. */
public sealed interface Outcome {
  /** The row is in its table. */
  record Accepted(WriteResult written) implements Outcome {}

  /**
   * The row is to blame, and is not in its table.
   *
   * @param error what the database said; null if Winnow found the faults itself
   */
  record Refused(List<Fault> faults, @Nullable DatabaseError error) implements Outcome {
    public boolean has(ErrorCode code) {
      for (Fault fault : faults) {
        if (fault.code() == code) {
          return true;
        }
      }
      return false;
    }
  }
}
