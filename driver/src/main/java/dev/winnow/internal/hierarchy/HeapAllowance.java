package dev.winnow.internal.hierarchy;

/** The heap that one load may fill with its journal, and with keys of open parents. */
public interface HeapAllowance {
  /** For a load that need not share. */
  HeapAllowance WHOLE_HEAP =
      new HeapAllowance() {
        // It covers a UUID as text, with room for the rest.
        private static final int BYTES_FOR_EACH_KEY = 200;
        private static final int BYTES_FOR_THE_REST = 24 << 20;

        @Override
        public long journalBytes() {
          return 8 << 20;
        }

        @Override
        public long maxKeys(long held) {
          long heap = Runtime.getRuntime().maxMemory();
          return Math.max(heap - BYTES_FOR_THE_REST, heap / 4) / BYTES_FOR_EACH_KEY;
        }
      };

  /** How much of a journal may stay in memory. */
  long journalBytes();

  /** Notes how many keys the load holds, and says how many it may. */
  long maxKeys(long held);
}
