package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.rejects.sheets.MendedSheets;
import dev.winnow.cli.rejects.source.RejectSource;
import dev.winnow.cli.rejects.source.StoredReject;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of a replay. The truth values are the flags of the same names.
 *
 * @param mended null unless the rows are those of a spreadsheet
 * @param recycles whether it follows a load. It then changes no stored row, and writes no file of
 *     what is left.
 * @param output the file for what is not loaded; null to choose one
 * @param zone null to take it from the records
 */
public record ReplayRequest(
    RejectSource source,
    Predicate<StoredReject> filter,
    @Nullable MendedSheets mended,
    boolean recycles,
    @Nullable Path output,
    @Nullable ZoneId zone,
    boolean runExpressions,
    boolean joinStoredParents,
    boolean includeRepeats,
    boolean includeUncommitted,
    boolean includeStopped,
    boolean otherDatabase) {
  /** Whether a spreadsheet has a row for this record. */
  boolean mends(StoredReject reject) {
    return mended != null && mended.has(reject);
  }

  public static ReplayRequest recycling(RejectSource source, Predicate<StoredReject> filter) {
    return new ReplayRequest(
        source, filter, null, true, null, null, false, false, false, false, false, false);
  }
}
