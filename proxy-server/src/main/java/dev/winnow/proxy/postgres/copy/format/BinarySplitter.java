package dev.winnow.proxy.postgres.copy.format;

import dev.winnow.internal.backend.DatabaseError;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts the binary format. Where its framing is broken no later record can be found. */
public final class BinarySplitter implements RecordSplitter {
  private static final byte[] SIGNATURE =
      "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
  private static final int HEADER_BYTES = SIGNATURE.length + 8;
  private static final int TRAILER = -1;

  private final InputBuffer input;
  private final int width;
  private boolean begun;
  private long number;

  public BinarySplitter(InputBuffer input, int width) {
    this.input = input;
    this.width = width;
  }

  /** A header with no flags and no extension. */
  public static byte[] header() {
    return Arrays.copyOf(SIGNATURE, HEADER_BYTES);
  }

  @Override
  public @Nullable RawRecord next() throws IOException, DatabaseError {
    if (!begun) {
      readHeader();
      begun = true;
    }
    // The server does without the trailer.
    if (!input.has(2)) {
      return null;
    }
    int fields = (short) (input.at(0) << 8 | input.at(1));
    if (fields == TRAILER) {
      if (input.has(3)) {
        throw broken("it goes on after its trailer");
      }
      return null;
    }
    number++;
    if (fields < 0) {
      throw broken("record " + number + " has a negative number of fields");
    }
    int length = 2;
    for (int i = 0; i < fields; i++) {
      require(length + 4L);
      int size = input.integer(length);
      if (size < -1) {
        throw broken("a field of record " + number + " has a negative length");
      }
      require(length + 4L + Math.max(0, size));
      length += 4 + Math.max(0, size);
    }
    return new RawRecord(input.take(length, 0), number, 0, RecordSplitter.miscount(fields, width));
  }

  private void readHeader() throws IOException, DatabaseError {
    if (!input.has(HEADER_BYTES) || !Arrays.equals(input.take(SIGNATURE.length, 0), SIGNATURE)) {
      throw broken("it does not start with PGCOPY and a header");
    }
    int flags = input.integer(0);
    int extension = input.integer(4);
    if (flags >>> 16 != 0 || extension < 0 || !input.has(8L + extension)) {
      throw broken("its header has an unknown flag or a wrong length");
    }
    input.take(0, 8 + extension);
  }

  private void require(long length) throws IOException, DatabaseError {
    if (length > InputBuffer.MAX_RECORD_BYTES) {
      throw InputBuffer.tooLong();
    }
    if (!input.has(length)) {
      throw broken("it ends inside record " + number);
    }
  }

  private static DatabaseError broken(String how) {
    return DatabaseError.own(
        "22P04",
        "The data is not in COPY's binary format: %s. Winnow stored none of its rows. Check the FORMAT, and that the file is whole."
            .formatted(how));
  }
}
