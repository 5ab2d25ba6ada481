package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.copy.format.RecordSplitter;
import dev.winnow.proxy.server.MemoryShare;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a COPY's rows in parts of a bounded size, and can read one part ahead. */
final class PartReader {
  /** Some rows, and whether the client's data ends with them. */
  record Part(List<CopyRow> rows, boolean last) {}

  private static final int LONG_RECORD = 256 << 10;
  private static final int BYTES_OF_AN_ESCAPE = 6;
  // The buffer in which a reject is spelled is copied as it doubles.
  private static final int COPIES_OF_A_REJECT = 3;

  private final RecordSplitter records;
  private final CopySender sender;
  private final CopyRow.Shape insert;
  private final RowSource.Feed feed;
  private final ServerConnection server;
  private final MemoryShare memory;
  private long number;
  private long reserved;
  private long reservedForReject;
  private @Nullable CopyRow first;
  // A row of the part that the engine has now.
  private @Nullable CopyRow sample;
  private boolean ended;
  private @Nullable Part ahead;
  private @Nullable IOException lost;
  private @Nullable DatabaseError refused;

  PartReader(
      RecordSplitter records,
      CopySender sender,
      RowSource.Feed feed,
      ServerConnection server,
      MemoryShare memory,
      long reserved) {
    this.reserved = reserved;
    this.records = records;
    this.sender = sender;
    this.feed = feed;
    this.insert = sender.insert();
    this.server = server;
    this.memory = memory;
  }

  /** The next rows, up to about this weight. Only a COPY of no rows has an empty part. */
  Part next(long weight) throws IOException, DatabaseError {
    if (lost != null) {
      throw lost;
    }
    if (refused != null) {
      throw refused;
    }
    Part part = ahead == null ? read(weight, 1) : ahead;
    ahead = null;
    sample = part.rows().isEmpty() ? null : part.rows().get(0);
    return part;
  }

  /**
   * Reads the next part, and its values if the engine is likely to want them. A failure waits for
   * {@link #next}.
   */
  void readAhead(long weight) {
    if (ahead == null && !ended && lost == null && refused == null) {
      try {
        Part part = read(weight, 2);
        if (sample != null && sample.allRead()) {
          part.rows().forEach(CopyRow::readAll);
        }
        ahead = part;
      } catch (IOException failure) {
        lost = failure;
      } catch (DatabaseError failure) {
        refused = failure;
      }
    }
  }

  private Part read(long max, int partsHeld) throws IOException, DatabaseError {
    // The client may take its time.
    server.keepBusy();
    List<CopyRow> rows = new ArrayList<>();
    long weight = 0;
    CopyRow row = first == null ? row() : first;
    for (; row != null && weight < max; row = row()) {
      rows.add(row);
      // The input has taken the memory for a long record.
      weight += Math.min(max, row.weight());
      if (weight * partsHeld > reserved) {
        long more = weight * partsHeld - reserved + (32 << 10);
        memory.reserve(more);
        reserved += more;
      }
    }
    first = row;
    ended = row == null;
    return new Part(rows, ended);
  }

  private @Nullable CopyRow row() throws IOException, DatabaseError {
    RecordSplitter.RawRecord cut = records.next();
    if (cut == null) {
      return null;
    }
    if (cut.bytes().length > LONG_RECORD) {
      reserveForReject(cut);
    }
    String flaw = cut.flaw();
    String raw = null;
    List<RowSource.Flaw> flaws = List.of();
    if (flaw != null) {
      raw = insert.raw(cut.bytes());
      flaws = List.of(new RowSource.Flaw(ErrorCode.MALFORMED_RECORD.name(), -1, flaw));
    }
    RowSource source = new RowSource(feed, ++number, cut.line(), raw, flaws);
    return new CopyRow(sender, insert, cut.bytes(), cut.breaks(), source, null);
  }

  /**
   * The reject of a record that cannot be stored, such as a run of NULs, is many times its size.
   */
  private void reserveForReject(RecordSplitter.RawRecord cut) throws DatabaseError {
    byte[] bytes = cut.bytes();
    boolean binary = insert.binary();
    boolean unstorable = cut.flaw() != null;
    long spelled = 0;
    for (byte each : bytes) {
      unstorable |= each == 0 && !binary;
      spelled += binary ? 2 : each < ' ' ? BYTES_OF_AN_ESCAPE : 1;
    }
    // A malformed record is there twice, as values and raw. The input has taken its own size.
    long needed = COPIES_OF_A_REJECT * ((cut.flaw() == null ? 1 : 2) * spelled - bytes.length);
    if (unstorable && needed > reservedForReject) {
      memory.reserve(needed - reservedForReject);
      reservedForReject = needed;
    }
  }
}
