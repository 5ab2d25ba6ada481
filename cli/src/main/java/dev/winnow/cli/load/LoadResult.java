package dev.winnow.cli.load;

import dev.winnow.RejectKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a load's rows.
 *
 * @param tables in the order in which they were loaded
 * @param stopMessage null unless the limit stopped the load
 * @param rejectsIn the file or table that rejects go to; null if they go nowhere
 * @param notes what was found out about the files, which the user should know
 */
public record LoadResult(
    List<OfTable> tables,
    @Nullable String stopMessage,
    @Nullable String rejectsIn,
    List<String> notes) {
  /** How many rows of a table were rejected for one reason, by the first of their faults. */
  public record Cause(RejectKind kind, String code, long rows) {}

  /** The counts of one table. */
  public record OfTable(String name, long read, long written, long passedOver, List<Cause> causes) {
    /** Recorded as bad, whether or not that counts against the limit. */
    public long rejected() {
      return causes.stream().mapToLong(Cause::rows).sum();
    }

    /** Good or untried rows that a stop or a skipped hierarchy left out. */
    public long dropped() {
      return read - written - passedOver - rejected();
    }
  }

  /** The counts of all tables together. */
  public OfTable total() {
    return new OfTable(
        "",
        tables.stream().mapToLong(OfTable::read).sum(),
        tables.stream().mapToLong(OfTable::written).sum(),
        tables.stream().mapToLong(OfTable::passedOver).sum(),
        tables.stream().flatMap(table -> table.causes().stream()).toList());
  }

  public boolean stopped() {
    return stopMessage != null;
  }
}
