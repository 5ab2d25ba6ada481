package dev.winnow.internal.outcome;

import dev.winnow.RejectKind;
import dev.winnow.internal.hierarchy.HierarchyLabel;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Refusal;

/**
 * Why a row is recorded.
 *
 * @param counted whether it counts against the limit
 * @param fate what a checkpoint keeps of it; WRITTEN for a good row that was rolled back
 * @param hierarchy the number of the hierarchy that it is counted with
 * @param stray whether it is only counted with that, and does not belong to it
 */
public record Rejection(
    TableRow row,
    RejectKind kind,
    boolean counted,
    Refusal why,
    Entry.Fate fate,
    long hierarchy,
    HierarchyLabel label,
    boolean stray) {}
