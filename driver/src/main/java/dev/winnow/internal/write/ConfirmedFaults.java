package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.options.Options;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of fault for which the database has refused a row just as the screen foretold. Only
 * these does the screen reject by itself, with the state and code that the database gave then. So a
 * constraint that is switched off rejects nothing.
 */
final class ConfirmedFaults {
  private record Kind(ErrorCode code, List<String> columns, String constraint) {}

  private final Map<List<Kind>, Refusal> refusals = new HashMap<>();

  private final boolean orphansFail;

  ConfirmedFaults(Options options) {
    this.orphansFail = options.orphans() == Options.Orphans.FAIL;
  }

  void confirm(List<Fault> predicted, Refusal actual) {
    // A call that fails must do so with the database's own error.
    if (predicted.equals(actual.faults())
        && !(orphansFail && actual.has(ErrorCode.MISSING_PARENT))) {
      refusals.put(kinds(predicted), actual);
    }
  }

  /** The refusal that the database would give; null if it has given none like it. */
  @Nullable Refusal verdict(List<Fault> faults) {
    Refusal precedent = refusals.get(kinds(faults));
    if (precedent == null) {
      return null;
    }
    DatabaseError error = precedent.error();
    // Not the error itself, whose message tells of another row.
    return new Refusal(
        faults,
        error == null
            ? null
            : new DatabaseError(
                error.origin(),
                error.state(),
                error.code(),
                faults.get(0).description(),
                error.detail(),
                null));
  }

  private static List<Kind> kinds(List<Fault> faults) {
    List<Kind> kinds = new ArrayList<>(faults.size());
    for (Fault fault : faults) {
      kinds.add(new Kind(fault.code(), fault.columns(), fault.constraint()));
    }
    return kinds;
  }
}
