package dev.winnow.proxy.postgres.client;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.TextWeight;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.server.MemoryShare;

/** What one client holds of the shared memory: enough for its message and its waiting rows. */
public final class ClientMemory {
  /** Rows wait for others only until they weigh this much. */
  public static final long MAX_WAITING_BYTES = 4 << 20;

  private static final int COPIES_OF_A_VALUE = 2;

  private final MemoryShare share;
  private long held;
  private long message;
  private long rows;

  public ClientMemory(MemoryShare share) {
    this.share = share;
  }

  /** Comes before a message of this length is read. */
  public void holdMessage(int length) throws DatabaseError {
    message = (long) COPIES_OF_A_VALUE * length;
    grow();
  }

  /** Comes before the SQL in a message is read, which starts at this offset. */
  public void holdText(byte[] body, int from, TextRules rules) throws DatabaseError {
    message = (long) TextWeight.BYTES_FOR_EACH_CHARACTER * body.length;
    grow();
    String sql = rules.charset().decode(body, from, body.length);
    message = Math.max(message, TextWeight.of(sql, rules.syntax()));
    grow();
  }

  public void holdRows(long bytes) throws DatabaseError {
    rows = bytes;
    grow();
  }

  public void release() {
    share.releaseAll();
    held = 0;
    message = 0;
    rows = 0;
  }

  private void grow() throws DatabaseError {
    // A large message and its rows are mostly the same objects.
    long needed = Math.max(message, rows) + Math.min(Math.min(message, rows), MAX_WAITING_BYTES);
    if (needed > held) {
      share.reserve(needed - held);
      held = needed;
    }
  }
}
