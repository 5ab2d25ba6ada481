package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes one table's batches by the same statement that screens them. That guesses the plan: every
 * suspect is refused. Where the screen then plans otherwise, the statement is undone.
 */
final class FilteredWrites {
  private static final int MAX_PAUSE = 64;

  private final Probes probes;
  private final Table table;
  private final MergePolicy mergePolicy;
  private final WriteAttempts attempts;
  private final boolean possible;
  private final boolean checksLinks;
  private int wasted;
  // How many of the next batches go without it.
  private int pause;

  FilteredWrites(
      Probes probes,
      Table table,
      MergePolicy mergePolicy,
      WriteAttempts attempts,
      Options options) {
    this.probes = probes;
    this.table = table;
    this.mergePolicy = mergePolicy;
    this.attempts = attempts;
    this.possible =
        probes.dialect().has(Trait.COPY)
            && options.writePath().filters()
            && !UnenforcedConstraints.needed(table);
    this.checksLinks = possible && BatchLinkChecks.suit(probes, options, table);
  }

  /** Whether it is faster than a plain insert even for clean rows. */
  boolean checksLinks() {
    return checksLinks;
  }

  /** Comes once for each batch, and says whether to {@link #prepare} it. */
  boolean due() {
    boolean due = possible && pause == 0;
    pause = Math.max(0, pause - 1);
    return due;
  }

  /** The insert of the rows that are no suspects so far; null if they are better sent otherwise. */
  ArrayQuery.@Nullable Insert prepare(Suspects suspects) {
    TableRows rows = suspects.otherRows();
    if (rows.size() < 2) {
      return null;
    }
    Layout layout = rows.get(0).layout();
    RowBatch batch = rows.pinned(probes.dialect());
    MergeLimits limits = mergePolicy.of(layout, batch, false, false);
    MergeLimits.Binary binary = limits == null ? null : limits.binary();
    boolean links = checksLinks && table.constraints().stream().allMatch(suspects::covers);
    Sql query =
        binary == null || (!links && rows.size() >= binary.minRowsToCopy())
            ? null
            : probes.backend().asQuery(batch, binary.types());
    return binary == null || query == null
        ? null
        : new ArrayQuery.Insert(layout, binary.into(), query, links);
  }

  /** Runs the statement, and says whether its rows have stayed in the table. */
  boolean write(TableRows rows, Probes.Probe<Boolean> statement) throws DatabaseError {
    PreparedWrite write =
        () -> {
          try {
            if (Boolean.TRUE.equals(statement.run())) {
              return List.of();
            }
          } catch (DatabaseError error) {
            // The user may not read or lock what the constraints may. An insert's own error comes
            // again.
            if (!probes.unanswerable(error)) {
              throw error;
            }
          }
          throw DatabaseError.unaligned();
        };
    boolean stayed = attempts.run(rows, write).written() != null;
    if (!stayed) {
      backOff();
    }
    return stayed;
  }

  /** Notes that work on a batch was of no use. */
  void backOff() {
    pause = Math.min(MAX_PAUSE, wasted * wasted);
    wasted = Math.min(MAX_PAUSE, wasted + 1);
  }
}
