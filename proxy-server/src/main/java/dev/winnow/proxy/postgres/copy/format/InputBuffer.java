package dev.winnow.proxy.postgres.copy.format;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.server.MemoryShare;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The client's data, from the start of the record that is being cut. */
public final class InputBuffer {
  /** The most bytes in one record. */
  static final int MAX_RECORD_BYTES = 32 << 20;

  private static final int FIRST_SIZE = 32 << 10;
  // A long record is also held as a row, as what is sent, and perhaps as a reject.
  private static final int COPIES = 4;

  private final InputStream in;
  private final MemoryShare memory;
  private boolean ended;

  /** The record is from {@link #start} on, and what has arrived ends at {@link #end}. */
  private byte[] bytes = new byte[FIRST_SIZE];

  private int start;
  private int end;
  private int delimitersSkipped;

  public InputBuffer(InputStream in, MemoryShare memory) {
    this.in = in;
    this.memory = memory;
  }

  /** The record's byte at an offset; -1 past the end of the data. */
  int at(int offset) throws IOException, DatabaseError {
    return has(offset + 1L) ? bytes[start + offset] & 0xFF : -1;
  }

  /** The four bytes at an offset, which must have arrived. */
  int integer(int offset) {
    return BinaryFieldReader.integer(bytes, start + offset);
  }

  /** The offset of the next byte that stops, or else the end of what has arrived. */
  int skip(int offset, boolean[] stops, byte delimiter) {
    byte[] data = bytes;
    int limit = end;
    int at = start + offset;
    int delimiters = 0;
    for (; at < limit && !stops[data[at] & 0xFF]; at++) {
      delimiters += data[at] == delimiter ? 1 : 0;
    }
    delimitersSkipped = delimiters;
    return at - start;
  }

  /** How many delimiters the last {@link #skip} stepped over. */
  int delimitersSkipped() {
    return delimitersSkipped;
  }

  /** Waits until the record has so many bytes; false if the data ends first. */
  boolean has(long count) throws IOException, DatabaseError {
    while (end - start < count) {
      if (!more()) {
        return false;
      }
    }
    return true;
  }

  /** Takes a record, and passes over the bytes that end it. */
  byte[] take(int length, int ending) {
    byte[] record = Arrays.copyOfRange(bytes, start, start + length);
    start += length + ending;
    return record;
  }

  /**
   * Reads to the end, since the client may yet fail the COPY, and counts the bytes that are not
   * blank.
   */
  long drain() throws IOException, DatabaseError {
    long count = 0;
    do {
      for (; start < end; start++) {
        count += bytes[start] < 0 || bytes[start] > ' ' ? 1 : 0;
      }
    } while (more());
    return count;
  }

  private boolean more() throws IOException, DatabaseError {
    if (ended) {
      return false;
    }
    if (end == bytes.length) {
      compactOrGrow();
    }
    int count = in.read(bytes, end, bytes.length - end);
    ended = count < 0;
    end += Math.max(0, count);
    return !ended;
  }

  private void compactOrGrow() throws DatabaseError {
    byte[] next = bytes;
    if (start == 0) {
      if (bytes.length >= MAX_RECORD_BYTES) {
        throw tooLong();
      }
      memory.reserve((long) COPIES * bytes.length);
      next = new byte[2 * bytes.length];
    }
    System.arraycopy(bytes, start, next, 0, end - start);
    bytes = next;
    end -= start;
    start = 0;
  }

  static DatabaseError tooLong() {
    return DatabaseError.tooLarge(
        "A record of this COPY is longer than %s MB, so Winnow stored none of its rows. Look for a quote that is never closed or a wrong length, or name the table in excludeTables."
            .formatted(MAX_RECORD_BYTES >> 20));
  }
}
