package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a row is to blame, and is not in its table.
 *
 * @param error what the database said; null if Winnow found the faults itself
 */
public record Refusal(List<Fault> faults, @Nullable DatabaseError error) {
  public boolean has(ErrorCode code) {
    for (Fault fault : faults) {
      if (fault.code() == code) {
        return true;
      }
    }
    return false;
  }
}
