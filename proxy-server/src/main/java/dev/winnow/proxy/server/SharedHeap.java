package dev.winnow.proxy.server;

import dev.winnow.internal.hierarchy.HeapAllowance;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Divides among the clients what one load alone could keep between its statements. */
final class SharedHeap {
  // The rest of the heap is for statements, and for the connections themselves.
  private static final int JOURNALS_PART_OF_HEAP = 4;

  private final long journals;
  private final long maxKeys;
  private final AtomicInteger clients = new AtomicInteger();
  private final AtomicLong keys = new AtomicLong();

  SharedHeap() {
    this(
        Runtime.getRuntime().maxMemory() / JOURNALS_PART_OF_HEAP,
        HeapAllowance.WHOLE_HEAP.maxKeys(0) * 3 / 4);
  }

  SharedHeap(long journals, long maxKeys) {
    this.journals = journals;
    this.maxKeys = maxKeys;
  }

  /** One client's part, for one thread at a time. */
  final class Part implements HeapAllowance, AutoCloseable {
    private long own;

    Part() {
      clients.incrementAndGet();
    }

    @Override
    public long journalBytes() {
      return Math.min(
          HeapAllowance.WHOLE_HEAP.journalBytes(), journals / Math.max(1, clients.get()));
    }

    /** A small load is never the one to be refused, however much the others hold. */
    @Override
    public long maxKeys(long held) {
      long all = held == own ? keys.get() : keys.addAndGet(held - own);
      own = held;
      return Math.max(maxKeys - (all - held), maxKeys / 4 / Math.max(1, clients.get()));
    }

    @Override
    public void close() {
      keys.addAndGet(-own);
      own = 0;
      clients.decrementAndGet();
    }
  }
}
