package dev.winnow.internal.hierarchy;

import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.TableRow;
import org.jspecify.annotations.Nullable;

/**
 * A row in the journal.
 *
 * @param hierarchy the number of the hierarchy that it is counted with
 * @param replaces the key of the stored row whose values it replaced; null if it was inserted
 */
public record JournalEntry(
    TableRow row,
    long hierarchy,
    HierarchyLabel label,
    boolean stray,
    @Nullable KeySpace replaces) {}
