package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.rejects.source.RejectSource;
import dev.winnow.cli.rejects.source.StoredReject;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of a replay. The truth values are the flags of the same names.
 *
 * @param output the file for what is not loaded; null to choose one
 * @param zone null to take it from the records
 */
public record ReplayRequest(
    RejectSource source,
    Predicate<StoredReject> filter,
    @Nullable Path output,
    @Nullable ZoneId zone,
    boolean runExpressions,
    boolean joinStoredParents,
    boolean includeRepeats,
    boolean includeUncommitted,
    boolean includeStopped,
    boolean otherDatabase) {}
