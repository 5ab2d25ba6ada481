package dev.winnow.proxy.mysql.loaddata;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.store.ByteSink;
import dev.winnow.proxy.server.MemoryShare;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into records and fields, by the server's rules. But where a damaged line would make
 * the server run on into the next ones, it ends the record with that line.
 */
public final class RecordReader {
  private static final int BUFFER = 64 << 10;
  private static final byte[] NULL_WORD = {'N', 'U', 'L', 'L'};
  private static final byte[] UTF8_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final byte[] UTF16_MARK = {(byte) 0xFF, (byte) 0xFE};
  private static final int BYTES_FOR_EACH_BYTE = 4;
  private static final int MAX_FIELDS = 5_000;

  /**
   * One record.
   *
   * @param raw its bytes, if it is malformed; else null
   * @param fault what is wrong with it; empty if nothing is
   */
  @SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
  public record FileRecord(
      long line, List<byte @Nullable []> fields, byte @Nullable [] raw, String fault) {}

  private final InputStream in;
  private final FileFormat format;
  private final WireCharset charset;
  private final int width;
  private final int maxRecordBytes;
  private final MemoryShare memory;
  private final ByteSink field = new ByteSink();
  private byte[] buffer = new byte[BUFFER];
  private int start;
  private int at;
  private int end;
  private boolean exhausted;
  private long line = 1;
  private boolean recordEnded;
  private boolean quoteOpen;
  // From the record's start, the end of the first line that the last field ran past; else 0.
  private int firstLineEnd;

  /**
   * Starts at the file's first byte.
   *
   * @param width how many fields a record must have
   */
  public RecordReader(
      InputStream in,
      FileFormat format,
      WireCharset charset,
      int width,
      int maxRecordBytes,
      MemoryShare memory) {
    this.in = in;
    this.format = format;
    this.charset = charset;
    this.width = width;
    this.maxRecordBytes = maxRecordBytes;
    this.memory = memory;
  }

  /**
   * Steps over a byte-order mark and the lines to ignore.
   *
   * @param text whether the file's first bytes are text, so that a mark there is one
   * @param endsInText whether the column of the last field would keep a CR
   */
  public void begin(boolean text, boolean endsInText) throws IOException, DatabaseError {
    if (text && take(UTF16_MARK)) {
      throw refusal("the file is in UTF-16. Save it as UTF-8.");
    }
    if (text) {
      take(UTF8_MARK);
    }
    for (long left = format.ignoredLines(); left > 0 && has(1); left--) {
      while (has(1) && !take(format.lineEnd())) {
        int unit = buffer[at++] & 0xFF;
        at += has(1) && (unit == format.escape() || joinsNext(unit)) ? 1 : 0;
      }
      if (!has(1) && holdsOtherLineEnds()) {
        throw refusal(
            "the line to ignore is the whole file, whose lines end otherwise. Check LINES TERMINATED BY.");
      }
      forgetRead();
    }
    if (!format.lineEndGiven() && returnsSpoilLines(endsInText)) {
      throw refusal(
          "the file's lines end in CR LF. Add LINES TERMINATED BY '\\r\\n', or '\\n' if the CR is data.");
    }
  }

  /** Null at the end of the file. */
  public @Nullable FileRecord next() throws IOException, DatabaseError {
    forgetRead();
    while (has(1) && !take(format.lineStart())) {
      at++;
      forgetRead();
    }
    if (!has(1)) {
      return null;
    }
    List<byte @Nullable []> fields = new ArrayList<>(width);
    long count = 0;
    int escapedEnd = 0;
    recordEnded = false;
    // As on the server, a terminator after the last field is no further field.
    while (!recordEnded && !(count == width && (!has(1) || take(format.lineEnd())))) {
      boolean quoted = has(1) && peek() == format.quote();
      byte[] value = field(quoted);
      if (count++ < MAX_FIELDS) {
        fields.add(value);
      }
      escapedEnd = count == width && !quoted ? firstLineEnd : escapedEnd;
    }
    if (count > width && escapedEnd > 0) {
      at = start + escapedEnd;
      return new FileRecord(line, fields, raw(), "the line ends in an escape character");
    }
    String fault =
        quoteOpen
            ? "a quoted field is not closed where it ends"
            : count == width ? "" : "the record has " + count + " fields, not " + width;
    return new FileRecord(line, fields, fault.isEmpty() ? null : raw(), fault);
  }

  private byte @Nullable [] field(boolean quoted) throws IOException, DatabaseError {
    field.reset();
    at += quoted ? 1 : 0;
    boolean escapedNull = false;
    // The server takes a quote that no terminator follows for data. They come in pairs, as in
    // "a "big" nail", unless one was meant to close this field or to open a later one.
    boolean unpaired = false;
    int firstLineBytes = 0;
    firstLineEnd = 0;
    quoteOpen = quoted;
    while (quoted || !endsField()) {
      if (!has(1)) {
        recordEnded = true;
        break;
      }
      if (quoted && sees(format.lineEnd())) {
        firstLineBytes = noteLineEnd() ? field.size() : firstLineBytes;
        if (unpaired) {
          break;
        }
      }
      int unit = buffer[at++] & 0xFF;
      if (unit == format.escape() && has(1) && (unit != format.quote() || peek() == unit)) {
        if (!quoted && sees(format.lineEnd())) {
          noteLineEnd();
        }
        int escaped = buffer[at++] & 0xFF;
        escapedNull |= escaped == 'N';
        int known = "0bnrtZ".indexOf(escaped);
        field.write(known < 0 ? escaped : "\0\b\n\r\t\032".charAt(known));
        continue;
      }
      if (quoted && unit == format.quote()) {
        if (has(1) && peek() == unit) {
          at++;
        } else if (endsField()) {
          quoteOpen = false;
          break;
        } else {
          unpaired = !unpaired;
        }
      }
      field.write(unit);
      if (has(1) && joinsNext(unit)) {
        field.write(buffer[at++]);
      }
    }
    byte[] value = field.toByteArray();
    if (firstLineEnd > 0 && (quoteOpen || unpaired)) {
      at = start + firstLineEnd;
      recordEnded = true;
      quoteOpen = true;
      return Arrays.copyOf(value, firstLineBytes);
    }
    boolean nullWord = !quoted && format.quote() >= 0 && Arrays.equals(value, NULL_WORD);
    return nullWord || (escapedNull && value.length == 1) ? null : value;
  }

  /** Whether the line end that comes next is the field's first. */
  private boolean noteLineEnd() {
    boolean first = firstLineEnd == 0;
    firstLineEnd = first ? at - start + format.lineEnd().length : firstLineEnd;
    return first;
  }

  private boolean endsField() throws IOException, DatabaseError {
    recordEnded = !has(1) || take(format.lineEnd());
    return recordEnded || take(format.fieldEnd());
  }

  private boolean joinsNext(int unit) {
    return unit >= 0x80 && charset.joins(unit, peek());
  }

  private int peek() {
    return buffer[at] & 0xFF;
  }

  private byte[] raw() {
    int length = format.lineEnd().length;
    boolean terminated =
        at - start >= length && Arrays.equals(buffer, at - length, at, format.lineEnd(), 0, length);
    return Arrays.copyOfRange(buffer, start, terminated ? at - length : at);
  }

  private boolean holdsOtherLineEnds() {
    return new String(raw(), StandardCharsets.ISO_8859_1).strip().lines().count() > 1;
  }

  /** Whether the next line ends in a CR that would be stored, or would keep a quote open. */
  private boolean returnsSpoilLines(boolean endsInText) throws IOException, DatabaseError {
    for (int length = 1; length < BUFFER / 2 && has(length); length++) {
      int last = at + length - 1;
      if (buffer[last] == '\n') {
        return length > 1
            && buffer[last - 1] == '\r'
            && (endsInText || (length > 2 && (buffer[last - 2] & 0xFF) == format.quote()));
      }
    }
    return false;
  }

  private boolean sees(byte[] marker) throws IOException, DatabaseError {
    return marker.length == 0
        || (has(marker.length)
            && buffer[at] == marker[0]
            && Arrays.equals(buffer, at, at + marker.length, marker, 0, marker.length));
  }

  private boolean take(byte[] marker) throws IOException, DatabaseError {
    boolean found = sees(marker);
    at += found ? marker.length : 0;
    return found;
  }

  /** Counts the lines that were read, and lets their bytes go. */
  private void forgetRead() {
    byte newLine =
        format.lineEnd()[format.lineEnd().length - 1] == '\r' ? (byte) '\r' : (byte) '\n';
    for (; start < at; start++) {
      line += buffer[start] == newLine ? 1 : 0;
    }
  }

  private boolean has(int bytes) throws IOException, DatabaseError {
    while (end - at < bytes && !exhausted) {
      if (end == buffer.length) {
        compactOrGrow();
      }
      int read = in.read(buffer, end, buffer.length - end);
      exhausted = read < 0;
      end += Math.max(0, read);
    }
    return end - at >= bytes;
  }

  private void compactOrGrow() throws DatabaseError {
    int kept = end - start;
    if (kept > maxRecordBytes) {
      throw DatabaseError.tooLarge(
          "The record at line %s is longer than the %s bytes of --max-packet. Check the terminators, and look for an unclosed quote."
              .formatted(line, maxRecordBytes));
    }
    int size = (int) Math.max(BUFFER, Math.min(2L * kept, maxRecordBytes + (long) BUFFER));
    if (size > buffer.length) {
      memory.reserve((long) BYTES_FOR_EACH_BYTE * (size - buffer.length));
    }
    byte[] next = size == buffer.length ? buffer : new byte[size];
    System.arraycopy(buffer, start, next, 0, kept);
    buffer = next;
    at -= start;
    end = kept;
    start = 0;
  }

  private static DatabaseError refusal(String reason) {
    return DatabaseError.refused(
        "The server would misread this file, so Winnow has not loaded it: " + reason);
  }
}
