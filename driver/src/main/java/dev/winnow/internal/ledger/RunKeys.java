package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.Dialect;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of a run's skipped keys, in parts that its writers number in turn. A part's number is
 * taken only once the one before has committed, so a reader need only know how far it has come.
 */
public final class RunKeys {
  private static final int ENTRY_BYTES = Long.BYTES + 1;
  private static final int MAX_ENTRIES = 8_000;
  private static final int PARTS_AT_ONCE = 16;
  private static final Duration MIN_LIFE = Duration.ofMinutes(10);
  // The last entry of a part that expires has the time in place of a hash, and this for its state.
  private static final byte EXPIRY = -1;

  /** Takes entries in the order in which they were written. */
  public interface Reader {
    void take(long hash, long state) throws DatabaseError;
  }

  /** Entries that are written together. */
  public static final class Part {
    private ByteBuffer entries = ByteBuffer.allocate(0);

    public void add(long hash, int state) {
      if (!entries.hasRemaining()) {
        entries = ByteBuffer.allocate(2 * entries.capacity() + ENTRY_BYTES).put(entries.flip());
      }
      entries.putLong(hash).put((byte) state);
    }

    public boolean full() {
      return entries.position() >= MAX_ENTRIES * ENTRY_BYTES;
    }
  }

  private final String name;
  private final Dialect dialect;
  private final SideSession side;
  private final @Nullable Duration life;
  private @Nullable LedgerTables tables;
  private @Nullable OwnTable keys;
  private @Nullable Object id;
  private long partsRead;
  private long rewoundAt = System.nanoTime();

  /** A run with a window has no end, so its keys last as long as that, and ten minutes at least. */
  RunKeys(String name, Dialect dialect, SideSession side, @Nullable Window window) {
    this.life = window == null ? null : Collections.max(List.of(window.length(), MIN_LIFE));
    this.name = name;
    this.dialect = dialect;
    this.side = side;
  }

  static OwnTable table(Backend session, Dialect dialect) throws DatabaseError {
    return new OwnTable(
        dialect,
        OwnTable.prefix(session, dialect) + "run_keys",
        List.of("run_id <id> NOT NULL", "part <number> NOT NULL", "entries <bytes> NOT NULL"),
        "PRIMARY KEY (run_id, part)");
  }

  /** Deletes a run's keys, in a session that is outside any transaction. */
  static void delete(Backend session, Dialect dialect, String runId) throws DatabaseError {
    OwnTable table = table(session, dialect);
    if (table.exists(session)) {
      table.delete(session, "run_id = ?", runId);
    }
  }

  /** The next reading starts from the first part. */
  public void rewind() {
    partsRead = 0;
    rewoundAt = System.nanoTime();
  }

  /**
   * Reads the parts that are new.
   *
   * @param reset is told if the run has been reset, so that those read before no longer count
   */
  public void read(Runnable reset, Reader reader) throws DatabaseError {
    // The reader cannot forget single keys, so now and then it starts again.
    if (life != null && System.nanoTime() - rewoundAt > life.toNanos()) {
      reset.run();
      rewind();
    }
    side.run(
        "read the rejected rows' keys of run " + name,
        session -> {
          while (readSome(session, reset, reader)) {
            // A run may have more than fit in memory.
          }
          return true;
        });
  }

  /** Stores the part if it has entries, and empties it. */
  public void write(Part part) throws DatabaseError {
    if (life != null && part.entries.position() > 0) {
      part.add(System.currentTimeMillis() + life.toMillis(), EXPIRY);
    }
    byte[] entries = Arrays.copyOf(part.entries.array(), part.entries.position());
    if (entries.length > 0) {
      side.run("store the rejected rows' keys of run " + name, session -> append(session, entries));
      part.entries.clear();
    }
  }

  /** Lets go of the second session, which is opened again when needed. */
  public void release() {
    side.close();
  }

  private boolean readSome(Backend session, Runnable reset, Reader reader) throws DatabaseError {
    String parts = keys(session).name();
    List<List<@Nullable Object>> rows =
        session.select(
            Sql.of(
                    "SELECT r.id, k.entries, k.part FROM "
                        + tables(session).runs().name()
                        + " r LEFT JOIN ")
                .text(parts + " k ON k.run_id = r.id AND k.part > ")
                .parameter(partsRead)
                .text(
                    " AND k.part < (SELECT MIN(m.part) FROM "
                        + parts
                        + " m WHERE m.run_id = r.id AND m.part > ")
                .parameter(partsRead)
                .text(") + " + PARTS_AT_ONCE + " WHERE r.name = ")
                .parameter(name)
                .text(" ORDER BY k.part"));
    Object run = rows.isEmpty() ? null : rows.get(0).get(0);
    // Parts that expired unread may have freed keys that were read before.
    boolean missed = run != null && OwnTable.number(rows.get(0).get(2)) > partsRead + 1;
    boolean stale = partsRead > 0 && (missed || !Objects.equals(run, id));
    id = run;
    if (stale) {
      reset.run();
      rewind();
      return true;
    }
    for (List<@Nullable Object> row : rows) {
      if (row.get(1) instanceof byte[] bytes) {
        for (ByteBuffer entries = ByteBuffer.wrap(bytes); entries.hasRemaining(); ) {
          long hash = entries.getLong();
          byte state = entries.get();
          if (state != EXPIRY) {
            reader.take(hash, state);
          }
        }
        partsRead = OwnTable.number(row.get(2));
      }
    }
    return rows.size() == PARTS_AT_ONCE;
  }

  private boolean append(Backend session, byte[] entries) throws DatabaseError {
    OwnTable table = keys(session);
    String run = LedgerTables.findOrAdd(session, tables(session).runs(), name).toString();
    while (true) {
      long part = table.aggregate(session, "MAX(part)", "run_id = ?", run) + 1;
      try {
        table.insertRow(session, run, part, entries);
        break;
      } catch (DatabaseError perhapsTaken) {
        if (!table.has(session, "run_id = ? AND part = ?", run, part)) {
          throw perhapsTaken;
        }
      }
    }
    // More may go than come, so that a backlog shrinks.
    int deleted = 0;
    while (life != null && deleted < 2 && deleteOldest(session, run)) {
      deleted++;
    }
    return true;
  }

  /** False if it has not expired. Parts go only in order, since a later one may free a key. */
  private boolean deleteOldest(Backend session, String run) throws DatabaseError {
    OwnTable table = keys(session);
    String oldest =
        "run_id = ? AND part = (SELECT MIN(m.part) FROM " + table.name() + " m WHERE m.run_id = ?)";
    for (List<@Nullable Object> row : table.select(session, "part, entries", oldest, run, run)) {
      if (row.get(1) instanceof byte[] bytes && expired(bytes)) {
        table.delete(session, "run_id = ? AND part = ?", run, OwnTable.number(row.get(0)));
        return true;
      }
    }
    return false;
  }

  private static boolean expired(byte[] part) {
    return part[part.length - 1] == EXPIRY
        && ByteBuffer.wrap(part).getLong(part.length - ENTRY_BYTES) < System.currentTimeMillis();
  }

  private LedgerTables tables(Backend session) throws DatabaseError {
    if (tables == null) {
      LedgerTables ledger = LedgerTables.of(session, dialect);
      ledger.run(session, name);
      tables = ledger;
    }
    return tables;
  }

  private OwnTable keys(Backend session) throws DatabaseError {
    if (keys == null) {
      OwnTable table = table(session, dialect);
      table.ensure(session);
      keys = table;
    }
    return keys;
  }
}
