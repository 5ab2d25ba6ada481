package dev.winnow.proxy.server;

import dev.winnow.internal.hierarchy.HeapAllowance;
import java.util.concurrent.atomic.AtomicInteger;

/** Divides among the clients what one load alone could keep between its statements. */
final class SharedHeap {
  // The rest of the heap is for statements, and for the connections themselves.
  private static final int JOURNALS_PART_OF_HEAP = 4;

  private final long journals;

  private final AtomicInteger clients = new AtomicInteger();

  SharedHeap() {
    this(Runtime.getRuntime().maxMemory() / JOURNALS_PART_OF_HEAP);
  }

  SharedHeap(long journals) {
    this.journals = journals;
  }

  /** One client's part, for one thread at a time. */
  final class Part implements HeapAllowance, AutoCloseable {

    Part() {
      clients.incrementAndGet();
    }

    @Override
    public long journalBytes() {
      return Math.min(
          HeapAllowance.WHOLE_HEAP.journalBytes(), journals / Math.max(1, clients.get()));
    }

    @Override
    public void close() {

      clients.decrementAndGet();
    }
  }
}
