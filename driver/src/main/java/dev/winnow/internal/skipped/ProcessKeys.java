package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.store.Hashes;
import dev.winnow.internal.store.LongMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of the skipped keys that links point to, of all the process's borrowings. Each is held
 * by a lease of its borrowing's, which outlives that until its time is up. Any thread may use this.
 */
public final class ProcessKeys {
  public static final ProcessKeys OF_THIS_PROCESS = new ProcessKeys(System::nanoTime);
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** The keys of one kind, whatever their database. */
  private static final class Shelf {
    final Map<Long, Lease> leases = new HashMap<>();
    final Set<String> logins = new HashSet<>();
    final LongMap holders = new LongMap(leases::containsKey);
  }

  /** One borrowing's hold on its keys of one kind. */
  final class Lease {
    private final Shelf shelf;
    private final long number;
    private final String login;
    private volatile boolean open = true;
    private volatile long end;

    private Lease(Shelf shelf, long number, String login) {
      this.shelf = shelf;
      this.number = number;
      this.login = login;
    }

    /** Lets it last until further notice. */
    void keepOpen() {
      open = true;
    }

    void endAt(long time) {
      end = time;
      open = false;
    }

    /** Says whether a key is skipped, and gives what {@link #restore} needs to take that back. */
    long set(long hash, boolean skipped) throws DatabaseError {
      lock.lock();
      try {
        long own = Hashes.of(hash, login);
        long earlier = shelf.holders.get(own);
        if (skipped || earlier != 0) {
          shelf.holders.put(own, skipped ? number : 0);
        }
        return earlier;
      } finally {
        lock.unlock();
      }
    }

    void restore(long hash, long earlier) {
      lock.lock();
      try {
        long own = Hashes.of(hash, login);
        long holder = shelf.holders.get(own);
        if (holder == number || holder == 0) {
          shelf.holders.replace(own, earlier);
        }
      } finally {
        lock.unlock();
      }
    }

    private boolean over(long now) {
      return !open && now - end >= 0;
    }
  }

  private final LongSupplier clock;
  private final Map<KeySpace, Shelf> shelves = new ConcurrentHashMap<>();
  // Not a monitor, which would pin a virtual thread while a file grows.
  private final ReentrantLock lock = new ReentrantLock();
  private long leasesGiven;
  private long sweptAt;

  /** The clock gives nanoseconds. */
  public ProcessKeys(LongSupplier clock) {
    this.clock = clock;
    this.sweptAt = clock.getAsLong();
  }

  long now() {
    return clock.getAsLong();
  }

  /** A quick first test, for which no login need be known. */
  boolean mayHold(KeySpace space) {
    return shelves.containsKey(space);
  }

  boolean mayHold(String table) {
    if (shelves.isEmpty()) {
      return false;
    }
    lock.lock();
    try {
      sweep();
    } finally {
      lock.unlock();
    }
    return shelves.keySet().stream()
        .anyMatch(space -> space.table().name().equalsIgnoreCase(table));
  }

  boolean holdsAny(KeySpace space, String login) {
    lock.lock();
    try {
      sweep();
      Shelf shelf = shelves.get(space);
      return shelf != null && shelf.logins.contains(login);
    } finally {
      lock.unlock();
    }
  }

  boolean holds(KeySpace space, String login, long hash) {
    lock.lock();
    try {
      Shelf shelf = shelves.get(space);
      Lease lease =
          shelf == null ? null : shelf.leases.get(shelf.holders.get(Hashes.of(hash, login)));
      return lease != null && !lease.over(now());
    } finally {
      lock.unlock();
    }
  }

  /** Gives an open lease: the earlier one, if that still holds. */
  Lease lease(KeySpace space, String login, @Nullable Lease earlier) {
    lock.lock();
    try {
      if (earlier != null && earlier.shelf.leases.containsKey(earlier.number)) {
        earlier.keepOpen();
        return earlier;
      }
      sweep();
      Shelf shelf = shelves.computeIfAbsent(space, same -> new Shelf());
      Lease lease = new Lease(shelf, ++leasesGiven, login);
      shelf.leases.put(lease.number, lease);
      shelf.logins.add(login);
      return lease;
    } finally {
      lock.unlock();
    }
  }

  private void sweep() {
    long now = now();
    if (now - sweptAt < SWEEP_NANOS) {
      return;
    }
    sweptAt = now;
    for (Iterator<Shelf> all = shelves.values().iterator(); all.hasNext(); ) {
      Shelf shelf = all.next();
      if (shelf.leases.values().removeIf(lease -> lease.over(now))) {
        shelf.logins.clear();
        shelf.leases.values().forEach(lease -> shelf.logins.add(lease.login));
      }
      if (shelf.leases.isEmpty()) {
        all.remove();
        shelf.holders.close();
      }
    }
  }
}
