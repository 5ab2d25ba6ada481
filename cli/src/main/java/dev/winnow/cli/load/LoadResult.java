package dev.winnow.cli.load;

import dev.winnow.RejectKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What became of a load's rows.
 *
 * @param tables in the order in which they were loaded
 * @param stopMessage null unless the limit stopped the load
 * @param rejectsIn the file or table that rejects go to; null if they go nowhere
 * @param notes what was found out about the files, which the user should know
 * @param recycled how many rejects of earlier loads have been loaded after it
 */
public record LoadResult(
    List<OfTable> tables,
    @Nullable String stopMessage,
    @Nullable String rejectsIn,
    List<String> notes,
    long recycled) {
  /** How many rows of a table were rejected for one reason, by the first of their faults. */
  public record Cause(RejectKind kind, String code, long rows) {}

  /** What an upsert has made of the rows that it has written. */
  public record Changes(long inserted, long updated, long unchanged) {
    Changes plus(Changes other) {
      return new Changes(
          inserted + other.inserted, updated + other.updated, unchanged + other.unchanged);
    }
  }

  /**
   * The counts of one table.
   *
   * @param changes null unless it is an upsert that has dropped no row
   */
  public record OfTable(
      String name,
      List<String> inputs,
      long read,
      long written,
      long passedOver,
      @Nullable Changes changes,
      List<Cause> causes) {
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
        List.of(),
        tables.stream().mapToLong(OfTable::read).sum(),
        tables.stream().mapToLong(OfTable::written).sum(),
        tables.stream().mapToLong(OfTable::passedOver).sum(),
        tables.stream().anyMatch(table -> table.changes() == null)
            ? null
            : tables.stream()
                .map(table -> Objects.requireNonNull(table.changes()))
                .reduce(Changes::plus)
                .orElse(null),
        tables.stream().flatMap(table -> table.causes().stream()).toList());
  }

  public boolean stopped() {
    return stopMessage != null;
  }
}
