package dev.winnow.internal.hierarchy;

/** The heap that one load may fill with its journal. */
public interface HeapAllowance {
  /** For a load that need not share. */
  HeapAllowance WHOLE_HEAP = () -> 8 << 20;

  /** How much of a journal may stay in memory. */
  long journalBytes();
}
