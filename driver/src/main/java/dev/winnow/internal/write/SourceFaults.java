package dev.winnow.internal.write;

import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the faults of a row that its reader could not make sense of. */
public final class SourceFaults {
  private SourceFaults() {}

  /** Null if the row may be tried. */
  public static @Nullable List<Fault> of(TableRow row) {
    RowSource source = row.sent().source();
    return source == null || source.flaws().isEmpty() ? null : faults(row, source);
  }

  private static List<Fault> faults(TableRow row, RowSource source) {
    List<Fault> faults = new ArrayList<>();
    for (RowSource.Flaw flaw : source.flaws()) {
      List<String> columns =
          flaw.position() < 0
              ? List.of()
              : List.of(row.layout().columns().get(flaw.position()).name());
      faults.add(new Fault(ErrorCode.valueOf(flaw.code()), columns, flaw.description(), "", null));
    }
    // A malformed record's values may lie in the wrong columns, so they are not judged.
    if (source.raw() != null) {
      faults.removeIf(fault -> fault.code() != ErrorCode.MALFORMED_RECORD);
      return faults;
    }
    for (Fault other : ValueChecks.faults(row)) {
      if (faults.stream().noneMatch(fault -> fault.columns().equals(other.columns()))) {
        faults.add(other);
      }
    }
    return faults;
  }
}
